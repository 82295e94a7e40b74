/* See thread_snapshot.h. */
#include "jdk/thread_snapshot.h"
#include "base/hash_table.h"
#include "vm/exception.h"
#include "vm/frame.h"
#include "vm/loader.h"
#include "vm/mm/barrier.h"
#include "vm/mm/heap.h"
#include "vm/monitor.h"
#include "vm/safepoint.h"
#include "vm/well_known.h"

struct handle_list live_peers(struct thread *thread)
{
    threads_lock(thread);
    handle first = thread->handle_top;
    FOR_EACH_THREAD(each) {
        struct object *peer = thread_live_peer(each);
        if (peer)
            handle_create(thread, peer);
    }
    threads_unlock();
    for (handle low = first, high = thread->handle_top - 1; low < high; low++, high--) {
        struct object *newer = *low;
        *low = *high;
        *high = newer;
    }
    return handles_since(thread, first);
}

static enum thread_status status_of(const struct thread *owner)
{
    return FIELD(int32_t, owner->java_thread, offsets.thread_status);
}

static bool is_parked(const struct thread *owner)
{
    return status_of(owner) == STATUS_PARKED || status_of(owner) == STATUS_PARKED_TIMED;
}

static struct object *awaited_object(const struct thread *owner)
{
    return is_parked(owner) ? load_reference(owner->java_thread, offsets.thread_park_blocker)
                            : monitor_awaited_by(owner);
}

/* The peer that holds what `owner` is waiting for, or null. */
static struct object *awaited_peer(const struct thread *owner)
{
    struct object *awaited = awaited_object(owner);
    if (!awaited)
        return NULL;
    if (!is_parked(owner)) {
        struct thread *holder = monitor_owner(awaited);
        return holder ? holder->java_thread : NULL;
    }
    struct class *synchronizer = known_classes[KNOWN_synchronizer];
    if (!synchronizer || !class_is_subtype(object_class(awaited), synchronizer))
        return NULL;
    return load_reference(awaited, offsets.synchronizer_owner);
}

static void record_frames(struct thread *thread, struct arena *arena, struct thread *owner,
                          struct thread_snapshot *snapshot, int32_t max_depth)
{
    FOR_EACH_FRAME(cursor, owner) {
        struct class *holder = cursor.method->holder;
        if (snapshot->frames.count >= (uint32_t)max_depth)
            break;
        if (!holder->loader->is_permanent)
            handle_create(thread, *holder->mirror); /* Keeps the method from being unloaded. */
        VECTOR_PUSH(arena, &snapshot->frames, {cursor.method, cursor.bci});
    }
}

struct lock_recorder {
    struct lock_visitor visitor;
    struct thread *thread;
    struct arena *arena;
    struct thread_snapshot *snapshot;
    int32_t max_depth;
    struct hash_table seen;
};

static bool is_same_object(const void *item, const void *key)
{
    return item == key;
}

static void record_lock(struct lock_visitor *visitor, struct object *locked)
{
    struct lock_recorder *recorder = (struct lock_recorder *)visitor;
    uint32_t hash = hash_word((uintptr_t)locked);
    if (!hash_table_find(&recorder->seen, hash, locked, is_same_object))
        hash_table_add(&recorder->seen, hash, locked);
    else if (visitor->depth < 0)
        return;
    if (visitor->depth >= recorder->max_depth || locked == *recorder->snapshot->awaited)
        return;
    handle_create(recorder->thread, locked);
    VECTOR_PUSH(recorder->arena, &recorder->snapshot->monitor_depths, visitor->depth);
}

/* What the thread holds and no frame accounts for, native code has entered. */
static void record_monitors(struct thread *thread, struct arena *arena, struct thread *owner,
                            struct thread_snapshot *snapshot, int32_t max_depth)
{
    handle held = thread->handle_top;
    int32_t held_count = monitors_held_by(thread, owner);
    handle first = thread->handle_top;
    struct lock_recorder recorder = {{record_lock, 0}, thread,    arena,
                                     snapshot,         max_depth, .seen = {.arena = arena}};
    frames_visit_locks(owner, &recorder.visitor);
    recorder.visitor.depth = -1;
    for (int32_t i = 0; i < held_count; i++)
        record_lock(&recorder.visitor, held[i]);
    snapshot->monitors = handles_since(thread, first);
}

