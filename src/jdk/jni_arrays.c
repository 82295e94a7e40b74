/* JNI: arrays and direct buffers. Only a critical section exposes an array's own memory. */
#include "jdk/jni_functions.h"

#include "vm/call.h"
#include "vm/exception.h"
#include "vm/mm/heap.h"
#include <stdlib.h>
#include <string.h>

static const char out_of_bounds[] = "java/lang/ArrayIndexOutOfBoundsException";

jsize jni_GetArrayLength(JNIEnv *env, jarray array)
{
    ENTER_VM(env);
    return array_length(from_jni(array));
}

jobjectArray jni_NewObjectArray(JNIEnv *env, jsize length, jclass element, jobject initial)
{
    ENTER_VM(env);
    struct class *class = class_from_jni(element);
    if (!class_initialize(thread, class))
        return NULL;
    struct object *array = allocate_array_of(thread, class, length);
    struct object *value = from_jni(initial);
    for (jsize i = 0; array && value && i < length; i++)
        store_element(thread, array, i, value);
    return to_jni(thread, array);
}

static bool check_index(struct thread *thread, const struct object *array, jsize index)
{
    if ((uint32_t)index < (uint32_t)array_length(array))
        return true;
    throw_index_out_of_bounds(thread, index, array_length(array));
    return false;
}

jobject jni_GetObjectArrayElement(JNIEnv *env, jobjectArray reference, jsize index)
{
    ENTER_VM(env);
    const struct object *array = from_jni(reference);
    return check_index(thread, array, index) ? to_jni(thread, load_element(array, index)) : NULL;
}

static void throw_element_mismatch(struct thread *thread, const struct class *array_class,
                                   const struct class *actual, jsize index)
{
    SCRATCH_ARENA(scratch);
    const char *inner_dimensions = "";
    const struct class *bottom = array_class->element;
    for (; class_is_array(bottom); bottom = bottom->element)
        inner_dimensions = arena_format(&scratch, "%s[]", inner_dimensions);
    throw_new(thread, "java/lang/ArrayStoreException",
              "type mismatch: can not store %s to %s[%d]%s", class_external_name(actual),
              class_external_name(bottom), index, inner_dimensions);
}

void jni_SetObjectArrayElement(JNIEnv *env, jobjectArray reference, jsize index, jobject element)
{
    ENTER_VM(env);
    struct object *array = from_jni(reference), *value = from_jni(element);
    if (!check_index(thread, array, index))
        return;
    if (value && !class_is_subtype(object_class(value), object_class(array)->element))
        throw_element_mismatch(thread, object_class(array), object_class(value), index);
    else
        store_element(thread, array, index, value);
}

static jarray new_primitive_array(JNIEnv *env, enum java_type type, jsize length)
{
    ENTER_VM(env);
    return to_jni(thread, allocate_array(thread, primitive_array_classes[type], length));
}

static void *copy_elements(JNIEnv *env, jarray array, size_t element_size, jboolean *is_copy)
{
    ENTER_VM(env);
    size_t size = element_size * (size_t)array_length(from_jni(array));
    void *elements = malloc(size + 1); /* Null means failure, even for an empty array. */
    if (elements)
        memcpy(elements, ARRAY_DATA(char, from_jni(array)), size);
    if (is_copy)
        *is_copy = size > 0;
    return elements;
}

static void release_elements(JNIEnv *env, jarray array, size_t element_size, void *elements,
                             jint mode)
{
    ENTER_VM(env);
    if (mode != JNI_ABORT)
        memcpy(ARRAY_DATA(char, from_jni(array)), elements,
               element_size * (size_t)array_length(from_jni(array)));
    if (mode != JNI_COMMIT)
        free(elements);
}

/* Whether there is anything to copy. Throws for a region outside the array. */
static bool check_region(struct thread *thread, const struct object *array, jsize start,
                         jsize count)
{
    if (count < 0)
        throw_new(thread, out_of_bounds, "Length %d is negative", count);
    else if (start < 0 || start > array_length(array) - count)
        throw_new(thread, out_of_bounds, "Array region %d..%ld out of bounds for length %d", start,
                  (long)start + count, array_length(array));
    else
        return count > 0;
    return false;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
#define DEFINE_ARRAY_FAMILY(Type, c_type, member, java_type)                                      \
    c_type##Array jni_New##Type##Array(JNIEnv *env, jsize length)                                 \
    {                                                                                             \
        return new_primitive_array(env, java_type, length);                                       \
    }                                                                                             \
    c_type *jni_Get##Type##ArrayElements(JNIEnv *env, jarray array, jboolean *is_copy)            \
    {                                                                                             \
        return copy_elements(env, array, sizeof(c_type), is_copy);                                \
    }                                                                                             \
    void jni_Release##Type##ArrayElements(JNIEnv *env, jarray array, c_type *elements, jint mode) \
    {                                                                                             \
        release_elements(env, array, sizeof(c_type), elements, mode);                             \
    }                                                                                             \
    void jni_Get##Type##ArrayRegion(JNIEnv *env, jarray array, jsize start, jsize count,          \
                                    c_type *buffer)                                               \
    {                                                                                             \
        ENTER_VM(env);                                                                            \
        if (check_region(thread, from_jni(array), start, count))                                  \
            memcpy(buffer, ARRAY_DATA(c_type, from_jni(array)) + start, sizeof(c_type) * count);  \
    }                                                                                             \
    void jni_Set##Type##ArrayRegion(JNIEnv *env, jarray array, jsize start, jsize count,          \
                                    const c_type *buffer)                                         \
    {                                                                                             \
        ENTER_VM(env);                                                                            \
        if (check_region(thread, from_jni(array), start, count))                                  \
            memcpy(ARRAY_DATA(c_type, from_jni(array)) + start, buffer, sizeof(c_type) * count);  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

JNI_PRIMITIVE_TYPES(DEFINE_ARRAY_FAMILY)

void *jni_GetPrimitiveArrayCritical(JNIEnv *env, jarray array, jboolean *is_copy)
{
    ENTER_VM(env);
    heap_enter_critical(thread);
    if (is_copy)
        *is_copy = JNI_FALSE;
    return ARRAY_DATA(char, from_jni(array));
}

void jni_ReleasePrimitiveArrayCritical(JNIEnv *env, UNUSED jarray array, UNUSED void *elements,
                                       UNUSED jint mode)
{
    ENTER_VM(env);
    heap_leave_critical(thread);
}

jobject jni_NewDirectByteBuffer(JNIEnv *env, void *address, jlong capacity)
{
    ENTER_VM(env);
    return to_jni(thread, construct_known(thread, METHOD_direct_byte_buffer_wrap,
                                          (int64_t)(intptr_t)address, (jint)capacity));
}

static bool is_direct_buffer(const struct object *object)
{
    const struct class *marker = known_classes[KNOWN_direct_buffer];
    return object && marker && class_is_subtype(object_class(object), marker);
}

void *jni_GetDirectBufferAddress(JNIEnv *env, jobject reference)
{
    ENTER_VM(env);
    const struct object *buffer = from_jni(reference);
    return is_direct_buffer(buffer) ? FIELD(void *, buffer, offsets.nio_buffer_address) : NULL;
}

jlong jni_GetDirectBufferCapacity(JNIEnv *env, jobject reference)
{
    ENTER_VM(env);
    const struct object *buffer = from_jni(reference);
    return is_direct_buffer(buffer) ? FIELD(int32_t, buffer, offsets.nio_buffer_capacity) : -1;
}
