/* The compiler from end to end. One loop runs, dumps and checks every pass. */
#include "base/options.h"
#include "jit/builder/builder.h"
#include "jit/method_record.h"
#include "jit/optimizing/escape/escape.h"
#include "jit/optimizing/passes.h"
#include "vm/safepoint.h"
#include <string.h>

#define ALWAYS (-1)
#define WITH(switch_name) offsetof(struct directive, switch_name)
#define PASS(function, condition)      \
    {                                  \
#function, function, condition \
    }

/* Level 4's passes, in order. A condition is one of escape analysis's switches, and needs it on. */
static const struct pass {
    const char *name;
    void (*run)(struct graph *graph);
    ptrdiff_t condition;
} passes[] = {
    PASS(simplify, ALWAYS),
    PASS(remove_dead_code, ALWAYS),
    PASS(analyze_escapes, WITH(do_escape_analysis)),
    PASS(elide_locks, WITH(eliminate_locks)),
    PASS(lower_boxes, ALWAYS),
    PASS(simplify_and_expand, ALWAYS),
    PASS(remove_dead_code, ALWAYS),
    PASS(place_allocations, WITH(do_escape_analysis)),
    PASS(remove_polls, ALWAYS),
    PASS(remove_dead_code, ALWAYS),
    PASS(trace_escapes, WITH(do_escape_analysis)),
};

static bool is_enabled(const struct pass *pass, const struct directive *directive)
{
    if (options.skip_pass && strcmp(options.skip_pass, pass->name) == 0)
        return false;
    return pass->condition == ALWAYS ||
           (directive->do_escape_analysis && FIELD(bool, directive, pass->condition));
}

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

static void optimize(struct compilation *compilation)
{
    struct graph *graph = compilation->graph;
    for (const struct pass *pass = passes; pass < passes + COUNT_OF(passes); pass++) {
        if (!is_enabled(pass, compilation->directive))
            continue;
        if (poll_is_due(compilation->thread))
            safepoint_poll(compilation->thread);
        compilation_check_budget(compilation);
        compilation->pass_name = pass->name;
        pass->run(graph);
        graph_order(graph);
        graph_apply_replacements(graph);
        inspect(compilation);
    }
    uint32_t size = 0;
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block)
            size++;
    }
    if (compilation->entry_bci == METHOD_ENTRY)
        method_record_of(compilation->method)->optimized_node_count = size;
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
    inspect(compilation);
    if (compilation->level == LEVEL_OPTIMIZED)
        optimize(compilation);
    compilation->pass_name = "generate_code";
    thread_become_safe(compilation->thread);
    generate_code(compilation);
    thread_become_running(compilation->thread);
    return true;
}
