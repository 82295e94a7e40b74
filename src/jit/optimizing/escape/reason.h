/* How far an object escapes, and the record of why. EV and the tests read this one record. */
#pragma once

#include "jit/ir.h"

enum __attribute__((packed)) escape_state {
    ESCAPE_NONE,          /* Only its fields are touched. */
    ESCAPE_METHOD,        /* Its address is needed, but it dies with the method. */
    ESCAPE_METHOD_RETURN, /* The caller may reach it, through the result or a parameter. */
    ESCAPE_GLOBAL,        /* Anyone may reach it. */
};

enum __attribute__((packed)) reason_kind {
#define REASON(constant, state, phrase, link) REASON_##constant,
#include "jit/optimizing/escape/reasons.def"
#undef REASON
};

/* Immutable. Following `cause` gives the chain by which an object escapes. */
struct reason {
    enum reason_kind kind;
    const struct position *position; /* These four may be null. */
    const struct field *field;
    const struct method *method;
    const struct reason *cause;
};

const char *escape_state_name(enum escape_state state);
enum escape_state reason_state(enum reason_kind kind);

/* Takes the position, and the field or method, from `node`. */
struct reason reason_at(enum reason_kind kind, const struct node *node);
/* A copy of the chain that lives as long as `loader`. A long one loses its middle. */
const struct reason *reason_preserve(struct loader *loader, const struct reason *reason);
/* As in "it is stored in the static field Log.last at Log.java:12". */
void reason_print(FILE *output, const struct reason *reason);
