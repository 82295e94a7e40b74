/* ThreadMXBean: what threads are doing, and what they have used. */
#include "base/clock.h"
#include "base/hash_table.h"
#include "jdk/management.h"
#include "jdk/thread_snapshot.h"
#include "vm/call.h"
#include "vm/mm/barrier.h"
#include "vm/mm/heap.h"
#include <string.h>

#define THREAD_INFO "java/lang/management/ThreadInfo"

static int64_t id_of(const struct object *peer)
{
    return FIELD(int64_t, peer, offsets.thread_id);
}

static bool has_id(const void *peer, const void *id)
{
    return id_of(peer) == *(const int64_t *)id;
}

/* The live peer, or null, for each id of a long[]. */
static struct handle_list peers_with_ids(struct thread *thread, handle ids)
{
    struct handle_list live = live_peers(thread);
    struct hash_table by_id = {0};
    for (int32_t i = 0; i < live.count; i++)
        hash_table_add(&by_id, hash_word(id_of(live.items[i])), live.items[i]);
    handle first = thread->handle_top;
    for (int32_t i = 0; i < array_length(*ids); i++) {
        int64_t id = ARRAY_DATA(int64_t, *ids)[i];
        handle_create(thread, id ? hash_table_find(&by_id, hash_word(id), &id, has_id)
                                 : thread->java_thread);
    }
    hash_table_release(&by_id);
    return handles_since(thread, first);
}

/* Called with the threads locked, unless `owner` is the caller. */
typedef int64_t thread_meter(const struct thread *owner);

static int64_t allocated_bytes(const struct thread *owner)
{
    return (int64_t)heap_bytes_of(owner);
}

/* Linux numbers a thread's clocks by its id; the low bits choose what is counted. */
static int64_t read_thread_clock(const struct thread *owner, unsigned kind)
{
    const unsigned per_thread = 4;
    if (!owner->system_id)
        return 0;
    return clock_nanoseconds((clockid_t)(~(unsigned)owner->system_id << 3 | per_thread | kind));
}

static int64_t user_time(const struct thread *owner)
{
    return read_thread_clock(owner, 1);
}

static int64_t user_and_system_time(const struct thread *owner)
{
    return read_thread_clock(owner, 2);
}

static jlong measure(JNIEnv *env, jlong id, thread_meter *meter)
{
    ENTER_VM(env);
    if (!id)
        return meter(thread);
    jlong result = -1;
    threads_lock(thread);
    FOR_EACH_THREAD(each) {
        struct object *peer = thread_live_peer(each);
        if (peer && id_of(peer) == id)
            result = meter(each);
    }
    threads_unlock();
    return result;
}

static void measure_each(JNIEnv *env, jlongArray ids, jlongArray results, thread_meter *meter)
{
    ENTER_VM(env);
    struct handle_list peers = peers_with_ids(thread, (handle)ids);
    threads_lock(thread);
    for (int32_t i = 0; i < peers.count; i++) {
        struct thread *owner = peers.items[i] ? thread_of_peer(peers.items[i]) : NULL;
        ARRAY_DATA(int64_t, from_jni(results))[i] = owner ? meter(owner) : -1;
    }
    threads_unlock();
}

jlong management_allocated_bytes(JNIEnv *env, jlong id)
{
    return measure(env, id, allocated_bytes);
}

void management_allocated_bytes_of_each(JNIEnv *env, jlongArray ids, jlongArray results)
{
    measure_each(env, ids, results, allocated_bytes);
}

/* With the world stopped, no thread is caught between buffers or halfway to its end. */
jlong management_total_allocated_bytes(JNIEnv *env)
{
    ENTER_VM(env);
    world_stop(thread);
    uint64_t total = heap_statistics().bytes_of_ended_threads;
    FOR_EACH_THREAD(each)
        total += heap_bytes_of(each);
    world_resume(thread);
    return (jlong)total;
}

jlong management_processor_time(JNIEnv *env, jlong id, jboolean with_system_time)
{
    return measure(env, id, with_system_time ? user_and_system_time : user_time);
}

void management_processor_time_of_each(JNIEnv *env, jlongArray ids, jlongArray results,
                                       jboolean with_system_time)
{
    measure_each(env, ids, results, with_system_time ? user_and_system_time : user_time);
}

