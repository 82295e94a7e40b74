/* Reads the tools' stored JSON, and trusts nothing in it. Every function fails with a message that
 * names `path`. */
#pragma once

#include "tools/common/tool.h"
#include <json-c/json.h>

/* A file of it is an object whose "format" is `name`, and whose "version" is at most `version`. */
struct stored_format {
    const char *name;
    int version;
    const char *title;  /* As in "FILE is not an escape report". */
    const char *writer; /* The command that writes one. */
};

enum presence {
    OPTIONAL,
    REQUIRED
};

#define FOR_EACH_ELEMENT(each, array)                                                 \
    for (size_t each##_index = 0, each##_once = 1; each##_once; each##_once = 0)      \
        for (json_object *each##_array = (array), *each;                              \
             each##_array && each##_index < json_object_array_length(each##_array) && \
             (each = json_object_array_get_idx(each##_array, each##_index), true);    \
             each##_index++)

/* Release the result with json_object_put. */
json_object *input_parse(const char *path, const struct stored_format *format);

/* Null if it is optional and absent, like the next. */
json_object *input_member(const char *path, json_object *object, const char *name, json_type type,
                          enum presence presence);
/* A copy, with question marks for control characters. */
char *input_text(const char *path, json_object *object, const char *name, enum presence presence);
/* Never negative, and 0 if it is absent. */
int64_t input_count(const char *path, json_object *object, const char *name);
