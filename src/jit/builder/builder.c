/* The start of a graph: a method's parameters, or the frame of on-stack replacement. */
#include "jit/builder/builder.h"
#include "jit/builder/parser.h"
#include "jit/optimizing/escape/settings.h"
#include <string.h>

static struct node *emit_parameter(struct parser *parser, enum java_type type, uint32_t index)
{
    struct node *parameter = place(
        parser->emitter, node_create(parser->graph, OP_PARAMETER, java_types[type].on_stack, 0));
    parameter->integer = index;
    return parameter;
}

static void enter_method(struct parser *parser)
{
    struct method *method = parser->method;
    const char *descriptor = method->descriptor->text + 1;
    for (uint32_t i = 0, slot = 0; i < method->signature->parameter_count; i++) {
        enum java_type type = method->signature->parameters[i];
        struct node *parameter = parser->locals[slot] = emit_parameter(parser, type, i);
        slot += java_types[type].slots;
        if (i == 0 && !(method->access & ACCESS_STATIC)) {
            parameter->facts = facts_declared(method->holder);
            parameter->facts.is_non_null = true;
            continue;
        }
        /* Verified code may pass any int for a small integer. */
        if (type == JAVA_REFERENCE && (parser->builder->optimizes || parser->builder->is_summary))
            parameter->facts = facts_of_descriptor(method->holder, descriptor);
        descriptor = descriptor_skip(descriptor);
    }
    parse_method(parser);
}

static struct node *load_slot(struct parser *parser, struct node *slots, uint32_t index,
                              enum java_type type)
{
    int64_t offset = (int64_t)(index * sizeof(union value));
    if (type != JAVA_REFERENCE)
        return emit_raw_load(parser->emitter, type, slots, offset, 0);
    return EMIT(parser->emitter, OP_LOAD_HANDLE, JAVA_REFERENCE,
                emit_with_constant(parser->emitter, OP_ADD, slots, offset));
}

static void enter_loop(struct parser *parser, uint32_t bci)
{
    struct graph *graph = parser->graph;
    struct method *method = parser->method;
    const struct bytecode *code = method->code;
    SCRATCH_SYMBOLS(held);
    graph->signature =
        signature_of(symbol_for(&held, arena_format(graph->arena, "(J)%s",
                                                    strchr(method->descriptor->text, ')') + 1)),
                     false);
    struct node *slots = emit_parameter(parser, JAVA_LONG, 0);
    enum java_type *types =
        ARENA_ARRAY(graph->arena, enum java_type, code->max_locals + code->max_stack + 1);
    if (flow_slot_types(parser->map->flow, bci, types))
        bail_out(graph->compilation, BAILOUT_PERMANENT, "the operand stack is not empty");
    for (uint32_t i = 0; i < code->max_locals; i++)
        parser->locals[i] = types[i] ? load_slot(parser, slots, i, types[i]) : NULL;
    parser->lock_count = block_map_lock_depth(graph->compilation, parser->map, bci) +
                         !!(method->access & ACCESS_SYNCHRONIZED);
    parser->locks = ARENA_ARRAY(graph->arena, struct node *, parser->lock_count + 1);
    for (uint32_t i = 0; i < parser->lock_count; i++) {
        parser->locks[i] = load_slot(parser, slots, code->max_locals + i, JAVA_REFERENCE);
        parser->locks[i]->facts.is_non_null = true;
    }
    parse_from(parser, bci);
}

static struct graph *build(struct builder *builder, struct method *method, int32_t entry_bci)
{
    struct graph *graph = builder->graph = graph_create(builder->compilation, method);
    builder->emitter = emitter_create(graph);
    builder->emitter.is_literal = builder->is_summary;
    builder->block_maps.arena = graph->scratch;
    builder->frequency = 1;
    if (entry_bci == METHOD_ENTRY)
        enter_method(parser_create(builder, method, NULL, 0));
    else
        enter_loop(parser_create(builder, method, NULL, entry_bci), entry_bci);
    graph_order(graph);
    return graph;
}

struct graph *build_graph(struct compilation *compilation)
{
    enum level level = compilation->level;
    struct builder builder = {.compilation = compilation,
                              .optimizes = level == LEVEL_OPTIMIZED,
                              .follows_objects = level == LEVEL_OPTIMIZED &&
                                                 compilation->directive->do_escape_analysis &&
                                                 !escape_settings->inlines_as_c2,
                              .profiles = level == LEVEL_PROFILING,
                              .counts = level == LEVEL_PROFILING || level == LEVEL_COUNTING};
    return build(&builder, compilation->method, compilation->entry_bci);
}

struct graph *build_summary_graph(struct compilation *compilation, struct method *method)
{
    if (!method->code || method->holder->state < CLASS_LINKED)
        return NULL;
    jmp_buf outer;
    memcpy(outer, compilation->escape, sizeof(outer));
    struct arena pass_scratch = compilation->scratch;
    compilation->scratch = (struct arena){0};
    struct graph *volatile graph = NULL;
    if (!setjmp(compilation->escape))
        graph = build(&(struct builder){.compilation = compilation, .is_summary = true}, method,
                      METHOD_ENTRY);
    arena_release(&compilation->scratch);
    compilation->scratch = pass_scratch;
    memcpy(compilation->escape, outer, sizeof(outer));
    compilation->bailout = BAILOUT_NONE;
    return graph;
}
