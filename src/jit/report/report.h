/* -XX:EscapeReport: see docs/reports.md. Call none of these without that option. */
#pragma once

#include "jit/ir.h"
#include "vm/thread.h"

/* Before the first allocation. Exits with a message if the report could not be written. */
void report_initialize(void);
/* Once threads can be started. May collect. */
void report_start(struct thread *thread);
/* Writes the file, with the world stopped. */
void report_finish(void);

/* Straight after escape analysis: remembers the allocations and locks, and changes nothing. */
void report_note_sites(struct graph *graph);
/* For -XX:+EscapeOracle. After placement, with the polls still there. */
void report_watch_scopes(struct graph *graph);
/* At every level, after the last pass, so that no decision can depend on the counters. */
void report_add_counters(struct graph *graph);
/* False unless `countdown` is one of those counters, or the oracle's. May collect. */
bool report_countdown_ended(struct thread *thread, int32_t *countdown);
