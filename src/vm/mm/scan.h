/* An object's size and its reference fields, inline for the collectors' inner loops. */
#pragma once

#include "vm/well_known.h"

enum {
    /* The whole `type` word of a young object that has been copied; `identity` is then the copy. */
    TYPE_FORWARDED = 0x80,
    /* Fills dead memory under the debugging options. As a `type` it has TYPE_FORWARDED's bit. */
    POISON_BYTE = 0xde
};

static inline size_t array_size(const struct class *class, int32_t length)
{
    return align_up(ARRAY_DATA_OFFSET + (size_t)length * java_types[class->element_type].size,
                    OBJECT_ALIGNMENT);
}

static ALWAYS_INLINE size_t size_as(const struct object *object, const struct class *class)
{
    if (class->layout >= LAYOUT_REFERENCE_ARRAY)
        return array_size(class, array_length(object));
    if (UNLIKELY(class->layout == LAYOUT_MIRROR))
        return align_up(FIELD(uint32_t, object, offsets.class_size), OBJECT_ALIGNMENT);
    return class->instance_size;
}

/* Whether instances have a referent, which for_each_run leaves out. */
static inline bool has_referent(const struct class *class)
{
    return class->layout >= LAYOUT_SOFT_REFERENCE && class->layout <= LAYOUT_PHANTOM_REFERENCE;
}

static inline narrow_reference *field_slot(const struct object *object, size_t offset)
{
    return &FIELD(narrow_reference, object, offset);
}

static inline narrow_reference *referent_slot(const struct object *reference)
{
    return field_slot(reference, offsets.reference_referent);
}

static inline struct class *mirrored_class(const struct object *mirror)
{
    return (struct class *)(uintptr_t)FIELD(uint32_t, mirror, offsets.class_address);
}

/* Receives the adjacent reference fields [first, end). */
typedef void run_visitor(void *context, narrow_reference *first, narrow_reference *end);

static ALWAYS_INLINE void visit_run(const struct object *object, struct reference_run run,
                                    run_visitor *visit, void *context)
{
    narrow_reference *first = field_slot(object, run.offset);
    visit(context, first, first + run.count);
}

static ALWAYS_INLINE void for_each_run(const struct object *object, const struct class *class,
                                       run_visitor *visit, void *context)
{
    if (UNLIKELY(class->layout != LAYOUT_INSTANCE)) {
        if (class->layout == LAYOUT_REFERENCE_ARRAY)
            visit_run(object,
                      (struct reference_run){ARRAY_DATA_OFFSET, (uint32_t)array_length(object)},
                      visit, context);
        if (class->layout >= LAYOUT_REFERENCE_ARRAY)
            return;
        if (class->layout == LAYOUT_MIRROR && mirrored_class(object))
            visit_run(object, mirrored_class(object)->static_references, visit, context);
    }
    for (uint32_t i = class->reference_run_count; i-- > 0;)
        visit_run(object, class->references[i], visit, context);
}

/* The same, with the referent. */
static ALWAYS_INLINE void for_every_run(const struct object *object, const struct class *class,
                                        run_visitor *visit, void *context)
{
    for_each_run(object, class, visit, context);
    if (UNLIKELY(has_referent(class)))
        visit(context, referent_slot(object), referent_slot(object) + 1);
}

/* Copies an object downwards, or to where it does not overlap. Most are a few words long. */
static ALWAYS_INLINE void move_object(void *target, const void *source, size_t size)
{
    if (UNLIKELY(size > 128)) {
        __builtin_memmove(target, source, size);
        return;
    }
    size_t done = size & 8;
    __builtin_memmove(target, source, 8);
    for (; done < size; done += 16)
        __builtin_memmove((char *)target + done, (const char *)source + done, 16);
}

_Noreturn void report_poisoned_object(const struct object *object);
