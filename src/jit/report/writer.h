/* Writing the tallies in the stored format of docs/report-format.md. */
#pragma once

#include "base/diagnostics.h"
#include <stdio.h>

/* Loads json-c, which no other run needs. Exits with a message if it cannot. */
void writer_initialize(void);
/* Needs tally_lock, and can be called once. */
void writer_write_report(FILE *file, int64_t milliseconds);
