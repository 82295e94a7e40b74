/* Copies one iteration of a counted loop that has one back edge, without its test. */
#pragma once

#include "jit/optimizing/loops/loops.h"
#include "jit/optimizing/state_mapper.h"

struct loop_copy {
    struct state_mapper mapper;
    const struct loop *loop;
    struct counted_loop counted;
    /* By the id of a node in the loop. The caller sets those of the header's phis. */
    struct node **values;
    struct block **blocks;    /* By the position of a block in the loop. */
    struct node *poll_before; /* Where the copy of the poll goes, or null for none. */
    block_list exits; /* The last copy's blocks on its other ways out, which are left open. */
};

/* False if the loop is not of that kind, has inner loops, or the graph is big enough. One `copy`,
 * zero at first, serves all the loops that a pass finds. */
bool loop_copy_match(struct loop_copy *copy, const struct loop *loop);

/* Makes room for the copies of the matched loop. */
void loop_copy_begin(struct loop_copy *copy);

/* Appends a copy to the open block `before`, and returns the open block at its end. Afterwards
 * `values` has the phis of the next iteration. */
struct block *copy_iteration(struct loop_copy *copy, struct block *before);

/* Diverts the way into the loop to a new, open block; and leads the last block of what has been
 * built from there back in. The caller sets the first inputs of the header's phis. */
struct block *open_loop_entry(const struct loop *loop);
void close_loop_entry(const struct loop *loop, struct block *before);
