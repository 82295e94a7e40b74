/* The IR as text, one node a line, which docs/testing.md describes:
 *
 *     b1: from b0 probability=0.9
 *         v7:int = load_field Point.x v3
 *         guard u< v7 #10 trap="index"  [s8 @12 v3 _ | v7 | ]
 *
 * The text holds all that the passes read, except the positions of nodes and the verdicts of escape
 * analysis. Addresses are plain numbers, and are trusted. */
#pragma once

#include "jit/compilation.h"

enum term {
    TERM_CLASS,
    TERM_OBJECT,
    TERM_BOX,
    TERM_FUNCTION
};

struct glossary_entry {
    enum term kind;
    const char *name;
    const void *meaning;
};

/* What a printed text mentions, and its name alone may not find: objects, hidden classes, boxes'
 * caches and runtime functions. */
struct glossary {
    struct arena *arena;
    VECTOR(struct glossary_entry) entries;
};

/* As ir_print. The glossary may be null. */
void ir_print_noting(FILE *output, struct graph *graph, struct glossary *glossary);
/* A graph for the compilation's method: ordered, but not verified. Bails out with the line and the
 * cause if the text is malformed. Loads classes, so may collect. */
struct graph *ir_parse(struct compilation *compilation, const char *text,
                       const struct glossary *glossary);

/* ir_names.c: the words that the printer and the parser share. */

/* What follows an operation's name. */
enum detail {
    DETAIL_NONE,
    DETAIL_FIELD,
    DETAIL_METHOD,
    DETAIL_ALLOCATION,
    DETAIL_CALL,
    DETAIL_FUNCTION,
    DETAIL_NUMBER,
    DETAIL_CONDITION,
};

enum {
    FLAG_NAME_COUNT = 7
};

extern const enum detail operation_details[OPERATION_COUNT];
extern const char *const flag_names[FLAG_NAME_COUNT]; /* By the number of the bit. */
void print_condition(FILE *output, enum condition condition);
bool parse_condition(const char *word, enum condition *condition);

/* Does nothing without a glossary. */
void glossary_add(struct glossary *glossary, enum term kind, const char *name, const void *meaning);
const void *glossary_find(const struct glossary *glossary, enum term kind, const char *name);
