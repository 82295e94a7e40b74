/* An experiment: what is to be run, what it ran on, and every run so far. See docs/matrix.md. */
#pragma once

#include "tools/common/tool.h"
#include <stdio.h>

enum unit {
    SECONDS,
    BYTES
};

/* METRIC(constant, name in files, title, unit). Less is better in each. */
#define METRICS(METRIC)                                                          \
    METRIC(WALL_TIME, "wall_seconds", "Wall time", SECONDS)                      \
    METRIC(CPU_TIME, "cpu_seconds", "CPU time", SECONDS)                         \
    METRIC(PEAK_MEMORY, "peak_resident_bytes", "Peak resident memory", BYTES)    \
    METRIC(HEAP_BYTES, "heap_bytes", "Heap bytes", BYTES)                        \
    METRIC(STEADY_TIME, "steady_seconds", "Time of a steady iteration", SECONDS) \
    METRIC(STEADY_HEAP_BYTES, "steady_heap_bytes", "Heap bytes of a steady iteration", BYTES)

enum metric {
#define AS_CONSTANT(constant, name, title, unit) METRIC_##constant,
    METRICS(AS_CONSTANT) METRIC_COUNT
#undef AS_CONSTANT
};

extern const struct metric_description {
    const char *name, *title;
    enum unit unit;
} metrics[METRIC_COUNT];

/* A configuration's command, or a workload's arguments. */
struct entry {
    const char *name; /* Printable. */
    const char *text; /* As the user gave it, in UTF-8. */
    word_list words;
};

typedef VECTOR(struct entry) entry_list;

/* Something about the machine or the builds that a replay compares. Both are printable. */
struct fact {
    const char *name, *value;
};

typedef VECTOR(struct fact) fact_list;

/* A timed run is the user's command untouched. A heap run has the heap meter in it. */
enum run_kind {
    TIMED_RUN,
    HEAP_RUN,
    RUN_KIND_COUNT
};

extern const char *const run_kind_names[RUN_KIND_COUNT];

struct run {
    uint32_t workload, configuration; /* Indices. */
    enum run_kind kind;
    const char *failure;          /* Null if it passed. If not, no figure is measured. */
    const char *checksum;         /* Of bench/harness, or null. */
    double figures[METRIC_COUNT]; /* NaN where it is not measured. */
};

struct record {
    const char *started; /* In ISO 8601. */
    const char *folder;  /* In which the commands ran. */
    entry_list configurations, workloads;
    int64_t repetitions[RUN_KIND_COUNT];
    double timeout_seconds;
    fact_list facts;
    VECTOR(struct run) runs;
};

enum {
    MAX_REPETITIONS = 100000
};

/* Splits the text into words. Fails, naming `origin`, if the name or the text is unfit. */
void entry_add(entry_list *entries, const char *origin, const char *name, const char *text);
/* Nothing in it is measured yet. */
struct run run_new(uint32_t workload, uint32_t configuration, enum run_kind kind);
size_t record_planned_runs(const struct record *record);
bool record_has_failure(const struct record *record);

struct record record_load(const char *path);
void record_write(FILE *output, const struct record *record);

/* A copy with a question mark for each control character, and each byte that is not UTF-8. */
char *printable(const char *text);
