/* What the VM tells -XX:EscapeReport, which lives above it, in jit/report/. */
#pragma once

#include "vm/thread.h"

struct allocation_observer {
    /* C code has made `object`, and written only its header. It is one of compiled code's if this
     * is the slow path of an inline allocation. Never collects, like all but the last. */
    void (*allocated)(struct thread *thread, struct object *object, size_t size, bool is_inline);
    /* `buffer` is about to give way to one that begins at `next`, which may be null. */
    void (*buffer_ends)(const struct allocation_buffer *buffer, char *next);
    /* A hash is about to overwrite the site in the header, which is still in `identity`. */
    void (*hashing)(const struct object *object, uint32_t identity);
    /* The barrier has caught a thread-local object on its way out. */
    void (*escaping)(const struct object *object);
    /* VerifyEscapes has found that other threads can reach what a plugin called unshared. */
    void (*found_shared)(const struct object *object);
    /* The newest frame, which is not compiled, is taking a lock. */
    void (*locking)(struct thread *thread);
    /* May collect. */
    void (*class_initializing)(struct thread *thread, const struct class *class);
};

/* Null unless a report is wanted. Set before the first allocation. */
extern const struct allocation_observer *allocation_observer;
