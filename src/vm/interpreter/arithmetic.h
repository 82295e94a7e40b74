/* Java's arithmetic where C's is undefined or different, and whole-slot values.
 *
 * The interpreter always writes all 64 bits of a slot, because it copies slots without regard to
 * type, and processors are slow to read more than was just written. */
#pragma once

#include "vm/mm/object.h"

static inline union value slot_i(uint32_t value)
{
    return (union value){.j = value};
}

static inline union value slot_j(uint64_t value)
{
    return (union value){.j = (int64_t)value};
}

static inline union value slot_f(float value)
{
    return slot_i((uint32_t)(union value){.f = value}.i);
}

static inline union value slot_d(double value)
{
    return (union value){.d = value};
}

static inline int32_t saturate_to_int(double value)
{
    if (LIKELY(value > INT32_MIN && value < INT32_MAX))
        return (int32_t)value;
    return value > 0 ? INT32_MAX : value < 0 ? INT32_MIN : 0;
}

static inline int64_t saturate_to_long(double value)
{
    if (LIKELY(value > -0x1p63 && value < 0x1p63))
        return (int64_t)value;
    return value > 0 ? INT64_MAX : value < 0 ? INT64_MIN : 0;
}

/* -1, 0 or 1; `otherwise` if either is NaN. */
#define COMPARE(left, right, otherwise) \
    ((left) < (right) ? -1 : (left) > (right) ? 1 : (left) == (right) ? 0 : (otherwise))