struct info_request {
    int32_t max_depth; /* Negative for all frames. */
    bool monitors;
    struct handle_list synchronizers; /* Those to report, each with its owner. */
};

static struct handle_list synchronizers_of(struct thread *thread, const struct object *peer,
                                           struct handle_list candidates)
{
    handle first = thread->handle_top;
    for (int32_t i = 0; i < candidates.count; i++)
        if (load_reference(candidates.items[i], offsets.synchronizer_owner) == peer)
            handles_add_once(thread, first, candidates.items[i]);
    return handles_since(thread, first);
}

static struct object *int_array(struct thread *thread, const int32_t *values, int32_t count)
{
    struct object *array = allocate_array(thread, primitive_array_classes[JAVA_INT], count);
    if (array && count)
        memcpy(ARRAY_DATA(int32_t, array), values, count * sizeof(int32_t));
    return array;
}

/* Null with an exception pending. */
static struct object *create_info(struct thread *thread, const struct thread_snapshot *snapshot,
                                  struct info_request request)
{
    const int32_t in_native = 0x400000;
    const int64_t not_measured = -1;
    HANDLE_SCOPE(thread);
    struct handle_list held = request.monitors ? snapshot->monitors : (struct handle_list){0};
    struct handle_list owned = synchronizers_of(thread, *snapshot->peer, request.synchronizers);
    handle trace = handle_create(thread, thread_snapshot_stack_trace(thread, snapshot));
    handle depths = handle_create(
        thread, *trace ? int_array(thread, snapshot->monitor_depths.items, held.count) : NULL);
    handle monitors = handle_create(
        thread, *depths ? array_from_handles(thread, "java/lang/Object", held) : NULL);
    handle synchronizers = handle_create(
        thread, *monitors ? array_from_handles(thread, "java/lang/Object", owned) : NULL);
    if (!*synchronizers)
        return NULL;
    return construct_known(thread, METHOD_thread_info_new, snapshot->peer,
                           snapshot->status | (snapshot->is_in_native ? in_native : 0),
                           snapshot->awaited, snapshot->awaited_owner, snapshot->block_count,
                           not_measured, snapshot->wait_count, not_measured, trace, monitors,
                           depths, synchronizers);
}

static void fill_infos(struct thread *thread, struct handle_list peers, struct info_request request,
                       handle infos)
{
    SCRATCH_ARENA(arena);
    struct thread_snapshot *snapshots = thread_snapshots_take(
        thread, &arena, peers, request.max_depth < 0 ? ALL_FRAMES : request.max_depth);
    for (int32_t i = 0; i < peers.count && !thread->exception; i++) {
        struct object *info =
            snapshots[i].is_alive ? create_info(thread, &snapshots[i], request) : NULL;
        store_element(thread, *infos, i, info);
    }
}

jint management_thread_info(JNIEnv *env, jlongArray ids, jint max_depth, jobjectArray infos)
{
    ENTER_VM(env);
    fill_infos(thread, peers_with_ids(thread, (handle)ids),
               (struct info_request){.max_depth = max_depth}, (handle)infos);
    return 0;
}

jobjectArray management_dump_threads(JNIEnv *env, jlongArray ids, jboolean monitors,
                                     jboolean synchronizers, jint max_depth)
{
    ENTER_VM(env);
    struct handle_list peers = ids ? peers_with_ids(thread, (handle)ids) : live_peers(thread);
    jobjectArray infos = to_jni(thread, array_of_boot_class(thread, THREAD_INFO, peers.count));
    if (!infos)
        return NULL;
    struct info_request request = {.max_depth = max_depth, .monitors = monitors};
    if (synchronizers)
        request.synchronizers = contended_synchronizers(thread);
    fill_infos(thread, peers, request, (handle)infos);
    return infos;
}

jobjectArray management_find_deadlocks(JNIEnv *env, jboolean monitors_only)
{
    ENTER_VM(env);
    struct handle_list peers = deadlocked_peers(thread, !monitors_only);
    return peers.count ? to_jni(thread, array_from_handles(thread, "java/lang/Thread", peers))
                       : NULL;
}

jobjectArray management_find_monitor_deadlocks(JNIEnv *env)
{
    return management_find_deadlocks(env, true);
}
