/* Which calls to inline, and inlining them.
 *
 * Small methods always pay. Larger ones pay if the call is frequent, and more so if that lets an
 * allocation meet all of its uses. Decisions are made in parsing order, so the limits tighten as
 * the graph grows, leaving room for the small methods that come last. */
#include "base/options.h"
#include "jit/builder/parser.h"
#include "jit/optimizing/escape/settings.h"
#include "vm/boot_members.h"
#include <stdio.h>

enum {
    TINY_SIZE = 12, /* In bytes of bytecode. */
    SMALL_SIZE = 35,
    HOT_SIZE = 325,
    ALLOCATION_SIZE = 600,
    MAX_DEPTH = 18,
    MAX_DEPTH_FOR_OBJECTS = 32,
    MAX_FORCED_DEPTH = 100,
    MAX_RECURSION = 1,
    /* In nodes, states included. */
    COMPILED_CALLEE_NODES = 900,
    HOT_NODE_BUDGET = 5000,
    SMALL_NODE_BUDGET = 12000,
    FORCED_NODE_BUDGET = 60000,
};

/* Calls for each run of the method being compiled. */
static const float HOT_FREQUENCY = 0.1F, COLD_FREQUENCY = 0.002F;

struct decision {
    bool inlines;
    const char *reason;
};

static bool is_forced_by_jdk(const struct method *method)
{
    return method->annotations & (ANNOTATION_FORCE_INLINE | ANNOTATION_LAMBDA_FORM);
}

static bool serves_allocation(struct parser *parser, const struct invocation *invocation)
{
    for (uint32_t i = 0; i < invocation->argument_count; i++) {
        if (invocation->arguments[i]->type == JAVA_REFERENCE &&
            is_probably_fresh(parser, invocation->arguments[i]))
            return true;
    }
    return false;
}

/* Whether the callee has a loop that its callers disagree about, and this one knows its part. */
static bool settles_shared_loop(struct parser *parser, const struct invocation *invocation)
{
    const struct method *callee = invocation->method;
    if (!callee->record || !callee->record->has_shared_loop)
        return false;
    for (uint32_t i = 0; i < invocation->argument_count; i++) {
        struct node *argument = invocation->arguments[i];
        if (argument->type == JAVA_REFERENCE && predict_class(parser, argument))
            return true;
    }
    return false;
}

static bool has_loop(const struct bytecode *code)
{
    for (uint32_t bci = 0; bci < code->length; bci = instruction_next(code->bytes, bci)) {
        if (bytecode_descriptions[code->bytes[bci]].flags & BYTECODE_BRANCHES &&
            instruction_decode(code->bytes, bci).target <= bci)
            return true;
    }
    return false;
}

static struct decision decide_by_size(struct parser *parser, const struct invocation *invocation)
{
    struct builder *builder = parser->builder;
    struct method *callee = invocation->method;
    uint32_t size = callee->code->length;
    uint64_t nodes = (uint64_t)parser->graph->node_count << 2 * builder->compilation->attempt;
    if (!builder->optimizes)
        return (struct decision){size <= TINY_SIZE && parser->depth < 3 && !has_loop(callee->code),
                                 "by size"};
    if (escape_settings->inlines_as_c2) {
        const char *refusal = c2_refusal_to_inline(parser, callee);
        return (struct decision){!refusal, refusal ?: "as C2 would"};
    }
    bool for_allocation = builder->follows_objects && options.inline_for_objects &&
                          serves_allocation(parser, invocation);
    if (parser->depth >= (for_allocation || size <= TINY_SIZE ? MAX_DEPTH_FOR_OBJECTS : MAX_DEPTH))
        return (struct decision){false, "too deep"};
    if (size <= TINY_SIZE && nodes < FORCED_NODE_BUDGET)
        return (struct decision){true, "tiny"};
    if (builder->frequency < COLD_FREQUENCY)
        return (struct decision){false, "cold"};
    if (builder->follows_objects && size <= ALLOCATION_SIZE && nodes < SMALL_NODE_BUDGET &&
        settles_shared_loop(parser, invocation))
        return (struct decision){true, "its callers disagree"};
    uint32_t compiled_nodes = callee->record ? callee->record->optimized_node_count : 0;
    if (compiled_nodes > (for_allocation ? 2U : 1U) * COMPILED_CALLEE_NODES)
        return (struct decision){false, "already compiled into a big method"};
    if (nodes >= (size <= SMALL_SIZE || for_allocation ? SMALL_NODE_BUDGET : HOT_NODE_BUDGET))
        return (struct decision){false, "the graph is big enough"};
    if (size <= SMALL_SIZE)
        return (struct decision){true, "small"};
    if (size > (for_allocation ? ALLOCATION_SIZE : HOT_SIZE))
        return (struct decision){false, "too big"};
    if (builder->frequency < (for_allocation ? HOT_FREQUENCY / 4 : HOT_FREQUENCY))
        return (struct decision){false, "not hot"};
    return (struct decision){true, for_allocation ? "takes a fresh object" : "hot"};
}

