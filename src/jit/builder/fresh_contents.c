/* What a field or element of an object that this compilation allocates is sure to hold.
 *
 * Load elimination would find the same, but too late to guide parsing: a value known now can decide
 * a branch, or name the target of a call and so let it be inlined. The search goes back from the
 * load along every path, and gives up at a loop, at anything that may write there, or at a limit.
 */
#include "base/options.h"
#include "jit/builder/parser.h"
#include "jit/optimizing/writes.h"

enum {
    MAX_STEPS = 600,
    MAX_BLOCKS = 48,
};

struct search {
    const struct node *load;
    struct node *value; /* The one found on every path so far. */
    uint32_t steps, block_count;
    const struct block *blocks[MAX_BLOCKS];
};

static bool is_store_like(const struct node *node, const struct node *load)
{
    if (load->operation == OP_LOAD_FIELD)
        return node->operation == OP_STORE_FIELD && node->field == load->field;
    return node->operation == OP_STORE_ELEMENT && node->memory_type == load->memory_type;
}

/* For a store that is like the load. */
static enum answer stores_there(const struct node *store, const struct node *load)
{
    const struct node *base = store->inputs[0], *object = load->inputs[0];
    /* A value that was parsed before the allocation is another object. */
    if (base != object)
        return is_fresh(base) || base->id < object->id ? NO : MAYBE;
    if (load->operation == OP_LOAD_FIELD || store->inputs[1] == load->inputs[1])
        return YES;
    return is_constant(store->inputs[1]) && is_constant(load->inputs[1]) ? NO : MAYBE;
}

static bool may_change(struct graph *graph, const struct node *node, const struct node *load)
{
    if (node->operation == OP_STORE_FIELD || !(node_effects(node) & WRITES))
        return node->operation == OP_LOOP_ENTRY || node->flags & NODE_VOLATILE;
    struct writes writes = {0};
    writes_add(graph, &writes, node);
    /* Even a final field, since the call may be its constructor. */
    return writes.anything || writes_affect(&writes, load);
}

static bool agrees(struct search *search, struct node *value)
{
    search->value = search->value ?: value;
    return search->value == value;
}

static bool search_block(struct search *search, const struct block *block)
{
    const struct node *load = search->load;
    for (uint32_t i = 0; i < search->block_count; i++) {
        if (search->blocks[i] == block)
            return true;
    }
    if (search->block_count == MAX_BLOCKS)
        return false;
    search->blocks[search->block_count++] = block;
    for (const struct node *node = block->last; node; node = node->previous) {
        if (node == load->inputs[0])
            return agrees(search, constant_of(block->graph, load->type, 0));
        enum answer answer = is_store_like(node, load)              ? stores_there(node, load)
                             : may_change(block->graph, node, load) ? MAYBE
                                                                    : NO;
        if (answer == YES)
            return agrees(search, node->inputs[node->input_count - 1]);
        if (answer == MAYBE || ++search->steps > MAX_STEPS)
            return false;
    }
    VECTOR_FOR_EACH(predecessor, &block->predecessors) {
        if (!search_block(search, *predecessor))
            return false;
    }
    return true;
}

struct node *known_content(struct parser *parser, const struct node *load)
{
    if (!parser->builder->follows_objects || !options.track_fresh_objects ||
        !is_reachable(parser) || !is_fresh(load->inputs[0]) || load->flags & NODE_VOLATILE)
        return NULL;
    const struct node *store = sole_store(parser->builder, load);
    if (store && store->inputs[0] == load->inputs[0] && field_is_trusted_final(load->field) &&
        block_dominates(store->block, parser->emitter->block))
        return store->inputs[1];
    struct search search;
    search.load = load;
    search.value = NULL;
    search.steps = search.block_count = 0;
    return search_block(&search, parser->emitter->block) ? search.value : NULL;
}
