/* How long each reference may be live, as a range of blocks in their order. Objects that are dead
 * at a merge need not be kept, or built, there. */
#include "jit/optimizing/partial_escape/virtual_object.h"

/* What is needed in a loop that does not define it is live throughout that loop. */
static uint32_t last_to_reach(const struct block *block, const struct block *definition)
{
    uint32_t last = block->index;
    for (const struct loop *loop = block->loop; loop && !loop_contains(loop, definition);
         loop = loop->outer)
        last = loop->last_index;
    return last;
}

static void extend(uint32_t *last, uint32_t index)
{
    *last = index > *last ? index : *last;
}

/* A use after the value's loop keeps it alive inside only as far as the last way out. So an
 * accumulator dies where the next one is made, although the code after the loop reads it. */
static void note_use(struct walk *walk, const struct node *value, const struct block *block)
{
    struct lifetime *lifetime = &walk->lifetimes[value->id];
    const struct loop *loop = value->block->loop;
    uint32_t last = last_to_reach(block, value->block);
    extend(&lifetime->anywhere, last);
    extend(&lifetime->in_own_loop,
           loop && !loop_contains(loop, block) ? walk->last_exits[loop->header->index] : last);
}

/* Blocks come last to first, so within one loop a shared state needs only its first visit within a
 * loop. */
static void note_uses(struct walk *walk, struct node *user, const struct block *block,
                      uint32_t stamp)
{
    for (uint32_t i = 0; i <= user->input_count; i++) {
        struct node *input = i < user->input_count ? user->inputs[i] : user->state;
        if (input && input->block && input->type == JAVA_REFERENCE) {
            note_use(walk, input, user->operation == OP_PHI ? block->predecessors.items[i] : block);
        } else if (input && !input->block && !is_constant(input) && input->last_visit != stamp) {
            input->last_visit = stamp;
            note_uses(walk, input, block, stamp);
        }
    }
}

static void note_exits(struct walk *walk, const struct block *block)
{
    VECTOR_FOR_EACH(successor, &block->successors) {
        for (const struct loop *loop = block->loop; loop && !loop_contains(loop, *successor);
             loop = loop->outer)
            extend(&walk->last_exits[loop->header->index], last_to_reach(block, loop->header));
    }
}

void find_lifetimes(struct walk *walk)
{
    struct graph *graph = walk->graph;
    walk->lifetimes = ARENA_ARRAY(graph->scratch, struct lifetime, graph->node_count);
    walk->last_exits = ARENA_ARRAY(graph->scratch, uint32_t, graph->blocks.count);
    FOR_EACH_BLOCK(block, graph)
        note_exits(walk, block);
    uint32_t stamp = visit_begin();
    const struct loop *loop = NULL;
    for (uint32_t i = graph->blocks.count; i--;) {
        if (i + 1 < graph->blocks.count &&
            graph->blocks.items[i]->loop != graph->blocks.items[i + 1]->loop)
            stamp = visit_begin();
        const struct block *block = graph->blocks.items[i];
        if (block->loop != loop)
            stamp = visit_begin();
        loop = block->loop;
        FOR_EACH_NODE(node, block)
            note_uses(walk, node, block, stamp);
    }
}

bool is_live_at(const struct walk *walk, const struct node *value, const struct block *block)
{
    const struct lifetime *lifetime = &walk->lifetimes[value->id];
    const struct loop *loop = value->block->loop;
    uint32_t last = loop && loop_contains(loop, block) ? lifetime->in_own_loop : lifetime->anywhere;
    return last >= block->index && block_dominates(value->block, block);
}
