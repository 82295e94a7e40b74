/* A thread's peer, its java.lang.Thread: making it, starting it, ending it and counting them.
 *
 * A peer is alive exactly while it holds the address of its struct thread. */
#include "base/memory.h"
#include "vm/call.h"
#include "vm/exception.h"
#include "vm/java_string.h"
#include "vm/mm/heap.h"
#include "vm/mm/local_heap.h"
#include "vm/mm/roots.h"
#include "vm/monitor.h"
#include "vm/safepoint.h"
#include <stdio.h>
#include <stdlib.h>

enum {
    NORMAL_PRIORITY = 5,
    SERVICE_PRIORITY = 9
};

static root main_group;

/* The mutex is never held across a safepoint. */
static pthread_mutex_t statistics_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t thread_ended = PTHREAD_COND_INITIALIZER;
static struct thread_statistics statistics;

/* `change` is 1 for a thread that starts, and -1 for one that ends. */
static void count_thread(bool is_daemon, int change)
{
    pthread_mutex_lock(&statistics_mutex);
    statistics.started += change > 0;
    statistics.live += change;
    statistics.daemons += is_daemon ? change : 0;
    if (statistics.peak < statistics.live)
        statistics.peak = statistics.live;
    if (change < 0)
        pthread_cond_broadcast(&thread_ended);
    pthread_mutex_unlock(&statistics_mutex);
}

struct thread_statistics thread_statistics(void)
{
    pthread_mutex_lock(&statistics_mutex);
    struct thread_statistics copy = statistics;
    pthread_mutex_unlock(&statistics_mutex);
    return copy;
}

void thread_reset_peak_count(void)
{
    pthread_mutex_lock(&statistics_mutex);
    statistics.peak = statistics.live;
    pthread_mutex_unlock(&statistics_mutex);
}

void threads_await_last(struct thread *thread)
{
    int own_count = thread->java_thread && !thread->is_daemon;
    pthread_mutex_lock(&statistics_mutex);
    while (statistics.live - statistics.daemons > own_count)
        safe_condition_wait(thread, &thread_ended, &statistics_mutex);
    pthread_mutex_unlock(&statistics_mutex);
}

struct thread *thread_of_peer(const struct object *peer)
{
    return FIELD(struct thread *volatile, peer, offsets.thread_address);
}

struct object *thread_live_peer(const struct thread *owner)
{
    struct object *peer = __atomic_load_n(&owner->java_thread, __ATOMIC_RELAXED);
    return peer && thread_of_peer(peer) ? peer : NULL;
}

void thread_set_status(struct thread *owner, enum thread_status status)
{
    if (owner->java_thread)
        FIELD(volatile int32_t, owner->java_thread, offsets.thread_status) = status;
}

static void set_life(struct object *peer, struct thread *owner, enum thread_status status)
{
    FIELD(volatile int32_t, peer, offsets.thread_status) = status;
    FIELD(struct thread *volatile, peer, offsets.thread_address) = owner;
}

/* A thread that makes its own peer is the parent that Thread's constructor copies from. */
static bool construct_own_peer(struct thread *thread, handle peer, handle group, const char *name)
{
    FIELD(int32_t, *peer, offsets.thread_priority) = NORMAL_PRIORITY;
    thread->java_thread = *peer;
    handle text = name ? handle_create(thread, string_from_utf8(thread, name)) : NULL;
    if (!thread->exception)
        call_known(thread, name ? METHOD_thread_new_named : METHOD_thread_new_unnamed, peer, group,
                   text);
    return !thread->exception;
}

bool thread_create_peer(struct thread *thread, handle group, const char *name, bool is_daemon)
{
    HANDLE_SCOPE(thread);
    bool is_first = !main_group;
    if (is_first)
        main_group = root_create(thread, strong_roots, handle_get(group));
    if (!handle_get(group))
        group = main_group;
    struct class *class = known_class(thread, KNOWN_thread);
    if (!class || !class_initialize(thread, class))
        return false;
    handle peer = handle_create(thread, allocate_instance(thread, class));
    if (!*peer)
        return false;
    if (construct_own_peer(thread, peer, group, name)) {
        FIELD(bool, *peer, offsets.thread_daemon) = thread->is_daemon = is_daemon;
        if (!is_first) /* System.initPhase1 adds the first. */
            call_known(thread, METHOD_thread_group_add, group, peer);
    }
    if (thread->exception) {
        thread->java_thread = NULL;
        return false;
    }
    set_life(*peer, thread, STATUS_RUNNABLE);
    count_thread(is_daemon, 1);
    return true;
}

