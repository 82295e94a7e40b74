/* System.arraycopy, with HotSpot's order of checks and its messages. */
#include "vm/exception.h"
#include "vm/mm/barrier.h"
#include "vm/mm/heap.h"
#include <string.h>

#define STORE_ERROR "java/lang/ArrayStoreException"
#define INDEX_ERROR "java/lang/ArrayIndexOutOfBoundsException"

static const char *kind_of(const struct object *array)
{
    enum java_type type = object_class(array)->element_type;
    return type == JAVA_REFERENCE ? "object array" : java_types[type].name;
}

static void throw_mismatch(struct thread *thread, const char *source, const char *target)
{
    throw_new(thread, STORE_ERROR, "arraycopy: type mismatch: can not copy %s[] into %s[]", source,
              target);
}

static bool check_types(struct thread *thread, const struct object *source,
                        const struct object *target)
{
    if (!source || !target)
        throw_null_pointer(thread);
    else if (!class_is_array(object_class(source)))
        throw_new(thread, STORE_ERROR, "arraycopy: source type %s is not an array",
                  class_external_name(object_class(source)));
    else if (!class_is_array(object_class(target)))
        throw_new(thread, STORE_ERROR, "arraycopy: destination type %s is not an array",
                  class_external_name(object_class(target)));
    else if (object_class(source)->element_type != object_class(target)->element_type)
        throw_mismatch(thread, kind_of(source), kind_of(target));
    else
        return true;
    return false;
}

static void throw_index(struct thread *thread, const char *which, int64_t index,
                        const struct object *array)
{
    throw_new(thread, INDEX_ERROR, "arraycopy: %s index %ld out of bounds for %s[%d]", which, index,
              kind_of(array), array_length(array));
}

static bool check_ranges(struct thread *thread, const struct object *source, int64_t source_index,
                         const struct object *target, int64_t target_index, int32_t count)
{
    if (source_index < 0)
        throw_index(thread, "source", source_index, source);
    else if (target_index < 0)
        throw_index(thread, "destination", target_index, target);
    else if (count < 0)
        throw_new(thread, INDEX_ERROR, "arraycopy: length %d is negative", count);
    else if (source_index + count > array_length(source))
        throw_index(thread, "last source", source_index + count, source);
    else if (target_index + count > array_length(target))
        throw_index(thread, "last destination", target_index + count, target);
    else
        return true;
    return false;
}

static void throw_wrong_element(struct thread *thread, const struct class *source,
                                const struct class *target)
{
    if (class_is_subtype(target, source))
        throw_new(thread, STORE_ERROR,
                  "arraycopy: element type mismatch: can not cast one of the elements of %s[] to "
                  "the type of the destination array, %s",
                  class_external_name(source), class_external_name(target));
    else
        throw_mismatch(thread, class_external_name(source), class_external_name(target));
}

/* The arrays are of different classes, so they do not overlap. */
static bool copy_checking_elements(struct thread *thread, struct object *source,
                                   int32_t source_index, struct object *target,
                                   int32_t target_index, int32_t count)
{
    const struct class *wanted = object_class(target)->element;
    const narrow_reference *from = ARRAY_DATA(narrow_reference, source) + source_index;
    narrow_reference *to = ARRAY_DATA(narrow_reference, target) + target_index;
    bool may_hold_local = local_heap_contains(thread, source);
    int32_t done = 0;
    for (const struct class *fitting = wanted; done < count; done++) {
        narrow_reference value = __atomic_load_n(from + done, __ATOMIC_RELAXED);
        struct object *element = reference_decode(value);
        if (value && object_class(element) != fitting &&
            !class_is_subtype(fitting = object_class(element), wanted))
            break;
        if (may_hold_local)
            barrier(thread, to + done, element);
        to[done] = value;
    }
    dirty_cards(to, done * sizeof *to);
    if (done < count)
        throw_wrong_element(thread, object_class(source)->element, wanted);
    return done == count;
}

bool array_copy(struct thread *thread, struct object *source, int32_t source_index,
                struct object *target, int32_t target_index, int32_t count)
{
    if (!check_types(thread, source, target) ||
        !check_ranges(thread, source, source_index, target, target_index, count))
        return false;
    const struct class *source_class = object_class(source), *target_class = object_class(target);
    if (source_class->element_type != JAVA_REFERENCE) {
        size_t size = java_types[source_class->element_type].size;
        memmove(ARRAY_DATA(char, target) + size * (size_t)target_index,
                ARRAY_DATA(char, source) + size * (size_t)source_index, size * (size_t)count);
    } else if (source_class == target_class || class_is_subtype(source_class, target_class)) {
        copy_references(thread, ARRAY_DATA(narrow_reference, target) + target_index,
                        ARRAY_DATA(narrow_reference, source) + source_index, (size_t)count);
    } else {
        return copy_checking_elements(thread, source, source_index, target, target_index, count);
    }
    return true;
}
