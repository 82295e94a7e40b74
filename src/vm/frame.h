/* A thread's Java stack: a chain of frames, newest first, from thread->top_frame.
 *
 * An interpreted or native method has a frame of its own. Compiled methods have none: when one
 * calls into C, its stub links one FRAME_COMPILED that stands for the whole run of machine frames
 * back to where C last entered compiled code. */
#pragma once

#include "vm/class.h"

enum frame_kind {
    FRAME_INTERPRETED,
    FRAME_NATIVE,
    FRAME_COMPILED
};

/* The start of a larger struct, which depends on the kind. */
struct frame {
    struct frame *caller;
    uintptr_t kind;
};

/* A FRAME_NATIVE: a native method, or any method that is about to start. Its references are those
 * of its signature. */
struct argument_frame {
    struct frame link;
    struct method *method;
    union value *arguments; /* Null if handles hold them. */
    struct thread *thread;
};

static inline void argument_frame_pop(struct argument_frame *frame)
{
    frame->thread->top_frame = frame->link.caller;
}

/* Pushes one until the end of the enclosing block. */
#define ARGUMENT_FRAME(thread, method, arguments)                                         \
    struct argument_frame argument_frame __attribute__((cleanup(argument_frame_pop))) = { \
        {(thread)->top_frame, FRAME_NATIVE}, method, arguments, thread};                  \
    (thread)->top_frame = &argument_frame.link

/* What a synchronized method locks. */
static inline struct object *method_lock_object(const struct method *method,
                                                const union value *arguments)
{
    return method->access & ACCESS_STATIC ? *method->holder->mirror : arguments[0].reference;
}

/* What a machine frame's pointer points at. */
struct machine_link {
    struct machine_link *caller;
    const uint8_t *return_address;
};

/* Visits Java methods, newest first, with inlined ones as if they had been called. It stays valid
 * across collections and calls while its frames last. */
struct frame_cursor {
    struct method *method;
    uint32_t bci; /* In method->code; 0 for a native. */
    struct frame *frame;
    /* The compiler's place within a run. */
    struct {
        struct machine_link *frame_pointer;
        const uint8_t *address; /* Where the machine frame will go on. */
        const struct site_table *sites;
        uint32_t state, caller_state;
    } compiled;
    bool started;
};

/* `owner` is the caller, or is stopped. */
struct frame_cursor frame_cursor_start(const struct thread *owner);
/* Moves to the first or next method. False at the end. Never collects. */
bool frame_cursor_next(struct frame_cursor *cursor);

#define FOR_EACH_FRAME(cursor, owner) \
    for (struct frame_cursor cursor = frame_cursor_start(owner); frame_cursor_next(&cursor);)

/* The reference in a local, which must be live, and must not be an object that could be removed. */
struct object *frame_cursor_local(const struct frame_cursor *cursor, uint32_t index);

/* Visits the references in all of `owner`'s frames, and the mirror of each method's class, which
 * keeps its loader alive. */
struct reference_visitor;
void frames_visit_references(struct thread *owner, struct reference_visitor *visitor);

struct lock_visitor {
    void (*visit)(struct lock_visitor *self, struct object *locked);
    int32_t depth; /* How many methods are newer than the one that holds the lock. */
};

/* Visits the locks of `owner`'s methods, newest first, once for each entry. `owner` is the caller,
 * or is stopped. Never collects. */
void frames_visit_locks(const struct thread *owner, struct lock_visitor *visitor);
