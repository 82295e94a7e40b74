/* The ordinary passes. Each finds the graph ordered and its replacements applied, and need not
 * leave it so. It may set graph->is_unchanged, which spares the tidying after it. Those of
 * escape analysis are in escape/escape.h. */
#pragma once

#include "jit/emitter/emitter.h"

#define PASS(name) void name(struct graph *graph);
#include "jit/optimizing/passes.def"
#undef PASS

/* How much an integer phi of a loop's header changes in each iteration; 0 if that is not a
 * constant. `may_wrap` tells whether it might overflow. */
int64_t induction_step(const struct node *phi, bool *may_wrap);

/* Ends the node's block with a jump to its successor number `index`, and drops the other edges. */
void keep_only_successor(struct graph *graph, struct block *block, uint32_t index);
