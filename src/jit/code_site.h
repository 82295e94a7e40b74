/* Sites: the places at which a compiled frame can be seen. For each, the back end says where the
 * references and the values of its frame state lie, and these are packed for the collector, stack
 * walks, exceptions and deoptimization. */
#pragma once

#include "jit/compilation.h"

/* A value of 32 bits lies in the low half of its register or slot. */
struct location {
    enum {
        IN_REGISTER,
        IN_FRAME
    } kind;
    int32_t index; /* A machine register's number, or a byte offset from the frame pointer. */
};

enum site_kind {
    SITE_CALL,       /* Of Java, or of C through STUB_CALL_RUNTIME. No value is in a register. */
    SITE_SLOW_PATH,  /* A call of STUB_SLOW_PATH, which saves the registers. */
    SITE_TRAP,       /* A call of STUB_DEOPTIMIZE, for a GUARD or DEOPTIMIZE. */
    SITE_NULL_FAULT, /* An access that does a GUARD's work by faulting. */
};

struct site_description {
    enum site_kind kind;
    uint32_t offset;   /* Of the return address; for a fault, 1 past the instruction's start. */
    struct node *node; /* Gives the state (which a rewind may lack), flags, trap and result type. */
    uint32_t landing;  /* If a CATCH follows: where to jump with the exception pending. Else 0. */
    /* Every copy of every live reference, the state's included. Traps and faults need none. */
    const struct location *references;
    uint32_t reference_count;
    /* For each value of the state that is not a constant. */
    struct location (*locate)(struct node *value, void *context);
    void *context;
};

/* Sites may come in any order, but their offsets are final and distinct. */
void site_record(struct compilation *compilation, const struct site_description *description);
