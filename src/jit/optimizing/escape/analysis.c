/* The rule for each operation. One that has none lets its inputs escape.
 *
 * Frame states let nothing escape from the method being compiled, since deoptimization rebuilds
 * objects, retakes locks and abandons scopes. A summary must also cover the code that its graph
 * leaves to the interpreter, so there they do. */
#include "jit/optimizing/escape/analysis.h"
#include "base/options.h"
#include "jit/optimizing/escape/plugin.h"
#include "jit/optimizing/escape/trace.h"
#include "vm/mm/scan.h"

struct escape_set *set_of(struct analysis *analysis, const struct node *node)
{
    if (node->type != JAVA_REFERENCE || is_null_constant(node))
        return NULL;
    /* A set for each use, so that a constant does not join all the sets that it meets. */
    if (is_constant(node))
        return set_create(&analysis->sets, node, ROLE_BIT(ROLE_FOREIGN));
    struct escape_set **set = &analysis->values[node->id].set;
    if (!*set) {
        *set = set_create(&analysis->sets, node, 0);
        (*set)->is_value = true;
    }
    return *set;
}

static void raise_value(struct analysis *analysis, const struct node *value, enum reason_kind kind,
                        const struct node *cause)
{
    if (!is_constant(value))
        set_raise(&analysis->sets, set_of(analysis, value), reason_at(kind, cause));
}

static void raise_inputs(struct analysis *analysis, const struct node *node, uint32_t count,
                         enum reason_kind kind)
{
    for (uint32_t i = 0; i < count; i++)
        raise_value(analysis, node->inputs[i], kind, node);
}

static void add_origin(struct analysis *analysis, const struct node *node, enum role role)
{
    if (node->type == JAVA_REFERENCE)
        set_find(set_of(analysis, node))->origins |= ROLE_BIT(role);
}

static void outlive_loops_below(struct analysis *analysis, const struct node *node, uint32_t depth)
{
    struct escape_set *set = set_find(set_of(analysis, node));
    if (depth < set->loop_depth)
        set->loop_depth = depth;
}

void analyze_unknown(struct analysis *analysis, struct node *node, enum reason_kind kind)
{
    raise_inputs(analysis, node, node->input_count, kind);
    add_origin(analysis, node, ROLE_FOREIGN);
}

static void analyze_allocation(struct analysis *analysis, struct node *node)
{
    const struct class *class = node->allocation->class;
    add_origin(analysis, node, ROLE_FRESH);
    if (node->operation == OP_BOX) /* It may come from the cache. */
        add_origin(analysis, node, ROLE_FOREIGN);
    if (class->has_finalizer)
        raise_value(analysis, node, REASON_FINALIZER, node);
    if (has_referent(class))
        raise_value(analysis, node, REASON_REFERENCE_OBJECT, node);
    if (node->operation == OP_NEW_ARRAY && !escape_settings->tracks_arrays)
        raise_value(analysis, node, REASON_UNTRACKED_ARRAY, node);
}

static void analyze_choice(struct analysis *analysis, struct node *node, uint32_t first)
{
    if (node->type != JAVA_REFERENCE)
        return;
    bool is_phi = node->operation == OP_PHI;
    for (uint32_t i = first; i < node->input_count; i++) {
        struct node *input = node->inputs[i];
        set_merge(&analysis->sets, set_of(analysis, node), set_of(analysis, input));
        keepers_link(analysis, input, LINK_BECOMES, node,
                     is_phi ? node->block->predecessors.items[i] : node->block);
        if (!is_constant(input))
            keepers_set_source(analysis, node, input);
    }
    if (is_phi && block_is_loop_header(node->block))
        outlive_loops_below(analysis, node, node->block->loop->depth - 1);
}

/* A raw access without a base is to the VM's own memory. */
static struct escape_set *holder_of(struct analysis *analysis, const struct node *access)
{
    const struct node *base = access->inputs[0];
    return is_constant(base) ? set_create(&analysis->sets, base, ROLE_BIT(ROLE_FOREIGN))
                             : set_of(analysis, base);
}

static void analyze_load(struct analysis *analysis, struct node *node, const void *field)
{
    if (node->type != JAVA_REFERENCE)
        return;
    set_add_load(&analysis->sets, holder_of(analysis, node), field, set_of(analysis, node), node);
    keepers_set_source(analysis, node, node->inputs[0]);
}

static void analyze_store(struct analysis *analysis, struct node *node, const void *field)
{
    struct node *value = node->inputs[node->input_count - 1];
    if (value->type != JAVA_REFERENCE)
        return;
    keepers_link(analysis, value, LINK_STORED_IN, node->inputs[0], node->block);
    if (node->operation != OP_STORE_FIELD || !(node->field->access & ACCESS_STATIC))
        set_add_store(&analysis->sets, holder_of(analysis, node), field, set_of(analysis, value),
                      node);
    else if (!options.break_escape_rule)
        raise_value(analysis, value, REASON_STORED_IN_STATIC, node);
}

static void analyze_return(struct analysis *analysis, struct node *node)
{
    struct escape_set *result = node->input_count ? set_of(analysis, node->inputs[0]) : NULL;
    if (!result)
        return;
    set_find(result)->is_result = true;
    set_raise(&analysis->sets, result, reason_at(REASON_RETURNED, node));
    keepers_link(analysis, node->inputs[0], LINK_RETURNED, NULL, node->block);
}