static void record_state(struct thread *thread, struct thread *owner,
                         struct thread_snapshot *snapshot)
{
    local_heap_give_up(owner);
    snapshot->is_alive = true;
    snapshot->status = status_of(owner);
    snapshot->is_in_native = owner != thread && snapshot->status == STATUS_RUNNABLE &&
                             owner->top_frame && owner->top_frame->kind == FRAME_NATIVE;
    snapshot->system_id = owner->system_id;
    snapshot->block_count = owner->block_count;
    snapshot->wait_count = owner->wait_count;
    snapshot->awaited = handle_create(thread, awaited_object(owner));
    snapshot->awaited_owner = handle_create(thread, awaited_peer(owner));
}

struct thread_snapshot *thread_snapshots_take(struct thread *thread, struct arena *arena,
                                              struct handle_list peers, int32_t max_depth)
{
    struct thread_snapshot *snapshots = ARENA_ARRAY(arena, struct thread_snapshot, peers.count);
    world_stop(thread);
    for (int32_t i = 0; i < peers.count; i++) {
        struct thread *owner = peers.items[i] ? thread_of_peer(peers.items[i]) : NULL;
        snapshots[i].peer = &peers.items[i];
        if (owner && owner->java_thread == peers.items[i]) {
            record_state(thread, owner, &snapshots[i]);
            record_monitors(thread, arena, owner, &snapshots[i], max_depth);
            record_frames(thread, arena, owner, &snapshots[i], max_depth);
        }
    }
    world_resume(thread);
    return snapshots;
}

struct object *thread_snapshot_stack_trace(struct thread *thread,
                                           const struct thread_snapshot *snapshot)
{
    HANDLE_SCOPE(thread);
    int32_t count = (int32_t)snapshot->frames.count;
    handle trace =
        handle_create(thread, array_of_boot_class(thread, "java/lang/StackTraceElement", count));
    if (!*trace || !class_initialize(thread, object_class(*trace)->element))
        return NULL;
    handle element = handle_create(thread, NULL);
    for (int32_t i = 0; i < count; i++) {
        struct frame_snapshot frame = snapshot->frames.items[i];
        *element = allocate_instance(thread, object_class(*trace)->element);
        if (!*element || !stack_trace_element_fill(thread, element, frame.method, frame.bci))
            return NULL;
        store_element(thread, *trace, i, *element);
    }
    return *trace;
}

struct handle_list contended_synchronizers(struct thread *thread)
{
    world_stop(thread);
    handle first = thread->handle_top;
    FOR_EACH_THREAD(each)
        if (thread_live_peer(each) && is_parked(each) && awaited_peer(each))
            handle_create(thread, awaited_object(each));
    world_resume(thread);
    return handles_since(thread, first);
}

/* The one thread, if any, that keeps `owner` from going on. */
static struct thread *obstacle_of(const struct thread *owner, bool synchronizers)
{
    if (!thread_live_peer(owner) ||
        !(status_of(owner) == STATUS_BLOCKED || (synchronizers && is_parked(owner))))
        return NULL;
    struct object *peer = awaited_peer(owner);
    return peer ? thread_of_peer(peer) : NULL;
}

/* Walks from each thread along the obstacles. A walk that meets its own trail has found a cycle. */
struct handle_list deadlocked_peers(struct thread *thread, bool synchronizers)
{
    world_stop(thread);
    handle first = thread->handle_top;
    FOR_EACH_THREAD(each)
        each->deadlock_walk = NULL;
    FOR_EACH_THREAD(start) {
        struct thread *step = start;
        for (; step && !step->deadlock_walk; step = obstacle_of(step, synchronizers))
            step->deadlock_walk = start;
        if (!step || step->deadlock_walk != start)
            continue;
        struct thread *member = step;
        do
            handle_create(thread, member->java_thread);
        while ((member = obstacle_of(member, synchronizers)) != step);
    }
    world_resume(thread);
    return handles_since(thread, first);
}
