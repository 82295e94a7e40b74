/* JNI: local, global and weak references, and monitors.
 *
 * A local reference is a handle, and the others are roots. Deleting a local one leaves a note from
 * which to_jni reuses its slot, so the handle stack is never longer than the most references that
 * were live at once. Local frames are notes too, and closing a handle scope drops both kinds. */
#include "jdk/jni_functions.h"

#include "vm/exception.h"
#include "vm/monitor.h"

enum {
    MAX_LOCAL_CAPACITY = 1 << 16 /* What HotSpot promises. */
};

static bool is_on_handle_stack(const struct thread *thread, jobject reference)
{
    return (handle)reference >= thread->handle_base && (handle)reference < thread->handle_top;
}

jint jni_EnsureLocalCapacity(JNIEnv *env, jint capacity)
{
    const struct thread *thread = (struct thread *)env;
    bool fits = capacity >= 0 && capacity <= MAX_LOCAL_CAPACITY &&
                capacity < thread->handle_limit - thread->handle_top;
    return fits ? JNI_OK : JNI_ERR;
}

jint jni_PushLocalFrame(JNIEnv *env, jint capacity)
{
    if (jni_EnsureLocalCapacity(env, capacity) != JNI_OK)
        return JNI_ERR;
    struct thread *thread = (struct thread *)env;
    VECTOR_PUSH(NULL, &thread->handle_notes, {thread->handle_top, .starts_frame = true});
    return JNI_OK;
}

jobject jni_PopLocalFrame(JNIEnv *env, jobject reference)
{
    ENTER_VM(env);
    struct object *result = from_jni(reference);
    for (uint32_t i = thread->handle_notes.count; i-- > thread->handle_note_floor;) {
        if (thread->handle_notes.items[i].starts_frame) {
            thread->handle_top = thread->handle_notes.items[i].slot;
            thread->handle_notes.count = i;
            break;
        }
    }
    return to_jni(thread, result);
}

jobject jni_NewLocalRef(JNIEnv *env, jobject reference)
{
    ENTER_VM(env);
    return to_jni(thread, from_jni(reference));
}

/* An argument may lie in its caller's frame, and then stays. */
void jni_DeleteLocalRef(JNIEnv *env, jobject reference)
{
    ENTER_VM(env);
    if (is_on_handle_stack(thread, reference) && from_jni(reference)) {
        *(handle)reference = NULL;
        VECTOR_PUSH(NULL, &thread->handle_notes, {.slot = (handle)reference});
    }
}

static jobject create_root(JNIEnv *env, struct root_pool *pool, jobject reference)
{
    ENTER_VM(env);
    struct object *object = from_jni(reference);
    return object ? (jobject)root_create(thread, pool, object) : NULL;
}

jobject jni_NewGlobalRef(JNIEnv *env, jobject reference)
{
    return create_root(env, strong_roots, reference);
}

jweak jni_NewWeakGlobalRef(JNIEnv *env, jobject reference)
{
    return create_root(env, weak_roots, reference);
}

void jni_DeleteGlobalRef(JNIEnv *env, jobject reference)
{
    ENTER_VM(env);
    if (reference)
        root_release((root)reference);
}

void jni_DeleteWeakGlobalRef(JNIEnv *env, jweak reference)
{
    jni_DeleteGlobalRef(env, reference);
}

jboolean jni_IsSameObject(JNIEnv *env, jobject first, jobject second)
{
    ENTER_VM(env);
    return from_jni(first) == from_jni(second);
}

jobjectRefType jni_GetObjectRefType(JNIEnv *env, jobject reference)
{
    if (!reference)
        return JNIInvalidRefType;
    ENTER_VM(env);
    const struct root_pool *pool = root_pool_of((handle)reference);
    if (pool == weak_roots)
        return JNIWeakGlobalRefType;
    return pool == strong_roots ? JNIGlobalRefType : JNILocalRefType;
}

jint jni_MonitorEnter(JNIEnv *env, jobject reference)
{
    ENTER_VM(env);
    if (!from_jni(reference)) {
        throw_null_pointer(thread);
        return JNI_ERR;
    }
    /* The lock may outlast the scope that the object was allocated in. */
    local_heap_note_escape(thread, from_jni(reference));
    monitor_enter(thread, from_jni(reference));
    return JNI_OK;
}

jint jni_MonitorExit(JNIEnv *env, jobject reference)
{
    ENTER_VM(env);
    struct object *object = from_jni(reference);
    if (object && monitor_exit(thread, object))
        return JNI_OK;
    thread->exception = NULL;
    if (object)
        throw_new(thread, "java/lang/IllegalMonitorStateException", "current thread is not owner");
    else
        throw_null_pointer(thread);
    return JNI_ERR;
}
