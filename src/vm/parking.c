/* See parking.h. Java sets Thread.interrupted before it wakes the thread, so a thread that finds
 * the field clear and then sleeps cannot miss an interrupt. */
#include "vm/parking.h"
#include "vm/exception.h"
#include "vm/safepoint.h"
#include "vm/well_known.h"

enum {
    ASLEEP = 1 << 30 /* In thread->wakeups: waking takes a system call. */
};

void thread_wake(struct thread *target, uint32_t reasons)
{
    uint32_t before = atomic_fetch_or(&target->wakeups, reasons);
    if (before & ASLEEP && reasons & ~before)
        futex_wake(&target->wakeups, 1);
}

bool thread_await(struct thread *thread, uint32_t reasons, int64_t deadline)
{
    thread_become_safe(thread);
    uint32_t seen = atomic_fetch_or(&thread->wakeups, ASLEEP) | ASLEEP;
    while (!(seen & reasons) && futex_wait(&thread->wakeups, seen, deadline))
        seen = thread->wakeups;
    bool was_woken = atomic_fetch_and(&thread->wakeups, ~(reasons | ASLEEP)) & reasons;
    thread_become_running(thread);
    return was_woken;
}

int64_t deadline_after(int64_t count, int64_t unit)
{
    int64_t deadline;
    if (__builtin_mul_overflow(count, unit, &deadline) ||
        __builtin_add_overflow(deadline, clock_nanoseconds(CLOCK_MONOTONIC), &deadline))
        return NO_DEADLINE;
    return deadline;
}

bool thread_is_interrupted(const struct thread *thread)
{
    return thread->java_thread &&
           FIELD(volatile bool, thread->java_thread, offsets.thread_interrupted);
}

bool thread_throw_if_interrupted(struct thread *thread, const char *message)
{
    if (!thread_is_interrupted(thread))
        return false;
    FIELD(volatile bool, thread->java_thread, offsets.thread_interrupted) = false;
    throw_new(thread, "java/lang/InterruptedException", message ? "%s" : NULL, message);
    return true;
}

bool timeout_check(struct thread *thread, int64_t milliseconds)
{
    if (milliseconds < 0)
        throw_new(thread, "java/lang/IllegalArgumentException", "timeout value is negative");
    return milliseconds >= 0;
}

void thread_sleep(struct thread *thread, int64_t milliseconds)
{
    if (!timeout_check(thread, milliseconds))
        return;
    int64_t deadline = deadline_after(milliseconds, NANOSECONDS_PER_MILLISECOND);
    thread->wait_count++;
    thread_set_status(thread, STATUS_SLEEPING);
    while (!thread_is_interrupted(thread) && thread_await(thread, WAKE_INTERRUPT, deadline))
        continue;
    thread_set_status(thread, STATUS_RUNNABLE);
    thread_throw_if_interrupted(thread, "sleep interrupted");
}

void thread_park(struct thread *thread, bool is_absolute, int64_t time)
{
    if (atomic_fetch_and(&thread->wakeups, ~WAKE_PERMIT) & WAKE_PERMIT)
        return;
    if (thread_is_interrupted(thread) || time < 0)
        return;
    int64_t deadline = time ? deadline_after(time, 1) : NO_DEADLINE;
    if (is_absolute) {
        int64_t now = clock_nanoseconds(CLOCK_REALTIME) / NANOSECONDS_PER_MILLISECOND;
        if (time <= now)
            return;
        deadline = deadline_after(time - now, NANOSECONDS_PER_MILLISECOND);
    }
    thread->wait_count++;
    thread_set_status(thread, time ? STATUS_PARKED_TIMED : STATUS_PARKED);
    thread_await(thread, WAKE_PERMIT, deadline);
    thread_set_status(thread, STATUS_RUNNABLE);
}
