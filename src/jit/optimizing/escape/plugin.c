/* The functions that an analysis calls. Nothing that it passes is believed: a verdict on what is
 * not a value is ignored, and a placement that cannot be followed means the heap. */
#include "jit/optimizing/escape/plugin.h"

enum {
    MAX_REASON_LENGTH = 16
};

struct winnow_reason {
    struct reason reason;
    uint32_t length;
};

static const struct winnow_graph *graph_of(struct winnow_request *request)
{
    if (!request->view)
        view_create(request);
    return request->view;
}

static void *allocate(struct winnow_request *request, size_t size)
{
    return arena_allocate(request->analysis->sets.arena, size);
}

static bool summarize(struct winnow_request *request, const struct winnow_node *call,
                      struct winnow_summary *summary)
{
    const struct node *node = view_original(request, call);
    *summary = (struct winnow_summary){0};
    return node && node->operation == OP_CALL &&
           join_callee_summaries(request->analysis, node, summary);
}

/* A chain that would grow too long keeps its end, which says the most. */
static const struct winnow_reason *explain(struct winnow_request *request, const char *phrase,
                                           const struct winnow_node *at,
                                           const struct winnow_reason *cause)
{
    if (!phrase || (cause && cause->length == MAX_REASON_LENGTH))
        return cause;
    const struct node *node = view_original(request, at);
    struct winnow_reason *step = allocate(request, sizeof(*step));
    step->reason = node ? reason_at(REASON_PLUGIN, node) : (struct reason){.kind = REASON_PLUGIN};
    step->reason.phrase = arena_format(request->analysis->sets.arena, "%s", phrase);
    step->reason.cause = cause ? &cause->reason : NULL;
    step->length = cause ? cause->length + 1 : 1;
    return step;
}

/* A call that throws has no result on the way to its handler. */
static bool can_own(const struct analysis *analysis, const struct node *owner,
                    const struct node *node)
{
    return owner && owner->type == JAVA_REFERENCE && owner->block &&
           exists_before(analysis, owner, node) &&
           (owner->next->operation != OP_CATCH ||
            block_dominates(owner->block->successors.items[0], node->block));
}

static struct choice choice_of(const struct winnow_request *request, const struct node *node,
                               const struct winnow_verdict *verdict)
{
    const struct analysis *analysis = request->analysis;
    struct node *owner = view_original(request, verdict->owner);
    switch (verdict->placement) {
    case WINNOW_PLACE_LOCAL:
        return (struct choice){PLACE_LOCAL, NULL};
    case WINNOW_PLACE_ON_TRIAL:
        return (struct choice){PLACE_ON_TRIAL, NULL};
    case WINNOW_PLACE_WITH_OWNER:
        if (can_own(analysis, owner, node))
            return (struct choice){PLACE_WITH_OWNER, owner};
        break;
    case WINNOW_PLACE_WITH_RESULT:
        /* Any other method is passed no request. */
        if (analysis->graph->compilation->entry_bci == METHOD_ENTRY &&
            analysis->graph->signature->result == JAVA_REFERENCE)
            return (struct choice){PLACE_WITH_RESULT, NULL};
        break;
    default:
        break;
    }
    return (struct choice){PLACE_HEAP, NULL};
}

static void judge(struct winnow_request *request, const struct winnow_node *value,
                  const struct winnow_verdict *verdict)
{
    struct analysis *analysis = request->analysis;
    const struct node *node = view_original(request, value);
    if (!node || node->type != JAVA_REFERENCE || !node->block)
        return;
    struct escape_set *set = set_of(analysis, node);
    set->state = (enum escape_state)smaller((uint32_t)verdict->state, ESCAPE_GLOBAL);
    set->reason = verdict->reason ? &verdict->reason->reason : NULL;
    set->origins = ROLE_BIT(verdict->is_unshared ? ROLE_FRESH : ROLE_FOREIGN);
    set->assumed_calls = UINT32_MAX;
    struct advice advice = {.tries_removal = verdict->tries_removal,
                            .has_choice = verdict->placement != WINNOW_PLACE_BY_STATE,
                            .choice = choice_of(request, node, verdict)};
    struct value_record *record = &analysis->values[node->id];
    record->advice = arena_copy(analysis->sets.arena, &advice, sizeof(advice));
    if (node->operation == OP_CALL ||
        (node->operation == OP_CALL_RUNTIME && node->function->placed))
        record->freshness = OFTEN_FRESH;
}

static void export_summary(struct winnow_request *request, const struct winnow_summary *summary)
{
    struct summary *exported = request->analysis->summary = allocate(request, sizeof(*exported));
    exported->effects = *summary;
}

const struct winnow_host plugin_host = {graph_of, allocate, summarize,
                                        explain,  judge,    export_summary};

/* The links tell which scopes are worth having. */
static void settle_value(struct analysis *analysis, struct node *node)
{
    static const struct reason unjudged = {.kind = REASON_UNJUDGED};
    struct escape_set *set = set_of(analysis, node);
    const struct advice *advice = analysis->values[node->id].advice;
    if (!advice) {
        set->state = ESCAPE_GLOBAL;
        set->reason = &unjudged;
    } else if (advice->choice.placement == PLACE_WITH_OWNER) {
        keepers_link(analysis, node, LINK_STORED_IN, advice->choice.owner, node->block);
    } else if (advice->choice.placement == PLACE_WITH_RESULT) {
        keepers_link(analysis, node, LINK_RETURNED, NULL, node->block);
    }
}

/* A lock may be entered under one name and left under another, if a phi lies between. */
static void keep_locks_through(struct analysis *analysis, const struct node *phi)
{
    set_of(analysis, phi)->origins = ROLE_BIT(ROLE_FOREIGN);
    for (uint32_t i = 0; i < phi->input_count; i++) {
        if (!is_constant(phi->inputs[i]))
            set_of(analysis, phi->inputs[i])->origins = ROLE_BIT(ROLE_FOREIGN);
    }
}

void plugin_finish(struct winnow_request *request)
{
    struct analysis *analysis = request->analysis;
    FOR_EACH_BLOCK(block, analysis->graph) {
        FOR_EACH_NODE(node, block) {
            if (node->type == JAVA_REFERENCE)
                settle_value(analysis, node);
            if (node->type == JAVA_REFERENCE && node->operation == OP_PHI)
                keep_locks_through(analysis, node);
        }
    }
}
