/* The output folder: the record, the two CSV files and the plot. */
#include "tools/common/output.h"
#include "tools/matrix/outputs.h"
#include <errno.h>
#include <math.h>

struct replacement {
    const char *path, *partial_path;
    FILE *output;
};

static struct replacement begin_file(const char *folder, const char *name)
{
    struct replacement file = {FORMAT("%s/%s", folder, name), FORMAT("%s/%s.partial", folder, name),
                               NULL};
    file.output = fopen(file.partial_path, "we");
    if (!file.output)
        fail("cannot write %s: %s", file.path, strerror(errno));
    return file;
}

static void end_file(struct replacement file)
{
    if (ferror(file.output) || fclose(file.output) != 0 ||
        rename(file.partial_path, file.path) != 0)
        fail("cannot write %s: %s", file.path, strerror(errno));
}

void save_record(const struct record *record, const char *folder)
{
    struct replacement file = begin_file(folder, RECORD_NAME);
    record_write(file.output, record);
    end_file(file);
}

const char *failure_log_name(size_t index)
{
    return FORMAT("run-%zu.log", index + 1);
}

/* An unknown number is an empty field. */
static void write_numbers(FILE *output, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!isnan(numbers[i]))
            fprintf(output, "%.15g", numbers[i]);
        putc(i + 1 < count ? ',' : '\n', output);
    }
}

static void write_runs(FILE *output, const struct summary *summary)
{
    const struct record *record = summary->record;
    fputs("run,workload,configuration,kind,failure", output);
    for (size_t i = 0; i < METRIC_COUNT; i++)
        fprintf(output, ",%s", metrics[i].name);
    putc('\n', output);
    VECTOR_FOR_EACH(run, &record->runs) {
        fprintf(output, "%td,", run - record->runs.items + 1);
        csv_text(output, record->workloads.items[run->workload].name);
        csv_text(output, record->configurations.items[run->configuration].name);
        csv_text(output, run_kind_names[run->kind]);
        csv_text(output, run->failure);
        write_numbers(output, run->figures, METRIC_COUNT);
    }
}

static void write_row(FILE *output, const struct summary *summary, enum metric metric, size_t row)
{
    const struct record *record = summary->record;
    for (size_t i = 0; i < record->configurations.count; i++) {
        const struct cell *cell = summary_cell(summary, metric, row, i);
        csv_text(output, metrics[metric].name);
        csv_text(output, row < record->workloads.count ? summary_row_name(summary, row) : NULL);
        csv_text(output, record->configurations.items[i].name);
        const double numbers[] = {
            (double)cell->count, (double)cell->failure_count, cell->mean.value, cell->mean.low,
            cell->mean.high,     cell->ratio.value,           cell->ratio.low,  cell->ratio.high};
        write_numbers(output, numbers, COUNT_OF(numbers));
    }
}

static void write_means(FILE *output, const struct summary *summary)
{
    fputs("metric,workload,configuration,runs,failures,mean,mean_low,mean_high,"
          "ratio,ratio_low,ratio_high\n",
          output);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        for (size_t row = 0; row < summary->row_count; row++) {
            if (summary_has_row(summary, metric, row))
                write_row(output, summary, metric, row);
        }
    }
}

void save_summaries(const struct summary *summary, const char *folder)
{
    static const struct {
        const char *name;
        void (*write)(FILE *output, const struct summary *summary);
    } files[] = {{"runs.csv", write_runs}, {"summary.csv", write_means}, {"plot.svg", plot_write}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct replacement file = begin_file(folder, files[i].name);
        files[i].write(file.output, summary);
        end_file(file);
    }
}
