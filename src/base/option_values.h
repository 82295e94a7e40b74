/* The values of options as text, for the parser. Errors are messages to release with free(). */
#pragma once

#include "base/options.h"

/* Returns null, or what is wrong with `text`, which must outlive the option. */
char *option_set_value(struct option_description *option, const char *text);
/* Takes the suffixes k, m, g and t in either case. */
bool option_parse_size(const char *text, size_t *size);
/* Returns null, or how the values contradict each other. */
char *options_find_conflict(void);
void options_print_values(void);
