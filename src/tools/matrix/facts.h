/* What an experiment's figures depend on, besides its commands. */
#pragma once

#include "tools/matrix/record.h"

/* The machine, the JVMs' variables, each configuration's VM, and the code that commands name.
 * Fails if a configuration cannot be started. */
fact_list facts_gather(const struct record *record);
void facts_print_differences(const fact_list *recorded, const fact_list *current);
/* Null if there is none. */
const char *fact_value(const fact_list *facts, const char *name);
