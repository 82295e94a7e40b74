/* The sentences that all outputs share. A voice says how to write their parts. */
#pragma once

#include "tools/common/output.h"
#include "tools/report/rows.h"
#include <stdio.h>

struct voice {
    FILE *output;
    void (*words)(FILE *output, const char *text);
    void (*code)(FILE *output, const char *text);
    void (*place)(FILE *output, const struct frame *frame);
};

struct voice plain_voice(FILE *output);

/* As in "`new Hit` at Rays.java:53". `charged` may be a caller of the site. */
void say_site(const struct voice *voice, const struct site *site, const struct frame *charged);
/* What follows that, as in "escapes because it is stored in `Log.last` at Log.java:12". */
void say_fate(const struct voice *voice, const struct site *site);
/* Both, and a remark if the row's heap bytes are mostly those of its warm-up. */
void say_row(const struct voice *voice, const struct row *row);

/* Which analysis this is, and what that means on HotSpot. */
const char *analysis_notice(const struct report *report);
/* What the analysis cost, and how many of a plugin's verdicts were refuted. May be empty. */
const char *analysis_record(const struct report *report);
bool estimates_hotspot(const struct report *report);
/* The heading under which the totals by reason count the site. */
const char *reason_title(const struct site *site);
/* As in "12.5 MB". */
const char *totals_text(const struct report *report, const struct amounts *total);
double percentage(double part, double whole);
