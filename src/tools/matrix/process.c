/* Runs one command. It gets a process group of its own, so that a timeout ends its children too.
 *
 * The heap meter, src/java/winnow/HeapMeter.java, enters through JAVA_TOOL_OPTIONS. So no command
 * line is parsed or changed, and the JVM may be behind any script. */
#include "tools/matrix/process.h"
#include "base/clock.h"
#include "tools/installation.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t awaited_signals, original_mask;
static int interruption;

void process_catch_interruptions(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    signal(SIGCHLD, SIG_DFL);
    sigaddset(&awaited_signals, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction action;
        sigaction(endings[i], NULL, &action);
        if (action.sa_handler != SIG_IGN) /* As under nohup. */
            sigaddset(&awaited_signals, endings[i]);
    }
    sigprocmask(SIG_BLOCK, &awaited_signals, &original_mask);
}

int process_interruption(void)
{
    return interruption;
}

void process_obey_interruption(void)
{
    fflush(stdout);
    sigprocmask(SIG_SETMASK, &original_mask, NULL);
    if (interruption)
        raise(interruption);
}

/* It has no name, so nothing is left behind however the tool ends. */
static FILE *temporary_file(void)
{
    FILE *file = tmpfile();
    if (!file)
        fail("cannot make a temporary file: %s", strerror(errno));
    fcntl(fileno(file), F_SETFD, FD_CLOEXEC);
    return file;
}

static char **environment_with_meter(FILE *counts)
{
    const char *folder = find_installation(&tool_arena).library_folder;
    const char *users_options = getenv("JAVA_TOOL_OPTIONS");
    char quote = strchr(folder, '"') ? '\'' : '"';
    VECTOR(char *) variables = {0};
    VECTOR_PUSH(&tool_arena, &variables,
                FORMAT("JAVA_TOOL_OPTIONS=%s %c-Xbootclasspath/a:%s/winnow.jar%c "
                       "-Djava.system.class.loader=winnow.HeapMeter "
                       "-Dwinnow.meter.file=/proc/%d/fd/%d",
                       users_options ? users_options : "", quote, folder, quote, getpid(),
                       fileno(counts)));
    for (char **variable = environ; *variable; variable++) {
        if (!text_after(*variable, "JAVA_TOOL_OPTIONS="))
            VECTOR_PUSH(&tool_arena, &variables, *variable);
    }
    VECTOR_PUSH(&tool_arena, &variables, NULL);
    return variables.items;
}

static void read_meter(struct process *process, FILE *counts)
{
    char *line = NULL, *rest;
    for (size_t capacity = 0; getline(&line, &capacity, counts) > 0;) {
        process->heap_bytes += strtod(line, &rest);
        rest += *rest == ' ';
        process->vm_library = text_copy(&tool_arena, rest, strcspn(rest, "\n"));
    }
    free(line);
    fclose(counts);
}

/* Returns an error number. */
static int start(pid_t *id, const char **words, char **environment, FILE *output)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, fileno(output), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(output), STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &original_mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    int error = posix_spawnp(id, words[0], &files, &attributes, (char **)words, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

static double now(void)
{
    return (double)clock_nanoseconds(CLOCK_MONOTONIC) / NANOSECONDS_PER_SECOND;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* Returns when a child has changed, the tool is interrupted or some time has passed. */
static void await_signal(void)
{
    static const struct timespec pause = {.tv_nsec = 100 * NANOSECONDS_PER_MILLISECOND};
    int number = sigtimedwait(&awaited_signals, NULL, &pause);
    if (number > 0 && number != SIGCHLD && !interruption)
        interruption = number;
}

static void await_end(struct process *process, pid_t id, double started, double timeout_seconds)
{
    int status = 0;
    struct rusage usage = {0};
    while (wait4(id, &status, WNOHANG, &usage) == 0) {
        if (timeout_seconds > 0 && now() - started > timeout_seconds)
            process->failure = FORMAT("timed out after %g s", timeout_seconds);
        if (process->failure || interruption)
            kill(-id, SIGKILL);
        await_signal();
    }
    process->wall_seconds = now() - started;
    process->cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    process->peak_resident_bytes = (double)usage.ru_maxrss * KILOBYTE;
    if (process->failure)
        return;
    if (WIFSIGNALED(status))
        process->failure =
            FORMAT("was ended by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status))
        process->failure = FORMAT("exited with %d", WEXITSTATUS(status));
}

struct process process_run(const word_list *command, const word_list *arguments, bool with_meter,
                           double timeout_seconds)
{
    const char **words =
        ARENA_ARRAY(&tool_arena, const char *, command->count + arguments->count + 1);
    memcpy(words, command->items, command->count * sizeof(*words));
    memcpy(words + command->count, arguments->items, arguments->count * sizeof(*words));
    FILE *counts = with_meter ? temporary_file() : NULL;
    char **environment = counts ? environment_with_meter(counts) : environ;
    struct process process = {.output = temporary_file()};

    double started = now();
    pid_t id;
    int error = start(&id, words, environment, process.output);
    process.has_started = !error;
    if (error)
        process.failure = FORMAT("could not start: %s", strerror(error));
    else
        await_end(&process, id, started, timeout_seconds);
    rewind(process.output);
    if (counts)
        read_meter(&process, counts);
    return process;
}
