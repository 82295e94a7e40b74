/* The results in words, for the terminal. */
#include "tools/common/output.h"
#include "tools/matrix/outputs.h"
#include <math.h>
#include <stdlib.h>
#include <wchar.h>

const char *mean_text(const struct cell *cell, enum metric metric)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    double mean = cell->mean.value;
    if (!cell->count)
        return "";
    if (metrics[metric].unit == BYTES)
        return size_text(mean);
    size_t unit = 0;
    for (; mean > 0 && mean < 1 && unit + 1 < COUNT_OF(units); unit++)
        mean *= 1000;
    return FORMAT("%.*f %s", (mean < 10) + (mean < 100), mean, units[unit]);
}

const char *ratio_text(double ratio)
{
    if (!isfinite(ratio))
        return isnan(ratio) ? "" : "unbounded";
    return FORMAT(ratio > 0 && ratio < 0.1 ? "%#.2gx" : "%.2fx", ratio);
}

const char *failures_text(const struct cell *cell)
{
    if (!cell->failure_count)
        return "";
    return FORMAT("%zu of %zu failed", cell->failure_count, cell->failure_count + cell->count);
}

int text_width(const char *text)
{
    size_t capacity = strlen(text) + 1;
    wchar_t *wide = ARENA_ARRAY(&tool_arena, wchar_t, capacity);
    return wcswidth(wide, mbstowcs(wide, text, capacity));
}

static const char *padded(const char *text, int width)
{
    return FORMAT("%s%*s", text, width - text_width(text), "");
}

static const char *cell_text(const struct cell *cell, enum metric metric)
{
    double margin = 100 * (cell->mean.high / cell->mean.value - 1);
    const struct estimate *ratio = &cell->ratio;
    return FORMAT("%10s %-9s %8s %-22s %s", mean_text(cell, metric),
                  isnan(margin) ? "" : FORMAT("+-%.1f%%", margin), ratio_text(ratio->value),
                  isnan(ratio->low)
                      ? ""
                      : FORMAT("(%s to %s)", ratio_text(ratio->low), ratio_text(ratio->high)),
                  failures_text(cell));
}

static void print_trimmed(const char *line)
{
    size_t length = strlen(line);
    while (length && line[length - 1] == ' ')
        length--;
    printf("%.*s\n", (int)length, line);
}

static void print_metric(const struct summary *summary, enum metric metric)
{
    const entry_list *configurations = &summary->record->configurations;
    int row_width = 0, configuration_width = 0;
    for (size_t row = 0; row < summary->row_count; row++)
        row_width = (int)fmax(row_width, text_width(summary_row_name(summary, row)));
    VECTOR_FOR_EACH(configuration, configurations)
        configuration_width = (int)fmax(configuration_width, text_width(configuration->name));
    printf("\n%s\n", metrics[metric].title);
    for (size_t row = 0; row < summary->row_count; row++) {
        for (size_t i = 0; i < configurations->count && summary_has_row(summary, metric, row); i++)
            print_trimmed(FORMAT("  %s  %s %s",
                                 padded(i ? "" : summary_row_name(summary, row), row_width),
                                 padded(configurations->items[i].name, configuration_width),
                                 cell_text(summary_cell(summary, metric, row, i), metric)));
    }
}

void print_failure(FILE *output, const struct record *record, const struct run *run,
                   const char *log)
{
    fprintf(output, "FAILED: a %s run of %s on %s %s; its output is in %s\n",
            run_kind_names[run->kind], record->workloads.items[run->workload].name,
            record->configurations.items[run->configuration].name, run->failure, log);
}

/* One for each workload and configuration. The table has counted the others. */
static void print_first_failures(const struct record *record)
{
    size_t width = record->configurations.count;
    bool *is_told = ARENA_ARRAY(&tool_arena, bool, record->workloads.count *width);
    for (size_t i = 0; i < record->runs.count; i++) {
        const struct run *run = &record->runs.items[i];
        if (run->failure && !is_told[run->workload * width + run->configuration]) {
            is_told[run->workload * width + run->configuration] = true;
            print_failure(stdout, record, run, failure_log_name(i));
        }
    }
}

void print_table(const struct summary *summary)
{
    const struct record *record = summary->record;
    printf("Means and their ratios to %s, with 95%% confidence intervals. Less is better.\n",
           record->configurations.items[0].name);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (summary_has_metric(summary, metric))
            print_metric(summary, metric);
    }
    putchar('\n');
    print_first_failures(record);
    if (record->runs.count < record_planned_runs(record))
        printf("INCOMPLETE: %u of %zu runs were made.\n", record->runs.count,
               record_planned_runs(record));
}
