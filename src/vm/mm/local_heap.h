/* The thread-local heap: a second bump pointer, into a chunk of the nursery, that can move back.
 *
 * Only this thread can reach the objects in [local_floor, top). Compiled code opens a scope by
 * setting a mark to `top`, and closes it by rewinding `top` to the mark.
 *
 * Invariant: nothing below a mark, and nothing outside [local_floor, top), points into
 * [mark, top). The barrier keeps it by raising marks, and for an escape the floor too, to `top`.
 * A new chunk or a collection sets the floor, `top` and every mark to the new chunk's start. */
#pragma once

#include "vm/mm/scope_site.h"

/* The marks of one compiled frame, outermost first. The record lies in that frame, which links it
 * on entry, with every mark at `top`, and unlinks it before it returns. A mark whose scope is over
 * stays behind, and may then lie above `top`; raising it is harmless. Only marks[0] is sure to be
 * at or above the open marks of all outer frames. */
struct scope_record {
    struct scope_record *outer;
    uint32_t mark_count; /* Those in use. If it starts as 0, the record is not linked. */
    uint32_t site;       /* The address of its scope_site. */
    char *marks[];
};

#define SCOPE_SITE_OF(record) ((struct scope_site *)(uintptr_t)(record)->site)

static inline bool local_heap_contains(const struct thread *thread, const void *address)
{
    return (const char *)address >= thread->local_floor &&
           (const char *)address < thread->buffers[REGION_LOCAL].top;
}

/* The barrier's slow path: `value` is in this thread's local heap, and is about to be stored at
 * `address`, which may be anywhere. Charges what it costs to the value's allocation site. */
void local_heap_note_store(struct thread *thread, const void *address, struct object *value);

#define WITHOUT_VECTORS __attribute__((target("general-regs-only")))
#define KEEPS_REGISTERS __attribute__((no_caller_saved_registers)) WITHOUT_VECTORS

/* Its commonest case, which a stub can call without saving registers: `address` is local too, and
 * lies below `value`. */
KEEPS_REGISTERS void local_heap_protect(struct thread *thread, const char *address,
                                        const struct object *value);

/* For a reference that leaves without a store. Does nothing unless `value` is in the local heap. */
void local_heap_note_escape(struct thread *thread, struct object *value);

/* Makes all of `owner`'s local objects ordinary ones. It is the caller, or is stopped. */
void local_heap_give_up(struct thread *owner);

/* Unlinks, without rewinding, the records of frames that lie below `stack_address`. */
void local_heap_unwind(struct thread *thread, const void *stack_address);

/* How far the calling thread could yet rewind. */
const char *local_heap_lowest_mark(const struct thread *thread);

/* Under -XX:+VerifyEscapes compiled code calls this in place of `top = *mark`. It poisons the
 * memory, and now and then first traces from the roots; if they reach anything at or above the
 * mark, it stops the VM with the object's site and the path. The caller's frames must be walkable.
 * Other threads may collect meanwhile, which moves the mark. */
void local_heap_verify_and_rewind(struct thread *thread, char **mark);

/* Under -XX:+VerifyEscapes: stops the VM in the same way, now and then, if an object that the
 * analysis proved unshared can be reached from anywhere but this thread's frames and locks. */
void local_heap_verify_unshared(struct thread *thread, struct object *object);
/* The same for what is only advice: it tells the report, and the program goes on. */
void local_heap_audit_unshared(struct thread *thread, struct object *object);
