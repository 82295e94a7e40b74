/* What the collectors' beans tell of single collections: the last one, and each one to listeners.
 */
#include "base/clock.h"
#include "jdk/management.h"
#include "jdk/management_memory.h"
#include "vm/call.h"
#include "vm/java_string.h"
#include "vm/mm/barrier.h"
#include "vm/safepoint.h"

enum {
    WAITING_NOTICES = 64 /* If the listeners fall further behind, they miss collections. */
};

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
        *(announced ?: heap_last_collection(bean_kind(&collector_beans, collector)));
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
    root bean = collector_beans.beans[record->kind];
    announced = record;
    handle info =
        handle_create(thread, call_known(thread, METHOD_collector_bean_last_info, bean).reference);
    announced = NULL;
    const char *texts[] = {collector_beans.names[record->kind],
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
    notices.are_wanted[bean_kind(&collector_beans, collector)] = notifies;
    if (!atomic_exchange(&heap_collection_listener, add_notice))
        thread_start_service(thread, "Notification Thread", true, run_notifier, NULL);
}
