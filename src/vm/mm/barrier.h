/* The one barrier for every reference store: it marks a card for the generational collector and
 * keeps the invariant of the thread-local heap (local_heap.h). Nothing here collects. */
#pragma once

#include "vm/mm/local_heap.h"

enum {
    CARD_SHIFT = 9,
    CARD_DIRTY = 1
};

/* Call before `value` is written at `address`, a field or element. */
static inline void barrier(struct thread *thread, void *address, struct object *value)
{
    if (UNLIKELY(local_heap_contains(thread, value)))
        local_heap_note_store(thread, address, value);
    heap_layout.cards[(uintptr_t)address >> CARD_SHIFT] = CARD_DIRTY;
}

static inline void store_reference(struct thread *thread, struct object *object, size_t offset,
                                   struct object *value)
{
    barrier(thread, (char *)object + offset, value);
    __atomic_store_n(&FIELD(narrow_reference, object, offset), reference_encode(value),
                     __ATOMIC_RELEASE);
}

/* Checks neither the index nor the element's class. */
static inline void store_element(struct thread *thread, struct object *array, int32_t index,
                                 struct object *value)
{
    store_reference(thread, array, element_offset(index), value);
}

/* Compares and exchanges atomically; returns what the field held. */
struct object *exchange_reference(struct thread *thread, struct object *object, size_t offset,
                                  struct object *expected, struct object *value);

/* Copies references as memmove would, each of them whole. */
void copy_references(struct thread *thread, narrow_reference *target,
                     const narrow_reference *source, size_t count);

/* Marks the cards of a range of one object, for references written there without the barrier. */
void dirty_cards(const void *start, size_t size);
