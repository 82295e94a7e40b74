/* The one stream of what happens to compilations and their code. PrintCompilation, the statistics,
 * the tier policy and the tests all listen to it. */
#pragma once

#include "jit/compilation.h"

enum event_kind {
    EVENT_QUEUED,
    EVENT_DEQUEUED, /* Dropped from the queue without being compiled. */
    EVENT_STARTED,
    EVENT_DONE,
    EVENT_FAILED,
    EVENT_REFUSED,     /* The method will not be compiled at this level again. It has no id. */
    EVENT_REPLACED,    /* Code gave way to newer code. Its frames run on. */
    EVENT_INVALIDATED, /* Code can no longer be entered, and the method is back in the interpreter.
                        */
    EVENT_DEOPTIMIZED, /* One frame left for the interpreter. */
    EVENT_KIND_COUNT
};

struct event {
    enum event_kind kind;
    /* These four name the compilation, as in its request. */
    struct method *method;
    enum level level;
    int32_t entry_bci;
    uint32_t id;
    /* Why it was dequeued, failed, invalidated or deoptimized: for a trap, its name in traps.def.
     * Permanent. May be null. */
    const char *reason;
    /* Of a trap: the innermost method and instruction of its state. Otherwise null and 0. */
    struct method *trap_method;
    uint32_t trap_bci;

    /* The broker's. */
    bool is_blocking;
    enum bailout bailout; /* Of a failure: none if it was compiled, but could not be installed. */
    int64_t nanoseconds;  /* Of processor time, when done or failed. */
    uint32_t bytecodes, code_size, removed_allocations;
};

/* Thread-safe, in either state, with any lock held or the world stopped. Never collects. The
 * method's class must still be loaded. */
void event_report(const struct event *event);

/* Listeners are added while the VM starts, and run under the same terms as event_report. */
void event_listen(void (*listener)(const struct event *event));
