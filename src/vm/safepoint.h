/* Changing a thread's state, and stopping the world. There is no VM thread: whoever needs the
 * world stopped does the work. */
#pragma once

#include "vm/thread.h"

/* Poll limits above every stack: the world is to stop, or the thread has a forced exception. */
#define POLL_TO_STOP UINTPTR_MAX
#define POLL_TO_THROW (UINTPTR_MAX - 1)

/* For the running caller, after its forced exception has come or gone. Safe in a signal handler. */
void poll_limit_update(struct thread *thread);

void thread_become_safe(struct thread *thread);
/* Waits while the world is stopped. May collect. */
void thread_become_running(struct thread *thread);

/* THREAD_IN_NATIVE, or THREAD_SAFE if the system cannot fence other threads. */
extern enum thread_state native_state;

/* Cheaper forms of those two, for the short trips that JNI makes in both directions. */
static inline void thread_enter_native(struct thread *thread)
{
    atomic_store_explicit(&thread->state, native_state, memory_order_release);
    if (UNLIKELY(atomic_load_explicit(&thread->poll_limit, memory_order_relaxed) == POLL_TO_STOP))
        thread_become_safe(thread);
}

static inline void thread_leave_native(struct thread *thread)
{
    if (LIKELY(atomic_load_explicit(&thread->state, memory_order_relaxed) == THREAD_IN_NATIVE)) {
        atomic_store_explicit(&thread->state, THREAD_RUNNING, memory_order_relaxed);
        atomic_signal_fence(memory_order_seq_cst);
        if (LIKELY(thread->poll_limit != POLL_TO_STOP))
            return;
    }
    thread_become_running(thread);
}

static inline bool poll_is_due(const struct thread *thread)
{
    return (uintptr_t)__builtin_frame_address(0) <
           atomic_load_explicit(&thread->poll_limit, memory_order_relaxed);
}

/* Waits if the world is to stop, and never throws. May collect. */
void safepoint_poll(struct thread *thread);

/* Polls, and checks the C stack. False with StackOverflowError or a forced exception pending. May
 * collect. */
bool stack_check(struct thread *thread);

/* Returns with every other thread safe. Does not nest. May collect, before the world stops. */
void world_stop(struct thread *thread);
void world_resume(struct thread *thread);

/* A running thread must use these for any lock whose holder might reach a safepoint: they wait in
 * the safe state. May collect. A lock that is never held across a safepoint needs neither. */
void safe_mutex_lock(struct thread *thread, pthread_mutex_t *mutex);
void safe_condition_wait(struct thread *thread, pthread_cond_t *condition, pthread_mutex_t *mutex);
