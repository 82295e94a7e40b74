/* Copies of a small counted loop that run before it. The loop itself then goes on from where a copy
 * has stopped, so code after it still uses its values.
 *
 * Another way out of a copy also leads to the loop, which repeats that iteration and then leaves.
 * So such an exit must come before the iteration's first store. */
#pragma once

#include "jit/optimizing/loops/loop_copy.h"

struct loop_versions {
    struct loop_copy copy;
    node_list firsts;    /* The values with which the loop began. */
    node_list leftovers; /* The phis with which it now begins. */
};

/* Whether the loop is of at most `size` nodes that only compute, load and store. */
bool loop_versions_match(struct loop_versions *versions, const struct loop *loop, int size);

/* Returns an open block where the loop was entered. */
struct block *loop_versions_begin(struct loop_versions *versions);

/* Ends the open block `entry` with a loop that does `count` iterations at a time, for as long as
 * the counter meets the condition against `limit`. */
void add_loop_version(struct loop_versions *versions, struct block *entry, int count,
                      enum condition condition, struct node *limit);
