/* Asynchronous signals. A handler only counts the signal; the dispatcher thread then hands it to
 * Java, which runs the shutdown hooks for SIGINT and its like, or serves SIGQUIT itself. */
#include "base/clock.h"
#include "jdk/attach.h"
#include "jdk/binding.h"
#include "jdk/crash_report.h"
#include "jdk/process_list.h"
#include "jdk/thread_dump.h"
#include "vm/call.h"
#include "vm/exception.h"
#include <errno.h>
#include <semaphore.h>
#include <string.h>
#include <sys/resource.h>

/* How Java names a handler, when it is not the address of one. */
#define HANDLER_DISPATCH ((void *)2)
#define HANDLER_REFUSED ((void *)-1)

static _Atomic int pending_counts[NSIG];
static sem_t any_pending;

static void count_signal(int number)
{
    int interrupted_error = errno; // NOLINT(bugprone-signal-handler): errno is safe in glibc.
    pending_counts[number]++;
    sem_post(&any_pending);
    errno = interrupted_error;
}

/* Unlike SIG_IGN, a handler is not inherited by child processes. */
static void ignore_signal(int number UNUSED)
{
}

void signals_initialize(void)
{
    sem_init(&any_pending, 0, 0);
    crash_handlers_install();
    signal(SIGPIPE, ignore_signal);
    signal(SIGXFSZ, ignore_signal);
    signal(SIGQUIT, count_signal);

    struct rlimit descriptors;
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max;
    setrlimit(RLIMIT_NOFILE, &descriptors);
}

static void dispatch(struct thread *thread, int number)
{
    HANDLE_SCOPE(thread);
    if (number != SIGQUIT)
        call_known(thread, METHOD_signal_dispatch, number);
    else if (!attach_if_requested(thread))
        thread_dump_print(thread, stdout);
    if (thread->exception)
        exception_describe(thread);
}

/* A short run should not pay for being listed. A signal ends the wait, and stays pending. */
static void join_process_list_soon(struct thread *thread)
{
    thread_become_safe(thread);
    int64_t time = clock_nanoseconds(CLOCK_MONOTONIC) + NANOSECONDS_PER_SECOND / 4;
    struct timespec deadline = {time / NANOSECONDS_PER_SECOND, time % NANOSECONDS_PER_SECOND};
    if (sem_clockwait(&any_pending, CLOCK_MONOTONIC, &deadline) == 0)
        sem_post(&any_pending);
    process_list_join();
    thread_become_running(thread);
}

static void run_dispatcher(struct thread *thread, void *context UNUSED)
{
    /* The process may have inherited them blocked: HotSpot's children do SIGQUIT. */
    thread_unblock_signals((const int[]){SIGHUP, SIGINT, SIGQUIT, SIGTERM, 0});
    join_process_list_soon(thread);
    for (;;) {
        thread_become_safe(thread);
        sem_wait(&any_pending);
        thread_become_running(thread);
        for (int number = 1; number < NSIG; number++)
            for (int count = atomic_exchange(&pending_counts[number], 0); count > 0; count--)
                dispatch(thread, number);
    }
}

void signals_start_dispatcher(struct thread *thread)
{
    thread_start_service(thread, "Signal Dispatcher", true, run_dispatcher, NULL);
}

/* Under nohup, and in a shell's background job, these must stay ignored. */
static bool is_ignored_shutdown_signal(int number)
{
    struct sigaction action;
    return (number == SIGHUP || number == SIGINT || number == SIGTERM) &&
           sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

EXPORT void *JVM_RegisterSignal(jint number, void *handler)
{
    if (number == SIGQUIT || number == SIGSEGV || number == SIGFPE || number == SIGILL)
        return HANDLER_REFUSED;
    if (is_ignored_shutdown_signal(number))
        return SIG_IGN;
    sighandler_t former = signal(number, handler == HANDLER_DISPATCH ? count_signal : handler);
    if (former == SIG_ERR)
        return HANDLER_REFUSED;
    return former == count_signal ? HANDLER_DISPATCH : (void *)former;
}

EXPORT jboolean JVM_RaiseSignal(jint number)
{
    return !is_ignored_shutdown_signal(number) && raise(number) == 0;
}

EXPORT jint JVM_FindSignal(const char *name)
{
    if (strcmp(name, "IO") == 0)
        return SIGIO; /* The C library calls it POLL. */
    for (int number = 1; number < NSIG; number++)
        if (sigabbrev_np(number) && strcmp(sigabbrev_np(number), name) == 0)
            return number;
    return -1;
}
