/* The compiler from end to end. One function runs, dumps and checks every pass. */
#include "base/options.h"
#include "jit/builder/builder.h"
#include "jit/method_record.h"
#include "jit/optimizing/escape/escape.h"
#include "jit/optimizing/escape/settings.h"
#include "jit/optimizing/passes.h"
#include "jit/report/report.h"
#include "vm/safepoint.h"
#include <string.h>

static void inspect(struct compilation *compilation)
{
    if (compilation->directive->print_ir) {
        flockfile(stdout);
        printf("==== ");
        print_method_name(stdout, compilation->method);
        printf(", level %d, after %s ====\n", compilation->level, compilation->pass_name);
        ir_print(stdout, compilation->graph);
        fflush(stdout);
        funlockfile(stdout);
    }
    if (options.verify_ir)
        ir_verify(compilation->graph, compilation->pass_name);
}

bool run_pass(struct graph *graph, const char *name, void (*pass)(struct graph *graph))
{
    struct compilation *compilation = graph->compilation;
    if (options.skip_pass && strcmp(options.skip_pass, name) == 0)
        return false;
    if (poll_is_due(compilation->thread))
        safepoint_poll(compilation->thread);
    compilation_check_budget(compilation);
    compilation->pass_name = name;
    graph->is_unchanged = false;
    pass(graph);
    arena_release(graph->scratch);
    if (graph->is_unchanged) {
        if (options.verify_ir)
            ir_verify(graph, name);
        return false;
    }
    if (graph->needs_order)
        graph_order(graph);
    if (graph->has_replacements)
        graph_apply_replacements(graph);
    inspect(compilation);
    return true;
}

#define RUN(pass) run_pass(graph, #pass, pass)

/* Each of these passes uncovers work for the others. */
static void expose_objects(struct graph *graph)
{
    enum {
        MAX_ROUNDS = 4
    };
    RUN(eliminate_loads);
    RUN(simplify);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        bool has_changed = RUN(merge_range_tests);
        has_changed |= RUN(convert_to_selects);
        has_changed |= RUN(unroll_short_loops);
        if (escape_settings->removes_through_merges)
            has_changed |= RUN(duplicate_tails);
        if (!has_changed)
            break;
        RUN(eliminate_loads);
        RUN(simplify);
    }
    RUN(remove_dead_code);
}

/* Of the nodes in blocks: those that match, or all if `matches` is null. */
static uint32_t count_nodes(const struct graph *graph, bool (*matches)(const struct node *node))
{
    uint32_t count = 0;
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block)
            count += !matches || matches(node);
    }
    return count;
}

/* Removing one object can decide the branches that kept another, so a second round may follow. */
static void remove_objects(struct graph *graph)
{
    const struct directive *directive = graph->compilation->directive;
    RUN(analyze_escapes);
    if (options.escape_report)
        report_note_sites(graph);
    if (directive->eliminate_locks)
        RUN(elide_locks);
    uint32_t count = directive->eliminate_allocations ? count_nodes(graph, is_allocation) : 0;
    for (int round = 0; round < 2 && count && RUN(remove_allocations); round++) {
        expose_objects(graph);
        uint32_t left = count_nodes(graph, is_allocation);
        count = left < count ? left : 0;
    }
}

static void improve_loops(struct graph *graph)
{
    RUN(simplify); /* Ranges reach a loop nested in another only on a second sweep. */
    bool has_hoisted = RUN(hoist_invariants);
    RUN(eliminate_loads);
    if (RUN(bound_counters) || has_hoisted)
        RUN(simplify);
    if (RUN(unswitch_loops)) {
        RUN(simplify);
        RUN(hoist_invariants);
        RUN(simplify);
    }
    if (RUN(hoist_past_stores))
        RUN(simplify);
    if (RUN(hoist_range_checks))
        RUN(hoist_invariants);
    RUN(carry_loads);
}

void optimize(struct graph *graph)
{
    bool analyzes = graph->compilation->directive->do_escape_analysis;
    expose_objects(graph);
    if (analyzes)
        remove_objects(graph);

    RUN(remove_checkpoints);
    RUN(remove_dead_code);
    if (graph->loops.count)
        improve_loops(graph);
    RUN(lower_boxes);
    RUN(simplify_and_expand);
    RUN(remove_dead_code);
    if (analyzes)
        RUN(place_allocations);
    if (options.escape_oracle)
        RUN(report_watch_scopes);
    RUN(remove_polls);
    if (graph->loops.count) {
        RUN(remove_dead_code);
        RUN(unroll_long_loops);
    }
    RUN(trim_initialization);
    RUN(check_markers);
    if (analyzes)
        RUN(trace_escapes);
    if (graph->compilation->entry_bci == METHOD_ENTRY)
        method_record_of(graph->method)->optimized_node_count = count_nodes(graph, NULL);
}

bool compile(struct compilation *compilation)
{
    if (setjmp(compilation->escape)) {
        if (compilation->thread->state == THREAD_SAFE)
            thread_become_running(compilation->thread);
        return false;
    }
    compilation->pass_name = "build_graph";
    compilation->graph = build_graph(compilation);
    arena_release(&compilation->scratch);
    inspect(compilation);
    if (compilation->level == LEVEL_OPTIMIZED)
        optimize(compilation->graph);
    if (options.escape_report)
        run_pass(compilation->graph, "report_add_counters", report_add_counters);
    compilation->pass_name = "generate_code";
    thread_become_safe(compilation->thread);
    generate_code(compilation);
    thread_become_running(compilation->thread);
    return true;
}
