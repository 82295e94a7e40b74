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
