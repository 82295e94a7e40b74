/* The wording of the EV trace. docs/escape-analysis.md explains how to read it. */
#include "jit/optimizing/escape/trace.h"
#include "jit/optimizing/escape/escape.h"
#include <stdlib.h>
#include <unistd.h>

/* An allocation counts as removed if no more than this share of its objects are still built. */
static const float RARE_SHARE = 0.25F;

enum colour {
    PLAIN = 0,
    RED = 31,
    CYAN = 36
};

static void set_colour(FILE *trace, enum colour colour)
{
    if (isatty(STDERR_FILENO))
        fprintf(trace, "\033[%dm", colour);
}

/* A set is named after a value, or after the instruction that needed it. */
static void print_set(FILE *trace, const struct escape_set *set)
{
    if (is_constant(set->node))
        fputs("a constant", trace);
    else
        fprintf(trace, "%s%u", set->is_value ? "v" : "part of v", set->node->id);
}

void trace_begin(struct analysis *analysis)
{
    const struct graph *graph = analysis->graph;
    FILE *trace = open_memstream(&analysis->trace_text, &analysis->trace_size);
    ASSERT(trace, "no memory for the EV trace");
    analysis->sets.trace = trace;
    set_colour(trace, RED);
    fputs("\n==== ", trace);
    print_method_name(trace, graph->method);
    fputs(graph->method->descriptor->text, trace);
    if (is_summary_graph(graph))
        fputs(", for its callers", trace);
    else if (graph->compilation->entry_bci != METHOD_ENTRY)
        fprintf(trace, ", entered at bytecode %d", graph->compilation->entry_bci);
    fputs(" ====", trace);
    set_colour(trace, PLAIN);
    fputc('\n', trace);
}

void trace_node(FILE *trace, const struct node *node)
{
    const struct position *position = node->position;
    set_colour(trace, CYAN);
    if (!node->previous)
        fprintf(trace, "=== BB %u ===\n", node->block->id);
    if (position)
        fprintf(trace, "%5d: ", method_line_number(position->method, position->bci));
    else
        fputs("       ", trace);
    ir_print_node(trace, node);
    set_colour(trace, PLAIN);
    fputc('\n', trace);
}

void trace_raise(FILE *trace, const struct escape_set *set, enum escape_state state,
                 const struct reason *reason)
{
    fputs("         escape state of ", trace);
    print_set(trace, set);
    fprintf(trace, " %s => %s because ", escape_state_name(set->state), escape_state_name(state));
    reason_print(trace, reason);
    fputc('\n', trace);
}

static void print_event(FILE *trace, const char *event, const struct escape_set *left,
                        const char *relation, const struct escape_set *right)
{
    fprintf(trace, "         %s ", event);
    print_set(trace, left);
    fprintf(trace, " %s ", relation);
    print_set(trace, right);
    fputc('\n', trace);
}

void trace_merge(FILE *trace, const struct escape_set *left, const struct escape_set *right)
{
    print_event(trace, "merging", left, "and", right);
}

void trace_dependency(FILE *trace, const struct escape_set *holder, const struct escape_set *value)
{
    print_event(trace, "dependency:", holder, "holds", value);
}

/* Summaries. */

static void print_roles(FILE *trace, const char *label, role_set roles)
{
    static const char *const names[] = {"a shared object", "a fresh object", "the fresh result",
                                        "an unused role"};
    FOR_EACH_ROLE(role, roles) {
        fputs(label, trace);
        label = " or ";
        if (role < ROLE_FIRST_PARAMETER)
            fputs(names[role], trace);
        else
            fprintf(trace, "%sparameter %u", role % 2 ? "a part of " : "", role_parameter(role));
    }
}

static void print_role_effects(FILE *trace, const struct winnow_summary *effects, enum role role)
{
    enum escape_state state = effects->escaping & ROLE_BIT(role)    ? ESCAPE_GLOBAL
                              : effects->inspected & ROLE_BIT(role) ? ESCAPE_METHOD
                                                                    : ESCAPE_NONE;
    fputs(escape_state_name(state), trace);
    if (effects->returned & ROLE_BIT(role))
        fputs(", returned", trace);
    print_roles(trace, ", stored in ", effects->stored_in[role]);
}

static void print_paramescape(FILE *trace, const char *indent, const struct method *method,
                              const struct summary *summary)
{
    const struct signature *signature = method->signature;
    const struct winnow_summary *effects = &summary->effects;
    for (uint32_t i = 0; i < signature->parameter_count && i < TRACKED_PARAMETERS; i++) {
        if (signature->parameters[i] != JAVA_REFERENCE)
            continue;
        fprintf(trace, "%sparamescape %u: ", indent, i);
        print_role_effects(trace, effects, parameter_role(i));
        fputs("; its contents: ", trace);
        print_role_effects(trace, effects, contents_role(i));
        fputc('\n', trace);
    }
    if (effects->returned) {
        fprintf(trace, "%sparamescape result:", indent);
        print_roles(trace, " ", effects->returned);
        fputc('\n', trace);
    }
}

