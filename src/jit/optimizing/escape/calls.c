/* The rules for calls: of Java methods, through the summaries of all possible targets, and of the
 * runtime, through what each function declares. */
#include "jit/optimizing/escape/analysis.h"
#include "jit/optimizing/escape/trace.h"
#include "vm/hierarchy.h"
#include "vm/loader.h"

/* Each is checked whenever a summary that carries it is used. */
enum {
    MAX_SUMMARY_ASSUMPTIONS = 12
};

static bool involves_references(const struct node *call)
{
    for (uint32_t i = CALL_FIRST_ARGUMENT; i < call->input_count; i++) {
        if (call->inputs[i]->type == JAVA_REFERENCE && !is_constant(call->inputs[i]))
            return true;
    }
    return call->type == JAVA_REFERENCE;
}

/* The bit, among a set's assumed_calls, of the call that is being analysed. */
static uint32_t current_group(const struct analysis *analysis)
{
    return 1U << analysis->call_count % 32;
}

static void need_assumption(struct analysis *analysis, struct assumption assumption,
                            uint32_t assumed_calls)
{
    VECTOR_FOR_EACH(known, &analysis->assumptions) {
        if (known->assumption.class == assumption.class &&
            known->assumption.method == assumption.method &&
            known->assumption.target_count <= assumption.target_count) {
            known->assumed_calls |= assumed_calls;
            return;
        }
    }
    VECTOR_PUSH(analysis->sets.arena, &analysis->assumptions,
                (struct needed_assumption){assumption, assumed_calls});
}

static bool can_assume(const struct analysis *analysis, uint32_t count)
{
    return !count || !is_summary_graph(analysis->graph) ||
           analysis->assumptions.count + count <= MAX_SUMMARY_ASSUMPTIONS;
}

/* Summaries and assumptions point into their callees, which therefore must not be unloaded first.
 */
static bool outlives(const struct method *callee, const struct method *caller)
{
    return callee->holder->loader->is_permanent || callee->holder->loader == caller->holder->loader;
}

/* Their number, or 0 if they are unknown. */
static int find_dispatched_targets(struct analysis *analysis, const struct call *call,
                                   struct method **targets)
{
    if (!call->method || !call->receiver_class || !can_assume(analysis, 1))
        return 0;
    hierarchy_lock(analysis->graph->compilation->thread);
    int count = hierarchy_targets(call->receiver_class, call->method, targets,
                                  escape_settings->max_call_targets);
    hierarchy_unlock();
    for (int i = 0; i < count; i++) {
        if (!outlives(targets[i], analysis->graph->method))
            return 0;
    }
    return count < 0 ? 0 : count;
}

/* The same for any call. What a dispatched one assumes is noted. */
static int find_targets(struct analysis *analysis, const struct node *call, struct method **targets)
{
    analysis->call_count++;
    if (is_constant(call->inputs[CALL_TARGET])) {
        targets[0] = call->inputs[CALL_TARGET]->method;
        return 1;
    }
    int count = find_dispatched_targets(analysis, call->call, targets);
    if (count)
        need_assumption(analysis,
                        (struct assumption){.kind = ASSUME_TARGET_COUNT,
                                            .class = call->call->receiver_class,
                                            .method = call->call->method,
                                            .target_count = count},
                        current_group(analysis));
    return count;
}

/* Null if there is none that can be used. Its assumptions are noted. */
static const struct summary *adopt_summary(struct analysis *analysis, const struct node *call,
                                           struct method *target)
{
    bool is_usable =
        target->signature->parameter_count == call->input_count - CALL_FIRST_ARGUMENT &&
        (!is_summary_graph(analysis->graph) || outlives(target, analysis->graph->method));
    const struct summary *summary = is_usable ? summary_of(analysis->summarizer, target) : NULL;
    if (!summary || !can_assume(analysis, summary->assumptions.count))
        return NULL;
    VECTOR_FOR_EACH(assumption, &summary->assumptions)
        need_assumption(analysis, *assumption, current_group(analysis));
    return summary;
}

bool join_callee_summaries(struct analysis *analysis, const struct node *call,
                           struct winnow_summary *effects)
{
    struct method *targets[MAX_CALL_TARGETS];
    int count = find_targets(analysis, call, targets);
    for (int i = 0; i < count; i++) {
        const struct summary *summary = adopt_summary(analysis, call, targets[i]);
        if (!summary)
            return false;
        effects_join(effects, &summary->effects);
    }
    return count;
}

