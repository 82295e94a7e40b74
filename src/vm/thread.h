/* Threads, and the two states that they can be in.
 *
 * A running thread may touch objects, and must poll. A safe thread (in native code, or blocked)
 * touches no object, handle or frame, so the world can be stopped without it. */
#pragma once

#include "base/vector.h"
#include "vm/mm/object.h"
#include <pthread.h>
#include <signal.h>

/* See vm/mm/roots.h. */
typedef struct object **handle;
typedef struct object **root;

enum thread_state {
    THREAD_RUNNING,
    THREAD_SAFE,
    THREAD_IN_NATIVE /* Safe too, but left without a fence: see safepoint.c. */
};

/* The memory in [top, end) is dirty: allocation writes every field. Both are null if it is empty.
 */
struct allocation_buffer {
    char *top, *end;
};

/* Where to allocate. Compiled code computes with the buffer's offset, region * 16. */
enum region {
    REGION_HEAP,
    REGION_LOCAL
};

enum {
    LOCK_STACK_SIZE = 120 /* Beyond this depth, locks inflate. */
};

/* A local reference that JNI has deleted and may reuse, or where it has pushed a local frame. */
struct handle_note {
    handle slot;
    bool starts_frame;
};

/* A measurement of what one allocation site saves and loses: see vm/mm/feedback.c. */
struct audit {
    struct allocation_site *suspect; /* Null if there is none. */
    char *hidden_end; /* If not null, the real end of the local buffer, whose own is null. */
    const struct object *last_object; /* Null after a collection. */
    int64_t last_size, steps, saved_bytes, lost_bytes, stake;
};

/* Compiled code reads the first fields, so they are kept within a byte's displacement. */
struct thread {
    const void *jni_functions; /* A JNIEnv * is the thread itself. */
    /* Stack checks and polls are one compare: `stack pointer < poll_limit` takes the slow path.
     * It equals stack_limit, or one of the two limits in safepoint.h. */
    _Atomic uintptr_t poll_limit;
    struct allocation_buffer buffers[2]; /* By region. */
    char *local_floor;                   /* UINTPTR_MAX while the thread has no local chunk. */
    struct scope_record *scopes;         /* The innermost. */
    struct frame *top_frame;
    struct object *exception; /* Pending, or null. */
    uint32_t lock_count;
    _Atomic enum thread_state state;
    uintptr_t stub_arguments[4]; /* Compiled code's, on the way into a slow path. */
    char *mark_bound;            /* Neither local_floor nor an open scope's mark lies above it. */
    struct object *lock_stack_guard; /* Always null, so that lock_stack[-1] can be read. */
    struct object *lock_stack[LOCK_STACK_SIZE];

    /* Below stack_limit, 96 KB remain for C code, the next compiled frame and throwing. */
    uintptr_t stack_limit;
    /* The interpreter's frames grow up from the base. 1 MB past the limit is still mapped. */
    union value *interpreter_base, *interpreter_limit;
    struct interpreted_frame *interpreted_frame; /* The newest, or null. */
    struct interpreted_frame *resumed_frame;     /* Between the two steps of deoptimization. */
    int64_t spare_nestings; /* Of the interpreter's loop on the C stack: see runs_compiled. */
    VECTOR(struct object *) frame_locks; /* Of the interpreted frames; in C memory. */
    int32_t shared_call_countdown;       /* The compiler's: see jit/control/splitting.c. */
    bool is_building_error;              /* A StackOverflowError or an OutOfMemoryError. */
    handle handle_base, handle_top, handle_limit;
    VECTOR(struct handle_note) handle_notes; /* In C memory. */
    uint32_t handle_note_floor;              /* The notes below it belong to outer scopes. */

    struct object *java_thread; /* Null early in its life, and for a compiler thread. */
    struct thread *next;        /* In all_threads. */

    /* The heap's. They start as zero. */
    uint64_t claimed_heap_bytes;
    uint32_t buffer_sizes[2]; /* By region. */
    uint32_t critical_depth;
    struct object *heap_sample; /* The first in the heap buffer. */
    struct audit audit;

    struct object *forced_exception; /* These two: see vm/forced_exception.h. */
    volatile bool has_memory_fault;

