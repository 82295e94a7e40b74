/* What reflection, JNI and method handles share about members and primitive values. */
#pragma once

#include "jdk/binding.h"
#include "vm/java_objects.h"

/* The flags that Java sees. */
enum {
    METHOD_MODIFIERS = 0x1dff,
    FIELD_MODIFIERS = 0x50df,
};

static inline bool method_is_constructor(const struct method *method)
{
    return method->name == SYMBOL("<init>");
}

/* Whether the class library must refuse to change the field, even through reflection. */
static inline bool field_refuses_reflective_writes(const struct field *field)
{
    return field->access & ACCESS_FINAL &&
           (field->access & ACCESS_STATIC || field->holder->is_hidden ||
            field->holder->file->is_record);
}

/* Initializes the class and allocates an instance, or throws InstantiationException if it can have
 * none. May collect. */
struct object *instantiate(struct thread *thread, struct class *class);

/* Applies a widening primitive conversion. False with IllegalArgumentException pending. */
bool widen_value(struct thread *thread, enum java_type from, enum java_type to, union value *value);

/* Whether `index` names an entry whose tag has its bit set in `tags`. If not, throws
 * IllegalArgumentException. */
bool check_pool_entry(struct thread *thread, const struct constant_pool *pool, int32_t index,
                      uint32_t tags);

static inline union value value_from_jni(enum java_type type, jvalue value)
{
    switch (type) {
    case JAVA_BOOLEAN:
        return (union value){.i = value.z != 0};
    case JAVA_BYTE:
        return (union value){.i = value.b};
    case JAVA_CHAR:
        return (union value){.i = value.c};
    case JAVA_SHORT:
        return (union value){.i = value.s};
    case JAVA_REFERENCE:
        return (union value){.reference = from_jni(value.l)};
    default:
        return (union value){.j = value.j};
    }
}

/* Both unions keep each primitive in their low bytes. */
static inline jvalue value_to_jni(struct thread *thread, enum java_type type, union value value)
{
    return type == JAVA_REFERENCE ? (jvalue){.l = to_jni(thread, value.reference)}
                                  : (jvalue){.j = value.j};
}
