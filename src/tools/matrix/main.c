/* winnow-matrix: reads the command line, and runs, replays or shows an experiment. */
#include "tools/common/flags.h"
#include "tools/matrix/experiment.h"
#include "tools/matrix/facts.h"
#include "tools/matrix/outputs.h"
#include "tools/matrix/process.h"
#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define FLAGS(FLAG)                                                                                \
    FLAG(CONFIG, "config", "NAME=COMMAND",                                                         \
         "A JVM with its options; may be repeated, and the first is the baseline")                 \
    FLAG(WORKLOAD, "workload", "NAME=ARGUMENTS",                                                   \
         "What follows each command, like '-jar app.jar input'; may be repeated")                  \
    FLAG(RUNS, "runs", "N", "Time each pair so often (default: 5)")                                \
    FLAG(HEAP_RUNS, "heap-runs", "N", "Count its heap bytes in so many further runs (default: 3)") \
    FLAG(TIMEOUT, "timeout", "SECONDS", "End a run after so long, or never for 0 (default: 600)")  \
    FLAG(OUTPUT, "output", "FOLDER",                                                               \
         "Where the record, the CSV files and the plot go (default: matrix)")                      \
    FLAG(REPLAY, "replay", "RECORD",                                                               \
         "Run a record's commands again, and say how the builds and the machine differ")           \
    FLAG(SHOW, "show", "RECORD",                                                                   \
         "Run nothing, and print a record's table; with --output, also write its files")

enum flag_name {
    FLAGS(FLAG_AS_CONSTANT)
};

static struct flag flags[] = {FLAGS(FLAG_AS_ENTRY)};

static const char introduction[] =
    "Usage: winnow-matrix [options] --config NAME=COMMAND... --workload NAME=ARGUMENTS...\n"
    "       winnow-matrix [options] --replay RECORD\n"
    "       winnow-matrix [--output FOLDER] --show RECORD\n\n"
    "Runs every workload in every configuration, and compares their time, memory and heap bytes,\n"
    "with 95% confidence intervals. Commands are split at spaces outside quotes, and no shell\n"
    "sees them. It exits with 1 if a run failed or is missing, and with 2 for an error.";

static const char *text_of(enum flag_name name)
{
    return flag_text(&flags[name]);
}

static void check_combination(void)
{
    for (enum flag_name name = 0; name < COUNT_OF(flags); name++) {
        if (text_of(name) && text_of(FLAG_REPLAY) && (name == FLAG_CONFIG || name == FLAG_WORKLOAD))
            fail("--%s does not go with --replay", flags[name].name);
        if (text_of(name) && text_of(FLAG_SHOW) && name != FLAG_SHOW && name != FLAG_OUTPUT)
            fail("--%s does not go with --show", flags[name].name);
    }
}

static entry_list entries_of(const struct flag *flag)
{
    entry_list entries = {0};
    VECTOR_FOR_EACH(given, &flag->given) {
        const char *equals = strchr(*given, '=');
        if (!equals)
            fail("--%s needs %s, not '%s'", flag->name, flag->argument, printable(*given));
        entry_add(&entries, FORMAT("--%s", flag->name),
                  text_copy(&tool_arena, *given, (size_t)(equals - *given)), equals + 1);
    }
    if (!entries.count)
        fail("give at least one --%s %s; see winnow-matrix --help", flag->name, flag->argument);
    return entries;
}

static int64_t repetitions_of(const struct flag *flag, int64_t initial)
{
    double number = flag_number(flag, (double)initial);
    if (number != floor(number) || number > MAX_REPETITIONS)
        fail("--%s needs a whole number up to %d, not '%s'", flag->name, MAX_REPETITIONS,
             flag_text(flag));
    return (int64_t)number;
}

/* What is to be run. For a replay, the rest is still the old record's. */
static struct record read_plan(void)
{
    struct record plan = {.repetitions = {[TIMED_RUN] = 5, [HEAP_RUN] = 3}, .timeout_seconds = 600};
    if (text_of(FLAG_REPLAY)) {
        plan = record_load(text_of(FLAG_REPLAY));
    } else {
        plan.configurations = entries_of(&flags[FLAG_CONFIG]);
        plan.workloads = entries_of(&flags[FLAG_WORKLOAD]);
    }
    plan.repetitions[TIMED_RUN] = repetitions_of(&flags[FLAG_RUNS], plan.repetitions[TIMED_RUN]);
    plan.repetitions[HEAP_RUN] = repetitions_of(&flags[FLAG_HEAP_RUNS], plan.repetitions[HEAP_RUN]);
    plan.timeout_seconds = flag_number(&flags[FLAG_TIMEOUT], plan.timeout_seconds);
    if (!record_planned_runs(&plan))
        fail("--runs and --heap-runs are both 0");
    return plan;
}

static const char *absolute_path(const char *path)
{
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        fail("cannot find %s: %s", path, strerror(errno));
    return FORMAT("%s", resolved);
}

/* Returns a path that outlasts a change of the working folder. */
static const char *make_folder(const char *path)
{
    if (mkdir(path, ACCESSPERMS) != 0 && errno != EEXIST)
        fail("cannot make the folder %s: %s", path, strerror(errno));
    return absolute_path(path);
}

static const char *current_time(void)
{
    char text[sizeof("2000-01-01T00:00:00Z")];
    strftime(text, sizeof(text), "%FT%TZ", gmtime(&(time_t){time(NULL)}));
    return FORMAT("%s", text);
}

static struct record run_plan(struct record plan, const char *folder)
{
    if (access(FORMAT("%s/" RECORD_NAME, folder), F_OK) == 0)
        fail("%s already holds a record; remove it, or give another --output FOLDER", folder);
    bool is_replay = plan.folder != NULL;
    if (is_replay && chdir(plan.folder) != 0)
        printf("Running in this folder, and not in %s: %s\n", plan.folder, strerror(errno));
    else if (is_replay)
        printf("Running in %s.\n", plan.folder);
    struct record record = plan;
    record.runs.count = 0;
    record.started = current_time();
    record.folder = printable(absolute_path("."));
    process_catch_interruptions();
    record.facts = facts_gather(&record);
    if (process_interruption())
        process_obey_interruption();
    if (is_replay)
        facts_print_differences(&plan.facts, &record.facts);
    experiment_run(&record, folder);
    return record;
}

static bool has_passed(const struct record *record)
{
    return !record_has_failure(record) && record->runs.count >= record_planned_runs(record);
}

int main(UNUSED int count, char **arguments)
{
    setlocale(LC_CTYPE, "C.UTF-8"); /* Records are in UTF-8, whatever the user's locale. */
    word_list rest = flags_read(flags, COUNT_OF(flags), introduction, arguments);
    if (rest.count)
        fail("'%s' belongs to no option; put quotes around a command", printable(rest.items[0]));
    check_combination();
    const char *shown = text_of(FLAG_SHOW), *output = text_of(FLAG_OUTPUT);
    struct record record = shown ? record_load(shown) : read_plan();
    if (!shown && !output)
        output = "matrix";
    const char *folder = output ? make_folder(output) : NULL;
    if (!shown)
        record = run_plan(record, folder);

    struct summary summary = summarize(&record);
    if (folder)
        save_summaries(&summary, folder);
    print_table(&summary);
    if (folder)
        printf("The files are in %s.\n", output);
    if (!shown)
        process_obey_interruption();
    return tool_exit_status(has_passed(&record));
}
