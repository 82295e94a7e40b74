/* A tool's command line. The tool lists its flags once, as FLAG(constant, name, argument, help),
 * and makes an enum and a table of that list with the two macros below. */
#pragma once

#include "tools/common/tool.h"

struct flag {
    const char *name, *argument, *help; /* A switch has no argument. */
    word_list given;                    /* In order. A switch has empty texts. */
};

#define FLAG_AS_CONSTANT(constant, name, argument, help) FLAG_##constant,
#define FLAG_AS_ENTRY(constant, name, argument, help) {name, argument, help, {0}},

/* Fills in what was given, and returns the other arguments. Answers --help, which starts with
 * `introduction`, and --version itself, and then exits. */
word_list flags_read(struct flag *flags, size_t count, const char *introduction, char **arguments);

/* The last that was given, or null. */
const char *flag_text(const struct flag *flag);
/* Fails unless it is finite and not negative. */
double flag_number(const struct flag *flag, double initial);
