/* Keepers: a guess at what will hold on to each object, from the paths that are often taken.
 *
 * The escape sets say what may happen, which for most objects is anything. Placement wants to know
 * what usually happens, and may be wrong, so these links are directed and ignore rare paths. */
#pragma once

#include "jit/ir.h"

/* In order of how long the object will last. */
enum __attribute__((packed)) keeper_kind {
    KEPT_BY_NOTHING,
    KEPT_BY_RESULT,
    KEPT_BY_OWNER,
    KEPT_BY_CONSTANT, /* Statics too, which lie in a constant mirror. */
};

struct keeper {
    enum keeper_kind kind;
    struct node *owner;
};

enum link_kind {
    LINK_BECOMES,   /* The target is the same object, as a phi is. */
    LINK_STORED_IN, /* The target holds it. */
    LINK_RETURNED,  /* These two have no target. */
    LINK_PUBLISHED,
};

struct analysis;

/* At `block`, `value` goes to `target`. */
void keepers_link(struct analysis *analysis, struct node *value, enum link_kind kind,
                  struct node *target, const struct block *block);
/* `value` is `source`, or is loaded from it. */
void keepers_set_source(struct analysis *analysis, const struct node *value, struct node *source);
/* Chooses for each value the link that keeps it longest. Needs the sets solved. */
void keepers_solve(struct analysis *analysis);

bool exists_before(const struct analysis *analysis, const struct node *early,
                   const struct node *late);
/* An owner is the nearest holder that exists before `value` does; or with `parameters_only`, the
 * parameter that reaches it. */
struct keeper keeper_of(const struct analysis *analysis, struct node *value, bool parameters_only);
/* Whether it is likely to outlast the iteration of `loop` that makes it. */
bool is_kept_beyond(const struct analysis *analysis, struct node *value, const struct loop *loop);
