/* Building the objects that describe classes to Java, and moving values of any type in and out of
 * objects. Whatever returns an object may collect, and returns null with an exception pending. */
#pragma once

#include "vm/mm/barrier.h"
#include "vm/mm/roots.h"
#include "vm/well_known.h"

/* Initializes the class, and allocates an instance without running a constructor. */
struct object *allocate_known(struct thread *thread, enum known_class which);
struct object *allocate_array_of(struct thread *thread, struct class *element, int32_t length);

/* These take the result of a call that may have failed or moved `object`, and return whether it
 * succeeded, so that the steps of filling an object chain with &&. */
static inline bool fill_field(struct thread *thread, handle object, size_t offset,
                              struct object *value)
{
    if (thread->exception)
        return false;
    store_reference(thread, *object, offset, value);
    return true;
}

static inline bool fill_element(struct thread *thread, handle array, int32_t index,
                                struct object *value)
{
    return fill_field(thread, array, element_offset(index), value);
}

static inline struct object *mirror_or_null(const struct class *class)
{
    return class ? *class->mirror : NULL;
}

/* The classes that a descriptor names, as `user`'s loader sees them: the Class of a field
 * descriptor or of a method's result, and the Class[] of a method's parameters. */
struct object *descriptor_mirror(struct thread *thread, const struct class *user,
                                 const struct symbol *descriptor);
struct object *parameter_mirrors(struct thread *thread, const struct class *user,
                                 const struct symbol *descriptor);

static inline union value load_value(const struct object *object, size_t offset,
                                     enum java_type type)
{
    switch (type) {
    case JAVA_BOOLEAN:
        return (union value){.i = FIELD(uint8_t, object, offset)};
    case JAVA_BYTE:
        return (union value){.i = FIELD(int8_t, object, offset)};
    case JAVA_CHAR:
        return (union value){.i = FIELD(uint16_t, object, offset)};
    case JAVA_SHORT:
        return (union value){.i = FIELD(int16_t, object, offset)};
    case JAVA_INT:
    case JAVA_FLOAT:
        return (union value){.i = FIELD(int32_t, object, offset)};
    case JAVA_REFERENCE:
        return (union value){.reference = load_reference(object, offset)};
    default:
        return (union value){.j = FIELD(int64_t, object, offset)};
    }
}

static inline void store_value(struct thread *thread, struct object *object, size_t offset,
                               enum java_type type, union value value)
{
    switch (type) {
    case JAVA_BOOLEAN:
        FIELD(uint8_t, object, offset) = value.i & 1;
        break;
    case JAVA_BYTE:
        FIELD(int8_t, object, offset) = (int8_t)value.i;
        break;
    case JAVA_CHAR:
    case JAVA_SHORT:
        FIELD(int16_t, object, offset) = (int16_t)value.i;
        break;
    case JAVA_INT:
    case JAVA_FLOAT:
        FIELD(int32_t, object, offset) = value.i;
        break;
    case JAVA_REFERENCE:
        store_reference(thread, object, offset, value.reference);
        break;
    default:
        FIELD(int64_t, object, offset) = value.j;
    }
}
