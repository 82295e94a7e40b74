/* Deciding which collection runs, stopping the world for it, and keeping its statistics.
 *
 * `gate` is held for writing by the thread that collects, and for reading by each thread in a JNI
 * critical section. Threads wait for it in the safe state. */
#include "vm/mm/collector.h"
#include "base/clock.h"
#include "base/options.h"
#include "vm/loader.h"
#include "vm/mm/buffers.h"
#include "vm/mm/feedback.h"
#include "vm/mm/scan.h"
#include "vm/mm/spaces.h"
#include "vm/monitor.h"
#include "vm/safepoint.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    STRESS_FULL_INTERVAL = 61, /* Under stress, one collection in so many is a full one. */
    SOFT_RESERVE_SHARE = 64    /* Soft references go when less than this fraction is free. */
};

struct collection {
    enum collection_kind kind;
    const char *cause;
    bool clear_soft;
    size_t old_request; /* The size of an allocation that is waiting for the old space. */
};

static pthread_rwlock_t gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static struct heap_statistics totals;
static int64_t start_time;
static struct collection_record last_collections[2];
size_t heap_peak_bytes[2];
void (*_Atomic heap_collection_listener)(const struct collection_record *record);

uint64_t heap_uptime(void)
{
    return (uint64_t)(clock_nanoseconds(CLOCK_MONOTONIC) - start_time);
}

void heap_initialize(void)
{
    start_time = clock_nanoseconds(CLOCK_MONOTONIC);
    sizing_initialize();
    if (options.print_allocation_sites)
        atexit(feedback_print_sites);
    totals.last_full_collection_nanoseconds = (uint64_t)start_time;
    totals.young.initial = nursery_capacity();
    totals.old.initial = old_capacity();
    totals.total.initial = totals.young.initial + totals.old.initial;
}

uint64_t collection_count(void)
{
    return totals.collections[COLLECT_YOUNG] + totals.collections[COLLECT_FULL];
}

void visit_threads_and_monitors(struct reference_visitor *visitor, const struct thread *skipped)
{
    FOR_EACH_THREAD(thread)
        if (thread != skipped)
            thread_visit_references(thread, visitor);
    monitors_visit_references(visitor);
    references_visit_pending(visitor);
}

struct heap_statistics heap_statistics(void)
{
    pthread_mutex_lock(&spaces.lock);
    struct heap_statistics now = totals;
    now.young.used = young_used();
    now.young.committed = nursery_capacity();
    now.young.max = larger(spaces.max_nursery_size, now.young.committed);
    now.old.used = space_used(&spaces.old);
    now.old.committed = old_capacity();
    now.old.max = now.total.max = spaces.max_size;
    now.total.used = now.young.used + now.old.used;
    now.total.committed = smaller(now.young.committed + now.old.committed, spaces.max_size);
    now.bytes_of_ended_threads = buffers_bytes_of_ended_threads();
    pthread_mutex_unlock(&spaces.lock);
    return now;
}

static void print_collection(const struct collection *collection, size_t used_before,
                             uint64_t start, uint64_t end)
{
    struct space_usage total = heap_statistics().total;
    printf("[%.3fs][info][gc] GC(%lu) Pause %s (%s) %zuM->%zuM(%zuM) %.3fms\n", (double)end / 1e9,
           collection_count() - 1, collection->kind == COLLECT_FULL ? "Full" : "Young",
           collection->cause, used_before / MEGABYTE, total.used / MEGABYTE,
           total.committed / MEGABYTE, (double)(end - start) / 1e6);
    fflush(stdout);
}

/* Makes a pointer that C code has kept across the collection fail at its next use. */
static void poison_eden(void)
{
    memset(spaces.eden.start, POISON_BYTE, space_used(&spaces.eden));
    memset(spaces.spare.start, POISON_BYTE, space_used(&spaces.spare));
}

static void trace_and_move(const struct collection *collection)
{
    buffers_retire_all();
    monitors_deflate_idle();
    references_begin(collection->clear_soft);
    if (collection->kind == COLLECT_FULL) {
        old_lower_start();
        mark_live_objects();
        compact_heap();
    } else {
        collect_young();
    }
    struct space emptied = spaces.survivor;
    spaces.survivor = spaces.spare;
    spaces.spare = emptied;
    if (options.stress_collector)
        poison_eden();
    spaces.spare.top = spaces.spare.start;
    eden_reset();
    roots_forget_promoted();
    if (collection->kind == COLLECT_FULL)
        loaders_unload_unmarked();
}

