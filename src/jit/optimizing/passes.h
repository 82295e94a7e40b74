/* The ordinary passes. Each finds the graph ordered and its replacements applied, and need not
 * leave it so. It may set graph->is_unchanged, which spares the tidying
 * after it. Those of escape analysis are in escape/escape.h. */
#pragma once

#include "jit/emitter/emitter.h"

void simplify(struct graph *graph);
/* The same, and divisions by constants become multiplications. */
void simplify_and_expand(struct graph *graph);
void remove_dead_code(struct graph *graph);
void eliminate_loads(struct graph *graph);
void convert_to_selects(struct graph *graph);
void duplicate_tails(struct graph *graph);
void unroll_short_loops(struct graph *graph);
void hoist_invariants(struct graph *graph);
void hoist_range_checks(struct graph *graph);
/* Partial escape analysis: see partial_escape/virtual_object.h. */
void remove_allocations(struct graph *graph);
void remove_checkpoints(struct graph *graph);
void trim_initialization(struct graph *graph);
void lower_boxes(struct graph *graph);
void remove_polls(struct graph *graph);

/* How much an integer phi of a loop's header changes in each iteration; 0 if that is not a
 * constant. `may_wrap` tells whether it might overflow. */
int64_t induction_step(const struct node *phi, bool *may_wrap);

/* Ends the node's block with a jump to its successor number `index`, and drops the other edges. */
void keep_only_successor(struct graph *graph, struct block *block, uint32_t index);
