/* The beans of the heap's two spaces and its two kinds of collection. Each collector is said to
 * manage both pools, since even a young collection fills the old space. */
#include "jdk/management_memory.h"
#include "base/clock.h"
#include "jdk/handle_list.h"
#include "jdk/management.h"
#include "vm/call.h"
#include "vm/exception.h"
#include "vm/java_string.h"
#include <malloc.h>

static struct bean_family pool_beans = {.interface = "java/lang/management/MemoryPoolMXBean",
                                        .names = {"Nursery", "Old Space"}};
struct bean_family collector_beans = {.interface = "java/lang/management/MemoryManagerMXBean",
                                      .names = {"Winnow Young", "Winnow Full"}};

/* Of two threads that race, both use the first bean. False with an exception pending. */
static bool create_bean(struct thread *thread, struct bean_family *family, int index)
{
    const int64_t no_threshold = -1;
    HANDLE_SCOPE(thread);
    handle name = handle_create(thread, string_from_utf8(thread, family->names[index]));
    if (!*name)
        return false;
    union value bean = family == &pool_beans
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
    return all_beans(env, &pool_beans);
}

jobjectArray management_collectors(JNIEnv *env, jobject pool UNUSED)
{
    return all_beans(env, &collector_beans);
}

enum collection_kind bean_kind(const struct bean_family *family, jobject bean)
{
    return from_jni(bean) == *family->beans[COLLECT_YOUNG] ? COLLECT_YOUNG : COLLECT_FULL;
}

jobject usage_to_jni(struct thread *thread, struct space_usage usage)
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
    size_t mapped = memory.hblkhd + arena_mapped_bytes();
    return usage_to_jni(thread, (struct space_usage){.used = memory.uordblks + mapped,
                                                     .committed = memory.arena + mapped,
                                                     .max = SIZE_MAX});
}

static struct space_usage usage_of(jobject pool)
{
    struct heap_statistics statistics = heap_statistics();
    return bean_kind(&pool_beans, pool) == COLLECT_YOUNG ? statistics.young : statistics.old;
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
    size_t peak = heap_peak_bytes[bean_kind(&pool_beans, pool)];
    usage.used = larger(peak, usage.used);
    return usage_to_jni(thread, usage);
}

void management_reset_peak_pool_usage(JNIEnv *env, jobject pool)
{
    ENTER_VM(env);
    heap_peak_bytes[bean_kind(&pool_beans, pool)] = 0;
}

jlong management_collection_count(JNIEnv *env, jobject collector)
{
    ENTER_VM(env);
    return (jlong)heap_statistics().collections[bean_kind(&collector_beans, collector)];
}

jlong management_collection_milliseconds(JNIEnv *env, jobject collector)
{
    ENTER_VM(env);
    return (jlong)heap_statistics().collection_nanoseconds[bean_kind(&collector_beans, collector)] /
           NANOSECONDS_PER_MILLISECOND;
}

jobject management_pool_usage_after_collection(JNIEnv *env, jobject pool)
{
    ENTER_VM(env);
    enum collection_kind space = bean_kind(&pool_beans, pool);
    const struct collection_record *last = heap_last_collection(space);
    if (heap_last_collection(COLLECT_FULL)->end > last->end)
        last = heap_last_collection(COLLECT_FULL);
    return usage_to_jni(thread, last->after[space]);
}
