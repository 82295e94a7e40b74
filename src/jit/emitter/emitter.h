/* The emitter: the one way in which a node is folded, numbered and placed. The builder emits each
 * node through it, and simplification passes each existing node through it again.
 *
 * It remembers values and what checks have shown, each with the block where that became true, and
 * uses them only in blocks that this one dominates. So blocks must be visited after their
 * dominators, and a block's nodes in order. Folding reads objects, so the thread is running. */
#pragma once

#include "base/hash_table.h"
#include "jit/facts.h"

struct emitter {
    struct graph *graph;
    struct block *block; /* Null in unreachable code, where nothing is placed. */
    struct node *before; /* Null appends. */
    const struct position *position;
    bool is_literal;       /* Folds no object and assumes nothing: for summaries. */
    bool expands_division; /* Done last, as it hides the quotient's range. */
    struct hash_table values;
    SPARSE_ARRAY(struct knowledge) knowledge; /* By node id. */
};

struct emitter emitter_create(struct graph *graph);

/* Returns an equal value that exists already, or a simpler one; else places and returns `node`. */
struct node *emit(struct emitter *emitter, struct node *node);
/* The same for a node that is placed already, at emitter->before. The caller replaces it. */
struct node *emit_again(struct emitter *emitter, struct node *node);
/* Places a node as it is. */
struct node *place(struct emitter *emitter, struct node *node);

#define EMIT(emitter, operation, type, ...) \
    emit(emitter, NODE((emitter)->graph, operation, type, __VA_ARGS__))

/* `operation` on a value and a constant of its type, or for a shift an int. */
struct node *emit_with_constant(struct emitter *emitter, enum operation operation,
                                struct node *value, int64_t constant);
/* What a field or element of `type` would hold after a store of `value`. */
struct node *emit_narrow(struct emitter *emitter, enum java_type type, struct node *value);
/* Loads from the VM's own data, or from an object if `base` is one. */
struct node *emit_raw_load(struct emitter *emitter, enum java_type type, struct node *base,
                           int64_t offset, unsigned flags);
struct node *class_constant(struct graph *graph, struct class *class);
struct node *emit_mirror(struct emitter *emitter, struct node *class);
/* The class that `mirror` stands for, if it is a constant or came from emit_mirror; else null. */
struct node *class_behind_mirror(struct graph *graph, struct node *mirror);

struct comparison {
    struct node *left;
    enum condition condition;
    struct node *right;
};

static inline struct comparison comparison_of(const struct node *node)
{
    return (struct comparison){node->inputs[0], node->condition, node->inputs[1]};
}

static inline struct comparison comparison_negate(struct comparison comparison)
{
    comparison.condition = condition_negate(comparison.condition, comparison.left->type);
    return comparison;
}

static inline void node_set_comparison(struct node *node, struct comparison comparison)
{
    node->inputs[0] = comparison.left;
    node->condition = comparison.condition;
    node->inputs[1] = comparison.right;
}

struct node *emit_select(struct emitter *emitter, struct comparison comparison,
                         struct node *if_true, struct node *if_false);

/* 1 or 0. */
struct node *emit_truth(struct emitter *emitter, struct comparison comparison);

/* Whether it holds here. Also brings it to its simplest form. */
enum answer comparison_decide(struct emitter *emitter, struct comparison *comparison);
/* From here on it holds. It is in its simplest form. */
void comparison_learn(struct emitter *emitter, struct comparison comparison);

struct facts facts_at(const struct emitter *emitter, const struct node *node);
void facts_learn(struct emitter *emitter, struct node *node, struct facts facts);
/* Of a phi whose inputs are known at the ends of its predecessors. */
struct facts facts_of_phi(const struct emitter *emitter, const struct node *phi);

/* Whether nothing but a constructor writes this instance field. */
bool field_is_trusted_final(const struct field *field);

/* Within this folder. The folders return a replacement or null, and may rewrite the node. */

struct knowledge {
    struct learned_facts *facts;
    struct relation *relations;
};

/* An equal node that is available here, or null. */
struct node *find_equal(const struct emitter *emitter, const struct node *node);
struct node *fold_arithmetic(struct emitter *emitter, struct node *node);
struct node *fold_constants(struct graph *graph, const struct node *node);
struct node *fold_division(struct emitter *emitter, struct node *node);
void fold_divisibility(struct emitter *emitter, struct comparison *comparison);
struct node *fold_memory(struct emitter *emitter, struct node *node);
/* The range of an integer operation, from those of its inputs here. */
struct facts range_of(const struct emitter *emitter, const struct node *node);
