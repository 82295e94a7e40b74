/* What the tier policy and the broker keep in a method's record. It starts as zero. The counts are
 * racy, like the countdowns that they come from. */
#pragma once

#include "jit/ir.h"

/* How much a method has run, in the interpreter or in code that counts. */
struct activity {
    int32_t call_period, loop_period; /* What the countdowns were last set to run for, or 0. */
    uint64_t calls, loops;
    uint64_t loops_since_call;
};

struct policy_state {
    struct activity interpreted, compiled;
    struct task *_Atomic task; /* Queued or being compiled. */
    const char *last_failure;  /* Why its last task installed no code, or null. */
    _Atomic uint32_t invalidations;
    uint16_t setbacks; /* Invalidations and failures. */
    /* A frame is on its way through the interpreter to better code for this loop. */
    uint16_t awaited_loop, patience;
    _Atomic uint8_t
        refused_levels[2]; /* A bit for each, for the method's entry and for its loops. */
    uint8_t attempt;       /* How often its graph at level 4 has been too big. */
    bool is_hastened;      /* See policy_hasten. */

    /* WhiteBox's. */
    bool forces_inlining, forbids_inlining;
    uint32_t optimizations, removed_allocations;
};
