/* The trace that the EV variable asks for. A method's trace is gathered in memory, and written to
 * standard error in one piece. */
#pragma once

#include "jit/optimizing/escape/analysis.h"

/* Opens analysis->sets.trace. */
void trace_begin(struct analysis *analysis);
void trace_node(FILE *trace, const struct node *node);
void trace_raise(FILE *trace, const struct escape_set *set, enum escape_state state,
                 const struct reason *reason);
void trace_merge(FILE *trace, const struct escape_set *left, const struct escape_set *right);
void trace_dependency(FILE *trace, const struct escape_set *holder, const struct escape_set *value);
void trace_callee(FILE *trace, const struct method *callee, const struct summary *summary);
/* As in "thread-local on trial". Reports store these words. Needs trace_escapes to have run. */
const char *verdict_placement_name(const struct verdict *verdict);
/* The sets, the paramescape and the monitors. */
void trace_solution(struct analysis *analysis);
/* Ends the trace of a summary graph, if it has one. A null summary has not settled, and its trace
 * is dropped. */
void trace_summary(struct analysis *analysis, const struct summary *summary);
