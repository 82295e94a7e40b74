/* jdk.internal.reflect.ConstantPool, through which Java parses annotations. Its opaque field holds
 * the Class, which each function here receives. */
#include "jdk/reflection.h"

#include "vm/exception.h"
#include "vm/java_string.h"
#include "vm/loader.h"
#include "vm/resolve.h"

enum {
    ANY_TAG = -1,
    METHOD_TAGS = 1 << POOL_METHOD | 1 << POOL_INTERFACE_METHOD,
    MEMBER_TAGS = METHOD_TAGS | 1 << POOL_FIELD,
};

bool check_pool_entry(struct thread *thread, const struct constant_pool *pool, int32_t index,
                      uint32_t tags)
{
    bool in_bounds = index >= 0 && index < pool->count;
    if (in_bounds && tags >> pool->tags[index] & 1)
        return true;
    throw_new(thread, "java/lang/IllegalArgumentException", "%s",
              in_bounds ? "Wrong type at constant pool index"
                        : "Constant pool index out of bounds");
    return false;
}

static struct class *class_at(struct thread *thread, struct class *class, uint32_t index, bool load)
{
    return load ? resolve_class(thread, class, index)
                : class_find_loaded(class->loader, class->file->pool.values[index].symbol);
}

static struct object *member_at(struct thread *thread, struct class *class, uint32_t index,
                                bool load)
{
    struct member_reference member = pool_member(&class->file->pool, index);
    struct class *named = class_at(thread, class, member.class_index, load);
    if (!named)
        return NULL;
    bool is_field = class->file->pool.tags[index] == POOL_FIELD;
    if (is_field) {
        struct field *field = class_find_field(named, member.name, member.descriptor);
        if (field)
            return reflect_field(thread, field);
    } else {
        struct method *method = class_find_method(named, member.name, member.descriptor);
        if (method)
            return reflect_method(thread, method);
    }
    throw_new(thread, "java/lang/RuntimeException", "Unable to look up %s in target class",
              is_field ? "field" : "method");
    return NULL;
}

/* The name and descriptor of a NameAndType entry, after `class_name` if there is one. */
static struct object *describe(struct thread *thread, const struct constant_pool *pool,
                               const struct symbol *class_name, union pool_value name_and_type)
{
    HANDLE_SCOPE(thread);
    const struct symbol *parts[] = {class_name, pool->values[name_and_type.first].symbol,
                                    pool->values[name_and_type.second].symbol};
    int32_t first = !class_name, count = (int32_t)COUNT_OF(parts) - first;
    handle array =
        handle_create(thread, allocate_array_of(thread, known_classes[KNOWN_string], count));
    for (int32_t i = 0; i < count && !thread->exception; i++)
        fill_element(thread, array, i, string_from_utf8(thread, parts[first + i]->text));
    return *array;
}

EXPORT jobject JVM_GetClassConstantPool(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    if (!class_from_jni(mirror)->file)
        return NULL;
    struct object *pool = allocate_known(thread, KNOWN_reflected_pool);
    if (pool)
        store_reference(thread, pool, offsets.reflected_pool_class, from_jni(mirror));
    return to_jni(thread, pool);
}

EXPORT jint JVM_ConstantPoolGetSize(JNIEnv *env, UNUSED jobject self, jclass mirror)
{
    ENTER_VM(env);
    return class_from_jni(mirror)->file->pool.count;
}

/* Defines JVM_ConstantPoolGet<name>, for entries with `accepted` tags. `result` may use `thread`,
 * `class`, `pool`, `index` and `entry`. */
#define POOL_GETTER(type, name, accepted, result)                                          \
    EXPORT type JVM_ConstantPoolGet##name(JNIEnv *env, UNUSED jobject self, jclass mirror, \
                                          jint index)                                      \
    {                                                                                      \
        ENTER_VM(env);                                                                     \
        struct class *class = class_from_jni(mirror);                                      \
        const struct constant_pool *pool = &class->file->pool;                             \
        if (!check_pool_entry(thread, pool, index, accepted))                              \
            return 0;                                                                      \
        UNUSED union pool_value entry = pool->values[index];                               \
        return result;                                                                     \
    }

/* clang-format off */
POOL_GETTER(jbyte, TagAt, ANY_TAG, pool->tags[index])
POOL_GETTER(jint, IntAt, 1 << POOL_INTEGER, entry.int_value)
POOL_GETTER(jlong, LongAt, 1 << POOL_LONG, entry.long_value)
POOL_GETTER(jfloat, FloatAt, 1 << POOL_FLOAT, entry.float_value)
POOL_GETTER(jdouble, DoubleAt, 1 << POOL_DOUBLE, entry.double_value)
POOL_GETTER(jstring, UTF8At, 1 << POOL_UTF8,
            to_jni(thread, string_from_utf8(thread, entry.symbol->text)))
POOL_GETTER(jstring, StringAt, 1 << POOL_STRING,
            to_jni(thread, string_intern_symbol(thread, entry.symbol)))
POOL_GETTER(jclass, ClassAt, 1 << POOL_CLASS,
            class_to_jni(thread, class_at(thread, class, index, true)))
POOL_GETTER(jclass, ClassAtIfLoaded, 1 << POOL_CLASS,
            class_to_jni(thread, class_at(thread, class, index, false)))
POOL_GETTER(jobject, MethodAt, METHOD_TAGS,
            to_jni(thread, member_at(thread, class, index, true)))
POOL_GETTER(jobject, MethodAtIfLoaded, METHOD_TAGS,
            to_jni(thread, member_at(thread, class, index, false)))
POOL_GETTER(jobject, FieldAt, 1 << POOL_FIELD,
            to_jni(thread, member_at(thread, class, index, true)))
POOL_GETTER(jobject, FieldAtIfLoaded, 1 << POOL_FIELD,
            to_jni(thread, member_at(thread, class, index, false)))
POOL_GETTER(jint, ClassRefIndexAt, MEMBER_TAGS, entry.first)
POOL_GETTER(jint, NameAndTypeRefIndexAt, MEMBER_TAGS | 1 << POOL_INVOKE_DYNAMIC, entry.second)
POOL_GETTER(jobjectArray, MemberRefInfoAt, MEMBER_TAGS,
            to_jni(thread, describe(thread, pool, pool->values[entry.first].symbol,
                                    pool->values[entry.second])))
POOL_GETTER(jobjectArray, NameAndTypeRefInfoAt, 1 << POOL_NAME_AND_TYPE,
            to_jni(thread, describe(thread, pool, NULL, entry)))
/* clang-format on */
