/* The commands that jcmd can run in this VM. Each part registers its own. */
#pragma once

#include "vm/thread.h"
#include <stdio.h>

struct diagnostic_command {
    const char *name, *help;
    /* Runs in a running thread that has a peer, within a handle scope. `argument` is the rest of
     * the line, trimmed, and may be empty. `output` is in memory, so writing never blocks. */
    void (*run)(struct thread *thread, const char *argument, FILE *output);
};

/* `table` is permanent. Thread-safe. */
void diagnostic_commands_register(const struct diagnostic_command *table, size_t count);

/* Runs "NAME ARGUMENT", or explains that there is no such command. May collect. */
void diagnostic_command_run(struct thread *thread, const char *line, FILE *output);
