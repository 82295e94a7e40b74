/* Escape sets: values that may be the same object, kept by union-find.
 *
 * A set knows two independent things: where its objects may come from (`origins`), and how far they
 * go (`state`). Merging a new object with a constant, say, does not make it escape; but whatever is
 * stored into that set does. Add all merges, loads and stores in any order, then solve. After that:
 * - a stored value's state is at least its holder's; ESCAPE_METHOD_RETURN if the holder may be the
 *   caller's; and ESCAPE_GLOBAL if the holder may be foreign;
 * - a load shares a set with every value stored in that field, or else is foreign;
 * - a load from anything that the caller can reach may be any part of those parameters. */
#pragma once

#include "jit/optimizing/escape/reason.h"

/* The objects that a method and its caller can both name: see <winnow/escape.h>. */
enum role {
    ROLE_FOREIGN = WINNOW_ROLE_FOREIGN,
    ROLE_FRESH = WINNOW_ROLE_FRESH,
    ROLE_FRESH_RESULT = WINNOW_ROLE_FRESH_RESULT, /* Only in a summary. */
    ROLE_FIRST_PARAMETER = WINNOW_ROLE_FIRST_PARAMETER,
    ROLE_COUNT = WINNOW_ROLE_COUNT,
    TRACKED_PARAMETERS = WINNOW_TRACKED_PARAMETERS
};

typedef uint32_t role_set;

#define ROLE_BIT(role) WINNOW_ROLE(role)
#define FOR_EACH_ROLE(role, roles)             \
    for (role_set role##_left = (roles), role; \
         role##_left && (role = __builtin_ctz(role##_left), true); role##_left &= role##_left - 1)

static inline enum role parameter_role(uint32_t index)
{
    return ROLE_FIRST_PARAMETER + 2 * index;
}

static inline enum role contents_role(uint32_t index)
{
    return parameter_role(index) + 1;
}

static inline uint32_t role_parameter(enum role role)
{
    return (role - ROLE_FIRST_PARAMETER) / 2;
}

/* A load or store names a struct field, or one of these. */
#define ANY_FIELD ((const void *)0)
#define ELEMENTS ((const void *)1)

struct access {
    struct access *next;
    const void *field;
    struct escape_set *value;
    const struct node *node;
};

struct access_list {
    struct access *first, *last;
};

/* All but `parent`, `node` and `is_value` mean something only in a representative. */
struct escape_set {
    struct escape_set *parent;
    const struct node *node; /* The value, or the instruction that needed a set of its own. */
    uint8_t rank;
    enum escape_state state;
    bool is_value; /* It stands for `node` itself. */
    bool is_queued, is_result;
    role_set origins;
    role_set owners;        /* The contents roles of the parameters that come to reach it. */
    uint32_t assumed_calls; /* A bit for each group of calls whose assumptions it rests on. */
    uint32_t loop_depth;    /* It may outlive an iteration of any deeper loop. */
    const struct reason *reason;
    const struct reason *obstacle;   /* See obstacles.c. */
    struct access_list dependencies; /* The stores into it. */
    struct access_list contents;     /* The loads from it; once solved, one for each field. */
};

typedef VECTOR(struct escape_set *) set_list;

struct escape_sets {
    struct arena *arena;
    FILE *trace;            /* Null unless EV wants the events. */
    bool shares_parameters; /* Their objects count as foreign ones when they hold something. */
    set_list all, work;
    set_list aliases; /* Pairs that are yet to be merged. */
};

/* In all of these a null set stands for the null reference, and nothing happens. */
struct escape_set *set_create(struct escape_sets *sets, const struct node *node, role_set origins);
struct escape_set *set_find(struct escape_set *set);
void set_merge(struct escape_sets *sets, struct escape_set *left, struct escape_set *right);
/* To the state of the reason's kind. */
void set_raise(struct escape_sets *sets, struct escape_set *set, struct reason reason);
void set_add_store(struct escape_sets *sets, struct escape_set *holder, const void *field,
                   struct escape_set *value, const struct node *node);
void set_add_load(struct escape_sets *sets, struct escape_set *holder, const void *field,
                  struct escape_set *value, const struct node *node);
void sets_solve(struct escape_sets *sets);

/* Whether it is proved that no other thread can reach its objects while the method runs. */
static inline bool set_is_unshared(const struct escape_set *set)
{
    return set->state < ESCAPE_GLOBAL && !set->owners && set->origins == ROLE_BIT(ROLE_FRESH);
}
