/* Entering, leaving, waiting and notifying. monitor.h gives the protocol of the lock stack.
 *
 * An inflated monitor is a futex with a count of holds. Its two lists of waiters are guarded by the
 * monitor itself. A notified thread is woken only when the monitor is next released, one for each
 * release, because it could do nothing sooner but block. */
#include "vm/monitor.h"
#include "vm/exception.h"
#include "vm/mm/local_heap.h"
#include "vm/mm/roots.h"
#include "vm/monitor_table.h"
#include "vm/parking.h"
#include "vm/safepoint.h"
#include <utlist.h>

enum {
    /* Tries before inflating, and again before sleeping. The pause doubles after each, which lets
     * the owner keep the cache line; in all it comes to about the cost of a sleep. */
    SPIN_ROUNDS = 7,
    ENTRIES_BETWEEN_DEFLATIONS = 4096,
    DEFLATION_TIME_RATIO = 50,
};

/* Lies on the C stack of a thread in Object.wait. */
struct waiter {
    struct thread *thread;
    struct waiter **_Atomic list; /* The list that it is in; null once it has been woken. */
    struct waiter *prev, *next;
};

static void back_off(int round)
{
    for (int pauses = 2 << round; pauses > 0; pauses--)
        __builtin_ia32_pause();
}

/* The position of the object's newest entry, or -1. */
static int find_entry(const struct thread *thread, const struct object *object)
{
    int index = (int)thread->lock_count - 1;
    while (index >= 0 && thread->lock_stack[index] != object)
        index--;
    return index;
}

static void remove_entry(struct thread *thread, int index)
{
    thread->lock_count--;
    for (; index < (int)thread->lock_count; index++)
        thread->lock_stack[index] = thread->lock_stack[index + 1];
}

static void set_owner(struct monitor *monitor, struct thread *owner, uint64_t holds)
{
    atomic_store_explicit(&monitor->owner, owner, memory_order_relaxed);
    monitor->holds = holds;
    owner->owned_monitor_count++;
}

/* The object's monitor, to which the thread's entries on its lock stack have moved. */
static struct monitor *claim_monitor(struct thread *thread, struct object *object)
{
    local_heap_note_escape(thread, object);
    struct monitor *monitor = monitor_of(object);
    uint64_t holds = 0;
    for (int index; (index = find_entry(thread, object)) >= 0; holds++)
        remove_entry(thread, index);
    if (holds)
        set_owner(monitor, thread, holds);
    return monitor;
}

static bool try_lock(struct monitor *monitor)
{
    enum monitor_lock expected = MONITOR_FREE;
    return monitor->lock == MONITOR_FREE &&
           atomic_compare_exchange_strong(&monitor->lock, &expected, MONITOR_LOCKED);
}

static void block_on(struct thread *thread, struct monitor *monitor)
{
    monitor->users++;
    thread->awaited = monitor;
    thread->block_count++;
    thread_set_status(thread, STATUS_BLOCKED);
    thread_become_safe(thread);
    while (atomic_exchange(&monitor->lock, MONITOR_CONTENDED) != MONITOR_FREE)
        futex_wait(&monitor->lock, MONITOR_CONTENDED, NO_DEADLINE);
    thread_become_running(thread);
    thread_set_status(thread, STATUS_RUNNABLE);
    thread->awaited = NULL;
    monitor->users--;
}

static void acquire(struct thread *thread, struct monitor *monitor, uint64_t holds)
{
    for (int round = 0; !try_lock(monitor); round++) {
        if (round == SPIN_ROUNDS) {
            block_on(thread, monitor);
            break;
        }
        back_off(round);
    }
    set_owner(monitor, thread, holds);
}

