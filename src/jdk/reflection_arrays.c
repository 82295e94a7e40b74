/* java.lang.reflect.Array. */
#include "jdk/reflection.h"

#include "classfile/names.h"
#include "vm/call.h"
#include "vm/exception.h"
#include "vm/mm/heap.h"
#include "vm/native.h"
#include <string.h>

static const char illegal_argument[] = "java/lang/IllegalArgumentException";

static bool check_array(struct thread *thread, const struct object *array, bool needs_primitives)
{
    if (!array)
        throw_null_pointer(thread);
    else if (!class_is_array(object_class(array)))
        throw_new(thread, illegal_argument, "Argument is not an array");
    else if (needs_primitives && object_class(array)->element_type == JAVA_REFERENCE)
        throw_new(thread, illegal_argument, "Argument is not an array of primitive type");
    return !thread->exception;
}

/* The element's offset, or 0 with an exception pending. */
static size_t locate_element(struct thread *thread, const struct object *array, int32_t index)
{
    if ((uint32_t)index < (uint32_t)array_length(array))
        return ARRAY_DATA_OFFSET +
               (size_t)index * java_types[object_class(array)->element_type].size;
    throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException", NULL);
    return 0;
}

static void set_primitive(struct thread *thread, struct object *array, int32_t index,
                          enum java_type type, union value value)
{
    enum java_type element_type = object_class(array)->element_type;
    size_t offset = locate_element(thread, array, index);
    if (offset && widen_value(thread, type, element_type, &value))
        store_value(thread, array, offset, element_type, value);
}

static void set_reference(struct thread *thread, struct object *array, int32_t index,
                          struct object *value)
{
    if (!locate_element(thread, array, index))
        return;
    if (value && !class_is_subtype(object_class(value), object_class(array)->element))
        throw_new(thread, illegal_argument, "array element type mismatch");
    else
        store_element(thread, array, index, value);
}

static int32_t checked_length(struct thread *thread, const struct object *array)
{
    return check_array(thread, array, false) ? array_length(array) : 0;
}

EXPORT jint JVM_GetArrayLength(JNIEnv *env, jobject array)
{
    ENTER_VM(env);
    return checked_length(thread, from_jni(array));
}

EXPORT jobject JVM_GetArrayElement(JNIEnv *env, jobject reference, jint index)
{
    ENTER_VM(env);
    struct object *array = from_jni(reference);
    size_t offset = check_array(thread, array, false) ? locate_element(thread, array, index) : 0;
    if (!offset)
        return NULL;
    enum java_type type = object_class(array)->element_type;
    union value value = load_value(array, offset, type);
    return to_jni(thread,
                  type == JAVA_REFERENCE ? value.reference : box_value(thread, type, value));
}

EXPORT jvalue JVM_GetPrimitiveArrayElement(JNIEnv *env, jobject reference, jint index, jint wanted)
{
    ENTER_VM(env);
    struct object *array = from_jni(reference);
    size_t offset = check_array(thread, array, true) ? locate_element(thread, array, index) : 0;
    if (!offset)
        return (jvalue){0};
    enum java_type type = object_class(array)->element_type;
    union value value = load_value(array, offset, type);
    widen_value(thread, type, (enum java_type)wanted, &value);
    return value_to_jni(thread, (enum java_type)wanted, value);
}

EXPORT void JVM_SetArrayElement(JNIEnv *env, jobject reference, jint index, jobject element)
{
    ENTER_VM(env);
    struct object *array = from_jni(reference);
    if (!check_array(thread, array, false))
        return;
    if (object_class(array)->element_type == JAVA_REFERENCE) {
        set_reference(thread, array, index, from_jni(element));
    } else if (!from_jni(element)) {
        throw_new(thread, illegal_argument, NULL);
    } else {
        union value value = {0};
        enum java_type type = unbox_value(from_jni(element), &value);
        set_primitive(thread, array, index, type, value);
    }
}

EXPORT void JVM_SetPrimitiveArrayElement(JNIEnv *env, jobject array, jint index, jvalue value,
                                         unsigned char type)
{
    ENTER_VM(env);
    if (check_array(thread, from_jni(array), true))
        set_primitive(thread, from_jni(array), index, type, value_from_jni(type, value));
}

static struct object *create_array(struct thread *thread, struct class *class, int dimensions,
                                   const int32_t *lengths)
{
    for (int i = 0; i < dimensions; i++) {
        if (lengths[i] < 0) {
            throw_new(thread, "java/lang/NegativeArraySizeException", "%d", lengths[i]);
            return NULL;
        }
    }
    if (class == primitive_classes[JAVA_VOID] ||
        strspn(class->name->text, "[") + (size_t)dimensions > MAX_ARRAY_DIMENSIONS) {
        throw_new(thread, illegal_argument, NULL);
        return NULL;
    }
    for (int i = 0; class && i < dimensions; i++)
        class = class_array_of(thread, class);
    return class ? allocate_multi_array(thread, class, dimensions, lengths) : NULL;
}

static struct object *create_vector(struct thread *thread, const struct object *element,
                                    int32_t length)
{
    if (!element) {
        throw_null_pointer(thread);
        return NULL;
    }
    struct class *class = class_of_mirror(element), *array_class = class->array_class;
    return array_class ? allocate_array(thread, array_class, length)
                       : create_array(thread, class, 1, &length);
}

EXPORT jobject JVM_NewArray(JNIEnv *env, jclass element, jint length)
{
    ENTER_VM(env);
    return to_jni(thread, create_vector(thread, from_jni(element), length));
}

EXPORT jobject JVM_NewMultiArray(JNIEnv *env, jclass element, jintArray lengths)
{
    ENTER_VM(env);
    if (!from_jni(element) || !from_jni(lengths)) {
        throw_null_pointer(thread);
        return NULL;
    }
    int32_t dimensions = array_length(from_jni(lengths));
    if (dimensions == 0 || dimensions > MAX_ARRAY_DIMENSIONS) {
        throw_new(thread, illegal_argument, NULL);
        return NULL;
    }
    int32_t copy[MAX_ARRAY_DIMENSIONS];
    memcpy(copy, ARRAY_DATA(int32_t, from_jni(lengths)), sizeof(int32_t) * (size_t)dimensions);
    return to_jni(thread, create_array(thread, class_from_jni(element), dimensions, copy));
}

static union value new_array(struct thread *thread, union value *arguments)
{
    return (union value){.reference =
                             create_vector(thread, arguments[0].reference, arguments[1].i)};
}

static union value get_length(struct thread *thread, union value *arguments)
{
    return (union value){.i = checked_length(thread, arguments[0].reference)};
}

/* Collections call these two whenever they copy an array, so they skip libjava. */
void reflection_register_builtins(void)
{
    static const struct builtin builtins[] = {
        {"java/lang/reflect/Array", "newArray", NULL, new_array},
        {"java/lang/reflect/Array", "getLength", NULL, get_length},
    };
    builtins_register(builtins, COUNT_OF(builtins));
}
