/* See crash_report.h. The process is broken by now, so the report takes no lock of the VM's and
 * comes in the order of rising risk. A second fault ends the process at once. */
#define UNW_LOCAL_ONLY
#include "jdk/crash_report.h"
#include "jdk/thread_dump.h"
#include "vm/compiler_hooks.h"
#include "vm/forced_exception.h"
#include <dlfcn.h>
#include <libunwind.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    MAX_REPORTED_FRAMES = 64
};

static void print_native_frame(unw_cursor_t *cursor)
{
    unw_word_t address, offset;
    unw_get_reg(cursor, UNW_REG_IP, &address);
    fprintf(stderr, "\t0x%012lx", address);
    char name[256];
    Dl_info library;
    if (dladdr((void *)address, &library)) {
        if (unw_get_proc_name(cursor, name, sizeof(name), &offset) == 0)
            fprintf(stderr, " %s+0x%lx", name, offset);
        fprintf(stderr, " (%s+0x%lx)", basename(library.dli_fname),
                address - (uintptr_t)library.dli_fbase);
    } else if (compiler_hooks.describe_code) {
        compiler_hooks.describe_code((void *)address, stderr);
    }
    fputc('\n', stderr);
}

static void print_native_stack(void *context)
{
    unw_cursor_t cursor;
    if (unw_init_local2(&cursor, context, UNW_INIT_SIGNAL_FRAME) != 0)
        return;
    fputs("\nNative stack:\n", stderr);
    int count = 0;
    do
        print_native_frame(&cursor);
    while (++count < MAX_REPORTED_FRAMES && unw_step(&cursor) > 0);
}

static void print_java_stack(const struct thread *thread)
{
    fputs("\nJava stack:\n", stderr);
    int count = 0;
    FOR_EACH_FRAME(cursor, thread) {
        thread_dump_print_frame(stderr, cursor.method, cursor.bci);
        if (++count == MAX_REPORTED_FRAMES)
            break;
    }
}

static void print_report(const siginfo_t *cause, void *context)
{
    char thread_name[16] = "";
    prctl(PR_GET_NAME, thread_name);
    fprintf(stderr, "\nWinnow has crashed: SIG%s", sigabbrev_np(cause->si_signo));
    if (cause->si_code > 0)
        fprintf(stderr, " at address %p", cause->si_addr);
    fprintf(stderr, ", in thread \"%s\" of process %d.\n", thread_name, getpid());
    if (compiler_hooks.describe_compilation)
        compiler_hooks.describe_compilation(stderr);
    print_native_stack(context);
    if (current_thread)
        print_java_stack(current_thread);
}

static bool recover(struct thread *thread, const siginfo_t *cause, void *context)
{
    if (cause->si_signo == SIGBUS && cause->si_code == BUS_ADRERR)
        return thread->state == THREAD_RUNNING && thread_survive_memory_fault(thread, context);
    return compiler_hooks.handle_fault(thread, cause->si_signo, context);
}

static void handle_fault(UNUSED int number, siginfo_t *cause, void *context)
{
    static _Atomic pid_t reporter;
    if (current_thread && cause->si_code > 0 && recover(current_thread, cause, context))
        return;
    pid_t first = 0;
    if (atomic_compare_exchange_strong(&reporter, &first, gettid()))
        print_report(cause, context);
    else if (first != gettid())
        sleep(10); /* The first thread's report ends the process. */
    signal(SIGABRT, SIG_DFL);
    if (exit_hooks.abort)
        exit_hooks.abort();
    abort();
}

void crash_handlers_install(void)
{
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    struct sigaction action = {.sa_sigaction = handle_fault,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaction(numbers[i], &action, NULL);
}