/* Gives up all holds. */
static void release(struct monitor *monitor)
{
    struct waiter *waiter = monitor->notified;
    struct thread *heir = waiter ? waiter->thread : NULL;
    if (waiter) {
        DL_DELETE(monitor->notified, waiter);
        waiter->list = NULL;
    }
    monitor->owner->owned_monitor_count--;
    atomic_store_explicit(&monitor->owner, NULL, memory_order_relaxed);
    if (atomic_exchange(&monitor->lock, MONITOR_FREE) == MONITOR_CONTENDED)
        futex_wake(&monitor->lock, 1);
    if (heir)
        thread_wake(heir, WAKE_NOTIFIED);
}

static bool try_enter_uninflated(struct thread *thread, struct object *object)
{
    if (thread->lock_count == LOCK_STACK_SIZE)
        return false;
    bool is_on_top = thread->lock_count && thread->lock_stack[thread->lock_count - 1] == object;
    if (!is_on_top &&
        (lock_bits(object) != LOCK_FREE || !change_lock_bits(object, LOCK_FREE, LOCK_HELD)))
        return false;
    thread->lock_stack[thread->lock_count++] = object;
    return true;
}

static bool is_worth_spinning(const struct thread *thread, const struct object *object)
{
    return lock_bits(object) != LOCK_INFLATED && thread->lock_count < LOCK_STACK_SIZE &&
           find_entry(thread, object) < 0;
}

static void enter(struct thread *thread, struct object *object)
{
    for (int round = 0; UNLIKELY(!try_enter_uninflated(thread, object)); round++) {
        if (round < SPIN_ROUNDS && is_worth_spinning(thread, object)) {
            back_off(round);
            continue;
        }
        struct monitor *monitor = claim_monitor(thread, object);
        if (monitor->owner == thread)
            monitor->holds++;
        else
            acquire(thread, monitor, 1);
        return;
    }
}

/* One preempted owner inflates a lock, and a program that makes no garbage never collects. So a
 * thread that keeps meeting inflated locks deflates them, within a small share of the time. */
static void deflate_now_and_then(struct thread *thread)
{
    static _Thread_local uint32_t entries;
    static _Atomic int64_t next_time;
    if (++entries % ENTRIES_BETWEEN_DEFLATIONS)
        return;
    int64_t start = clock_nanoseconds(CLOCK_MONOTONIC);
    if (start < next_time)
        return;
    world_stop(thread);
    monitors_deflate_idle();
    world_resume(thread);
    next_time = start + DEFLATION_TIME_RATIO * (clock_nanoseconds(CLOCK_MONOTONIC) - start);
}

void monitor_enter(struct thread *thread, struct object *object)
{
    if (UNLIKELY(lock_bits(object) == LOCK_INFLATED)) {
        HANDLE_SCOPE(thread);
        handle kept = handle_create(thread, object);
        deflate_now_and_then(thread);
        object = *kept;
    }
    enter(thread, object);
}

/* Without a contender, entering never blocks, and so needs nothing of the system thread. */
void monitor_relock(struct thread *owner, struct object *object)
{
    enter(owner, object);
}

bool monitor_exit(struct thread *thread, struct object *object)
{
    int index = find_entry(thread, object);
    if (LIKELY(index >= 0) &&
        ((index > 0 && thread->lock_stack[index - 1] == object) ||
         (lock_bits(object) == LOCK_HELD && change_lock_bits(object, LOCK_HELD, LOCK_FREE)))) {
        remove_entry(thread, index);
        return true;
    }
    if (lock_bits(object) != LOCK_INFLATED)
        return false;
    struct monitor *monitor = claim_monitor(thread, object);
    if (monitor->owner != thread)
        return false;
    if (--monitor->holds == 0)
        release(monitor);
    return true;
}

bool monitor_is_held(struct thread *thread, struct object *object)
{
    return find_entry(thread, object) >= 0 ||
           (lock_bits(object) == LOCK_INFLATED && monitor_of(object)->owner == thread);
}

static bool check_held(struct thread *thread, struct object *object)
{
    if (monitor_is_held(thread, object))
        return true;
    throw_new(thread, "java/lang/IllegalMonitorStateException", "current thread is not owner");
    return false;
}

