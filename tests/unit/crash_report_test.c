/* A dying child process names its cause and its native frames, and ends by SIGABRT. */
#include "base/diagnostics.h"
#include "jdk/crash_report.h"
#include <criterion/criterion.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static char report[16384];

static void read_report_of(void (*crash)(void))
{
    FILE *errors = tmpfile();
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        dup2(fileno(errors), STDERR_FILENO);
        crash_handlers_install();
        crash();
        _exit(0);
    }
    int status;
    waitpid(child, &status, 0);
    cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    cr_assert_gt(pread(fileno(errors), report, sizeof(report) - 1, 0), 0);
    fclose(errors);
}

static void write_to_nowhere(void)
{
    volatile int *volatile nowhere = (int *)8;
    *nowhere = 1;
}

static void break_invariant(void)
{
    FATAL("the %s is broken", "invariant");
}

Test(crash_report, names_a_fault_and_its_function)
{
    read_report_of(write_to_nowhere);
    cr_assert(strstr(report, "SIGSEGV at address 0x8"), "%s", report);
    cr_assert(strstr(report, "write_to_nowhere"), "%s", report);
}

Test(crash_report, follows_the_message_of_an_internal_error)
{
    read_report_of(break_invariant);
    cr_assert(strstr(report, "the invariant is broken"), "%s", report);
    cr_assert(strstr(report, "internal_error"), "%s", report);
}
