/* See callers.h. */
#include "jdk/callers.h"
#include "jdk/binding.h"
#include "jdk/handle_list.h"
#include "vm/exception.h"
#include "vm/frame.h"
#include "vm/java_objects.h"
#include "vm/loader.h"
#include "vm/mm/barrier.h"
#include "vm/mm/heap.h"
#include "vm/well_known.h"

/* The first frame is getCallerClass, and the second the method that asks. */
union value reflection_caller_class(struct thread *thread, union value *arguments UNUSED)
{
    int depth = 0;
    FOR_EACH_FRAME(cursor, thread) {
        if (depth == 1 && !(cursor.method->annotations & ANNOTATION_CALLER_SENSITIVE)) {
            throw_new(thread, "java/lang/InternalError",
                      "CallerSensitive annotation expected at frame 1");
            break;
        }
        if (depth++ >= 2 && !method_is_call_carrier(cursor.method))
            return (union value){.reference = *cursor.method->holder->mirror};
    }
    return (union value){0};
}

EXPORT jclass JVM_GetCallerClass(JNIEnv *env)
{
    ENTER_VM(env);
    return to_jni(thread, reflection_caller_class(thread, NULL).reference);
}

EXPORT jobjectArray JVM_GetClassContext(JNIEnv *env)
{
    ENTER_VM(env);
    handle first = thread->handle_top;
    FOR_EACH_FRAME(cursor, thread)
        if (!(cursor.method->access & ACCESS_NATIVE) && !method_is_call_carrier(cursor.method))
            handle_create(thread, *cursor.method->holder->mirror);
    return to_jni(thread,
                  array_from_handles(thread, "java/lang/Class", handles_since(thread, first)));
}

EXPORT jobject JVM_LatestUserDefinedLoader(JNIEnv *env)
{
    ENTER_VM(env);
    FOR_EACH_FRAME(cursor, thread) {
        struct class *class = cursor.method->holder;
        struct object *loader = *class->loader->object;
        if (loader &&
            !extends_boot_class(object_class(loader),
                                SYMBOL("jdk/internal/loader/ClassLoaders$PlatformClassLoader")) &&
            !extends_boot_class(class, SYMBOL("jdk/internal/reflect/MagicAccessorImpl")))
            return to_jni(thread, loader);
    }
    return NULL;
}

static void add_domain(struct thread *thread, handle first, const struct object *mirror)
{
    struct object *domain = mirror ? load_reference(mirror, offsets.class_protection_domain) : NULL;
    if (domain)
        handles_add_once(thread, first, domain);
}

/* Gathers protection domains as handles, down to the caller of doPrivileged. Returns whether there
 * is one, and stores the context that it gave. */
static bool gather_domains(struct thread *thread, handle privileged_context)
{
    enum {
        CONTEXT_PARAMETER = 1,
        CALLER_PARAMETER = 2
    };
    handle first = thread->handle_top;
    FOR_EACH_FRAME(cursor, thread) {
        if (is_boot_method(cursor.method, SYMBOL("java/security/AccessController"),
                           SYMBOL("executePrivileged"))) {
            *privileged_context = frame_cursor_local(&cursor, CONTEXT_PARAMETER);
            add_domain(thread, first, frame_cursor_local(&cursor, CALLER_PARAMETER));
            return true;
        }
        add_domain(thread, first, *cursor.method->holder->mirror);
    }
    return false;
}

/* Null stands for a stack of nothing but privileged system code. */
EXPORT jobject JVM_GetStackAccessControlContext(JNIEnv *env, jclass unused UNUSED)
{
    ENTER_VM(env);
    handle privileged_context = handle_create(thread, NULL), array = handle_create(thread, NULL);
    handle first = thread->handle_top;
    bool is_privileged = gather_domains(thread, privileged_context);
    struct handle_list domains = handles_since(thread, first);
    if (!domains.count && is_privileged && !*privileged_context)
        return NULL;
    if (domains.count &&
        !(*array = array_from_handles(thread, "java/security/ProtectionDomain", domains)))
        return NULL;
    struct object *context = allocate_known(thread, KNOWN_access_context);
    if (!context)
        return NULL;
    store_reference(thread, context, offsets.access_context_domains, *array);
    store_reference(thread, context, offsets.access_context_privileged_context,
                    *privileged_context);
    FIELD(bool, context, offsets.access_context_is_privileged) = is_privileged;
    FIELD(bool, context, offsets.access_context_is_authorized) = true;
    return to_jni(thread, context);
}

EXPORT jobject JVM_GetInheritedAccessControlContext(JNIEnv *env, jclass unused UNUSED)
{
    ENTER_VM(env);
    return to_jni(thread, load_reference(thread->java_thread, offsets.thread_inherited_context));
}
