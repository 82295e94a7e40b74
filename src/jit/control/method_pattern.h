/* Patterns that name methods, in HotSpot's syntax: `java.lang.String::index*`,
 * `java/lang/String.indexOf(I)` or `java/lang/String indexOf`. */
#pragma once

#include "vm/class.h"
#include <stdio.h>

/* A name, with a star before it, after it, or both. */
struct name_pattern {
    const char *text;
    bool is_open_before, is_open_after;
};

struct method_pattern {
    struct name_pattern class; /* With slashes. */
    struct name_pattern name;
    const char *descriptor_prefix;
    bool ignores_package; /* The class may also match from after its package. */
};

/* Reads a pattern from the start of `*text`, and moves past it. Returns null, or what is wrong. */
const char *method_pattern_read(struct arena *arena, const char **text,
                                struct method_pattern *pattern);
/* The same for a text that holds nothing else. */
const char *method_pattern_parse(struct arena *arena, const char *text,
                                 struct method_pattern *pattern);

bool method_pattern_matches(const struct method_pattern *pattern, const struct method *method);
void method_pattern_print(FILE *output, const struct method_pattern *pattern);

/* What may stand between the parts of a pattern, or of a command. */
#define PATTERN_SEPARATORS " \t\r\n,"
