/* The beans of the heap's two spaces and its two kinds of collection. Each collector is said to
 * manage both pools, since even a young collection fills the old space. */
#include "base/clock.h"
#include "jdk/handle_list.h"
#include "jdk/management.h"
#include "vm/call.h"
#include "vm/java_string.h"
#include "vm/mm/heap.h"
#include <malloc.h>

/* Both kinds of bean are indexed by collection_kind: the nursery goes with COLLECT_YOUNG. */
enum {
    BEAN_COUNT = 2
};

struct bean_family {
    const char *interface;
    const char *names[BEAN_COUNT];
    root _Atomic beans[BEAN_COUNT];
};

static struct bean_family pools = {.interface = "java/lang/management/MemoryPoolMXBean",
                                   .names = {"Nursery", "Old Space"}};
static struct bean_family collectors = {.interface = "java/lang/management/MemoryManagerMXBean",
                                        .names = {"Winnow Young", "Winnow Full"}};

/* Of two threads that race, both use the first bean. False with an exception pending. */
static bool create_bean(struct thread *thread, struct bean_family *family, int index)
{
    const int64_t no_threshold = -1;
    HANDLE_SCOPE(thread);
    handle name = handle_create(thread, string_from_utf8(thread, family->names[index]));
    if (!*name)
        return false;
    union value bean = family == &pools
                           ? call_known(thread, METHOD_bean_factory_create_pool, name, true,
                                        no_threshold, no_threshold)
                           : call_known(thread, METHOD_collector_bean_create, name, (handle)NULL);
    if (!bean.reference)
        return false;
    root created = root_create(thread, strong_roots, bean.reference), none = NULL;
    if (!atomic_compare_exchange_strong(&family->beans[index], &none, created))
        root_release(created);
    return true;
}

static jobjectArray all_beans(JNIEnv *env, struct bean_family *family)
{
    ENTER_VM(env);
    for (int i = 0; i < BEAN_COUNT; i++)
        if (!family->beans[i] && !create_bean(thread, family, i))
            return NULL;
    handle first = thread->handle_top;
    for (int i = 0; i < BEAN_COUNT; i++)
        handle_create(thread, *family->beans[i]);
    return to_jni(thread,
                  array_from_handles(thread, family->interface, handles_since(thread, first)));
}

jobjectArray management_pools(JNIEnv *env, jobject collector UNUSED)
{
    return all_beans(env, &pools);
}

jobjectArray management_collectors(JNIEnv *env, jobject pool UNUSED)
{
    return all_beans(env, &collectors);
}

static enum collection_kind kind_of(const struct bean_family *family, jobject bean)
{
    return from_jni(bean) == *family->beans[COLLECT_YOUNG] ? COLLECT_YOUNG : COLLECT_FULL;
}

/* A `max` of SIZE_MAX becomes Java's -1, for no limit. */
static jobject usage_to_jni(struct thread *thread, struct space_usage usage)
{
    /* The numbers are read while others allocate, and the constructor checks their order. */
    size_t committed = larger(usage.committed, usage.used);
    size_t max = larger(usage.max, committed);
    return to_jni(thread, construct_known(thread, METHOD_memory_usage_new, usage.initial,
                                          usage.used, committed, max));
}

/* Outside the heap, it reports the C heap, which holds the classes' metadata. */
jobject management_memory_usage(JNIEnv *env, jboolean of_heap)
{
    ENTER_VM(env);
    if (of_heap)
        return usage_to_jni(thread, heap_statistics().total);
    struct mallinfo2 memory = mallinfo2();
    return usage_to_jni(thread, (struct space_usage){.used = memory.uordblks + memory.hblkhd,
                                                     .committed = memory.arena + memory.hblkhd,
                                                     .max = SIZE_MAX});
}

static struct space_usage usage_of(jobject pool)
{
    struct heap_statistics statistics = heap_statistics();
    return kind_of(&pools, pool) == COLLECT_YOUNG ? statistics.young : statistics.old;
}

jobject management_pool_usage(JNIEnv *env, jobject pool)
{
    ENTER_VM(env);
    return usage_to_jni(thread, usage_of(pool));
}

jobject management_peak_pool_usage(JNIEnv *env, jobject pool)
{
    ENTER_VM(env);
    struct space_usage usage = usage_of(pool);
    size_t peak = heap_peak_bytes[kind_of(&pools, pool)];
    usage.used = larger(peak, usage.used);
    return usage_to_jni(thread, usage);
}

void management_reset_peak_pool_usage(JNIEnv *env, jobject pool)
{
    ENTER_VM(env);
    heap_peak_bytes[kind_of(&pools, pool)] = 0;
}

jlong management_collection_count(JNIEnv *env, jobject collector)
{
    ENTER_VM(env);
    return (jlong)heap_statistics().collections[kind_of(&collectors, collector)];
}

jlong management_collection_milliseconds(JNIEnv *env, jobject collector)
{
    ENTER_VM(env);
    return (jlong)heap_statistics().collection_nanoseconds[kind_of(&collectors, collector)] /
           NANOSECONDS_PER_MILLISECOND;
}
