/* Exporting a summary from a callee's sets, and replaying it on a caller's. */
#include "jit/optimizing/escape/analysis.h"

/* A fresh object that dies in the method has no role. */
static role_set roles_of(const struct escape_set *set)
{
    role_set roles = set->origins & ~ROLE_BIT(ROLE_FRESH);
    if (set->origins & ROLE_BIT(ROLE_FRESH) && set->state >= ESCAPE_METHOD_RETURN) {
        if (set->is_result)
            return roles | ROLE_BIT(ROLE_FRESH_RESULT);
        return roles | ROLE_BIT(set->state == ESCAPE_GLOBAL ? ROLE_FOREIGN : ROLE_FRESH);
    }
    return roles;
}

static void export_set(struct summary *summary, const struct escape_set *set)
{
    struct winnow_summary *effects = &summary->effects;
    role_set roles = roles_of(set), own = roles & ~ROLE_BIT(ROLE_FOREIGN);
    if (set->is_result)
        effects->returned |= roles;
    if (set->state >= ESCAPE_METHOD)
        effects->inspected |= own;
    if (set->state == ESCAPE_GLOBAL) {
        FOR_EACH_ROLE(role, own & ~effects->escaping)
            summary->reasons[role] = set->reason;
        effects->escaping |= own;
    }
    for (const struct access *store = set->dependencies.first; own && store; store = store->next) {
        FOR_EACH_ROLE(role, roles_of(set_find(store->value)))
            effects->stored_in[role] |= own;
    }
}

static struct summary *summarize_sets(struct analysis *analysis)
{
    struct summary *summary = ARENA_NEW(analysis->sets.arena, struct summary);
    VECTOR_FOR_EACH(set, &analysis->sets.all) {
        if ((*set)->parent == *set)
            export_set(summary, *set);
        if (analysis->values[(*set)->node->id].freshness != NEVER_FRESH)
            summary->may_return_unknown |= set_find(*set)->is_result;
    }
    FOR_EACH_NODE(node, analysis->graph->entry) {
        if (node->operation != OP_PARAMETER || node->integer >= TRACKED_PARAMETERS)
            continue;
        struct keeper keeper = keeper_of(analysis, node, true);
        summary->keepers[node->integer] =
            (struct likely_keeper){keeper.kind, keeper.owner ? keeper.owner->integer : 0};
    }
    return summary;
}

struct summary *summary_export(struct analysis *analysis)
{
    struct summary *summary =
        escape_settings->plugin ? analysis->summary : summarize_sets(analysis);
    if (!summary)
        return NULL;
    summary->assumptions.count = 0;
    VECTOR_FOR_EACH(needed, &analysis->assumptions)
        VECTOR_PUSH(analysis->sets.arena, &summary->assumptions, needed->assumption);
    return summary;
}

static bool join(role_set *roles, role_set more)
{
    bool grows = more & ~*roles;
    *roles |= more;
    return grows;
}

bool effects_join(struct winnow_summary *effects, const struct winnow_summary *more)
{
    bool grows = join(&effects->inspected, more->inspected);
    grows |= join(&effects->escaping, more->escaping);
    grows |= join(&effects->returned, more->returned);
    for (int role = 0; role < ROLE_COUNT; role++)
        grows |= join(&effects->stored_in[role], more->stored_in[role]);
    return grows;
}

/* Replaying. */

struct replay {
    struct analysis *analysis;
    struct node *call;
    struct escape_set *sets[ROLE_COUNT]; /* Made on first use. */
};

static struct node *argument(const struct node *call, uint32_t index)
{
    return call->inputs[CALL_FIRST_ARGUMENT + index];
}

static struct escape_set *set_of_role(struct replay *replay, enum role role);

/* One set for all that `holder` reaches. */
static struct escape_set *contents_of(struct replay *replay, struct escape_set *holder)
{
    struct escape_sets *sets = &replay->analysis->sets;
    struct escape_set *contents = set_create(sets, replay->call, 0);
    set_add_load(sets, holder, ANY_FIELD, contents, replay->call);
    set_add_load(sets, contents, ANY_FIELD, contents, replay->call);
    return contents;
}

