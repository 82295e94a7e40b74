/* The broker: queues compilations, and runs them in compiler threads. A method has at most one
 * task at a time. Compiling neither runs Java code nor loads classes, so a thread can wait for it
 * whatever locks it holds. */
#pragma once

#include "jit/compilation.h"

#define EXCLUDED_BY_COMMAND "excluded by CompileCommand"

void broker_initialize(void);

enum urgency {
    WHILE_HOT, /* Dropped unless it is asked for again and again until its turn comes. */
    EVENTUALLY,
    NOW, /* Blocks, whatever the directive says. */
};

/* Asks for code at `level`, and waits for it if compilation is not in the background. Returns
 * whether that code is now installed or on its way. Never throws. May collect. */
bool broker_request(struct thread *thread, struct method *method, enum level level,
                    int32_t entry_bci, enum urgency urgency);

/* The highest level that the options allow. */
enum level broker_top_level(void);
bool method_is_compilable(const struct method *method, enum level level, bool is_loop);
/* For good, at all levels of the compiler that serves `level`. */
void method_refuse(struct method *method, enum level level, bool is_loop, const char *reason);

/* Tasks that wait for the compiler that serves `level`. */
uint32_t broker_queue_size(enum level level);
/* While it is held, no compilation starts. */
void broker_hold(bool holds);
