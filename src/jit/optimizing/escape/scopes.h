/* The scopes of the thread-local heap, which go only where they are likely to free something. */
#pragma once

#include "jit/optimizing/escape/analysis.h"

/* The local bytes that are expected to die in each scope, for each run of the method. */
struct garbage_estimate {
    struct block *source; /* Dominates all that makes garbage. */
    float in_method;
    float *in_loop; /* By the index of its header. Those of inner loops are not included. */
};

/* `node` makes about `bytes` of local objects each time that it runs. */
void expect_garbage(struct garbage_estimate *garbage, const struct analysis *analysis,
                    struct node *node, float bytes);
/* A call may leave garbage of its own, if the callee has no scope. */
void expect_leftovers(struct garbage_estimate *garbage, const struct node *call);
void add_scopes(struct graph *graph, const struct garbage_estimate *garbage);
/* The block itself, or the one before its outermost loop. */
struct block *outside_loops(struct block *block);
