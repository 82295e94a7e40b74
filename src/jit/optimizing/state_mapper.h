/* Rewrites the values in frame states. States are shared, so the parts that change are copied. */
#pragma once

#include "jit/ir.h"

struct state_mapper {
    struct graph *graph;
    /* Called for each value that is not a constant. `is_lock` tells that it stands for a lock. */
    struct node *(*map)(struct state_mapper *self, struct node *value, bool is_lock);
    uint32_t version; /* Results are reused until the owner increases this. */
    SPARSE_ARRAY(struct mapped_state {
        struct node *result;
        uint32_t version;
    })
    known;
};

struct node *map_state(struct state_mapper *mapper, struct node *state);
