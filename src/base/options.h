/* The VM's options. The struct, the parser, the help and the look-up by name all derive from
 * options.def. Written while the VM starts, read freely afterwards. */
#pragma once

#include "base/vector.h"

typedef bool option_boolean;
typedef int64_t option_integer;
typedef size_t option_size; /* Takes the suffixes k, m, g and t. */
typedef double option_real;
typedef const char *option_text;
typedef VECTOR(const char *) option_list; /* Each use of the option adds an item. */

struct property {
    const char *key, *value;
};

/* One -ea or -da with an argument. A package keeps its dots and loses the trailing "...". */
struct assertion_rule {
    const char *name;
    bool is_package, enabled;
};

struct options {
#define OPTION(type, field, name, initial, help) option_##type field;
#include "base/options.def"
#undef OPTION
    /* Every -D, and the properties that stand for the module options; one entry for each key. */
    VECTOR(struct property) properties;
    VECTOR(struct assertion_rule) assertion_rules; /* In command-line order. */
    bool user_assertions, system_assertions;
    bool enable_preview;
    bool starts_management_agent;
    option_list boot_class_path; /* The entries of -Xbootclasspath/a. */
    option_list module_patches;  /* Each is MODULE=PATH. */
    option_list arguments;       /* What getInputArguments reports. */
};

extern struct options options;

/* Parses JAVA_TOOL_OPTIONS, then the arguments, then _JAVA_OPTIONS. On an error it prints a
 * message that names the option, and returns false. */
bool options_parse(const char *const *arguments, size_t count, bool ignore_unrecognized);

/* Null if the property is not set. */
const char *options_property(const char *key);
void options_set_property(const char *key, const char *value);

enum option_type {
    OPTION_boolean,
    OPTION_integer,
    OPTION_size,
    OPTION_real,
    OPTION_text,
    OPTION_list
};

struct option_description {
    const char *name, *help;
    enum option_type type;
    void *value; /* Points into `options`. */
    bool was_set;
};

/* Null if there is no such option. */
struct option_description *options_find(const char *name);
struct option_description *options_all(size_t *count);
/* The current value as the command line would give it. Release with free(). */
char *option_format_value(const struct option_description *option);
