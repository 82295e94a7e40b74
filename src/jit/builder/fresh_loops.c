/* Recognizes the loops that walk over objects which this compilation has just built: a chain, such
 * as a stream's stages, or a short array, such as variable arguments. The parser unrolls them as it
 * goes, so that each iteration knows its object's class, and its calls can be inlined.
 *
 * Only the test at the top of the loop is looked at. A wrong answer costs code size and no more. */
#include "base/options.h"
#include "jit/builder/parser.h"

enum {
    MAX_ITERATIONS = 8,
    MAX_LOOP_SIZE = 120, /* In bytes of bytecode. */
    NODE_BUDGET = 8000,
};

static struct instruction instruction_at(const struct parser *parser, uint32_t bci)
{
    return instruction_decode(parser->method->code->bytes, bci);
}

/* As in `for (p = last; p != null; ...)` and `for (p = last; p.depth > 0; ...)`. */
static bool walks_chain(struct parser *parser, struct node *link, struct instruction next,
                        const struct unrolling *unrolling)
{
    bool is_older = link->operation == OP_NEW_INSTANCE && link->id < unrolling->first_node;
    if (next.opcode == BYTECODE_IFNULL || next.opcode == BYTECODE_IFNONNULL)
        return is_older || (unrolling->count && is_null_constant(link));
    struct field *field = is_older && next.opcode == BYTECODE_GETFIELD
                              ? peek_field(parser->builder->compilation->thread, parser->method,
                                           next.opcode, next.index)
                              : NULL;
    if (!field)
        return false;
    struct node *value = known_content(parser, field_load_create(parser->graph, link, field));
    return value && (is_constant(value) || is_fresh(value));
}

static bool is_short_array(const struct node *node)
{
    return node && node->operation == OP_NEW_ARRAY &&
           node->allocation->class->element_type == JAVA_REFERENCE &&
           is_constant(node->inputs[1]) && node->inputs[1]->integer < MAX_ITERATIONS;
}

/* As in `for (i = 0; i < array.length; ...)` and `for (element : array)`. */
static bool walks_array(const struct parser *parser, const struct node *index,
                        struct instruction next)
{
    if (!is_constant(index) || !instruction_loads_local(&next))
        return false;
    const struct node *limit = parser->locals[next.index];
    if (is_short_array(limit))
        return instruction_at(parser, next.next).opcode == BYTECODE_ARRAYLENGTH;
    for (uint32_t i = 0; i < parser->method->code->max_locals; i++) {
        if (is_short_array(parser->locals[i]) && parser->locals[i]->inputs[1] == limit)
            return true;
    }
    return false;
}

bool walks_fresh_objects(struct parser *parser, const struct unrolling *unrolling)
{
    const struct region_block *header = parser->block;
    struct instruction first = instruction_at(parser, header->source->start);
    if (!parser->builder->follows_objects || !options.track_fresh_objects ||
        unrolling->count == MAX_ITERATIONS || parser->graph->node_count > NODE_BUDGET ||
        header->loop_size > MAX_LOOP_SIZE || !instruction_loads_local(&first) ||
        !bit_set_contains(header->loop_stores, first.index))
        return false;
    struct instruction next = instruction_at(parser, first.next);
    return first.opcode == BYTECODE_ALOAD
               ? walks_chain(parser, parser->locals[first.index], next, unrolling)
               : walks_array(parser, parser->locals[first.index], next);
}
