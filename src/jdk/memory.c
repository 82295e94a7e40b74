/* The JVM_* functions about the heap and the pending references. */
#include "base/clock.h"
#include "base/options.h"
#include "jdk/binding.h"
#include "vm/mm/heap.h"

/* Some of these are called without a JNIEnv, though always from a Java thread. */
static struct heap_statistics read_statistics(void)
{
    ENTER_VM(current_thread);
    return heap_statistics();
}

EXPORT void JVM_GC(void)
{
    ENTER_VM(current_thread);
    if (!options.disable_explicit_collections)
        heap_collect(thread, COLLECT_FULL, "System.gc()");
}

EXPORT jlong JVM_TotalMemory(void)
{
    return (jlong)read_statistics().total.committed;
}

EXPORT jlong JVM_FreeMemory(void)
{
    struct space_usage total = read_statistics().total;
    return (jlong)(total.committed - total.used);
}

EXPORT jlong JVM_MaxMemory(void)
{
    return (jlong)read_statistics().total.max;
}

/* The milliseconds since the last full collection. */
EXPORT jlong JVM_MaxObjectInspectionAge(void)
{
    uint64_t last = read_statistics().last_full_collection_nanoseconds;
    return (clock_nanoseconds(CLOCK_MONOTONIC) - (int64_t)last) / NANOSECONDS_PER_MILLISECOND;
}

EXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv *env)
{
    ENTER_VM(env);
    return to_jni(thread, pending_references_take(thread));
}

EXPORT jboolean JVM_HasReferencePendingList(JNIEnv *env)
{
    ENTER_VM(env);
    return pending_references_exist();
}

EXPORT void JVM_WaitForReferencePendingList(JNIEnv *env)
{
    ENTER_VM(env);
    pending_references_await(thread);
}
