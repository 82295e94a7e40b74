/* The beans of the heap's two spaces and its two kinds of collection. Each collector is said to
 * manage both pools, since even a young collection fills the old space. */
#include "base/clock.h"
#include "jdk/handle_list.h"
#include "jdk/management.h"
#include "vm/call.h"
#include "vm/exception.h"
#include "vm/java_string.h"
#include "vm/mm/barrier.h"
#include "vm/mm/heap.h"
#include "vm/safepoint.h"
#include <malloc.h>

/* Both kinds of bean are indexed by collection_kind: the nursery goes with COLLECT_YOUNG. */
enum {
    BEAN_COUNT = 2,
    WAITING_NOTICES = 64, /* If the listeners fall further behind, they miss collections. */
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
    size_t mapped = memory.hblkhd + arena_mapped_bytes();
    return usage_to_jni(thread, (struct space_usage){.used = memory.uordblks + mapped,
                                                     .committed = memory.arena + mapped,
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

jobject management_pool_usage_after_collection(JNIEnv *env, jobject pool)
{
    ENTER_VM(env);
    enum collection_kind space = kind_of(&pools, pool);
    const struct collection_record *last = heap_last_collection(space);
    if (heap_last_collection(COLLECT_FULL)->end > last->end)
        last = heap_last_collection(COLLECT_FULL);
    return usage_to_jni(thread, last->after[space]);
}

struct collection_report {
    jlong number, start_milliseconds, end_milliseconds;
    jobjectArray before, after;
    jint attribute_room;
    jvalue *attributes;
    jint attribute_count;
};

/* While a thread tells the listeners of a collection, that is the last one for it. */
static _Thread_local const struct collection_record *announced;

static void fill_usages(struct thread *thread, jobjectArray array, const struct space_usage *usages)
{
    for (int i = 0; i < BEAN_COUNT && !thread->exception; i++) {
        jobject usage = usage_to_jni(thread, usages[i]);
        store_element(thread, from_jni(array), i, from_jni(usage));
    }
}

void management_last_collection(JNIEnv *env, jobject collector, struct collection_report *report)
{
    ENTER_VM(env);
    struct collection_record record =
        *(announced ?: heap_last_collection(kind_of(&collectors, collector)));
    report->number = (jlong)record.number;
    report->start_milliseconds = (jlong)record.start / NANOSECONDS_PER_MILLISECOND;
    report->end_milliseconds = (jlong)record.end / NANOSECONDS_PER_MILLISECOND;
    report->attribute_count = report->attributes[0].i = 1; /* GcThreadCount */
    fill_usages(thread, report->before, record.before);
    fill_usages(thread, report->after, record.after);
}

/* A ring of the collections that listeners are yet to hear of. */
static struct {
    pthread_mutex_t mutex;
    pthread_cond_t has_grown;
    struct collection_record records[WAITING_NOTICES];
    uint64_t added, taken;
    _Atomic bool are_wanted[BEAN_COUNT];
} notices = {PTHREAD_MUTEX_INITIALIZER, .has_grown = PTHREAD_COND_INITIALIZER};

static void add_notice(const struct collection_record *record)
{
    pthread_mutex_lock(&notices.mutex);
    if (notices.are_wanted[record->kind] && notices.added - notices.taken < WAITING_NOTICES) {
        notices.records[notices.added++ % WAITING_NOTICES] = *record;
        pthread_cond_signal(&notices.has_grown);
    }
    pthread_mutex_unlock(&notices.mutex);
}

static void announce(struct thread *thread, const struct collection_record *record)
{
    HANDLE_SCOPE(thread);
    root bean = collectors.beans[record->kind];
    announced = record;
    handle info =
        handle_create(thread, call_known(thread, METHOD_collector_bean_last_info, bean).reference);
    announced = NULL;
    const char *texts[] = {collectors.names[record->kind],
                           record->kind == COLLECT_FULL ? "end of major GC" : "end of minor GC",
                           record->cause};
    handle strings[COUNT_OF(texts)] = {0};
    for (size_t i = 0; i < COUNT_OF(texts) && !thread->exception; i++)
        strings[i] = handle_create(thread, string_from_utf8(thread, texts[i]));
    int64_t now = clock_nanoseconds(CLOCK_REALTIME) / NANOSECONDS_PER_MILLISECOND;
    if (!thread->exception)
        call_known(thread, METHOD_collector_bean_notify, bean, now, strings[0], strings[1],
                   strings[2], info);
    thread->exception = NULL; /* A listener's failure concerns nobody else. */
}

static void run_notifier(struct thread *thread, void *context UNUSED)
{
    for (;;) {
        pthread_mutex_lock(&notices.mutex);
        while (notices.taken == notices.added)
            safe_condition_wait(thread, &notices.has_grown, &notices.mutex);
        struct collection_record record = notices.records[notices.taken++ % WAITING_NOTICES];
        pthread_mutex_unlock(&notices.mutex);
        announce(thread, &record);
    }
}

void management_set_notifying(JNIEnv *env, jobject collector, jboolean notifies)
{
    ENTER_VM(env);
    notices.are_wanted[kind_of(&collectors, collector)] = notifies;
    if (!atomic_exchange(&heap_collection_listener, add_notice))
        thread_start_service(thread, "Notification Thread", true, run_notifier, NULL);
}
