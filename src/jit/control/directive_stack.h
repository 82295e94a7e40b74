/* The stack of directives, which may change while compilations hold entries of it. Thread-safe, in
 * either state. */
#pragma once

#include "jit/control/directive_parser.h"

/* Pushes all of the text's directives, the first on top, or none. Returns how many, and says so or
 * gives the errors, under `name`, on `output`. */
uint32_t directives_push(const char *text, const char *name, FILE *output);
/* As many as there are, if that is fewer. */
void directives_pop(uint32_t count);

struct directive_hold {
    const struct directive_block *block; /* Null if no directive applies. */
    struct directive_source *source;
};

/* The topmost block that is enabled for the method at this level. */
struct directive_hold directives_hold(const struct method *method, int level);
void directives_let_go(struct directive_hold hold);

/* Pushes the CompilerDirectivesFile, and registers the commands for jcmd. */
void directives_initialize(void);
