/* JNI: finding and inspecting classes, the IDs of their members, and binding their natives. */
#include "jdk/jni_functions.h"

#include "classfile/names.h"
#include "vm/call.h"
#include "vm/class_description.h"
#include "vm/exception.h"
#include "vm/frame.h"
#include "vm/loader.h"
#include <string.h>

jint jni_GetVersion(UNUSED JNIEnv *env)
{
    return JNI_VERSION_10;
}

jint jni_GetJavaVM(UNUSED JNIEnv *env, JavaVM **vm)
{
    *vm = &java_vm;
    return JNI_OK;
}

jclass jni_DefineClass(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes,
                       jsize length)
{
    ENTER_VM(env);
    struct class_definition definition = {
        .loader = loader_of(thread, from_jni(loader)),
        .name = name,
        .bytes = (const uint8_t *)bytes,
        .length = length < 0 ? 0 : (size_t)length,
    };
    return class_to_jni(thread, class_define(thread, &definition));
}

/* The loader of the calling native's class; in JNI_OnLoad, of the class that asked for the library;
 * and with no Java caller, the application's. Null with an exception pending. */
static struct loader *caller_loader(struct thread *thread)
{
    struct frame_cursor cursor = frame_cursor_start(thread);
    if (!frame_cursor_next(&cursor)) {
        struct object *loader = call_known(thread, METHOD_class_loader_for_application).reference;
        return thread->exception ? NULL : loader_of(thread, loader);
    }
    if (cursor.method->holder != known_classes[KNOWN_native_libraries])
        return cursor.method->holder->loader;
    struct object *requester = call_known(thread, METHOD_native_libraries_requester).reference;
    if (thread->exception)
        return NULL;
    return requester ? class_of_mirror(requester)->loader : boot_loader;
}

static struct class *find_class(struct thread *thread, const char *name)
{
    if (!name) {
        throw_new(thread, "java/lang/NoClassDefFoundError", "No class name given");
        return NULL;
    }
    /* Existing libraries pass a descriptor for a name, and HotSpot lets them. */
    size_t length = strlen(name);
    bool is_descriptor = name[0] == 'L' && name[length - 1] == ';';
    SCRATCH_SYMBOLS(held);
    const struct symbol *symbol = is_descriptor ? symbol_intern_for(&held, name + 1, length - 2)
                                                : symbol_intern_for(&held, name, length);
    struct loader *loader = caller_loader(thread);
    struct class *class = loader ? class_load(thread, loader, symbol) : NULL;
    return class && class_initialize(thread, class) ? class : NULL;
}

jclass jni_FindClass(JNIEnv *env, const char *name)
{
    ENTER_VM(env);
    struct class *class;
    {
        SET_EXCEPTION_ASIDE(thread);
        class = find_class(thread, name);
    }
    return class_to_jni(thread, class);
}

jclass jni_GetSuperclass(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    return to_jni(thread, class_super_mirror(class_from_jni(mirror)));
}

jboolean jni_IsAssignableFrom(JNIEnv *env, jclass sub_mirror, jclass super_mirror)
{
    ENTER_VM(env);
    return class_is_subtype(class_from_jni(sub_mirror), class_from_jni(super_mirror));
}

jclass jni_GetObjectClass(JNIEnv *env, jobject object)
{
    ENTER_VM(env);
    return class_to_jni(thread, object_class(from_jni(object)));
}

jboolean jni_IsInstanceOf(JNIEnv *env, jobject reference, jclass mirror)
{
    ENTER_VM(env);
    const struct object *object = from_jni(reference);
    return !object || class_is_subtype(object_class(object), class_from_jni(mirror));
}

jobject jni_GetModule(JNIEnv *env, jclass reference)
{
    ENTER_VM(env);
    const struct object *mirror = from_jni(reference);
    if (!mirror)
        throw_new(thread, "java/lang/NullPointerException", "class is null");
    else if (object_class(mirror) != known_classes[KNOWN_class])
        throw_new(thread, "java/lang/IllegalArgumentException", "Invalid class");
    else
        return to_jni(thread, class_module(class_of_mirror(mirror)));
    return NULL;
}

static struct method *find_method(struct thread *thread, struct class *class, const char *name,
                                  const char *descriptor, bool is_static)
{
    if (!class_initialize(thread, class))
        return NULL;
    SCRATCH_SYMBOLS(held);
    struct method *method = (name[0] == '<' ? class_declared_method : class_find_method)(
        class, symbol_for(&held, name), symbol_for(&held, descriptor));
    if (method && !(method->access & ACCESS_STATIC) == !is_static)
        return method;
    throw_new(thread, "java/lang/NoSuchMethodError", "%s%s%s%s.%s%s", is_static ? "static " : "",
              class->file ? "L" : "", class->name->text, class->file ? ";" : "", name, descriptor);
    return NULL;
}