/* As when each of a chain of wrappers calls the next, which was built before it: that must end. */
static bool unwraps(const struct parser *outer, const struct invocation *invocation)
{
    return outer->first_argument && is_fresh(outer->first_argument) &&
           is_fresh(invocation->arguments[0]) &&
           invocation->arguments[0]->id < outer->first_argument->id;
}

static struct decision decide(struct parser *parser, const struct invocation *invocation)
{
    struct compilation *compilation = parser->builder->compilation;
    struct method *callee = invocation->method;
    if (!callee->code || callee->holder->state < CLASS_LINKED)
        return (struct decision){false, callee->code ? "not linked" : "no bytecode"};
    enum inline_advice advice = marked_inline_advice(parser, callee)
                                    ?: directive_inline_advice(compilation->directive, callee);
    if (advice == INLINE_FORBIDDEN || callee->annotations & ANNOTATION_DONT_INLINE)
        return (struct decision){false, "forbidden"};
    uint32_t depth = 0, recursion = 0;
    for (const struct parser *each = parser; each; each = each->caller, depth++)
        recursion += each->method == callee && !unwraps(each, invocation);
    if (depth >= MAX_FORCED_DEPTH)
        return (struct decision){false, "too deep"};
    /* Unfolding a cycle of several methods multiplies the code, and gains little. */
    uint32_t recursion_limit =
        parser->method == callee || callee->code->length <= SMALL_SIZE ? MAX_RECURSION : 0;
    if (recursion > recursion_limit && !is_forced_by_jdk(callee))
        return (struct decision){false, "recursive"};
    bool has_room =
        ((uint64_t)parser->graph->node_count << 2 * compilation->attempt) < FORCED_NODE_BUDGET;
    if ((advice == INLINE_FORCED || is_forced_by_jdk(callee)) && has_room)
        return (struct decision){true, "forced"};
    return decide_by_size(parser, invocation);
}

static void print_decision(const struct parser *parser, const struct method *callee,
                           struct decision decision)
{
    int depth = 0;
    for (const struct parser *each = parser; each; each = each->caller)
        depth++;
    flockfile(stdout);
    printf("%*s@ %u   ", 12 + 2 * depth, "", parser->instruction.bci);
    print_method_name(stdout, callee);
    printf(" (%u bytes)   %s: %s\n", callee->code ? callee->code->length : 0,
           decision.inlines ? "inline" : "no inline", decision.reason);
    funlockfile(stdout);
}

bool try_inlining(struct parser *parser, struct invocation *invocation)
{
    struct builder *builder = parser->builder;
    struct method *method = invocation->method;
    if (builder->is_summary)
        return false;
    struct decision decision = decide(parser, invocation);
    if (builder->compilation->directive->print_inlining)
        print_decision(parser, method, decision);
    if (!decision.inlines)
        return false;

    struct parser *callee = parser_create(builder, method, parser, 0);
    callee->depth = parser->depth + !is_forced_by_jdk(method);
    callee->first_argument = invocation->arguments[0];
    for (uint32_t i = 0, slot = 0; i < invocation->argument_count;
         slot += java_types[invocation->arguments[i++]->type].slots)
        callee->locals[slot] = invocation->arguments[i];
    parse_method(callee);
    parser->emitter->position = parser->position;
    struct node *exception = join_finish_value(builder, &callee->unwinds);
    if (exception)
        throw_exception(parser, exception);
    invocation->result = join_finish_value(builder, &callee->returns);
    /* A call returns at most once, whatever the guesses about the loops inside it. */
    if (builder->frequency > callee->entry_frequency || !exception)
        builder->frequency = callee->entry_frequency;
    return true;
}
