/* What the tool prints, and the files of its output folder. */
#pragma once

#include "tools/matrix/summary.h"

#define RECORD_NAME "record.json"

/* Each file is replaced whole, or not at all. */
void save_record(const struct record *record, const char *folder);
void save_summaries(const struct summary *summary, const char *folder);
/* Of the file with what the run of that index printed. */
const char *failure_log_name(size_t index);

void print_table(const struct summary *summary);
void print_failure(FILE *output, const struct record *record, const struct run *run,
                   const char *log);
void plot_write(FILE *output, const struct summary *summary);

/* Like "1.25 s", "0.52x" and "1 of 5 failed". Each is empty if there is nothing to say. */
const char *mean_text(const struct cell *cell, enum metric metric);
const char *ratio_text(double ratio);
const char *failures_text(const struct cell *cell);
/* In a terminal's columns. */
int text_width(const char *text);
