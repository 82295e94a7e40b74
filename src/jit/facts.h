/* The lattice of what is known about one value: a range for an integer, a class for a reference. */
#pragma once

#include "jit/ir.h"

static inline bool is_integer_type(enum java_type type)
{
    return type == JAVA_INT || type == JAVA_LONG;
}

static inline struct facts facts_range(int64_t low, int64_t high)
{
    return (struct facts){.low = low, .high = high};
}

/* Of any value of this type, which may be a small integer's. */
static inline struct facts facts_unknown(enum java_type type)
{
    switch (type) {
    case JAVA_BOOLEAN: /* Unsafe can store any byte. */
        return facts_range(0, UINT8_MAX);
    case JAVA_BYTE:
        return facts_range(INT8_MIN, INT8_MAX);
    case JAVA_CHAR:
        return facts_range(0, UINT16_MAX);
    case JAVA_SHORT:
        return facts_range(INT16_MIN, INT16_MAX);
    case JAVA_INT:
        return facts_range(INT32_MIN, INT32_MAX);
    case JAVA_LONG:
        return facts_range(INT64_MIN, INT64_MAX);
    default:
        return facts_range(0, 0);
    }
}

static inline struct facts facts_exact(struct class *class)
{
    return (struct facts){.class = class, .is_exact = true, .is_non_null = true};
}

/* Of null or an instance of `class`, as a check has shown. */
struct facts facts_checked(struct class *class);
/* Of a value declared as `class`, which may be null. The verifier does not check interfaces. */
struct facts facts_declared(struct class *class);
/* Of a field, parameter or result with this descriptor in `holder`. Loads no class. */
struct facts facts_of_descriptor(struct class *holder, const char *descriptor);

/* What holds if both do; and what holds if either does. */
struct facts facts_both(enum java_type type, struct facts left, struct facts right);
struct facts facts_either(enum java_type type, struct facts left, struct facts right);

enum answer {
    NO,
    YES,
    MAYBE
};

/* Whether such an object, if it is not null, is an instance of `class`. */
enum answer facts_is_instance(struct facts facts, struct class *class);
