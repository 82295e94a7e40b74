/* What java.lang.Class asks about a class by itself. The natives that programs call in their inner
 * loops are also builtins, which spares them the transitions of JNI. */
#include "base/options.h"
#include "jdk/class_natives.h"
#include "vm/class_attributes.h"
#include "vm/exception.h"
#include "vm/java_objects.h"
#include "vm/java_string.h"
#include "vm/loader.h"
#include "vm/mm/barrier.h"
#include "vm/mm/heap.h"
#include "vm/native.h"
#include "vm/well_known.h"
#include <string.h>

/* Defines a JVM_* function and a builtin, which both give `answer` for `class`. */
#define CLASS_QUERY(type, function, builtin, answer)                                 \
    EXPORT type function(JNIEnv *env, jclass mirror)                                 \
    {                                                                                \
        ENTER_VM(env);                                                               \
        struct class *class = class_from_jni(mirror);                                \
        return (type)(answer);                                                       \
    }                                                                                \
    static union value builtin(UNUSED struct thread *thread, union value *arguments) \
    {                                                                                \
        struct class *class = class_of_mirror(arguments[0].reference);               \
        return (union value){.i = (answer)};                                         \
    }

static bool class_is_record(const struct class *class)
{
    return class->file && class->file->is_record && class->access & ACCESS_FINAL && class->super &&
           class->super->name == SYMBOL("java/lang/Record");
}

CLASS_QUERY(jboolean, JVM_IsInterface, is_interface, class_is_interface(class))
CLASS_QUERY(jboolean, JVM_IsArrayClass, is_array, class_is_array(class))
CLASS_QUERY(jboolean, JVM_IsPrimitiveClass, is_primitive, class->is_primitive)
CLASS_QUERY(jboolean, JVM_IsHiddenClass, is_hidden, class->is_hidden)
CLASS_QUERY(jboolean, JVM_IsRecord, is_record, class_is_record(class))
CLASS_QUERY(jint, JVM_GetClassModifiers, get_modifiers, class_modifiers(class))
CLASS_QUERY(jint, JVM_GetClassAccessFlags, get_access_flags, class->access)

static union value is_instance(UNUSED struct thread *thread, union value *arguments)
{
    const struct object *object = arguments[1].reference;
    return (union value){.i = object && class_is_subtype(object_class(object),
                                                         class_of_mirror(arguments[0].reference))};
}

static union value is_assignable_from(struct thread *thread, union value *arguments)
{
    if (!arguments[1].reference) {
        throw_new(thread, "java/lang/NullPointerException", NULL);
        return (union value){0};
    }
    return (union value){.i = class_is_subtype(class_of_mirror(arguments[1].reference),
                                               class_of_mirror(arguments[0].reference))};
}

static union value get_superclass(UNUSED struct thread *thread, union value *arguments)
{
    return (union value){.reference = class_super_mirror(class_of_mirror(arguments[0].reference))};
}

void class_register_builtins(void)
{
    static const struct builtin builtins[] = {
        {"java/lang/Class", "isInstance", NULL, is_instance},
        {"java/lang/Class", "isAssignableFrom", NULL, is_assignable_from},
        {"java/lang/Class", "getSuperclass", NULL, get_superclass},
        {"java/lang/Class", "isInterface", NULL, is_interface},
        {"java/lang/Class", "isArray", NULL, is_array},
        {"java/lang/Class", "isPrimitive", NULL, is_primitive},
        {"java/lang/Class", "isHidden", NULL, is_hidden},
        {"java/lang/Class", "isRecord0", NULL, is_record},
        {"java/lang/Class", "getModifiers", NULL, get_modifiers},
        {"jdk/internal/reflect/Reflection", "getClassAccessFlags", NULL, get_access_flags},
    };
    builtins_register(builtins, COUNT_OF(builtins));
}

