/* The layout of objects, and reading them. Stores of references are in barrier.h.
 *
 * A `struct object *` is a real address, valid until the thread next reaches a safepoint: any
 * function marked "May collect". In the heap a reference takes 32 bits: the address, shifted. */
#pragma once

#include "base/diagnostics.h"
#include <stdatomic.h>

struct class;

/* The two words change independently, so hashing and locking never disturb each other. */
struct object {
    _Atomic uint32_t identity; /* The hash << 1 | IDENTITY_HASHED; until then, the site << 1. */
    _Atomic uint32_t type;     /* The class's address, whose low byte is zero, | age | lock. */
};

enum {
    OBJECT_ALIGNMENT = 8,
    IDENTITY_HASHED = 1,
    LOCK_MASK = 3,
    LOCK_FREE = 0,
    LOCK_HELD = 1,
    LOCK_INFLATED = 2,
    AGE_SHIFT = 2,
    AGE_MASK = 15 << AGE_SHIFT, /* The byte's last two bits are the collector's. */
    CLASS_ALIGNMENT = 256,
    ARRAY_LENGTH_OFFSET = 8,
    ARRAY_DATA_OFFSET = 16, /* For every type: views of a byte[] need aligned longs. */
    MAX_ARRAY_LENGTH = INT32_MAX - 2,
};

struct array {
    struct object header;
    int32_t length;
    int32_t padding;
};

typedef uint32_t narrow_reference;

/* Where the heap lies. Fixed once the VM has started. */
struct heap_layout {
    unsigned reference_shift; /* 0 if the heap ends below 4 GB, else 3. */
    uint8_t *cards;           /* Indexed by address >> CARD_SHIFT. Below 2 GB. */
    char *nursery_start;      /* Every young object lies at or above it, every old one below. */
};

extern struct heap_layout heap_layout;

/* A local, an operand, an argument or a result. Small integers are extended to `i`, and the other
 * half of the slot means nothing. A long or double takes two slots and lies in the first. */
union value {
    int32_t i;
    int64_t j;
    float f;
    double d;
    struct object *reference;
};

static inline struct class *object_class(const struct object *object)
{
    return (struct class *)(uintptr_t)(atomic_load_explicit(&object->type, memory_order_relaxed) &
                                       -(uint32_t)CLASS_ALIGNMENT);
}

static inline struct object *reference_decode(narrow_reference narrow)
{
    return (struct object *)((uintptr_t)narrow << heap_layout.reference_shift);
}

static inline narrow_reference reference_encode(const struct object *object)
{
    return (narrow_reference)((uintptr_t)object >> heap_layout.reference_shift);
}

/* A primitive field or the elements of a primitive array, to read or write. */
#define FIELD(type, object, offset) (*(type *)((char *)(object) + (offset)))
#define ARRAY_DATA(type, array) ((type *)((char *)(array) + ARRAY_DATA_OFFSET))

static inline int32_t array_length(const struct object *array)
{
    return ((const struct array *)array)->length;
}

static inline size_t element_offset(int32_t index)
{
    return ARRAY_DATA_OFFSET + sizeof(narrow_reference) * (size_t)index;
}

static inline struct object *load_reference(const struct object *object, size_t offset)
{
    return reference_decode(FIELD(volatile narrow_reference, object, offset));
}

static inline struct object *load_element(const struct object *array, int32_t index)
{
    return load_reference(array, element_offset(index));
}

size_t object_size(const struct object *object);
/* Assigns the identity hash on first use. Never collects. */
int32_t object_hash(struct object *object);
/* The same, but what it assigns is `hash`, unless that is 0. */
int32_t object_offer_hash(struct object *object, int32_t hash);
/* Where this thread is in its series of identity hashes. */
uint64_t identity_hash_position(void);
void identity_hash_seek(uint64_t position);
