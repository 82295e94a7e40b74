/* How far an object escapes, and the record of why. EV and the tests read this one record. */
#pragma once

#include "jit/ir.h"
#include <winnow/escape.h>

enum __attribute__((packed)) escape_state {
    ESCAPE_NONE = WINNOW_ESCAPE_NONE,
    ESCAPE_METHOD = WINNOW_ESCAPE_METHOD,
    ESCAPE_METHOD_RETURN = WINNOW_ESCAPE_METHOD_RETURN,
    ESCAPE_GLOBAL = WINNOW_ESCAPE_GLOBAL,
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
    const char *phrase; /* A plugin's own, or null. */
};

const char *escape_state_name(enum escape_state state);
enum escape_state reason_state(enum reason_kind kind);

/* Whether, without a field, it is about "an element". */
static inline bool reason_can_name_element(enum reason_kind kind)
{
    return kind == REASON_STORED_IN_OBJECT || kind == REASON_NESTED;
}

/* Takes the position, and the field or method, from `node`. */
struct reason reason_at(enum reason_kind kind, const struct node *node);
/* For a store, or a call whose callee stores. It still needs the holder's reason as its cause. */
struct reason reason_of_store(const struct node *node);
/* A copy of the chain that lives as long as `loader`. A long one loses its middle. */
const struct reason *reason_preserve(struct loader *loader, const struct reason *reason);
/* As in "it is stored in the static field Log.last at Log.java:12". */
void reason_print(FILE *output, const struct reason *reason);
