/* What winnow-report can do. Each writes to standard output. */
#pragma once

#include "tools/report/rows.h"

void print_ranking(const struct report *report, const struct view *view);
void print_csv(const struct report *report, const struct view *view);
/* `source_path` holds folders, separated by colons. It may be null. */
void print_html(const struct report *report, const struct view *view, const char *source_path);

/* The oracle's findings. The rows are those of `sites` that were probed. */
struct table rank_by_gap(const struct table *sites);
const char *oracle_text(const struct amounts *total);
void print_oracle(const struct table *sites, size_t limit);

/* A change counts if it exceeds both. */
struct threshold {
    double percent; /* Of what the site had before. */
    double bytes;   /* Negative for the default, which follows the size of the old report. */
};

/* These two return false if a site got worse, or the assertion fails. */
bool print_diff(const struct report *old, const struct report *new, const struct view *view,
                struct threshold threshold);
bool assert_no_heap(const struct report *report, const word_list *patterns);
