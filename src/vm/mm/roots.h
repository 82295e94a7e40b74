/* References held outside the heap. The collector updates them as objects move.
 *
 * A handle belongs to one thread and lasts for a C scope; a root lasts until it is released. Both
 * are the address of a slot, so either serves as a JNI reference or as a `handle` argument. */
#pragma once

#include "vm/thread.h"

/* Called for each slot, which may hold null. One walk must not visit a slot twice, unless it is a
 * root. Until the collection ends, the object that a visited slot names may not be there yet. */
struct reference_visitor {
    void (*visit)(struct reference_visitor *self, struct object **slot);
};

/* Never null itself, even for a null object. Never collects. */
static inline handle handle_create(struct thread *thread, struct object *object)
{
    ASSERT(thread->handle_top < thread->handle_limit, "too many local references");
    *thread->handle_top = object;
    return thread->handle_top++;
}

/* Reads a JNI reference, for which null is a null handle. */
static inline struct object *handle_get(handle reference)
{
    return reference ? *reference : NULL;
}

struct handle_scope {
    struct thread *thread;
    handle top;
    uint32_t note_floor;
};

static inline struct handle_scope handle_scope_open(struct thread *thread)
{
    struct handle_scope scope = {thread, thread->handle_top, thread->handle_note_floor};
    thread->handle_note_floor = thread->handle_notes.count;
    return scope;
}

static inline void handle_scope_close(struct handle_scope *scope)
{
    scope->thread->handle_top = scope->top;
    scope->thread->handle_notes.count = scope->thread->handle_note_floor;
    scope->thread->handle_note_floor = scope->note_floor;
}

/* Releases, at the end of the enclosing block, the handles made from here on. Every call of a
 * JNI function needs one. */
#define HANDLE_SCOPE(thread)                                                                \
    struct handle_scope handle_scope __attribute__((cleanup(handle_scope_close), unused)) = \
        handle_scope_open(thread)

/* Roots lie below 2 GB, so that compiled code can load from them; the code itself holds no
 * reference. A young collection looks only at blocks of roots that may hold young objects. */
struct root_pool;

extern struct root_pool *strong_roots;
extern struct root_pool *weak_roots; /* Cleared once the object is not even phantom reachable. */

/* A pool for a class loader, which is strong for as long as `loader` lives: see loader.h. */
struct loader;
struct root_pool *root_pool_create(struct loader *loader);
void root_pool_destroy(struct root_pool *pool);

/* These are thread-safe, need a running thread, and never collect. Read a root with `*`. */
root root_create(struct thread *thread, struct root_pool *pool, struct object *object);
void root_store(struct thread *thread, root slot, struct object *object);
void root_release(root slot);
/* Null if `reference` is not a root. */
struct root_pool *root_pool_of(handle reference);
