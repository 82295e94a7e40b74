/* Makes the runs that a record plans. */
#pragma once

#include "tools/matrix/record.h"

/* Adds runs until all are made or the tool is interrupted. Keeps the record in `folder` current,
 * and leaves there what failed runs printed. */
void experiment_run(struct record *record, const char *folder);