/* Returns whether the thread was notified. One that was also interrupted must return normally, or
 * the notification would be lost. */
static bool wait_on(struct thread *thread, struct monitor *monitor, int64_t deadline)
{
    struct waiter waiter = {.thread = thread, .list = &monitor->waiting};
    uint64_t holds = monitor->holds;
    DL_APPEND(monitor->waiting, &waiter);
    monitor->users++;
    thread->awaited = monitor;
    release(monitor);
    while (waiter.list && !thread_is_interrupted(thread) &&
           thread_await(thread, WAKE_NOTIFIED | WAKE_INTERRUPT, deadline))
        continue;
    acquire(thread, monitor, holds);
    thread->awaited = NULL;
    monitor->users--;
    struct waiter **list = waiter.list;
    if (list)
        DL_DELETE(*list, &waiter);
    return list != &monitor->waiting;
}

void monitor_wait(struct thread *thread, struct object *object, int64_t milliseconds)
{
    if (!timeout_check(thread, milliseconds) || !check_held(thread, object) ||
        thread_throw_if_interrupted(thread, NULL))
        return;
    thread->wait_count++;
    thread_set_status(thread, milliseconds ? STATUS_WAITING_TIMED : STATUS_WAITING);
    bool was_notified = wait_on(
        thread, claim_monitor(thread, object),
        milliseconds ? deadline_after(milliseconds, NANOSECONDS_PER_MILLISECOND) : NO_DEADLINE);
    thread_set_status(thread, STATUS_RUNNABLE);
    if (!was_notified)
        thread_throw_if_interrupted(thread, NULL);
}

void monitor_notify(struct thread *thread, struct object *object, bool all)
{
    if (!check_held(thread, object) || lock_bits(object) != LOCK_INFLATED)
        return;
    struct monitor *monitor = claim_monitor(thread, object);
    for (struct waiter *waiter; (waiter = monitor->waiting);) {
        DL_DELETE(monitor->waiting, waiter);
        DL_APPEND(monitor->notified, waiter);
        waiter->list = &monitor->notified;
        waiter->thread->block_count++;
        thread_set_status(waiter->thread, STATUS_BLOCKED);
        if (!all)
            break;
    }
}

static void release_if_owned(struct monitor *monitor, void *thread)
{
    if (monitor->owner == thread)
        release(monitor);
}

void monitors_release_all(struct thread *thread)
{
    while (thread->lock_count)
        monitor_exit(thread, thread->lock_stack[thread->lock_count - 1]);
    if (thread->owned_monitor_count)
        monitors_for_each(release_if_owned, thread);
}

struct thread *monitor_owner(struct object *object)
{
    const struct monitor *monitor = lock_bits(object) == LOCK_INFLATED ? monitor_of(object) : NULL;
    if (monitor && (monitor->owner || monitor->lock == MONITOR_FREE))
        return monitor->owner;
    FOR_EACH_THREAD(each)
        if (find_entry(each, object) >= 0)
            return each;
    return NULL;
}

struct object *monitor_awaited_by(const struct thread *owner)
{
    return owner->awaited ? owner->awaited->object : NULL;
}

struct held_search {
    struct thread *thread, *owner;
};

static void add_if_held(struct monitor *monitor, void *context)
{
    struct held_search *search = context;
    if (monitor->owner == search->owner)
        handle_create(search->thread, monitor->object);
}

int32_t monitors_held_by(struct thread *thread, struct thread *owner)
{
    local_heap_give_up(owner);
    handle first = thread->handle_top;
    for (int index = (int)owner->lock_count - 1; index >= 0; index--)
        if (find_entry(owner, owner->lock_stack[index]) == index)
            handle_create(thread, owner->lock_stack[index]);
    if (owner->owned_monitor_count)
        monitors_for_each(add_if_held, &(struct held_search){thread, owner});
    return (int32_t)(thread->handle_top - first);
}
