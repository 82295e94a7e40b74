/* What threads were doing at one instant: the base of stack traces of other threads, ThreadInfo,
 * thread dumps and deadlock detection. Results lie in the given arena and in the caller's handles.
 * Everything here may collect. */
#pragma once

#include "base/vector.h"
#include "jdk/handle_list.h"
#include "vm/class.h"

enum {
    ALL_FRAMES = INT32_MAX
};

struct frame_snapshot {
    struct method *method;
    uint32_t bci;
};

struct thread_snapshot {
    handle peer;
    bool is_alive; /* If not, the rest is zero. */
    bool is_in_native;
    enum thread_status status;
    pid_t system_id;
    uint64_t block_count, wait_count;
    handle awaited;       /* The monitor or the blocker that it is waiting for; may hold null. */
    handle awaited_owner; /* The peer that holds it; may hold null. */
    struct handle_list monitors;    /* Those that it holds, newest first, once for each entry. */
    VECTOR(int32_t) monitor_depths; /* The frame that entered each; -1 for native code. */
    VECTOR(struct frame_snapshot) frames; /* Newest first, hidden ones too, as in HotSpot. */
};

/* The java.lang.Thread of every live thread, oldest first. */
struct handle_list live_peers(struct thread *thread);

/* One snapshot for each of `peers`, which may hold null. */
struct thread_snapshot *thread_snapshots_take(struct thread *thread, struct arena *arena,
                                              struct handle_list peers, int32_t max_depth);

/* A StackTraceElement[]. Null with an exception pending. */
struct object *thread_snapshot_stack_trace(struct thread *thread,
                                           const struct thread_snapshot *snapshot);

/* The java.util.concurrent locks that one thread holds and another is parked on, some perhaps
 * several times. Finding all that are held would take a walk of the heap. */
struct handle_list contended_synchronizers(struct thread *thread);

/* The peers of the threads that are in a cycle of waiting for each other's monitors, and with
 * `synchronizers` also for each other's java.util.concurrent locks. */
struct handle_list deadlocked_peers(struct thread *thread, bool synchronizers);
