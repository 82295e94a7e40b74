/* What the files that make a vector plan share. Once a plan has failed, the rest does no harm. */
#pragma once

#include "jit/x86_64/vector_plan.h"

struct planner {
    struct graph *graph;
    struct vector_plan *plan;
    bool has_failed, has_stored, has_arms;
};

static inline int fail(struct planner *planner)
{
    planner->has_failed = true;
    return NO_STEP;
}

static inline int lane_size(const struct vector_plan *plan, enum java_type type)
{
    return type == JAVA_INT ? plan->int_size : java_types[type].size;
}

static inline bool is_invariant(const struct vector_plan *plan, const struct node *node)
{
    return !loop_contains(plan->loop, node->block);
}

/* vector_steps.c. Those that return a step's number give NO_STEP once the plan has failed. */

/* 0 if vectors lack the operation. */
enum opcode lane_opcode(const struct vector_plan *plan, enum operation operation,
                        enum java_type type);
/* The number of the VECTOR_LOOP node's input for an invariant. */
int input_for(struct planner *planner, struct node *operand, bool is_address);
/* A step without inputs, yet to be added. */
struct vector_step step_of(const struct vector_plan *plan, int kind, struct node *node,
                           enum java_type type);
/* Of a select, branch or guard; also yet to be added. */
struct vector_step comparison_step(struct planner *planner, struct node *node, bool *inverts);
int add_step(struct planner *planner, struct vector_step step);
/* The step that gives the node's value, added with all that it needs. */
int step_for(struct planner *planner, struct node *node);

/* vector_reductions.c: adds the steps for plan->reduction. */
void add_reduction(struct planner *planner);

/* vector_idioms.c */

/* A minimum or maximum, if that is what the SELECT gives; or else the node itself. */
struct node *as_extreme(struct graph *graph, struct node *node);
/* The same value by operations that vectors have, or else the node itself. */
struct node *in_simpler_terms(struct graph *graph, struct node *node);
/* An operand of a comparison. If that is unsigned, its top bit is flipped, for a signed one. */
struct node *as_signed_operand(struct graph *graph, const struct node *comparison, int side);
/* Turns `condition ? sum + term : sum` into `sum + (condition ? term : 0)`. */
struct node *as_unconditional_sum(struct graph *graph, struct node *sum, struct node *next);
