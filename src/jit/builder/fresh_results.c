/* How often a call returns an object that it has allocated, which decides whether placement asks it
 * for a local one. A result counts as fresh if it lies above where the heap's top was. */
#include "jit/builder/parser.h"
#include <math.h>

enum {
    MATURE_ENTRY_COUNT = 100
};

struct node *begin_freshness_profile(struct parser *parser)
{
    if (!parser->builder->profiles || !profile_fresh_results(parser->method, &parser->instruction))
        return NULL;
    return place(parser->emitter, node_create(parser->graph, OP_HEAP_TOP, JAVA_LONG, 0));
}

void end_freshness_profile(struct parser *parser, struct node *heap_top, struct node *result)
{
    if (heap_top && !is_constant(result))
        place(parser->emitter, NODE(parser->graph, OP_COUNT_IF_NEWER, JAVA_VOID, result, heap_top))
            ->address = profile_fresh_results(parser->method, &parser->instruction);
}

void predict_freshness(struct parser *parser, struct call *call)
{
    const uint32_t *count = parser->builder->optimizes
                                ? profile_fresh_results(parser->method, &parser->instruction)
                                : NULL;
    uint32_t entries = count ? *profile_entry_count(parser->method) : 0;
    call->is_profiled = entries >= MATURE_ENTRY_COUNT;
    if (call->is_profiled)
        call->fresh_share = fminf(1, (float)*count / (float)entries * parser->entry_frequency /
                                         parser->builder->frequency);
}
