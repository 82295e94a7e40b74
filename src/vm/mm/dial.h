/* A byte that feedback turns and compiled code obeys.
 *
 * The code holds a copy as an instruction's immediate, so obeying it reads no data. Other threads
 * may be running that instruction while it is written, and may see the change late; so every value
 * must be safe at any time. */
#pragma once

#include <stdint.h>

struct dial {
    uint8_t value;
    uint8_t *copy; /* Null while no installed code has one. */
};

static inline __attribute__((always_inline, target("general-regs-only"))) void
dial_turn(struct dial *dial, uint8_t value)
{
    dial->value = value;
    uint8_t *copy = dial->copy;
    if (copy && *copy != value) /* A write near running code stalls the processor. */
        *copy = value;
}
