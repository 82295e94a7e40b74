/* Union-find with ranks and path compression, and the work list that takes the sets to their fixed
 * point. Every property only grows, so a set is visited a few times, and no step recurses. */
#include "jit/optimizing/escape/sets.h"
#include "jit/optimizing/escape/trace.h"

static const role_set PARAMETER_ROLES = 0x55555555U << ROLE_FIRST_PARAMETER;

struct escape_set *set_create(struct escape_sets *sets, const struct node *node, role_set origins)
{
    struct escape_set *set = ARENA_NEW(sets->arena, struct escape_set);
    *set = (struct escape_set){
        .parent = set, .node = node, .origins = origins, .loop_depth = UINT32_MAX};
    VECTOR_PUSH(sets->arena, &sets->all, set);
    return set;
}

struct escape_set *set_find(struct escape_set *set)
{
    while (set && set->parent != set)
        set = set->parent = set->parent->parent;
    return set;
}

static void enqueue(struct escape_sets *sets, struct escape_set *set)
{
    if (set->is_queued || !(set->dependencies.first || set->contents.first))
        return;
    set->is_queued = true;
    VECTOR_PUSH(sets->arena, &sets->work, set);
}

static void raise_to(struct escape_sets *sets, struct escape_set *set, enum escape_state state,
                     const struct reason *reason)
{
    if (set->state >= state)
        return;
    if (sets->trace)
        trace_raise(sets->trace, set, state, reason);
    set->state = state;
    set->reason = arena_copy(sets->arena, reason, sizeof(*reason));
    enqueue(sets, set);
}

void set_raise(struct escape_sets *sets, struct escape_set *set, struct reason reason)
{
    if (set)
        raise_to(sets, set_find(set), reason_state(reason.kind), &reason);
}

static void append(struct access_list *list, struct access_list more)
{
    if (!more.first)
        return;
    *(list->first ? &list->last->next : &list->first) = more.first;
    list->last = more.last;
}

/* Gives `set` the properties that flow from a holder to all that it holds. */
static void inherit(struct escape_sets *sets, struct escape_set *set, role_set origins,
                    role_set owners, const struct escape_set *from)
{
    if (!(origins & ~set->origins) && !(owners & ~set->owners) &&
        !(from->assumed_calls & ~set->assumed_calls) && from->loop_depth >= set->loop_depth)
        return;
    set->origins |= origins;
    set->owners |= owners;
    set->assumed_calls |= from->assumed_calls;
    if (from->loop_depth < set->loop_depth)
        set->loop_depth = from->loop_depth;
    enqueue(sets, set);
}

void set_merge(struct escape_sets *sets, struct escape_set *left, struct escape_set *right)
{
    left = set_find(left);
    right = set_find(right);
    if (!left || !right || left == right)
        return;
    if (sets->trace)
        trace_merge(sets->trace, left, right);
    struct escape_set *kept = left->rank >= right->rank ? left : right;
    struct escape_set *joined = kept == left ? right : left;
    joined->parent = kept;
    kept->rank += kept->rank == joined->rank;
    kept->is_result |= joined->is_result;
    append(&kept->dependencies, joined->dependencies);
    append(&kept->contents, joined->contents);
    inherit(sets, kept, joined->origins, joined->owners, joined);
    raise_to(sets, kept, joined->state, joined->reason);
    enqueue(sets, kept);
}

static void add_access(struct escape_sets *sets, struct escape_set *holder,
                       struct access_list *list, struct access access)
{
    struct access *entry = arena_copy(sets->arena, &access, sizeof(access));
    append(list, (struct access_list){entry, entry});
    enqueue(sets, holder);
}

void set_add_store(struct escape_sets *sets, struct escape_set *holder, const void *field,
                   struct escape_set *value, const struct node *node)
{
    holder = set_find(holder);
    if (!holder || !value)
        return;
    if (sets->trace)
        trace_dependency(sets->trace, holder, value);
    add_access(sets, holder, &holder->dependencies, (struct access){NULL, field, value, node});
}

