/* What the loop passes share. */
#pragma once

#include "jit/optimizing/passes.h"

static inline struct block *loop_preheader(const struct loop *loop)
{
    return loop->header->predecessors.items[0];
}

static inline bool is_invariant(const struct loop *loop, const struct node *value)
{
    return !loop_contains(loop, value->block);
}

static inline float loop_iterations(const struct loop *loop)
{
    return loop->header->frequency / loop_preheader(loop)->frequency;
}

#define FOR_EACH_LOOP_BLOCK(each, loop)                                                       \
    for (struct block *each = (loop)->header; each;                                           \
         each = each->index < (loop)->last_index ? each->graph->blocks.items[each->index + 1] \
                                                 : NULL)

/* Whether no iteration can begin the next without passing through `block`. */
bool runs_every_iteration(const struct loop *loop, const struct block *block);

/* The state before the loop, unless guards with this trap have failed there before. */
struct node *loop_guard_state(const struct loop *loop, enum trap trap);

/* Whether the checks of a block that only some iterations run may be made before the loop, with
 * TRAP_LOOP_GUESS. It must run often, and not be chosen by a test that may be there to protect
 * them. */
bool is_worth_a_guess(const struct loop *loop, const struct block *block);

/* Ends the block before the loop with a guard, for a trap that loop_guard_state allows. */
void guard_loop(const struct loop *loop, struct comparison comparison, enum trap trap);

/* A loop that is left, at the latest, when `counter + offset` fails `condition` against `limit`. */
struct counted_loop {
    struct node *counter; /* An integer phi of the header. */
    int64_t step, offset;
    enum condition condition; /* Less for a positive step, else greater; perhaps or equal. */
    struct node *limit;       /* Invariant. */
    struct node *test; /* Runs in every iteration: a branch, or a guard if no exit has been seen. */
    uint32_t exit;     /* Which of a branch's successors leaves; 1 for a guard. */
};

bool find_counted_loop(const struct loop *loop, struct counted_loop *counted);
/* The same for a loop that steps by one and goes on while its counter differs from the limit. */
bool find_loop_to_equality(const struct loop *loop, struct counted_loop *counted);
