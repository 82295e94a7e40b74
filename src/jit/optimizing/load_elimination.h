/* What load elimination knows of memory, for the pass that carries values round loops. */
#pragma once

#include "jit/optimizing/passes.h"

struct place {
    const struct node *access; /* Its inputs name the place. */
    struct node *value;
};

struct known_places {
    const struct place *places;
    uint32_t count;
};

/* Eliminates loads, and returns what is known at the end of each block, by its index. */
const struct known_places *reuse_known_values(struct graph *graph);

/* The value `distance` elements after the access's place, or null. A field's distance is 0. */
struct node *find_neighbor(struct known_places known, const struct node *access, int64_t distance);