void trace_callee(FILE *trace, const struct method *callee, const struct summary *summary)
{
    fputs("         using the summary of ", trace);
    print_method_name(trace, callee);
    fputc('\n', trace);
    print_paramescape(trace, "           ", callee, summary);
}

/* The solution. */

static int compare_by_representative(const void *left, const void *right)
{
    struct escape_set *one = *(struct escape_set *const *)left;
    struct escape_set *other = *(struct escape_set *const *)right;
    if (set_find(one) != set_find(other)) {
        one = set_find(one);
        other = set_find(other);
    }
    if (one->node->id != other->node->id)
        return one->node->id < other->node->id ? -1 : 1;
    return (one > other) - (one < other);
}

static void print_sets(FILE *trace, const struct escape_sets *sets)
{
    set_list values = {0};
    VECTOR_FOR_EACH(set, &sets->all) {
        if ((*set)->is_value)
            VECTOR_PUSH(sets->arena, &values, *set);
    }
    if (values.count)
        qsort(values.items, values.count, sizeof(*values.items), compare_by_representative);
    for (uint32_t i = 0; i < values.count; i++) {
        const struct escape_set *set = set_find(values.items[i]);
        if (!i || set != set_find(values.items[i - 1]))
            fprintf(trace, "escape set, %s:", escape_state_name(set->state));
        fprintf(trace, " v%u", values.items[i]->node->id);
        if (i + 1 == values.count || set != set_find(values.items[i + 1]))
            fputc('\n', trace);
    }
}

static void print_monitors(FILE *trace, struct analysis *analysis)
{
    VECTOR_FOR_EACH(each, &analysis->monitors) {
        const struct node *monitor = *each;
        const struct escape_set *set = set_find(set_of(analysis, monitor->inputs[0]));
        if (monitor->operation == OP_MONITOR_ENTER && monitor->position && set)
            fprintf(trace, "%s: monitor on %s\n",
                    position_text(analysis->sets.arena, monitor->position),
                    set_is_unshared(set) ? "a thread-local object"
                                         : "an object that may be shared");
    }
}

void trace_solution(struct analysis *analysis)
{
    FILE *trace = analysis->sets.trace;
    const struct graph *graph = analysis->graph;
    print_sets(trace, &analysis->sets);
    const struct summary *summary =
        graph->signature == graph->method->signature ? summary_export(analysis) : NULL;
    if (summary)
        print_paramescape(trace, "", graph->method, summary);
    if (!is_summary_graph(graph))
        print_monitors(trace, analysis);
}

static void finish(struct analysis *analysis, bool is_wanted)
{
    fclose(analysis->sets.trace);
    analysis->sets.trace = NULL;
    if (is_wanted)
        fwrite(analysis->trace_text, 1, analysis->trace_size, stderr);
    free(analysis->trace_text);
}

void trace_summary(struct analysis *analysis, const struct summary *summary)
{
    if (analysis->sets.trace)
        finish(analysis, summary);
}

/* The verdicts. */

static bool is_removed(const struct verdict *verdict)
{
    return verdict->final_frequency <= RARE_SHARE * verdict->frequency;
}

const char *verdict_placement_name(const struct verdict *verdict)
{
    static const char *const placements[] = {
        [PLACE_HEAP] = "heap",
        [PLACE_ON_TRIAL] = "thread-local on trial",
        [PLACE_WITH_OWNER] = "with its owner",
        [PLACE_WITH_RESULT] = "where its caller wants",
        [PLACE_LOCAL] = "thread-local",
    };
    if (verdict->final_frequency == 0)
        return "removed";
    return is_removed(verdict) ? "removed except on rare paths" : placements[verdict->placement];
}

static void print_verdict(FILE *trace, struct arena *arena, const struct verdict *verdict)
{
    const struct allocation *allocation = verdict->allocation;
    const char *type = class_is_array(allocation->class)
                           ? describe_type(arena, allocation->class->name->text)
                           : class_external_name(allocation->class);
    fprintf(trace, "%s: new %s: %s, %s: ", position_text(arena, allocation->position), type,
            escape_state_name(verdict->state), verdict_placement_name(verdict));
    reason_print(trace, verdict->reason);
    for (const struct position *at = allocation->position->caller; at; at = at->caller)
        fprintf(trace, "%s%s%s", at == allocation->position->caller ? " (inlined at " : ", ",
                position_text(arena, at), at->caller ? "" : ")");
    fputc('\n', trace);
}

void trace_escapes(struct graph *graph)
{
    struct analysis *analysis = graph->escapes;
    if (!analysis)
        return;
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block) {
            if (is_allocation(node) && node->allocation->verdict)
                node->allocation->verdict->final_frequency += block->frequency;
        }
    }
    VECTOR_FOR_EACH(verdict, &analysis->verdicts)
        graph->compilation->removed_allocations += is_removed(*verdict);
    if (!analysis->sets.trace)
        return;
    VECTOR_FOR_EACH(verdict, &analysis->verdicts)
        print_verdict(analysis->sets.trace, graph->arena, *verdict);
    finish(analysis, true);
}