    /* The rest is private to threads, parking and monitors. */
    _Atomic uint32_t wakeups;     /* See vm/parking.h. */
    struct monitor *awaited;      /* The monitor that it is entering or waiting on, or null. */
    uint32_t owned_monitor_count; /* Inflated ones. */
    uint64_t block_count, wait_count;
    struct thread *deadlock_walk; /* Where the search that has passed here began. */
    char *mapping;                /* The signal stack, the handles and the interpreter's stack. */
    size_t mapping_size;
    stack_t former_signal_stack;
    struct thread **link; /* What points here in all_threads. */
    pid_t system_id;      /* 0 until the system thread runs. */
    bool is_daemon;
    bool delays_scope; /* It may be accessing memory whose scope is being closed. */
};

/* What every thread gets as its jni_functions. Set before the first one attaches. */
extern const void *thread_jni_functions;

extern _Thread_local struct thread *current_thread;

/* Walk it only with the world stopped, or between threads_lock and threads_unlock. */
extern struct thread *all_threads;
#define FOR_EACH_THREAD(each) for (struct thread *each = all_threads; each; each = each->next)
void threads_lock(struct thread *thread);
void threads_unlock(void);

/* Makes the calling system thread a running VM thread, as yet without a java.lang.Thread. Null if
 * memory is short. */
struct thread *thread_attach(void);
/* Frees a running thread that has no frames. */
void thread_detach(struct thread *thread);

typedef void thread_work(struct thread *thread, void *context);

/* A listed, safe thread that has no system thread yet. Null if memory is short. May collect. */
struct thread *thread_create(struct thread *parent, size_t stack_size);
/* Gives `child` a system thread, which runs `work` and then detaches. If the system refuses, this
 * frees `child` and returns false, and may then collect. */
bool thread_launch(struct thread *parent, struct thread *child, size_t stack_size,
                   thread_work *work, void *context);
/* Names the calling system thread, for debuggers and `top`. */
void thread_set_system_name(const char *name);
/* For the calling system thread. A 0 ends `numbers`. */
void thread_unblock_signals(const int *numbers);

/* Gives an attached thread its java.lang.Thread. A null `group` is the main group, which is the
 * first peer's, and a null `name` a generated one. False with an exception pending. May collect. */
bool thread_create_peer(struct thread *thread, handle group, const char *name, bool is_daemon);
/* Dispatches a pending exception, runs Thread.exit and wakes the joiners. May collect. */
void thread_end_peer(struct thread *thread);
/* Returns once every other thread is a daemon. */
void threads_await_last(struct thread *thread);

/* Starts a daemon of the VM's own, which runs `work` attached and running. With `visible` it has a
 * java.lang.Thread in the system group and may run Java code. May collect. */
void thread_start_service(struct thread *thread, const char *name, bool visible, thread_work *work,
                          void *context);
/* Thread.start. Fails with OutOfMemoryError pending. May collect. */
void thread_start_peer(struct thread *thread, handle peer);
/* Null unless the java.lang.Thread is alive. The result may end at any moment, unless the threads
 * are locked; but a thread's memory is only ever reused for another thread. */
struct thread *thread_of_peer(const struct object *peer);
/* The other way round: null unless `owner` has a peer that is alive. */
struct object *thread_live_peer(const struct thread *owner);

/* The values of Thread.threadStatus. */
enum thread_status {
    STATUS_NEW = 0,
    STATUS_TERMINATED = 0x2,
    STATUS_RUNNABLE = 0x5,
    STATUS_SLEEPING = 0xe1,
    STATUS_WAITING = 0x191,
    STATUS_WAITING_TIMED = 0x1a1,
    STATUS_PARKED = 0x291,
    STATUS_PARKED_TIMED = 0x2a1,
    STATUS_BLOCKED = 0x401,
};

/* The caller is running. Does nothing if `owner` has no peer. */
void thread_set_status(struct thread *owner, enum thread_status status);

/* Counts of the threads that have a peer. */
struct thread_statistics {
    int64_t started, live, peak, daemons;
};

struct thread_statistics thread_statistics(void);
void thread_reset_peak_count(void);

/* Visits the references that `owner` holds: frames, handles, locks and the fields above. */
struct reference_visitor;
void thread_visit_references(struct thread *owner, struct reference_visitor *visitor);
