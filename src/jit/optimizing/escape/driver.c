/* Runs the chosen analysis, built-in or not, through <winnow/escape.h>, and keeps its verdicts. */
#include "base/clock.h"
#include "base/options.h"
#include "jit/optimizing/escape/escape.h"
#include "jit/optimizing/escape/plugin.h"
#include "jit/optimizing/escape/trace.h"

struct analysis_cost analysis_cost;

static void survey(struct analysis *analysis)
{
    uint32_t order = 0;
    FOR_EACH_BLOCK(block, analysis->graph) {
        FOR_EACH_NODE(node, block) {
            analysis->values[node->id].order = order++;
            if (node->operation == OP_MONITOR_ENTER || node->operation == OP_MONITOR_EXIT)
                VECTOR_PUSH(analysis->sets.arena, &analysis->monitors, node);
            if (analysis->sets.trace && escape_settings->plugin)
                trace_node(analysis->sets.trace, node);
        }
    }
}

/* A callee's analysis runs within its caller's, and is timed with that. */
static void run_timed(struct winnow_request *request)
{
    bool is_timed = options.escape_report && request->analysis->purpose != WINNOW_FOR_CALLERS;
    int64_t start = is_timed ? clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID) : 0;
    escape_settings->entry.analyze(&plugin_host, request);
    if (is_timed)
        analysis_cost.nanoseconds += clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start;
    analysis_cost.graphs++;
}

struct analysis *analyze_graph(struct graph *graph, struct summarizer *summarizer,
                               enum winnow_purpose purpose, bool is_traced)
{
    struct analysis *analysis = ARENA_NEW(graph->arena, struct analysis);
    analysis->graph = graph;
    analysis->purpose = purpose;
    analysis->summarizer = summarizer;
    analysis->sets.arena = graph->arena;
    analysis->values = ARENA_ARRAY(graph->arena, struct value_record, graph->node_count);
    if (is_traced)
        trace_begin(analysis);
    survey(analysis);
    struct winnow_request request = {.analysis = analysis};
    run_timed(&request);
    if (escape_settings->plugin) {
        plugin_finish(&request);
        keepers_solve(analysis);
    }
    if (is_traced)
        trace_solution(analysis);
    return analysis;
}

static bool allows_removal(const struct analysis *analysis, const struct node *node,
                           const struct escape_set *set)
{
    const struct advice *advice = analysis->values[node->id].advice;
    if (escape_settings->plugin ? advice && advice->tries_removal
                                : escape_settings->removes_partially)
        return true;
    return set->state <= ESCAPE_METHOD && !set->obstacle;
}

struct verdict *verdict_of(struct analysis *analysis, const struct node *node)
{
    struct graph *graph = analysis->graph;
    struct allocation *allocation = node->allocation;
    if (!allocation->verdict) {
        const struct escape_set *set = set_find(set_of(analysis, node));
        allocation->verdict = ARENA_NEW(graph->arena, struct verdict);
        *allocation->verdict = (struct verdict){.allocation = allocation,
                                                .state = set->obstacle ? ESCAPE_METHOD : set->state,
                                                .reason = set->obstacle ?: set->reason,
                                                .frequency = node->block->frequency};
        VECTOR_PUSH(graph->arena, &graph->escapes->verdicts, allocation->verdict);
    }
    return allocation->verdict;
}

bool may_remove(const struct allocation *allocation)
{
    return !allocation->verdict || !allocation->verdict->must_stay;
}

void analyze_escapes(struct graph *graph)
{
    struct compilation *compilation = graph->compilation;
    struct analysis *analysis = graph->escapes =
        analyze_graph(graph, summarizer_create(compilation), WINNOW_FOR_REMOVAL,
                      compilation->directive->trace_escapes);
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block) {
            if (is_allocation(node))
                verdict_of(analysis, node)->must_stay |=
                    !allows_removal(analysis, node, set_find(set_of(analysis, node)));
        }
    }
}
