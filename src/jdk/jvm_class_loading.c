/* The JVM_* functions that find and define classes, and intern strings. */
#include "base/text.h"
#include "jdk/class_natives.h"
#include "vm/access.h"
#include "vm/dictionary.h"
#include "vm/exception.h"
#include "vm/java_objects.h"
#include "vm/java_string.h"
#include "vm/resolve.h"
#include "vm/well_known.h"
#include <stdlib.h>
#include <string.h>

/* The flags of JVM_LookupDefineClass. */
enum {
    DEFINE_NESTMATE = 1,
    DEFINE_HIDDEN = 2,
    DEFINE_STRONG = 4,
    DEFINE_PRIVILEGED = 8
};

const struct symbol *internal_name_of(struct symbol_holder *holder, const struct object *string)
{
    char *text = text_replace(string_to_utf8(string), '.', '/');
    const struct symbol *name = symbol_for(holder, text);
    free(text);
    return name;
}

handle create_array_of(struct thread *thread, struct class *element, int32_t length)
{
    return (handle)to_jni(thread, allocate_array_of(thread, element, length));
}

handle create_string_array(struct thread *thread, const char *const *texts, uint32_t count)
{
    handle array = create_array_of(thread, known_classes[KNOWN_string], (int32_t)count);
    for (uint32_t i = 0; array && i < count; i++) {
        struct object *string = string_from_utf8(thread, texts[i]);
        if (!string)
            return NULL;
        store_element(thread, *array, (int32_t)i, string);
    }
    return array;
}

EXPORT jstring JVM_InternString(JNIEnv *env, jstring string)
{
    ENTER_VM(env);
    return string ? to_jni(thread, string_intern(thread, from_jni(string))) : NULL;
}

EXPORT jclass JVM_FindPrimitiveClass(JNIEnv *env, const char *name)
{
    ENTER_VM(env);
    for (int type = 0; type < JAVA_TYPE_COUNT; type++)
        if (primitive_classes[type] && strcmp(name, java_types[type].name) == 0)
            return class_to_jni(thread, primitive_classes[type]);
    throw_new(thread, "java/lang/ClassNotFoundException", "%s", name);
    return NULL;
}

/* No class has a longer name than a class file can hold. */
static struct class *try_load(struct thread *thread, struct loader *loader, const char *name)
{
    SCRATCH_SYMBOLS(held);
    return name && strlen(name) <= UINT16_MAX
               ? class_try_load(thread, loader, symbol_for(&held, name))
               : NULL;
}

EXPORT jclass JVM_FindClassFromBootLoader(JNIEnv *env, const char *name)
{
    ENTER_VM(env);
    return class_to_jni(thread, try_load(thread, boot_loader, name));
}

EXPORT jclass JVM_FindClassFromCaller(JNIEnv *env, const char *name, jboolean initialize,
                                      jobject loader, jclass caller)
{
    ENTER_VM(env);
    struct class *class = try_load(thread, loader_of(thread, from_jni(loader)), name);
    if (!class && !thread->exception)
        throw_new(thread, "java/lang/ClassNotFoundException", name ? "%s" : NULL, name);
    if (!class ||
        (loader && caller && !check_package_access(thread, class_from_jni(caller), class)) ||
        (initialize && !class_initialize(thread, class)))
        return NULL;
    return class_to_jni(thread, class);
}

EXPORT jclass JVM_FindLoadedClass(JNIEnv *env, jobject class_loader, jstring string)
{
    ENTER_VM(env);
    if (!string || string_length(from_jni(string)) > UINT16_MAX)
        return NULL;
    struct loader *loader = loader_of(thread, from_jni(class_loader));
    SCRATCH_SYMBOLS(held);
    const struct symbol *name = internal_name_of(&held, from_jni(string));
    return class_to_jni(thread, name->text[0] == '[' ? class_find_loaded(loader, name)
                                                     : dictionary_find(loader, name));
}

EXPORT jclass JVM_DefineClassWithSource(JNIEnv *env, const char *name, jobject loader,
                                        const jbyte *bytes, jsize length, jobject protection_domain,
                                        const char *source)
{
    ENTER_VM(env);
    struct class_definition definition = {.loader = loader_of(thread, from_jni(loader)),
                                          .name = name,
                                          .bytes = (const uint8_t *)bytes,
                                          .length = (size_t)length,
                                          .protection_domain = (handle)protection_domain,
                                          .source = source};
    return class_to_jni(thread, class_define(thread, &definition));
}

EXPORT jclass JVM_LookupDefineClass(JNIEnv *env, jclass lookup, const char *name,
                                    const jbyte *bytes, jsize length, jobject protection_domain,
                                    jboolean initialize, int flags, jobject class_data)
{
    ENTER_VM(env);
    struct class *lookup_class = class_from_jni(lookup);
    struct class_definition definition = {
        .loader = lookup_class->loader,
        .name = name,
        .bytes = (const uint8_t *)bytes,
        .length = (size_t)length,
        .protection_domain = (handle)protection_domain,
        .class_data = (handle)class_data,
        .source = class_external_name(lookup_class),
        .nest_host = flags & DEFINE_NESTMATE ? class_nest_host(thread, lookup_class) : NULL,
        .is_hidden = flags & DEFINE_HIDDEN,
        .is_privileged = flags & DEFINE_PRIVILEGED,
        .is_weak = !(flags & DEFINE_STRONG)};
    struct class *class = thread->exception ? NULL : class_define(thread, &definition);
    jclass mirror = class_to_jni(thread, class);
    if (!class || !(initialize ? class_initialize(thread, class) : class_link(thread, class)))
        return NULL;
    return mirror;
}
