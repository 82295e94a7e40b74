/* Adds the scopes: one for the method, rewound before each return, and one for each loop that makes
 * enough garbage, rewound at the top of every iteration.
 *
 * Sound because in SSA form the only values of an iteration that reach the next are the header's
 * phis, and the only one that leaves the method is its result; the rewinds check those. All other
 * references to local objects are in objects, and the barrier has seen them. Leaving a loop, or
 * unwinding, rewinds nothing. */
#include "jit/optimizing/escape/scopes.h"
#include "base/options.h"
#include "vm/mm/scope_site.h"
#include <math.h>

/* The expected bytes that pay for linking a record of marks, and for one rewind. */
static const float METHOD_SCOPE_BYTES = 12, LOOP_SCOPE_BYTES = 0.25F;
static const float LEFTOVER_BYTES = 1;
static const float RARE_FREQUENCY = 0.1F; /* A rarer scope still costs its code. */

struct block *outside_loops(struct block *block)
{
    while (block->loop)
        block = block->loop->header->predecessors.items[0];
    return block;
}

static void add_source(struct garbage_estimate *garbage, struct block *block)
{
    garbage->source =
        outside_loops(garbage->source ? common_dominator(garbage->source, block) : block);
}

void expect_garbage(struct garbage_estimate *garbage, const struct analysis *analysis,
                    struct node *node, float bytes)
{
    const struct loop *loop = node->block->loop;
    while (loop && is_kept_beyond(analysis, node, loop))
        loop = loop->outer;
    if (!loop && is_kept_beyond(analysis, node, NULL))
        return;
    *(loop ? &garbage->in_loop[loop->header->index] : &garbage->in_method) +=
        bytes * node->block->frequency;
    add_source(garbage, node->block);
}

void expect_leftovers(struct garbage_estimate *garbage, const struct node *call)
{
    struct block *block = call->block;
    if (!block->loop)
        return;
    garbage->in_loop[block->loop->header->index] += LEFTOVER_BYTES * block->frequency;
    add_source(garbage, block);
}

static struct node *add_scope_operation(struct graph *graph, struct node *next,
                                        enum operation operation, int64_t integer)
{
    struct node *node = node_create(graph, operation, JAVA_VOID, 0);
    node->integer = integer;
    return node_insert_for(next, node);
}

static void add_loop_scope(struct graph *graph, const struct loop *loop, uint32_t mark)
{
    struct node *first = block_after_definitions(loop->header);
    add_scope_operation(graph, loop->header->predecessors.items[0]->last, OP_SCOPE_OPEN, mark);
    struct node *rewind = add_scope_operation(graph, first, OP_SCOPE_REWIND, mark);
    if (options.verify_escapes)
        rewind->state = first->state;
    for (struct node *phi = loop->header->first; phi != rewind; phi = phi->next) {
        if (phi->type == JAVA_REFERENCE)
            node_add_input(graph, rewind, phi);
    }
    if (mark >= graph->mark_count)
        graph->mark_count = mark + 1;
}

/* The method's scope opens as late as it can, so that paths without garbage pay nothing. All that
 * can follow the opening must be dominated by it, for each return to know whether to rewind. */
static struct block *find_opening(struct graph *graph, struct block *source)
{
    bool *follows = ARENA_ARRAY(graph->arena, bool, graph->blocks.count);
    follows[source->index] = true;
    FOR_EACH_BLOCK(block, graph) {
        VECTOR_FOR_EACH(predecessor, &block->predecessors)
            follows[block->index] |= follows[(*predecessor)->index];
        if (follows[block->index] && !block_dominates(source, block))
            return find_opening(graph, outside_loops(common_dominator(source, block)));
    }
    return source;
}

static void add_method_scope(struct graph *graph, const struct block *opening)
{
    const char *name =
        arena_format(graph->arena, "%s::%s", class_external_name(graph->method->holder),
                     graph->method->name->text);
    graph->scope_site =
        scope_site_create(&graph->compilation->allocation_sites, name, graph->mark_count);
    add_scope_operation(graph, block_after_definitions(opening), OP_SCOPES_ENTER, 0);
    FOR_EACH_BLOCK(block, graph) {
        struct node *end = block->last;
        if (end->operation != OP_RETURN || !block_dominates(opening, block))
            continue;
        struct node *rewind = add_scope_operation(graph, end, OP_SCOPE_REWIND, 0);
        if (end->input_count && end->inputs[0]->type == JAVA_REFERENCE &&
            !is_constant(end->inputs[0]))
            node_add_input(graph, rewind, end->inputs[0]);
        add_scope_operation(graph, end, OP_SCOPES_LEAVE, 0);
    }
}

/* The header's poll has the state that a rewind needs under VerifyEscapes. */
static bool deserves_scope(const struct loop *loop, float bytes)
{
    return options.use_loop_scopes && loop->depth < UINT8_MAX &&
           bytes >= LOOP_SCOPE_BYTES * loop->header->frequency &&
           (!options.verify_escapes || block_after_definitions(loop->header)->operation == OP_POLL);
}

void add_scopes(struct graph *graph, const struct garbage_estimate *garbage)
{
    float total = garbage->in_method;
    bool *has_scope = ARENA_ARRAY(graph->arena, bool, graph->blocks.count);
    for (uint32_t i = graph->loops.count; i--;) {
        const struct loop *loop = graph->loops.items[i];
        float bytes = garbage->in_loop[loop->header->index];
        bool is_scoped = has_scope[loop->header->index] = deserves_scope(loop, bytes);
        /* The last iteration's garbage is left to the next scope out. */
        float iterations = loop->header->frequency / loop->header->predecessors.items[0]->frequency;
        float left = is_scoped ? bytes / iterations : bytes;
        if (loop->outer)
            garbage->in_loop[loop->outer->header->index] += left;
        total += loop->outer ? bytes - left : bytes;
    }
    const struct block *opening = garbage->source ? find_opening(graph, garbage->source) : NULL;
    if (!opening || total < METHOD_SCOPE_BYTES * fmaxf(opening->frequency, RARE_FREQUENCY))
        return;
    graph->mark_count = 1;
    VECTOR_FOR_EACH(each, &graph->loops) {
        if (!has_scope[(*each)->header->index])
            continue;
        uint32_t mark = 1;
        for (const struct loop *loop = (*each)->outer; loop; loop = loop->outer)
            mark += has_scope[loop->header->index];
        add_loop_scope(graph, *each, mark);
    }
    add_method_scope(graph, opening);
}
