/* Summaries on demand: the cache, the budget and recursion.
 *
 * A call into a method that is still being analysed uses that method's provisional summary, which
 * starts as "does nothing". The method is then analysed again until its summary stops growing, and
 * nothing that rests on a provisional summary is cached. Threads may race to cache a summary; each
 * is sound, and the last one stays. */
#include "base/options.h"
#include "jit/builder/builder.h"
#include "jit/method_record.h"
#include "jit/optimizing/escape/analysis.h"
#include "jit/optimizing/escape/trace.h"
#include "vm/hierarchy.h"
#include "vm/loader.h"
#include <string.h>

enum {
    MAX_ROUNDS = 5,
    COST_OF_A_METHOD = 30, /* In bytecodes, besides its own. */
};

struct activation {
    struct method *method;
    struct summary *provisional; /* Null until a recursive call needs it. */
    int outermost_needed;        /* The least depth whose provisional summary it rests on. */
    bool is_cut;
};

struct summarizer {
    struct compilation *compilation;
    int64_t budget; /* In bytecodes. */
    int depth;
    struct activation stack[MAX_SUMMARY_DEPTH];
};

struct summarizer *summarizer_create(struct compilation *compilation)
{
    struct summarizer *summarizer = ARENA_NEW(&compilation->arena, struct summarizer);
    summarizer->compilation = compilation;
    summarizer->budget = options.summary_budget;
    return summarizer;
}

/* Tells the asking method what its own summary will rest on. */
static void pass_to_caller(struct summarizer *summarizer, int outermost_needed, bool is_cut)
{
    if (!summarizer->depth)
        return;
    struct activation *caller = &summarizer->stack[summarizer->depth - 1];
    caller->is_cut |= is_cut;
    if (outermost_needed < caller->outermost_needed)
        caller->outermost_needed = outermost_needed;
}

static bool still_holds(struct thread *thread, const struct summary *summary)
{
    if (!summary->assumptions.count)
        return true;
    bool holds = true;
    hierarchy_lock(thread);
    VECTOR_FOR_EACH(each, &summary->assumptions) {
        struct method *targets[MAX_CALL_TARGETS];
        holds &= hierarchy_targets(each->class, each->method, targets, each->target_count) >= 0;
    }
    hierarchy_unlock();
    return holds;
}

static void cache(struct method *method, const struct summary *summary)
{
    struct loader *loader = method->holder->loader;
    size_t size = summary->assumptions.count * sizeof(struct assumption);
    struct summary *copy = loader_allocate(loader, sizeof(*copy) + size);
    *copy = *summary;
    if (size)
        copy->assumptions.items = memcpy(copy + 1, summary->assumptions.items, size);
    FOR_EACH_ROLE(role, summary->effects.escaping)
        copy->reasons[role] = reason_preserve(loader, summary->reasons[role]);
    method_record_of(method)->summary = copy;
}

/* Null if it does not settle. */
static struct summary *analyze_to_fixed_point(struct summarizer *summarizer, struct graph *graph,
                                              struct activation *activation)
{
    for (int round = 0; round < MAX_ROUNDS; round++) {
        summarizer->budget -= graph->method->code->length + COST_OF_A_METHOD;
        struct analysis *analysis = analyze_graph(graph, summarizer, WINNOW_FOR_CALLERS,
                                                  method_traces_escapes(graph->method));
        struct summary *summary = summary_export(analysis), *provisional = activation->provisional;
        bool has_settled =
            !summary || !provisional || !effects_join(&provisional->effects, &summary->effects);
        trace_summary(analysis, has_settled ? summary : NULL);
        if (has_settled)
            return summary;
        FOR_EACH_ROLE(role, summary->effects.escaping)
            provisional->reasons[role] = summary->reasons[role];
        memcpy(provisional->keepers, summary->keepers, sizeof(summary->keepers));
    }
    return NULL;
}

static const struct summary *summarize(struct summarizer *summarizer, struct method *method)
{
    static const struct summary opaque = {.is_opaque = true};
    int depth = summarizer->depth++;
    struct activation *activation = &summarizer->stack[depth];
    *activation = (struct activation){.method = method, .outermost_needed = depth};
    struct graph *graph = build_summary_graph(summarizer->compilation, method);
    struct summary *summary = graph ? analyze_to_fixed_point(summarizer, graph, activation) : NULL;
    summarizer->depth--;
    if (!summary) {
        method_record_of(method)->summary = (struct summary *)&opaque;
        return NULL;
    }
    summary->cut_at_depth = activation->is_cut ? depth : 0;
    pass_to_caller(summarizer, activation->outermost_needed, activation->is_cut);
    if (activation->outermost_needed == depth)
        cache(method, summary);
    return summary;
}

/* -1 unless the method is being analysed. */
static int depth_of(const struct summarizer *summarizer, const struct method *method)
{
    int depth = summarizer->depth - 1;
    while (depth >= 0 && summarizer->stack[depth].method != method)
        depth--;
    return depth;
}

static const struct summary *provisional_summary(struct summarizer *summarizer, int depth)
{
    struct activation *activation = &summarizer->stack[depth];
    if (!escape_settings->summarizes_recursion)
        return NULL;
    if (!activation->provisional)
        activation->provisional = ARENA_NEW(&summarizer->compilation->arena, struct summary);
    pass_to_caller(summarizer, depth, false);
    return activation->provisional;
}

const struct summary *summary_of(struct summarizer *summarizer, struct method *method)
{
    if (!method->code || method->code->length > options.max_summarized_size ||
        method_is_blackhole(method))
        return NULL;
    if (method->holder->state < CLASS_LINKED)
        return NULL;
    int depth = depth_of(summarizer, method);
    if (depth >= 0)
        return provisional_summary(summarizer, depth);
    const struct summary *summary = method_record_of(method)->summary;
    if (summary && summary->is_opaque)
        return NULL;
    if (summary && !still_holds(summarizer->compilation->thread, summary))
        summary = NULL;
    bool is_affordable =
        summarizer->depth < escape_settings->max_summary_depth && summarizer->budget > 0;
    if (is_affordable && (!summary || summary->cut_at_depth > summarizer->depth))
        return summarize(summarizer, method);
    pass_to_caller(summarizer, MAX_SUMMARY_DEPTH, !summary || summary->cut_at_depth);
    return summary;
}
