/* The settings that directives and commands give to methods, and their values. */
#pragma once

#include "base/options.h"
#include <stdio.h>

enum setting {
#define SETTING(NAME, name, type, places) SETTING_##NAME,
#include "jit/control/settings.def"
#undef SETTING
    SETTING_COUNT
};

enum setting_places {
    IN_DIRECTIVES = 1,
    IN_COMMANDS = 2,
    IN_BOTH = IN_DIRECTIVES | IN_COMMANDS
};

extern const struct setting_description {
    const char *name;
    enum option_type type;
    enum setting_places places;
} setting_descriptions[SETTING_COUNT];

struct setting_value {
    bool is_set;
    union {
        option_boolean boolean;
        option_integer integer;
        option_real real;
        option_text text;
    };
};

/* SETTING_COUNT if `place` has none of that name. */
enum setting setting_find(const char *name, enum setting_places place);
/* Returns null, or what is wrong with `text`, which must outlive the value. */
const char *setting_parse(struct arena *arena, enum setting setting, const char *text,
                          struct setting_value *value);
void setting_print(FILE *output, enum setting setting, struct setting_value value);
