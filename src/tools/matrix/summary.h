/* Means and ratios of a record's runs, with 95% confidence intervals. */
#pragma once

#include "tools/matrix/record.h"

/* NaN is unknown: the value without a run, and the bounds without two. `high` may be infinite. */
struct estimate {
    double value, low, high;
};

struct cell {
    size_t count;         /* Of the runs that measured it. */
    size_t failure_count; /* Of those that should have. */
    double squared_error; /* The variance of the mean. */
    struct estimate mean;
    struct estimate ratio; /* This configuration's mean over the first's. */
};

/* Its rows are the workloads and then, if there are several, the geometric mean of their ratios. */
struct summary {
    const struct record *record;
    size_t row_count;
    struct cell *cells;
};

struct summary summarize(const struct record *record);

struct cell *summary_cell(const struct summary *summary, enum metric metric, size_t row,
                          size_t configuration);
const char *summary_row_name(const struct summary *summary, size_t row);
/* Whether any configuration has a figure there, or would certainly have one but for a failure. */
bool summary_has_row(const struct summary *summary, enum metric metric, size_t row);
bool summary_has_metric(const struct summary *summary, enum metric metric);