static struct escape_set *create_set_of_role(struct replay *replay, enum role role)
{
    if (role == ROLE_FOREIGN)
        return set_create(&replay->analysis->sets, replay->call, ROLE_BIT(ROLE_FOREIGN));
    if (role < ROLE_FIRST_PARAMETER)
        return set_create(&replay->analysis->sets, replay->call, ROLE_BIT(ROLE_FRESH));
    uint32_t index = role_parameter(role);
    if (role == parameter_role(index))
        return set_of(replay->analysis, argument(replay->call, index));
    return contents_of(replay, set_of_role(replay, parameter_role(index)));
}

static struct escape_set *set_of_role(struct replay *replay, enum role role)
{
    if (!replay->sets[role])
        replay->sets[role] = create_set_of_role(replay, role);
    return replay->sets[role];
}

static enum reason_kind escape_reason_of(enum role role)
{
    if (role < ROLE_FIRST_PARAMETER)
        return REASON_CALLEE_RESULT;
    return role == parameter_role(role_parameter(role)) ? REASON_CALLEE : REASON_CALLEE_CONTENTS;
}

static void replay_effects(struct replay *replay, const struct summary *summary)
{
    struct escape_sets *sets = &replay->analysis->sets;
    const struct winnow_summary *effects = &summary->effects;
    FOR_EACH_ROLE(role, effects->escaping) {
        struct reason reason = reason_at(escape_reason_of(role), replay->call);
        reason.cause = summary->reasons[role];
        set_raise(sets, set_of_role(replay, role), reason);
    }
    for (int role = 0; role < ROLE_COUNT; role++) {
        FOR_EACH_ROLE(holder, effects->stored_in[role])
            set_add_store(sets, set_of_role(replay, holder), ANY_FIELD, set_of_role(replay, role),
                          replay->call);
    }
    FOR_EACH_ROLE(role, effects->returned)
        set_merge(sets, set_of(replay->analysis, replay->call), set_of_role(replay, role));
}

static void replay_keeper(struct analysis *analysis, struct node *call,
                          const struct summary *summary, uint32_t index)
{
    struct likely_keeper keeper = summary->keepers[index];
    struct node *value = argument(call, index);
    bool is_returned = summary->effects.returned & ROLE_BIT(parameter_role(index));
    if (is_returned || summary->effects.returned & ROLE_BIT(contents_role(index)))
        keepers_set_source(analysis, call, value);
    /* That the callee usually publishes it may be so only for other callers, so a trial decides. */
    if (keeper.kind == KEPT_BY_OWNER)
        keepers_link(analysis, value, LINK_STORED_IN, argument(call, keeper.owner), call->block);
    else if (keeper.kind == KEPT_BY_RESULT)
        keepers_link(analysis, value, is_returned ? LINK_BECOMES : LINK_STORED_IN, call,
                     call->block);
}

void summary_apply(struct analysis *analysis, struct node *call, const struct summary *summary,
                   uint32_t assumed_calls)
{
    struct replay replay = {analysis, call, {0}};
    replay_effects(&replay, summary);
    for (uint32_t i = 0; i < call->input_count - CALL_FIRST_ARGUMENT; i++) {
        struct escape_set *set = set_of(analysis, argument(call, i));
        if (!set)
            continue;
        bool is_tracked = i < TRACKED_PARAMETERS;
        set_raise(&analysis->sets, set,
                  reason_at(is_tracked ? REASON_ARGUMENT : REASON_UNANALYSED_CALLEE, call));
        set_find(set)->assumed_calls |= assumed_calls;
        if (is_tracked)
            replay_keeper(analysis, call, summary, i);
    }
    if (call->type == JAVA_REFERENCE)
        set_find(set_of(analysis, call))->assumed_calls |= assumed_calls;
}
