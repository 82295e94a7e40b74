/* The natives of java.lang.Thread. */
#include "jdk/binding.h"
#include "jdk/callers.h"
#include "jdk/thread_snapshot.h"
#include "vm/exception.h"
#include "vm/forced_exception.h"
#include "vm/java_string.h"
#include "vm/monitor.h"
#include "vm/native.h"
#include "vm/parking.h"
#include "vm/well_known.h"
#include <sched.h>
#include <stdlib.h>

EXPORT void JVM_StartThread(JNIEnv *env, jobject peer)
{
    ENTER_VM(env);
    thread_start_peer(thread, (handle)peer);
}

EXPORT void JVM_Interrupt(JNIEnv *env, jobject peer)
{
    ENTER_VM(env);
    struct thread *target = thread_of_peer(from_jni(peer));
    if (target)
        thread_wake(target, WAKE_INTERRUPT | WAKE_PERMIT);
}

/* Early updates of the JDK import it. */
EXPORT jboolean JVM_IsThreadAlive(JNIEnv *env, jobject peer)
{
    ENTER_VM(env);
    return thread_of_peer(from_jni(peer)) != NULL;
}

EXPORT void JVM_StopThread(JNIEnv *env, jobject peer, jobject throwable)
{
    ENTER_VM(env);
    if (FIELD(int32_t, from_jni(peer), offsets.thread_status) == STATUS_NEW)
        FIELD(bool, from_jni(peer), offsets.thread_is_stillborn) = true;
    thread_force_exception(thread, (handle)peer, (handle)throwable);
    if (exception_is_forced(thread))
        throw_forced_exception(thread);
}

EXPORT void JVM_SuspendThread(JNIEnv *env, jobject peer UNUSED)
{
    ENTER_VM(env);
    throw_new(thread, "java/lang/UnsupportedOperationException",
              "Winnow does not support Thread.suspend");
}

/* No thread is ever suspended, but Thread.stop calls this. */
EXPORT void JVM_ResumeThread(JNIEnv *env UNUSED, jobject peer UNUSED)
{
}

/* Linux gives ordinary threads no priorities. */
EXPORT void JVM_SetThreadPriority(JNIEnv *env, jobject peer, jint priority)
{
    ENTER_VM(env);
    FIELD(int32_t, from_jni(peer), offsets.thread_priority) = priority;
}

EXPORT void JVM_SetNativeThreadName(JNIEnv *env, jobject peer, jstring name)
{
    ENTER_VM(env);
    if (from_jni(peer) != thread->java_thread)
        return;
    char *text = string_to_utf8(from_jni(name));
    thread_set_system_name(text);
    free(text);
}

EXPORT void JVM_Yield(JNIEnv *env UNUSED, jclass class UNUSED)
{
    sched_yield();
}

EXPORT void JVM_Sleep(JNIEnv *env, jclass class UNUSED, jlong milliseconds)
{
    ENTER_VM(env);
    thread_sleep(thread, milliseconds);
}

static union value current_peer(struct thread *thread, union value *arguments UNUSED)
{
    return (union value){.reference = thread->java_thread};
}

EXPORT jobject JVM_CurrentThread(JNIEnv *env, jclass class UNUSED)
{
    ENTER_VM(env);
    return to_jni(thread, thread->java_thread);
}

static union value holds_lock(struct thread *thread, union value *arguments)
{
    if (arguments[0].reference)
        return (union value){.i = monitor_is_held(thread, arguments[0].reference)};
    throw_null_pointer(thread);
    return (union value){0};
}

EXPORT jboolean JVM_HoldsLock(JNIEnv *env, jclass class UNUSED, jobject object)
{
    ENTER_VM(env);
    return (jboolean)holds_lock(thread, &(union value){.reference = from_jni(object)}).i;
}

EXPORT jobjectArray JVM_GetAllThreads(JNIEnv *env, jclass class UNUSED)
{
    ENTER_VM(env);
    return to_jni(thread, array_from_handles(thread, "java/lang/Thread", live_peers(thread)));
}

EXPORT jobjectArray JVM_DumpThreads(JNIEnv *env, jclass class UNUSED, jobjectArray peers)
{
    ENTER_VM(env);
    SCRATCH_ARENA(arena);
    struct handle_list list = handles_from_array(thread, from_jni(peers));
    struct thread_snapshot *snapshots = thread_snapshots_take(thread, &arena, list, ALL_FRAMES);
    for (int32_t i = 0; i < list.count; i++) {
        list.items[i] =
            snapshots[i].is_alive ? thread_snapshot_stack_trace(thread, &snapshots[i]) : NULL;
        if (thread->exception)
            return NULL;
    }
    return to_jni(thread, array_from_handles(thread, "[Ljava/lang/StackTraceElement;", list));
}

void thread_register_builtins(void)
{
    static const struct builtin builtins[] = {
        {"java/lang/Thread", "currentThread", NULL, current_peer},
        {"java/lang/Thread", "holdsLock", NULL, holds_lock},
        {"jdk/internal/reflect/Reflection", "getCallerClass", NULL, reflection_caller_class},
    };
    builtins_register(builtins, COUNT_OF(builtins));
}