void set_add_load(struct escape_sets *sets, struct escape_set *holder, const void *field,
                  struct escape_set *value, const struct node *node)
{
    holder = set_find(holder);
    if (holder && value)
        add_access(sets, holder, &holder->contents, (struct access){NULL, field, value, node});
}

/* Solving. */

static bool is_shared(const struct escape_sets *sets, const struct escape_set *set)
{
    return set->state == ESCAPE_GLOBAL || set->origins & ROLE_BIT(ROLE_FOREIGN) ||
           (sets->shares_parameters && set->origins >> ROLE_FIRST_PARAMETER);
}

/* The contents roles of the parameters that are, or reach, the set's objects. */
static role_set reaching_parameters(const struct escape_set *set)
{
    return set->owners | (set->origins & PARAMETER_ROLES) << 1 |
           (set->origins & PARAMETER_ROLES << 1);
}

static void propagate_to_store(struct escape_sets *sets, const struct escape_set *holder,
                               const struct access *store)
{
    static const struct reason shared = {.kind = REASON_SHARED_OBJECT},
                               callers = {.kind = REASON_CALLERS_OBJECT};
    struct escape_set *value = set_find(store->value);
    role_set owners = reaching_parameters(holder);
    inherit(sets, value, 0, owners, holder);

    struct reason reason = reason_of_store(store->node);
    const struct reason *outside = is_shared(sets, holder) ? &shared : owners ? &callers : NULL;
    bool is_from_outside = outside && reason_state(outside->kind) > holder->state;
    reason.cause = is_from_outside ? outside : holder->reason;
    raise_to(sets, value, is_from_outside ? reason_state(outside->kind) : holder->state, &reason);
}

static void note_alias(struct escape_sets *sets, const struct access *left,
                       const struct access *right)
{
    if (set_find(left->value) == set_find(right->value))
        return;
    VECTOR_PUSH(sets->arena, &sets->aliases, left->value);
    VECTOR_PUSH(sets->arena, &sets->aliases, right->value);
}

/* Leaves one load for each field. */
static void unite_loads(struct escape_sets *sets, struct escape_set *holder)
{
    struct access *load = holder->contents.first;
    holder->contents = (struct access_list){0};
    for (struct access *next; load; load = next) {
        next = load->next;
        load->next = NULL;
        struct access *same = holder->contents.first;
        while (same && same->field != load->field)
            same = same->next;
        if (same)
            note_alias(sets, same, load);
        else
            append(&holder->contents, (struct access_list){load, load});
    }
}

static void match_loads_with_stores(struct escape_sets *sets, struct escape_set *holder)
{
    unite_loads(sets, holder);
    for (struct access *load = holder->contents.first; load; load = load->next) {
        for (struct access *store = holder->dependencies.first; store; store = store->next) {
            if (load->field == store->field || load->field == ANY_FIELD ||
                store->field == ANY_FIELD)
                note_alias(sets, load, store);
        }
    }
}

static void visit(struct escape_sets *sets, struct escape_set *holder)
{
    for (struct access *store = holder->dependencies.first; store; store = store->next)
        propagate_to_store(sets, holder, store);
    role_set origins =
        reaching_parameters(holder) | (is_shared(sets, holder) ? ROLE_BIT(ROLE_FOREIGN) : 0);
    for (struct access *load = holder->contents.first; load; load = load->next)
        inherit(sets, set_find(load->value), origins, 0, holder);
    /* In a shared object all that is stored is global and all that is loaded foreign already. */
    if (!is_shared(sets, holder))
        match_loads_with_stores(sets, holder);
}

void sets_solve(struct escape_sets *sets)
{
    while (sets->work.count) {
        for (uint32_t i = 0; i < sets->work.count; i++) {
            struct escape_set *set = sets->work.items[i];
            set->is_queued = false;
            if (set->parent == set)
                visit(sets, set);
        }
        sets->work.count = 0;
        /* Merging splices the lists that a visit walks, so it waits until now. */
        for (uint32_t i = 0; i < sets->aliases.count; i += 2)
            set_merge(sets, sets->aliases.items[i], sets->aliases.items[i + 1]);
        sets->aliases.count = 0;
    }
}
