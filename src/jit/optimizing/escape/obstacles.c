/* For the analyses that remove an object only if no path needs it: finds what needs each one.
 *
 * An obstacle is a reason, so the report can say why an object that does not escape is still
 * allocated. What an obstructed object holds is obstructed too. */
#include "jit/optimizing/escape/analysis.h"

struct search {
    struct analysis *analysis;
    set_list work;
};

static void obstruct(struct search *search, struct escape_set *set, struct reason reason)
{
    struct arena *arena = search->analysis->sets.arena;
    set = set_find(set);
    if (!set || set->obstacle || set->state > ESCAPE_METHOD)
        return;
    set->obstacle = arena_copy(arena, &reason, sizeof(reason));
    VECTOR_PUSH(arena, &search->work, set);
}

static void obstruct_value(struct search *search, const struct node *value, enum reason_kind kind,
                           const struct node *cause)
{
    if (!is_constant(value))
        obstruct(search, set_of(search->analysis, value), reason_at(kind, cause));
}

static void examine(struct search *search, const struct node *node)
{
    bool is_store = node->operation == OP_STORE_FIELD || node->operation == OP_STORE_ELEMENT;
    if (is_store && !escape_settings->removes_nested_objects)
        obstruct_value(search, node->inputs[node->input_count - 1], REASON_NESTED, node);
    switch (node->operation) {
    case OP_NEW_ARRAY:
        if (!is_constant(node->inputs[1]) ||
            node->inputs[1]->integer > escape_settings->max_removed_slots)
            obstruct_value(search, node, REASON_ARRAY_LENGTH, node);
        break;
    case OP_LOAD_ELEMENT:
    case OP_STORE_ELEMENT:
        if (!is_constant(node->inputs[1]))
            obstruct_value(search, node->inputs[0], REASON_COMPUTED_INDEX, node);
        break;
    case OP_PHI:
    case OP_SELECT:
        if (!escape_settings->removes_through_merges)
            obstruct_value(search, node, REASON_MERGED, node->position ? node : node->block->last);
        break;
    case OP_CALL:
    case OP_CALL_RUNTIME:
    case OP_LOAD_RAW:
    case OP_STORE_RAW:
    case OP_COMPARE_AND_EXCHANGE:
    case OP_EXCHANGE:
        for (uint32_t i = 0; i < node->input_count; i++)
            obstruct_value(search, node->inputs[i],
                           node->operation == OP_CALL ? REASON_ARGUMENT : REASON_BUILT_IN, node);
        break;
    default:
        break;
    }
}

void find_obstacles(struct analysis *analysis)
{
    struct search search = {.analysis = analysis};
    FOR_EACH_BLOCK(block, analysis->graph) {
        FOR_EACH_NODE(node, block)
            examine(&search, node);
    }
    while (search.work.count) {
        const struct escape_set *holder = VECTOR_POP(&search.work);
        for (const struct access *store = holder->dependencies.first; store; store = store->next) {
            struct reason reason = reason_of_store(store->node);
            reason.cause = holder->obstacle;
            obstruct(&search, store->value, reason);
        }
    }
}
