/* Writing the tallies in the stored format of docs/report-format.md. */
#pragma once

#include "base/diagnostics.h"

/* Loads json-c, which no other run needs. Exits with a message if it cannot. */
void writer_initialize(void);
/* Needs tally_lock, and can be called once. The text lasts. */
const char *writer_format_report(int64_t milliseconds);