static void dispatch_uncaught_exception(struct thread *thread, handle peer)
{
    handle exception = handle_create(thread, thread->exception);
    thread->exception = NULL;
    call_known(thread, METHOD_thread_dispatch_uncaught, peer, exception);
    if (!thread->exception)
        return;
    char *name = string_to_utf8(load_reference(*peer, offsets.thread_name));
    fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
            class_external_name(object_class(thread->exception)), name);
    free(name);
    thread->exception = NULL;
}

void thread_end_peer(struct thread *thread)
{
    HANDLE_SCOPE(thread);
    handle peer = handle_create(thread, thread->java_thread);
    thread->forced_exception = NULL; /* It comes too late. */
    poll_limit_update(thread);
    if (thread->exception)
        dispatch_uncaught_exception(thread, peer);
    call_known(thread, METHOD_thread_exit, peer);
    thread->exception = NULL;

    monitor_enter(thread, *peer);
    count_thread(thread->is_daemon, -1);
    thread->java_thread = NULL;
    set_life(*peer, NULL, STATUS_TERMINATED);
    monitor_notify(thread, *peer, true);
    monitor_exit(thread, *peer);
}

/* `peer` may hold null. False if the system refuses. */
static bool start(struct thread *thread, handle peer, size_t stack_size, thread_work *work,
                  void *context)
{
    struct thread *child = thread_create(thread, stack_size);
    if (!child)
        return false;
    bool is_daemon = !*peer || FIELD(bool, *peer, offsets.thread_daemon);
    child->is_daemon = is_daemon;
    if (*peer) {
        local_heap_note_escape(thread, *peer);
        child->java_thread = *peer;
        set_life(*peer, child, STATUS_RUNNABLE);
        count_thread(is_daemon, 1);
    }
    bool started = thread_launch(thread, child, stack_size, work, context);
    if (!started && *peer) {
        set_life(*peer, NULL, STATUS_NEW);
        count_thread(is_daemon, -1);
    }
    return started;
}

static void run_peer(struct thread *thread, void *context UNUSED)
{
    char *name = string_to_utf8(load_reference(thread->java_thread, offsets.thread_name));
    thread_set_system_name(name);
    free(name);
    if (!FIELD(bool, thread->java_thread, offsets.thread_is_stillborn))
        call_known(thread, METHOD_thread_run, &thread->java_thread);
    thread_end_peer(thread);
}

void thread_start_peer(struct thread *thread, handle peer)
{
    int64_t stack_size = FIELD(int64_t, *peer, offsets.thread_stack_size);
    if (!start(thread, peer, stack_size > 0 ? (size_t)stack_size : 0, run_peer, NULL))
        throw_new(thread, "java/lang/OutOfMemoryError",
                  "unable to create native thread: possibly out of memory or process/resource "
                  "limits reached");
}

struct service {
    char *name;
    thread_work *work;
    void *context;
};

static void run_service(struct thread *thread, void *context)
{
    struct service service = *(struct service *)context;
    free(context);
    thread_set_system_name(service.name);
    free(service.name);
    service.work(thread, service.context);
    if (thread->java_thread)
        thread_end_peer(thread);
}

/* Leaves an exception pending if it fails. */
static void create_service_peer(struct thread *thread, handle peer, const char *name)
{
    handle group = handle_create(thread, load_reference(*main_group, offsets.thread_group_parent));
    handle text = handle_create(thread, string_from_utf8(thread, name));
    if (*text)
        *peer = construct_known(thread, METHOD_thread_new_named, group, text);
    if (!*peer)
        return;
    FIELD(bool, *peer, offsets.thread_daemon) = true;
    FIELD(int32_t, *peer, offsets.thread_priority) = SERVICE_PRIORITY;
    call_known(thread, METHOD_thread_group_add, group, peer);
}

void thread_start_service(struct thread *thread, const char *name, bool visible, thread_work *work,
                          void *context)
{
    /* Independent of -Xss, and roomy enough for the compiler's recursion. */
    const size_t stack_size = 8 * MEGABYTE;
    HANDLE_SCOPE(thread);
    handle peer = handle_create(thread, NULL);
    if (visible)
        create_service_peer(thread, peer, name);
    struct service *service = allocate_zeroed(sizeof(*service));
    *service = (struct service){duplicate_text(name), work, context};
    if (thread->exception || !start(thread, peer, stack_size, run_service, service))
        exit_with_error("cannot start the thread \"%s\": out of memory or threads", name);
}
