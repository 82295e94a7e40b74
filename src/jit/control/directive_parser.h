/* Compiler directives (JEP 165) as a file gives them. */
#pragma once

#include "jit/control/method_pattern.h"
#include "jit/control/settings.h"

struct inline_rule {
    struct method_pattern callee;
    bool forces;
};

/* What a directive says to one compiler. */
struct directive_block {
    bool is_used; /* Something in it is set. */
    struct setting_value values[SETTING_COUNT];
    VECTOR(struct inline_rule) inline_rules;
};

/* "c1" stands for levels 1 to 3, and "c2" for level 4. */
enum {
    BLOCK_C1,
    BLOCK_C2,
    BLOCK_COUNT
};

struct parsed_directive {
    VECTOR(struct method_pattern) matches;
    struct directive_block blocks[BLOCK_COUNT];
};

typedef VECTOR(struct parsed_directive *) directive_list;

/* The directives in the text's order, or none if there is an error. Errors, and patterns that were
 * dropped, go to `errors` as "SOURCE:LINE:COLUMN: cause". */
directive_list directives_parse(struct arena *arena, const char *text, const char *source,
                                FILE *errors);

/* Reads "+pattern" or "-pattern". Returns null, or what is wrong. */
const char *inline_rule_parse(struct arena *arena, const char *text, struct inline_rule *rule);

/* In the syntax that the parser reads. */
void directive_print(FILE *output, const struct parsed_directive *directive);
