/* Records a thread's frames for a stack trace, one word each. */
#pragma once

#include "vm/class.h"

enum {
    MAX_TRACE_DEPTH = 1024,
    TOP_FRAME_HIDDEN = 1,
    BCI_BITS = 20, /* A method's address has 47 bits, of which the lowest three are zero. */
};

struct capture {
    int32_t depth;
    int32_t unloadable_count;            /* Of the frames, by their classes. */
    uint64_t words[1 + MAX_TRACE_DEPTH]; /* Flags, and then the frames. */
};

/* Leaves out hidden frames, and those that are making a throwable of `class`. Never collects. */
void capture_frames(struct thread *thread, const struct class *class, struct capture *capture);

static inline uint64_t pack_frame(const struct method *method, uint32_t bci)
{
    return (uint64_t)method / 8 << BCI_BITS | bci;
}

static inline struct method *packed_method(uint64_t word)
{
    return (struct method *)((word >> BCI_BITS) * 8);
}

static inline uint32_t packed_bci(uint64_t word)
{
    return word & ((1 << BCI_BITS) - 1);
}
