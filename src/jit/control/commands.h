/* -XX:CompileCommand: settings for the methods that match a pattern. */
#pragma once

#include "jit/control/method_pattern.h"
#include "jit/control/settings.h"

/* A zeroed list is empty. */
struct command_list {
    struct arena arena;
    VECTOR(struct method_command {
        struct method_pattern pattern;
        struct setting_value value;
    })
    by_setting[SETTING_COUNT];
    bool is_quiet;
};

/* The command line's. Written while the VM starts. */
extern struct command_list compile_commands;

/* Adds a command from each line. It is echoed on `output` unless the list is quiet, and errors go
 * there under the name `source`. */
void commands_add_lines(struct command_list *list, const char *text, const char *source,
                        FILE *output);
/* Reads the options into compile_commands. */
void commands_initialize(void);

/* From the last command that matches. */
struct setting_value commands_find(const struct command_list *list, enum setting setting,
                                   const struct method *method);
