/* Runs one command, without a shell, and measures it. */
#pragma once

#include "tools/common/tool.h"
#include <stdio.h>

struct process {
    const char *failure; /* Like "exited with 3", or null. */
    bool has_started;
    double wall_seconds, cpu_seconds, peak_resident_bytes;
    FILE *output; /* Both of its streams, rewound. The caller closes it. */
    /* What the heap meter said: the sum over the command's JVMs, and the last one's libjvm.so. */
    double heap_bytes;
    const char *vm_library; /* Null if it said nothing. */
};

/* From here on, a signal that asks the tool to end only ends the running command. */
void process_catch_interruptions(void);
/* The first such signal, or 0. */
int process_interruption(void);
/* Lets that signal end the tool, if there was one. */
void process_obey_interruption(void);

/* A timeout of 0 is none. */
struct process process_run(const word_list *command, const word_list *arguments, bool with_meter,
                           double timeout_seconds);
