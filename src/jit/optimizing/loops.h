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

/* Whether no iteration can begin the next without passing through `block`. */
bool runs_every_iteration(const struct loop *loop, const struct block *block);

/* The state before the loop, unless guards with this trap have failed there before. */
struct node *loop_guard_state(const struct loop *loop, enum trap trap);

/* A loop that is left, at the latest, when `counter + offset` fails `condition` against `limit`. */
struct counted_loop {
    struct node *counter; /* An int phi of the header. */
    int64_t step, offset;
    enum condition condition; /* Less for a positive step, else greater; perhaps or equal. */
    struct node *limit;       /* Invariant. */
    struct block *test;       /* Runs in every iteration. */
    uint32_t exit;            /* Which of its successors leaves. */
};

bool find_counted_loop(const struct graph *graph, const struct loop *loop,
                       struct counted_loop *counted);
