/* The statistics. Runs are taken to be independent and about normally distributed.
 *
 * A mean has Student's interval. A ratio has Fieller's, which allows for the error of both means,
 * with Welch's degrees of freedom, since their variances differ. A geometric mean has the interval
 * of the ratios' logarithms, to first order. */
#include "tools/matrix/summary.h"
#include <math.h>

static const struct estimate unknown = {NAN, NAN, NAN};

/* The 97.5th percentile of Student's t. Rounding the degrees down widens the interval. */
static double t_factor(double degrees_of_freedom)
{
    static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
    double degrees = fmax(floor(degrees_of_freedom + 1e-9), 1);
    size_t row = (size_t)degrees - 1;
    if (row < COUNT_OF(table))
        return table[row];
    return 1.95996 +
           (2.37227 + (2.8225 + 2.556 / degrees) / degrees) / degrees; /* Fisher's series. */
}

/* The variance of a weighted sum of means, with what Welch's degrees of freedom need. */
struct error_sum {
    double variance, squares_per_degree;
};

static void add_error(struct error_sum *sum, const struct cell *cell, double weight)
{
    double variance = weight * weight * cell->squared_error;
    sum->variance += variance;
    sum->squares_per_degree += variance * variance / ((double)cell->count - 1);
}

static double t_factor_of(struct error_sum sum)
{
    return t_factor(sum.variance * sum.variance / sum.squares_per_degree);
}

struct cell *summary_cell(const struct summary *summary, enum metric metric, size_t row,
                          size_t configuration)
{
    size_t width = summary->record->configurations.count;
    return &summary->cells[(metric * summary->row_count + row) * width + configuration];
}

/* Welford's update. Until finish_mean, squared_error is the sum of squared deviations. */
static void add_figure(struct cell *cell, double figure)
{
    double deviation = figure - cell->mean.value;
    cell->mean.value += deviation / (double)++cell->count;
    cell->squared_error += deviation * (figure - cell->mean.value);
}

static void add_run(const struct summary *summary, const struct run *run)
{
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        struct cell *cell = summary_cell(summary, metric, run->workload, run->configuration);
        if (!isnan(run->figures[metric]))
            add_figure(cell, run->figures[metric]);
        else if (run->failure && (metric == METRIC_HEAP_BYTES) == (run->kind == HEAP_RUN))
            cell->failure_count++;
    }
}

static void finish_mean(struct cell *cell)
{
    double count = (double)cell->count, mean = count > 0 ? cell->mean.value : NAN;
    cell->squared_error = count > 1 ? cell->squared_error / (count - 1) / count : NAN;
    double margin = t_factor(count - 1) * sqrt(cell->squared_error);
    cell->mean = (struct estimate){mean, mean < margin ? 0 : mean - margin, mean + margin};
}

static struct estimate ratio_of(const struct cell *cell, const struct cell *first)
{
    double above = cell->mean.value, below = first->mean.value;
    if (!cell->count || !(below > 0))
        return unknown;
    struct estimate ratio = {above / below, NAN, NAN};
    struct error_sum errors = {0};
    add_error(&errors, cell, 1);
    add_error(&errors, first, ratio.value);
    double t = t_factor_of(errors);
    /* The bounds are the roots r of (above - r below)^2 = t^2 (its variance). They are finite
     * only if the first mean differs clearly from zero. */
    double leading = below * below - t * t * first->squared_error;
    if (cell == first || isnan(errors.variance))
        return ratio;
    if (leading <= 0)
        return (struct estimate){ratio.value, 0, INFINITY};
    double margin = t * sqrt(above * above * first->squared_error + leading * cell->squared_error);
    ratio.low = fmax((above * below - margin) / leading, 0);
    ratio.high = (above * below + margin) / leading;
    return ratio;
}

/* Unknown if any workload lacks its ratio, unless the metric just does not apply to it. */
static struct estimate geometric_mean(const struct summary *summary, enum metric metric,
                                      size_t configuration)
{
    struct error_sum errors = {0};
    double logarithms = 0, count = 0;
    bool is_unbounded = false;
    for (size_t row = 0; row < summary->record->workloads.count; row++) {
        const struct cell *cell = summary_cell(summary, metric, row, configuration);
        const struct cell *first = summary_cell(summary, metric, row, 0);
        if (!summary_has_row(summary, metric, row) && !cell->failure_count)
            continue;
        if (!(cell->ratio.value > 0))
            return unknown;
        logarithms += log(cell->ratio.value);
        count++;
        is_unbounded |= isinf(cell->ratio.high);
        add_error(&errors, cell, 1 / cell->mean.value);
        add_error(&errors, first, 1 / first->mean.value);
    }
    if (count < 2)
        return unknown;
    double mean = exp(logarithms / count);
    if (is_unbounded)
        return (struct estimate){mean, 0, INFINITY};
    double factor = configuration ? exp(t_factor_of(errors) * sqrt(errors.variance) / count) : NAN;
    return (struct estimate){mean, mean / factor, mean * factor};
}

struct summary summarize(const struct record *record)
{
    size_t workload_count = record->workloads.count, width = record->configurations.count;
    struct summary summary = {record, workload_count + (workload_count > 1 && width > 1), NULL};
    summary.cells = ARENA_ARRAY(&tool_arena, struct cell, METRIC_COUNT * summary.row_count * width);
    VECTOR_FOR_EACH(run, &record->runs)
        add_run(&summary, run);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        for (size_t row = 0; row < summary.row_count; row++) {
            struct cell *cells = summary_cell(&summary, metric, row, 0);
            for (size_t i = 0; i < width; i++) {
                finish_mean(&cells[i]);
                cells[i].ratio = row < workload_count ? ratio_of(&cells[i], &cells[0])
                                                      : geometric_mean(&summary, metric, i);
            }
        }
    }
    return summary;
}

const char *summary_row_name(const struct summary *summary, size_t row)
{
    const entry_list *workloads = &summary->record->workloads;
    return row < workloads->count ? workloads->items[row].name : "geometric mean";
}

bool summary_has_row(const struct summary *summary, enum metric metric, size_t row)
{
    for (size_t i = 0; i < summary->record->configurations.count; i++) {
        const struct cell *cell = summary_cell(summary, metric, row, i);
        bool is_missed = cell->failure_count && metric != METRIC_STEADY_TIME &&
                         metric != METRIC_STEADY_HEAP_BYTES;
        if (cell->count || is_missed || (i && cell->ratio.value > 0))
            return true;
    }
    return false;
}

bool summary_has_metric(const struct summary *summary, enum metric metric)
{
    for (size_t row = 0; row < summary->row_count; row++) {
        if (summary_has_row(summary, metric, row))
            return true;
    }
    return false;
}