/* The interpreter may do anything with what the frame holds, and return anything. */
static void analyze_unseen_code(struct analysis *analysis, struct node *node)
{
    for (const struct node *state = node->state; state; state = state->state) {
        for (uint32_t i = 0; i < state->input_count; i++) {
            if (state->inputs[i])
                raise_value(analysis, state->inputs[i], REASON_UNANALYSED_CODE, state);
        }
    }
    if (analysis->graph->signature->result == JAVA_REFERENCE)
        set_create(&analysis->sets, node, ROLE_BIT(ROLE_FOREIGN))->is_result = true;
}

bool only_inspects(const struct node *node)
{
    static const bool inspects[OPERATION_COUNT] = {
        [OP_BRANCH] = true,     [OP_GUARD] = true,       [OP_ARRAY_LENGTH] = true,
        [OP_LOAD_CLASS] = true, [OP_IS_INSTANCE] = true, [OP_PROFILE_CLASS] = true};
    return inspects[node->operation];
}

static void analyze_node(struct analysis *analysis, struct node *node)
{
    switch (node->operation) {
    case OP_PARAMETER:
        add_origin(analysis, node,
                   node->integer < TRACKED_PARAMETERS ? parameter_role(node->integer)
                                                      : ROLE_FOREIGN);
        break;
    case OP_NEW_INSTANCE:
    case OP_NEW_ARRAY:
    case OP_BOX:
        analyze_allocation(analysis, node);
        break;
    case OP_PHI:
        analyze_choice(analysis, node, 0);
        break;
    case OP_SELECT:
        raise_inputs(analysis, node, 2, REASON_INSPECTED);
        analyze_choice(analysis, node, 2);
        break;

    case OP_LOAD_FIELD:
        analyze_load(analysis, node, node->field);
        break;
    case OP_STORE_FIELD:
        analyze_store(analysis, node, node->field);
        break;
    case OP_LOAD_ELEMENT:
        analyze_load(analysis, node, ELEMENTS);
        break;
    case OP_STORE_ELEMENT:
        analyze_store(analysis, node, ELEMENTS);
        break;
    case OP_LOAD_RAW:
    case OP_STORE_RAW:
    case OP_COMPARE_AND_EXCHANGE:
    case OP_EXCHANGE:
    case OP_FETCH_AND_ADD:
        raise_inputs(analysis, node, node->input_count, REASON_INSPECTED);
        analyze_load(analysis, node, ANY_FIELD);
        analyze_store(analysis, node, ANY_FIELD);
        break;
    case OP_MONITOR_ENTER:
    case OP_MONITOR_EXIT:
        break;
    case OP_CALL:
        analyze_call(analysis, node);
        break;
    case OP_CALL_RUNTIME:
        analyze_runtime_call(analysis, node);
        break;
    case OP_RETURN:
        analyze_return(analysis, node);
        break;
    case OP_UNWIND:
        analyze_unknown(analysis, node, REASON_THROWN);
        keepers_link(analysis, node->inputs[0], LINK_PUBLISHED, NULL, node->block);
        break;
    case OP_DEOPTIMIZE:
        if (leaves_for_unseen_code(analysis->graph, node))
            analyze_unseen_code(analysis, node);
        break;
    default:
        analyze_unknown(analysis, node, only_inspects(node) ? REASON_INSPECTED : REASON_RUNTIME);
    }
}

/* For an analysis that cannot tell a caller that a result is fresh. */
static void publish_fresh_results(struct analysis *analysis)
{
    FOR_EACH_BLOCK(block, analysis->graph) {
        const struct node *end = block->last;
        struct escape_set *result = end->operation == OP_RETURN && end->input_count
                                        ? set_find(set_of(analysis, end->inputs[0]))
                                        : NULL;
        if (result && result->origins & ROLE_BIT(ROLE_FRESH))
            set_raise(&analysis->sets, result, reason_at(REASON_UNTRACKED_RESULT, end));
    }
    sets_solve(&analysis->sets);
}

/* It reads the IR and fills the sets directly, which spares it the copy that a plugin reads. */
void analyze_by_rules(UNUSED const struct winnow_host *host, struct winnow_request *request)
{
    struct analysis *analysis = request->analysis;
    FILE *trace = analysis->sets.trace;
    analysis->sets.shares_parameters = !escape_settings->tracks_callers_objects;
    FOR_EACH_BLOCK(block, analysis->graph) {
        FOR_EACH_NODE(node, block) {
            if (trace)
                trace_node(trace, node);
            analyze_node(analysis, node);
            if (node->type == JAVA_REFERENCE && (is_allocation(node) || node->operation == OP_CALL))
                outlive_loops_below(analysis, node, block->loop ? block->loop->depth : 0);
        }
    }
    if (trace)
        fputs("Solving the dependencies:\n", trace);
    sets_solve(&analysis->sets);
    if (!escape_settings->tracks_callers_objects)
        publish_fresh_results(analysis);
    if (!escape_settings->removes_partially && analysis->purpose == WINNOW_FOR_REMOVAL)
        find_obstacles(analysis);
    keepers_solve(analysis);
}
