/* Makes the runs. Each round runs every workload in every configuration, and starts one
 * configuration later than the last, so that drift in the machine's speed falls on all alike. */
#include "tools/matrix/experiment.h"
#include "base/clock.h"
#include "tools/matrix/outputs.h"
#include "tools/matrix/process.h"
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MIN_ITERATIONS = 3, /* That bench/harness prints. */
    STEADY_PART = 3     /* The last third of the iterations counts as steady. */
};

#define ERASE_LINE "\r\033[K"

struct experiment {
    struct record *record;
    const char *folder;
    const char **checksums; /* The first that each workload printed. */
    time_t started;
};

struct iteration {
    char checksum[24], nanoseconds[20], bytes[20];
};

static bool read_iteration(const char *line, struct iteration *iteration)
{
    int end = 0;
    sscanf(line, "%20[-0-9] %19[0-9] %19[0-9] %n", iteration->checksum, iteration->nanoseconds,
           iteration->bytes, &end);
    return end && !line[end] && strchr(line, ' ') != strrchr(line, ' ');
}

/* bench/harness prints "checksum nanoseconds heapBytes" for each iteration, with one checksum. */
static void read_steady_state(struct run *run, FILE *output)
{
    SCRATCH_ARENA(scratch);
    VECTOR(struct iteration) iterations = {0};
    bool is_one_checksum = true;
    char *line = NULL;
    for (size_t capacity = 0; is_one_checksum && getline(&line, &capacity, output) > 0;) {
        struct iteration iteration;
        if (read_iteration(line, &iteration)) {
            VECTOR_PUSH(&scratch, &iterations, iteration);
            is_one_checksum = strcmp(iteration.checksum, iterations.items[0].checksum) == 0;
        }
    }
    free(line);
    if (!is_one_checksum || iterations.count < MIN_ITERATIONS)
        return;
    run->checksum = FORMAT("%s", iterations.items[0].checksum);
    size_t count = iterations.count / STEADY_PART;
    double nanoseconds = 0, bytes = 0;
    for (size_t i = iterations.count - count; i < iterations.count; i++) {
        nanoseconds += strtod(iterations.items[i].nanoseconds, NULL);
        bytes += strtod(iterations.items[i].bytes, NULL);
    }
    run->figures[METRIC_STEADY_TIME] = nanoseconds / NANOSECONDS_PER_SECOND / (double)count;
    run->figures[METRIC_STEADY_HEAP_BYTES] = bytes / (double)count;
}

/* Returns why the figures must not count, or null. */
static const char *take_figures(struct experiment *experiment, struct run *run,
                                const struct process *process)
{
    if (process->failure)
        return process->failure;
    if (run->kind == HEAP_RUN) {
        run->figures[METRIC_HEAP_BYTES] = process->heap_bytes;
        return process->vm_library ? NULL : "counted no heap bytes: no JVM ran the heap meter";
    }
    run->figures[METRIC_WALL_TIME] = process->wall_seconds;
    run->figures[METRIC_CPU_TIME] = process->cpu_seconds;
    run->figures[METRIC_PEAK_MEMORY] = process->peak_resident_bytes;
    read_steady_state(run, process->output);
    const char **expected = &experiment->checksums[run->workload];
    if (!*expected)
        *expected = run->checksum;
    else if (!run->checksum || strcmp(run->checksum, *expected) != 0)
        return FORMAT("did not print the checksum %s throughout, as an earlier run did", *expected);
    return NULL;
}

static void keep_output(FILE *output, const char *path)
{
    FILE *log = fopen(path, "we");
    rewind(output);
    for (int byte; log && (byte = getc_unlocked(output)) != EOF;)
        putc_unlocked(byte, log);
    if (!log || fclose(log) != 0)
        fail("cannot write %s: %s", path, strerror(errno));
}

/* A terminal gets one line that changes, anything else a line for each run. */
static void show_progress(const struct experiment *experiment, const struct run *run)
{
    const struct record *record = experiment->record;
    size_t done = record->runs.count, planned = record_planned_runs(record);
    const char *line =
        FORMAT("[%zu/%zu] %s on %s, %s run", done + 1, planned,
               record->workloads.items[run->workload].name,
               record->configurations.items[run->configuration].name, run_kind_names[run->kind]);
    if (done) {
        size_t left = (size_t)(time(NULL) - experiment->started) * (planned - done) / done;
        line = FORMAT("%s; about %zu:%02zu left", line, left / 60, left % 60);
    }
    /* With wrapping off, a long line still erases whole. */
    fprintf(stderr, isatty(STDERR_FILENO) ? "\033[?7l%s\033[?7h" : "%s\n", line);
}

static void make_run(struct experiment *experiment, struct run run)
{
    struct record *record = experiment->record;
    show_progress(experiment, &run);
    struct process process = process_run(&record->configurations.items[run.configuration].words,
                                         &record->workloads.items[run.workload].words,
                                         run.kind == HEAP_RUN, record->timeout_seconds);
    if (isatty(STDERR_FILENO))
        fputs(ERASE_LINE, stderr);
    if (!process_interruption()) {
        const char *failure = take_figures(experiment, &run, &process);
        if (failure) {
            run = run_new(run.workload, run.configuration, run.kind);
            run.failure = failure;
            const char *log = failure_log_name(record->runs.count);
            keep_output(process.output, FORMAT("%s/%s", experiment->folder, log));
            print_failure(stderr, record, &run, log);
        }
        VECTOR_PUSH(&tool_arena, &record->runs, run);
        save_record(record, experiment->folder);
    }
    fclose(process.output);
}

static void make_round(struct experiment *experiment, uint32_t round, enum run_kind kind)
{
    uint32_t count = experiment->record->configurations.count;
    for (uint32_t workload = 0; workload < experiment->record->workloads.count; workload++) {
        for (uint32_t i = 0; i < count && !process_interruption(); i++)
            make_run(experiment, run_new(workload, (round + i) % count, kind));
    }
}

void experiment_run(struct record *record, const char *folder)
{
    struct experiment experiment = {record, folder,
                                    ARENA_ARRAY(&tool_arena, const char *, record->workloads.count),
                                    time(NULL)};
    save_record(record, folder);
    size_t planned = record_planned_runs(record);
    for (uint32_t round = 0; record->runs.count < planned && !process_interruption(); round++) {
        for (enum run_kind kind = 0; kind < RUN_KIND_COUNT; kind++) {
            if (round < record->repetitions[kind])
                make_round(&experiment, round, kind);
        }
    }
}
