/* The life of a report: where it goes, when counting starts, and writing it whole or not at all. */
#include "jit/report/report.h"
#include "base/clock.h"
#include "base/options.h"
#include "jit/report/census.h"
#include "jit/report/oracle.h"
#include "jit/report/writer.h"
#include "vm/mm/buffers.h"
#include "vm/mm/observer.h"
#include "vm/safepoint.h"
#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *path;
static int64_t start_time;
static _Atomic bool awaits_delay, awaits_class;

static void restart_counting(struct thread *thread)
{
    world_stop(thread);
    buffers_retire_all();
    pthread_mutex_lock(&tally_lock);
    tallies_clear();
    oracle_forget_probes();
    pthread_mutex_unlock(&tally_lock);
    start_time = clock_nanoseconds(CLOCK_MONOTONIC);
    world_resume(thread);
}

static void check_start_class(struct thread *thread, const struct class *class)
{
    if (awaits_class &&
        strcmp(class_external_name(class), options.escape_report_start_class) == 0 &&
        atomic_exchange(&awaits_class, false))
        restart_counting(thread);
}

static void await_delay(struct thread *thread, UNUSED void *context)
{
    double seconds =
        options.escape_report_delay < INT32_MAX ? options.escape_report_delay : INT32_MAX;
    struct timespec left = {.tv_sec = (time_t)seconds};
    left.tv_nsec = (long)((seconds - (double)left.tv_sec) * NANOSECONDS_PER_SECOND);
    thread_become_safe(thread);
    while (nanosleep(&left, &left) && errno == EINTR)
        continue;
    thread_become_running(thread);
    restart_counting(thread);
    awaits_delay = false;
}

static const char *expand_process_id(const char *pattern)
{
    const char *mark = strstr(pattern, "%p");
    return mark ? arena_format(&tally_arena, "%.*s%d%s", (int)(mark - pattern), pattern, getpid(),
                               expand_process_id(mark + 2))
                : pattern;
}

/* Fails now, and not at the end of a long run. */
static void check_path(void)
{
    struct stat status;
    if (!*path || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        exit_with_error("-XX:EscapeReport needs the name of an ordinary file, not '%s'", path);
    if (access(dirname(arena_format(&tally_arena, "%s", path)), W_OK | X_OK) != 0)
        exit_with_error("cannot write the report %s: %s", path, strerror(errno));
}

void report_initialize(void)
{
    static const struct allocation_observer observer = {
        census_allocated,    census_buffer_ends, census_hashing,   census_escaping,
        census_found_shared, census_locking,     check_start_class};
    path = expand_process_id(options.escape_report);
    check_path();
    writer_initialize();
    census_initialize();
    start_time = clock_nanoseconds(CLOCK_MONOTONIC);
    awaits_delay = options.escape_report_delay > 0;
    awaits_class = options.escape_report_start_class != NULL;
    allocation_observer = &observer;
}

void report_start(struct thread *thread)
{
    if (awaits_delay)
        thread_start_service(thread, "Escape Report", false, await_delay, NULL);
}

static bool write_file(const char *name, int64_t milliseconds)
{
    FILE *file = fopen(name, "wxe");
    if (!file)
        return false;
    writer_write_report(file, milliseconds);
    bool is_written = !ferror(file);
    return fclose(file) == 0 && is_written;
}

void report_finish(void)
{
    if (awaits_delay || awaits_class)
        fprintf(stderr, "winnow: the program ended before %s, so the report covers its warm-up\n",
                awaits_delay ? "EscapeReportDelay had passed"
                             : "EscapeReportStartClass was initialized");
    buffers_retire_all();
    pthread_mutex_lock(&tally_lock);
    int64_t now = clock_nanoseconds(CLOCK_MONOTONIC);
    const char *partial = arena_format(&tally_arena, "%s.%lx.partial", path, now);
    if (!write_file(partial, (now - start_time) / NANOSECONDS_PER_MILLISECOND) ||
        rename(partial, path) != 0) {
        fprintf(stderr, "winnow: cannot write the report %s: %s\n", path, strerror(errno));
        unlink(partial);
    }
    pthread_mutex_unlock(&tally_lock);
}
