/* The methods of winnow.Markers, with which test code steers the compiler. */
#include "jit/builder/intrinsics.h"
#include "jit/builder/runtime_functions.h"
#include "vm/loader.h"

#define MARKERS "winnow/Markers"

/* Keeps every block's frequency above zero. */
static const double LEAST_CHANCE = 1e-6;

enum {
    IS_CHANCE,
    IS_COUNT
};

bool build_blackhole(struct parser *parser, struct invocation *call,
                     UNUSED const struct intrinsic *self)
{
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (call->arguments[i]->type == JAVA_REFERENCE)
            CALL_RUNTIME(parser, &runtime_blackhole, NULL, JAVA_VOID, call->arguments[i]);
        else
            place(parser->emitter,
                  NODE(parser->graph, OP_KEEP_ALIVE, JAVA_VOID, call->arguments[i]));
    }
    return true;
}

INTRINSIC(build_probability)
{
    call->result = call->arguments[1];
    if (!is_constant(call->arguments[0]))
        return true;
    double number = (union value){.j = call->arguments[0]->integer}.d;
    mark_probability(parser->builder, call->result,
                     self->detail == IS_COUNT ? number / (number + 1) : number);
    return true;
}

void mark_probability(struct builder *builder, struct node *condition, double chance)
{
    builder->marked_condition = condition;
    builder->marked_probability = (float)(chance > 1 - LEAST_CHANCE ? 1 - LEAST_CHANCE
                                          : chance > LEAST_CHANCE   ? chance
                                                                    : LEAST_CHANCE);
}

float marked_probability(const struct builder *builder, struct comparison comparison)
{
    if (comparison.left != builder->marked_condition || !is_constant(comparison.right))
        return -1;
    return comparison.condition == IF_NOT_EQUAL ? builder->marked_probability
                                                : 1 - builder->marked_probability;
}

INTRINSIC(build_deoptimization)
{
    (void)call;
    if (!parser->builder->is_summary)
        emit_trap(parser, TRAP_UNUSUAL);
    return true;
}

/* A summary holds for the interpreter too. */
INTRINSIC(build_is_compiled)
{
    call->result = int_constant(parser->graph, 1);
    return !parser->builder->is_summary;
}

INTRINSIC(build_doomed_call)
{
    (void)call;
    if (parser->builder->optimizes)
        emit_runtime_call(parser, &runtime_must_be_optimized_away, NULL,
                          node_create(parser->graph, OP_CALL_RUNTIME, JAVA_VOID, 0));
    return true;
}

enum inline_advice marked_inline_advice(struct parser *parser, struct method *callee)
{
    struct instruction first = instruction_decode(callee->code->bytes, 0);
    struct call_link link;
    if (first.opcode != BYTECODE_INVOKESTATIC ||
        !peek_call(parser->builder->compilation->thread, callee, &first, &link) ||
        link.method->holder->loader != boot_loader || link.method->holder->name != SYMBOL(MARKERS))
        return INLINE_UNDECIDED;
    return link.method->name == SYMBOL("alwaysInline")  ? INLINE_FORCED
           : link.method->name == SYMBOL("neverInline") ? INLINE_FORBIDDEN
                                                        : INLINE_UNDECIDED;
}

const struct intrinsic marker_intrinsics[] = {
    {MARKERS, "blackhole", .build = build_blackhole},
    {MARKERS, "probability", .build = build_probability, IS_CHANCE},
    {MARKERS, "iterations", .build = build_probability, IS_COUNT},
    {MARKERS, "deoptimize", .build = build_deoptimization},
    {MARKERS, "isCompiled", .build = build_is_compiled},
    {MARKERS, "mustBeOptimizedAway", .build = build_doomed_call},
    {0},
};
