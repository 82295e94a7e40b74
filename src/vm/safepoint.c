/* Stopping the world.
 *
 * A thread writes its state and then reads its poll limit; the stopper writes every poll limit and
 * then reads the states. All of these are sequentially consistent, so one side always sees the
 * other, except that becoming safe saves its fence: at worst the stopper is not woken, so it sleeps
 * only briefly. The stopper holds the lock on the list of threads throughout.
 *
 * Leaving native code saves its fence too. A stopper that finds a thread there has the kernel fence
 * all threads of the process, and looks again. */
#include "vm/safepoint.h"
#include "vm/forced_exception.h"
#include "vm/futex.h"
#include "vm/reserved_stack.h"
#include <limits.h>
#include <linux/membarrier.h>

enum {
    SPINS_FOR_A_THREAD = 200, /* A running thread polls sooner than a sleep would end. */
    LONGEST_SLEEP_NANOSECONDS = 500000,
};

static _Atomic uint32_t world_is_stopped;

enum thread_state native_state = THREAD_SAFE;

/* Registering takes milliseconds once the process has a second thread. */
__attribute__((constructor)) static void register_for_fences(void)
{
    if (syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0)
        native_state = THREAD_IN_NATIVE;
}

static bool is_asked_to_stop(const struct thread *thread)
{
    return thread->poll_limit == POLL_TO_STOP;
}

static uintptr_t running_poll_limit(const struct thread *thread)
{
    return exception_is_forced(thread) ? POLL_TO_THROW : thread->stack_limit;
}

/* If a stopper gets in between, it sets the limit when it resumes the world. */
void poll_limit_update(struct thread *thread)
{
    uintptr_t limit = thread->poll_limit;
    if (limit != POLL_TO_STOP)
        atomic_compare_exchange_strong(&thread->poll_limit, &limit, running_poll_limit(thread));
}

void thread_become_safe(struct thread *thread)
{
    atomic_store_explicit(&thread->state, THREAD_SAFE, memory_order_release);
    if (UNLIKELY(is_asked_to_stop(thread)))
        futex_wake(&thread->state, 1);
}

/* Stays safe, and returns false, if the world is stopped. */
static bool try_to_run(struct thread *thread)
{
    thread->state = THREAD_RUNNING;
    if (LIKELY(!is_asked_to_stop(thread)))
        return true;
    thread_become_safe(thread);
    return false;
}

static void await_resumption(void)
{
    int native_error = errno; /* Native code may call the VM before it reads errno. */
    futex_wait(&world_is_stopped, true, NO_DEADLINE);
    errno = native_error;
}

void thread_become_running(struct thread *thread)
{
    while (UNLIKELY(!try_to_run(thread)))
        await_resumption();
}

void safepoint_poll(struct thread *thread)
{
    if (is_asked_to_stop(thread)) {
        thread_become_safe(thread);
        thread_become_running(thread);
    }
}

bool stack_check(struct thread *thread)
{
    if (LIKELY(!poll_is_due(thread)))
        return true;
    safepoint_poll(thread);
    if (!check_machine_stack(thread))
        return false;
    if (!exception_is_forced(thread))
        return true;
    throw_forced_exception(thread);
    return false;
}

/* `has_fenced` lasts for one stop. */
static void await_safe(struct thread *other, bool *has_fenced)
{
    for (int spins = 0;; spins++) {
        enum thread_state state = other->state;
        if (state == THREAD_IN_NATIVE && !*has_fenced) {
            syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0);
            *has_fenced = true;
        } else if (state != THREAD_RUNNING)
            return;
        else if (spins < SPINS_FOR_A_THREAD)
            __builtin_ia32_pause();
        else
            futex_wait(&other->state, THREAD_RUNNING,
                       clock_nanoseconds(CLOCK_MONOTONIC) + LONGEST_SLEEP_NANOSECONDS);
    }
}

void world_stop(struct thread *thread)
{
    threads_lock(thread);
    world_is_stopped = true;
    FOR_EACH_THREAD(other)
        if (other != thread)
            other->poll_limit = POLL_TO_STOP;
    bool has_fenced = false;
    FOR_EACH_THREAD(other)
        if (other != thread)
            await_safe(other, &has_fenced);
}

void world_resume(struct thread *thread UNUSED)
{
    FOR_EACH_THREAD(each)
        atomic_store_explicit(&each->poll_limit, running_poll_limit(each), memory_order_release);
    world_is_stopped = false;
    futex_wake(&world_is_stopped, INT_MAX);
    threads_unlock();
}

/* The stopper may need `mutex`, so it is not held while the thread waits for the world. */
static void run_holding(struct thread *thread, pthread_mutex_t *mutex)
{
    while (!try_to_run(thread)) {
        pthread_mutex_unlock(mutex);
        await_resumption();
        pthread_mutex_lock(mutex);
    }
}

void safe_mutex_lock(struct thread *thread, pthread_mutex_t *mutex)
{
    if (LIKELY(pthread_mutex_trylock(mutex) == 0))
        return;
    thread_become_safe(thread);
    pthread_mutex_lock(mutex);
    run_holding(thread, mutex);
}

void safe_condition_wait(struct thread *thread, pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    thread_become_safe(thread);
    pthread_cond_wait(condition, mutex);
    run_holding(thread, mutex);
}
