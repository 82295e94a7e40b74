/* Putting a thread to sleep until another wakes it: the base of sleep, park and wait.
 *
 * Each reason to wake is a bit in thread->wakeups, which stays set until the thread awaits it. A
 * wake-up may be stale, so whoever awaits one checks its own condition again. */
#pragma once

#include "vm/futex.h"
#include "vm/thread.h"

enum wakeup {
    WAKE_PERMIT = 1, /* LockSupport's. */
    WAKE_INTERRUPT = 2,
    WAKE_NOTIFIED = 4,
};

void thread_wake(struct thread *target, uint32_t reasons);
/* Waits in the safe state for one of `reasons`, and takes it. False at the deadline. May collect.
 */
bool thread_await(struct thread *thread, uint32_t reasons, int64_t deadline);
/* `count` units of `unit` nanoseconds from now, or NO_DEADLINE if that overflows. */
int64_t deadline_after(int64_t count, int64_t unit);

bool thread_is_interrupted(const struct thread *thread);
/* If the thread is interrupted: clears that, throws InterruptedException and returns true. The
 * message may be null. May collect. */
bool thread_throw_if_interrupted(struct thread *thread, const char *message);
/* False with IllegalArgumentException pending. May collect. */
bool timeout_check(struct thread *thread, int64_t milliseconds);

/* As the methods of Thread and Unsafe. May collect. */
void thread_sleep(struct thread *thread, int64_t milliseconds);
void thread_park(struct thread *thread, bool is_absolute, int64_t time);