static jmethodID method_id(JNIEnv *env, jclass mirror, const char *name, const char *descriptor,
                           bool is_static)
{
    ENTER_VM(env);
    SET_EXCEPTION_ASIDE(thread);
    return (jmethodID)find_method(thread, class_from_jni(mirror), name ? name : "<init>",
                                  descriptor, is_static);
}

jmethodID jni_GetMethodID(JNIEnv *env, jclass mirror, const char *name, const char *descriptor)
{
    return method_id(env, mirror, name, descriptor, false);
}

jmethodID jni_GetStaticMethodID(JNIEnv *env, jclass mirror, const char *name,
                                const char *descriptor)
{
    return method_id(env, mirror, name, descriptor, true);
}

static jfieldID field_id(JNIEnv *env, jclass mirror, const char *name, const char *descriptor,
                         bool is_static)
{
    ENTER_VM(env);
    SET_EXCEPTION_ASIDE(thread);
    struct class *class = class_from_jni(mirror);
    if (!class_initialize(thread, class))
        return NULL;
    SCRATCH_SYMBOLS(held);
    /* An instance field may lie behind a static one of the same name. */
    for (const struct class *each = class; each; each = each->super) {
        struct field *field =
            class_find_field(each, symbol_for(&held, name), symbol_for(&held, descriptor));
        if (field && !(field->access & ACCESS_STATIC) == !is_static)
            return (jfieldID)field;
    }
    if (is_static)
        throw_new(thread, "java/lang/NoSuchFieldError", "%s", name);
    else
        throw_new(thread, "java/lang/NoSuchFieldError", "%s.%s %s", class_external_name(class),
                  name, descriptor);
    return NULL;
}

jfieldID jni_GetFieldID(JNIEnv *env, jclass mirror, const char *name, const char *descriptor)
{
    return field_id(env, mirror, name, descriptor, false);
}

jfieldID jni_GetStaticFieldID(JNIEnv *env, jclass mirror, const char *name, const char *descriptor)
{
    return field_id(env, mirror, name, descriptor, true);
}

jmethodID jni_FromReflectedMethod(JNIEnv *env, jobject reflected)
{
    ENTER_VM(env);
    struct method *method = method_of_reflection(from_jni(reflected));
    return class_initialize(thread, method->holder) ? (jmethodID)method : NULL;
}

jfieldID jni_FromReflectedField(JNIEnv *env, jobject reflected)
{
    ENTER_VM(env);
    struct field *field = field_of_reflection(from_jni(reflected));
    return class_initialize(thread, field->holder) ? (jfieldID)field : NULL;
}

jobject jni_ToReflectedMethod(JNIEnv *env, UNUSED jclass mirror, jmethodID method,
                              UNUSED jboolean is_static)
{
    ENTER_VM(env);
    return to_jni(thread, reflect_method(thread, (struct method *)method));
}

jobject jni_ToReflectedField(JNIEnv *env, UNUSED jclass mirror, jfieldID field,
                             UNUSED jboolean is_static)
{
    ENTER_VM(env);
    return to_jni(thread, reflect_field(thread, (struct field *)field));
}

/* A builtin is always preferred to `jni_function`, so this cannot displace one. */
jint jni_RegisterNatives(JNIEnv *env, jclass mirror, const JNINativeMethod *natives, jint count)
{
    ENTER_VM(env);
    const struct class *class = class_from_jni(mirror);
    for (const JNINativeMethod *native = natives; native < natives + count; native++) {
        SCRATCH_SYMBOLS(held);
        const struct symbol *name = symbol_for(&held, native->name),
                            *descriptor = symbol_for(&held, native->signature);
        struct method *method = class_find_method(class, name, descriptor);
        if (!method || !(method->access & ACCESS_NATIVE)) {
            bool is_legal =
                is_method_descriptor(descriptor, class->file ? class->file->major_version : 0);
            LINKAGE_ERROR(thread, NoSuchMethodError, "Method '%s' %s",
                          is_legal ? describe_method(text, class, name, descriptor) : name->text,
                          method ? "is not declared as native"
                                 : "name or signature does not match");
            return JNI_ERR;
        }
        method->jni_function = native->fnPtr;
    }
    return JNI_OK;
}

jint jni_UnregisterNatives(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    struct class *class = class_from_jni(mirror);
    for (uint16_t i = 0; i < class->method_count; i++)
        class->methods[i].jni_function = NULL;
    return JNI_OK;
}