EXPORT jstring JVM_InitClassName(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    return to_jni(thread, class_name_string(thread, class_from_jni(mirror)));
}

EXPORT jstring JVM_GetClassSignature(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    const struct class *class = class_from_jni(mirror);
    const uint8_t *signature = class_attribute(class, "Signature").bytes;
    if (!signature)
        return NULL;
    return to_jni(thread,
                  string_from_utf8(thread, class_pool_symbol(class, read_u2(signature))->text));
}

EXPORT jobject JVM_GetProtectionDomain(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    return to_jni(thread, load_reference(from_jni(mirror), offsets.class_protection_domain));
}

EXPORT jobjectArray JVM_GetClassSigners(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    struct object *signers = load_reference(from_jni(mirror), offsets.class_signers);
    return signers ? to_jni(thread, clone_object(thread, signers)) : NULL;
}

EXPORT void JVM_SetClassSigners(JNIEnv *env, jclass mirror, jobjectArray signers)
{
    ENTER_VM(env);
    if (class_from_jni(mirror)->file)
        store_reference(thread, from_jni(mirror), offsets.class_signers, from_jni(signers));
}

/* How closely a rule fits a class: 0 not at all, and more for a longer package or the class. */
static size_t rule_closeness(const struct assertion_rule *rule, const char *class_name)
{
    size_t length = strlen(rule->name);
    if (!rule->is_package)
        return strcmp(rule->name, class_name) == 0 ? SIZE_MAX : 0;
    if (!length)
        return !strchr(class_name, '.');
    return strncmp(rule->name, class_name, length) == 0 && class_name[length] == '.' ? length : 0;
}

EXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv *env, UNUSED jclass unused, jclass mirror)
{
    ENTER_VM(env);
    const struct class *class = class_from_jni(mirror);
    bool enabled =
        class->loader->definer == boot_loader ? options.system_assertions : options.user_assertions;
    size_t closest = 1;
    VECTOR_FOR_EACH(rule, &options.assertion_rules) {
        size_t closeness = rule_closeness(rule, class_external_name(class));
        if (closeness >= closest) {
            closest = closeness;
            enabled = rule->enabled;
        }
    }
    return class->file && enabled;
}

static bool store_rules(struct thread *thread, handle directives, bool packages,
                        uint32_t names_offset, uint32_t flags_offset)
{
    SCRATCH_ARENA(scratch);
    const char **names = ARENA_ARRAY(&scratch, const char *, options.assertion_rules.count);
    bool *flags = ARENA_ARRAY(&scratch, bool, options.assertion_rules.count);
    uint32_t count = 0;
    VECTOR_FOR_EACH(rule, &options.assertion_rules) {
        if (rule->is_package != packages)
            continue;
        names[count] = rule->name;
        flags[count++] = rule->enabled;
    }
    handle name_array = create_string_array(thread, names, count);
    handle flag_array =
        name_array ? create_array_of(thread, primitive_classes[JAVA_BOOLEAN], (int32_t)count)
                   : NULL;
    if (!flag_array)
        return false;
    for (uint32_t i = 0; i < count; i++)
        ARRAY_DATA(bool, *flag_array)[i] = flags[i];
    store_reference(thread, *directives, names_offset, *name_array);
    store_reference(thread, *directives, flags_offset, *flag_array);
    return true;
}

EXPORT jobject JVM_AssertionStatusDirectives(JNIEnv *env, UNUSED jclass unused)
{
    ENTER_VM(env);
    handle directives = handle_create(thread, allocate_known(thread, KNOWN_assertions));
    if (!*directives ||
        !store_rules(thread, directives, false, offsets.assertions_classes,
                     offsets.assertions_class_flags) ||
        !store_rules(thread, directives, true, offsets.assertions_packages,
                     offsets.assertions_package_flags))
        return NULL;
    FIELD(bool, *directives, offsets.assertions_by_default) = options.user_assertions;
    return (jobject)directives;
}
