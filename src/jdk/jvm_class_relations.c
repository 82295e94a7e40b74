/* What java.lang.Class asks about a class's relatives: interfaces, nest, inner and outer classes,
 * and permitted subclasses. */
#include "jdk/class_natives.h"
#include "vm/access.h"
#include "vm/class_attributes.h"
#include "vm/class_description.h"
#include "vm/exception.h"
#include "vm/java_string.h"
#include "vm/mm/barrier.h"
#include "vm/resolve.h"
#include "vm/well_known.h"

typedef VECTOR(struct class *) class_list;

static jobjectArray to_class_array(struct thread *thread, struct class *const *classes,
                                   uint32_t count)
{
    if (thread->exception)
        return NULL;
    handle array = create_array_of(thread, known_classes[KNOWN_class], (int32_t)count);
    for (uint32_t i = 0; array && i < count; i++)
        store_element(thread, *array, (int32_t)i, *classes[i]->mirror);
    return (jobjectArray)array;
}

EXPORT jobjectArray JVM_GetClassInterfaces(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    const struct class *class = class_from_jni(mirror);
    return to_class_array(thread, class->interfaces, class->interface_count);
}

EXPORT jclass JVM_GetNestHost(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    return class_to_jni(thread, class_nest_host(thread, class_from_jni(mirror)));
}

EXPORT jboolean JVM_AreNestMates(JNIEnv *env, jclass first, jclass second)
{
    ENTER_VM(env);
    struct class *host = class_nest_host(thread, class_from_jni(first));
    return !thread->exception && host == class_nest_host(thread, class_from_jni(second));
}

/* Adds the classes in a list of `holder`, skipping those that cannot be resolved. With a `host`,
 * only those that have it. */
static void resolve_list(struct thread *thread, struct class *holder, struct attribute_list list,
                         const struct class *host, struct arena *arena, class_list *classes)
{
    for (size_t i = 0; i < list.count && !thread->exception; i++) {
        struct class *class = resolve_class(thread, holder, read_u2(list.entries + 2 * i));
        if (class && class->file && (!host || class_nest_host(thread, class) == host))
            VECTOR_PUSH(arena, classes, class);
        if (!exception_is(thread, "java/lang/VirtualMachineError"))
            thread->exception = NULL;
    }
}

EXPORT jobjectArray JVM_GetNestMembers(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    SCRATCH_ARENA(scratch);
    struct class *host = class_nest_host(thread, class_from_jni(mirror));
    class_list members = {0};
    VECTOR_PUSH(&scratch, &members, host);
    if (!host->is_hidden)
        resolve_list(thread, host, class_attribute_list(host, "NestMembers"), host, &scratch,
                     &members);
    return to_class_array(thread, members.items, members.count);
}

EXPORT jobjectArray JVM_GetPermittedSubclasses(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    SCRATCH_ARENA(scratch);
    struct class *class = class_from_jni(mirror);
    struct attribute_list list = class_attribute_list(class, "PermittedSubclasses");
    if (!list.entries)
        return NULL;
    class_list permitted = {0};
    resolve_list(thread, class, list, NULL, &scratch, &permitted);
    return to_class_array(thread, permitted.items, permitted.count);
}

/* The outer class must list the inner one too; as its member, if `is_member`. */
static bool check_nesting(struct thread *thread, const struct class *outer,
                          const struct class *inner, bool is_member)
{
    struct attribute_list list = class_attribute_list(outer, "InnerClasses");
    for (uint32_t i = 0; i < list.count; i++) {
        struct inner_class entry = inner_class_at(list, i);
        if (class_pool_symbol(outer, entry.inner) == inner->name &&
            (!is_member || (entry.outer && class_pool_symbol(outer, entry.outer) == outer->name)))
            return true;
    }
    return LINKAGE_ERROR(thread, IncompatibleClassChangeError,
                         "%s and %s disagree on InnerClasses attribute", class_external_name(outer),
                         class_external_name(inner));
}

EXPORT jobjectArray JVM_GetDeclaredClasses(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    SCRATCH_ARENA(scratch);
    struct class *class = class_from_jni(mirror);
    struct attribute_list list = class_attribute_list(class, "InnerClasses");
    class_list members = {0};
    for (uint32_t i = 0; i < list.count && !thread->exception; i++) {
        struct inner_class entry = inner_class_at(list, i);
        if (entry.outer && class_pool_symbol(class, entry.outer) == class->name)
            VECTOR_PUSH(&scratch, &members, resolve_class(thread, class, entry.inner));
    }
    return to_class_array(thread, members.items, members.count);
}

EXPORT jclass JVM_GetDeclaringClass(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    struct class *class = class_from_jni(mirror);
    struct inner_class self;
    if (!class_find_own_inner_entry(class, &self))
        return NULL;
    const uint8_t *enclosing = class_attribute(class, "EnclosingMethod").bytes;
    uint16_t outer_index = self.outer ? self.outer : enclosing ? read_u2(enclosing) : 0;
    struct class *outer = outer_index ? resolve_class(thread, class, outer_index) : NULL;
    if (!outer || !check_nesting(thread, outer, class, self.outer) || !self.outer)
        return NULL;
    return class_to_jni(thread, outer);
}

EXPORT jstring JVM_GetSimpleBinaryName(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    const struct class *class = class_from_jni(mirror);
    struct inner_class self;
    if (!class_find_own_inner_entry(class, &self) || !self.simple_name)
        return NULL;
    return to_jni(thread, string_intern_symbol(thread, class_pool_symbol(class, self.simple_name)));
}

EXPORT jobjectArray JVM_GetEnclosingMethodInfo(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    struct class *class = class_from_jni(mirror);
    const uint8_t *enclosing = class_attribute(class, "EnclosingMethod").bytes;
    struct class *outer = enclosing ? resolve_class(thread, class, read_u2(enclosing)) : NULL;
    handle info = outer ? create_array_of(thread, known_classes[KNOWN_object], 3) : NULL;
    if (!info)
        return NULL;
    store_element(thread, *info, 0, *outer->mirror);
    uint16_t method_index = read_u2(enclosing + 2);
    for (int32_t i = 1; method_index && i <= 2; i++) {
        union pool_value name_and_type = class->file->pool.values[method_index];
        struct object *string = string_intern_symbol(
            thread, class_pool_symbol(class, i == 1 ? name_and_type.first : name_and_type.second));
        if (!string)
            return NULL;
        store_element(thread, *info, i, string);
    }
    return (jobjectArray)info;
}