const struct collection_record *heap_last_collection(enum collection_kind kind)
{
    return &last_collections[kind];
}

static void record_collection(const struct collection *collection,
                              const struct heap_statistics *before, uint64_t start, uint64_t end)
{
    struct heap_statistics after = heap_statistics();
    struct collection_record *record = &last_collections[collection->kind];
    *record = (struct collection_record){.kind = collection->kind,
                                         .cause = collection->cause,
                                         .number = after.collections[collection->kind],
                                         .start = start,
                                         .end = end,
                                         .before = {before->young, before->old},
                                         .after = {after.young, after.old}};
    if (heap_collection_listener)
        heap_collection_listener(record);
}

static void collect(struct collection collection)
{
    if (options.verify_heap)
        verify_heap("before a collection");
    heap_peak_bytes[COLLECT_YOUNG] = larger(heap_peak_bytes[COLLECT_YOUNG], young_used());
    heap_peak_bytes[COLLECT_FULL] = larger(heap_peak_bytes[COLLECT_FULL], space_used(&spaces.old));
    size_t used_before = spaces.max_size - heap_room();
    struct heap_statistics before = heap_statistics();
    uint64_t start = heap_uptime();
    int64_t work_start = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    trace_and_move(&collection);
    int64_t work = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID) - work_start;
    uint64_t end = heap_uptime();
    sizing_adapt(collection.kind, (uint64_t)work, collection.old_request);
    totals.collections[collection.kind]++;
    totals.collection_nanoseconds[collection.kind] += end - start;
    if (collection.kind == COLLECT_FULL)
        totals.last_full_collection_nanoseconds = (uint64_t)start_time + end;
    record_collection(&collection, &before, start, end);
    if (options.print_collections)
        print_collection(&collection, used_before, start, end);
    if (options.verify_heap)
        verify_heap("after a collection");
}

static void wait_at_gate(struct thread *thread, int (*lock)(pthread_rwlock_t *))
{
    thread_become_safe(thread);
    lock(&gate);
    thread_become_running(thread);
}

static void resume(struct thread *thread)
{
    world_resume(thread);
    pthread_rwlock_unlock(&gate);
    references_announce_pending();
}

void heap_collect(struct thread *thread, enum collection_kind kind, const char *cause)
{
    if (thread->critical_depth)
        return;
    wait_at_gate(thread, pthread_rwlock_wrlock);
    world_stop(thread);
    collect((struct collection){.kind = kind, .cause = cause});
    resume(thread);
}

static bool make_room(size_t size, bool is_old)
{
    struct collection collection = {.cause = "Allocation Failure"};
    if (!is_old && spaces.old.top < spaces.old.end) {
        collect(collection);
        if (size <= heap_room())
            return true;
    }
    collection.kind = COLLECT_FULL;
    collection.old_request = is_old ? size : 0;
    collect(collection);
    if (size + spaces.max_size / SOFT_RESERVE_SHARE > heap_room() && soft_references_were_kept()) {
        collection.clear_soft = true;
        collect(collection);
    }
    return size <= heap_room();
}

bool collect_for_allocation(struct thread *thread, size_t size, bool is_old, uint64_t seen)
{
    wait_at_gate(thread, pthread_rwlock_wrlock);
    if (collection_count() != seen) {
        pthread_rwlock_unlock(&gate);
        return true;
    }
    world_stop(thread);
    bool has_room = make_room(size, is_old);
    resume(thread);
    return has_room;
}

void collect_under_stress(struct thread *thread)
{
    static _Atomic int64_t allocations;
    /* Until Java code runs, the first mirrors are incomplete. */
    if ((!allocations && !thread->top_frame) || ++allocations % options.stress_collector)
        return;
    bool is_full = collection_count() % STRESS_FULL_INTERVAL == STRESS_FULL_INTERVAL - 1;
    heap_collect(thread, is_full ? COLLECT_FULL : COLLECT_YOUNG, "Stress");
}

void heap_enter_critical(struct thread *thread)
{
    if (!thread->critical_depth && pthread_rwlock_tryrdlock(&gate))
        wait_at_gate(thread, pthread_rwlock_rdlock);
    thread->critical_depth++;
}

void heap_leave_critical(struct thread *thread)
{
    if (thread->critical_depth && !--thread->critical_depth)
        pthread_rwlock_unlock(&gate);
}