static void analyze_unknown_callee(struct analysis *analysis, struct node *call,
                                   enum reason_kind kind)
{
    analyze_unknown(analysis, call, call->call->method ? kind : REASON_COMPUTED_CALLEE);
    /* A native ignores a request, but compiled code may have an intrinsic in its place. */
    bool may_be_placed = kind != REASON_NATIVE_CALLEE || is_summary_graph(analysis->graph);
    if (may_be_placed && !analysis->values[call->id].freshness)
        analysis->values[call->id].freshness = MAYBE_FRESH;
}

static void analyze_target(struct analysis *analysis, struct node *call, struct method *target,
                           bool is_assumed)
{
    const struct summary *summary = adopt_summary(analysis, call, target);
    if (!summary) {
        bool is_native = target->access & ACCESS_NATIVE && !target->linker;
        analyze_unknown_callee(analysis, call,
                               is_native ? REASON_NATIVE_CALLEE : REASON_UNANALYSED_CALLEE);
        return;
    }
    if (analysis->sets.trace)
        trace_callee(analysis->sets.trace, target, summary);
    uint32_t group = current_group(analysis);
    summary_apply(analysis, call, summary, is_assumed || summary->assumptions.count ? group : 0);
    enum freshness *freshness = &analysis->values[call->id].freshness;
    if (summary->effects.returned & ROLE_BIT(ROLE_FRESH_RESULT))
        *freshness = OFTEN_FRESH;
    else if (summary->may_return_unknown && !*freshness)
        *freshness = MAYBE_FRESH;
}

void analyze_call(struct analysis *analysis, struct node *call)
{
    if (!involves_references(call))
        return;
    struct method *targets[MAX_CALL_TARGETS];
    int count = find_targets(analysis, call, targets);
    if (!count)
        analyze_unknown_callee(analysis, call, REASON_UNKNOWN_CALLEE);
    for (int i = 0; i < count; i++)
        analyze_target(analysis, call, targets[i], !is_constant(call->inputs[CALL_TARGET]));
}

/* The runtime. */

static struct node *reference_input(const struct node *node, int skipped)
{
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (node->inputs[i]->type == JAVA_REFERENCE && !skipped--)
            return node->inputs[i];
    }
    FATAL("%s lacks a reference argument", node->function->name);
}

static bool is_primitive_array(const struct node *node)
{
    return node->facts.class && node->facts.class->layout == LAYOUT_PRIMITIVE_ARRAY;
}

static void copy_contents(struct analysis *analysis, const struct node *call,
                          const struct node *source, const struct node *target, const void *field)
{
    if (is_primitive_array(source) || is_primitive_array(target))
        return;
    struct escape_set *copied = set_create(&analysis->sets, call, 0);
    set_add_load(&analysis->sets, set_of(analysis, source), field, copied, call);
    set_add_store(&analysis->sets, set_of(analysis, target), field, copied, call);
}

static void analyze_clone(struct analysis *analysis, const struct node *call)
{
    const struct node *original = reference_input(call, 0);
    const struct class *class = original->facts.class;
    struct escape_set *copy = set_find(set_of(analysis, call));
    copy->origins |= ROLE_BIT(ROLE_FRESH);
    copy_contents(analysis, call, original, call, ANY_FIELD);
    if (!class || !(class_is_array(class) || (original->facts.is_exact && !class->has_finalizer)))
        set_raise(&analysis->sets, copy, reason_at(REASON_FINALIZER, call));
}

void analyze_runtime_call(struct analysis *analysis, struct node *call)
{
    enum reference_use use = call->function->use;
    if (call->function->placed)
        analysis->values[call->id].freshness = OFTEN_FRESH;
    if (use == USE_ESCAPES) {
        analyze_unknown(analysis, call,
                        call->function->never_returns ? REASON_THROWN : REASON_RUNTIME);
        return;
    }
    if (use == USE_CLONES) {
        analyze_clone(analysis, call);
        set_raise(&analysis->sets, set_of(analysis, reference_input(call, 0)),
                  reason_at(REASON_INSPECTED, call));
        return;
    }
    analyze_unknown(analysis, call, REASON_INSPECTED);
    if (use == USE_COPIES)
        copy_contents(analysis, call, reference_input(call, 0), reference_input(call, 1), ELEMENTS);
}
