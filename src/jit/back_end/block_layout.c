/* The order of blocks in the code. Empty blocks vanish; the rest are joined into chains along the
 * most frequent edges first, which also rotates each loop so that its test comes last. Chains keep
 * the graph's order, except that the cold ones follow all others. */
#include "jit/back_end/machine_code.h"

#include <stdlib.h>

#define COLD_SHARE 0.02f   /* Of the runs of the enclosing loop's header, or of the method. */
#define ALIGNED_TRIPS 4.0f /* Iterations that make up for running through the padding. */

struct edge {
    struct machine_block *from, *to;
    float weight;
};

struct link {
    struct machine_block *other_end; /* For the first and the last block of a chain. */
    struct machine_block *previous;
    bool is_cold, is_placed;
};

struct chains {
    struct machine_code *code;
    struct link *links; /* By block index. */
    VECTOR(struct edge) edges;
};

static struct link *link_of(const struct chains *chains, const struct machine_block *block)
{
    return &chains->links[block->block->index];
}

static bool is_empty(const struct machine_block *block)
{
    if (block->first->node->operation != OP_JUMP || block->first->moves || block->edge_moves ||
        !block->block->index || block_is_loop_header(block->block))
        return false;
    VECTOR_FOR_EACH(phi, &block->phis) {
        if (is_stored_when_defined(*phi))
            return false;
    }
    return true;
}

static void thread_jumps(struct machine_code *code)
{
    FOR_EACH_MACHINE_BLOCK(block, code)
        block->destination = block;
    for (uint32_t index = code->graph->blocks.count; index--;) {
        struct machine_block *block = &code->blocks[index];
        if (is_empty(block))
            block->destination =
                machine_block_of(code, block->block->successors.items[0])->destination;
    }
}

static bool is_cold(const struct chains *chains, const struct block *block)
{
    const struct loop *loop = block_is_loop_header(block) ? block->loop->outer : block->loop;
    if (block->last->operation == OP_DEOPTIMIZE)
        return block->index != 0;
    if (!loop)
        return block->frequency < COLD_SHARE * chains->code->graph->entry->frequency;
    return chains->links[loop->header->index].is_cold ||
           (block->frequency < COLD_SHARE * loop->header->frequency &&
            block->frequency < loop->header->predecessors.items[0]->frequency);
}

static void collect_edges(struct chains *chains, struct machine_block *from)
{
    const struct block *block = from->block;
    /* A switch ends in a jump whatever follows it, and a handler is never fallen into. */
    enum operation ending = block->last->operation;
    uint32_t count = ending == OP_SWITCH ? 0 : ending == OP_CATCH ? 1 : block->successors.count;
    for (uint32_t i = 0; i < count; i++) {
        const struct block *successor = block->successors.items[i];
        struct machine_block *to = machine_block_of(chains->code, successor)->destination;
        /* Falling through in place of a jump saves an instruction as well as a taken branch. */
        float weight = count == 1 ? 2 * block->frequency : successor->frequency;
        if (link_of(chains, from)->is_cold == link_of(chains, to)->is_cold)
            VECTOR_PUSH(chains->code->arena, &chains->edges, {from, to, weight});
    }
}

static int heavier_first(const void *left, const void *right)
{
    const struct edge *first = left, *second = right;
    if (first->weight != second->weight)
        return first->weight > second->weight ? -1 : 1;
    return (int)(first->from != second->from ? first->from - second->from : first->to - second->to);
}

static void join_chains(struct chains *chains)
{
    if (chains->edges.count)
        qsort(chains->edges.items, chains->edges.count, sizeof(struct edge), heavier_first);
    VECTOR_FOR_EACH(edge, &chains->edges) {
        struct link *from = link_of(chains, edge->from), *to = link_of(chains, edge->to);
        if (edge->from->next || to->previous || from->other_end == edge->to)
            continue;
        struct machine_block *first = from->other_end, *last = to->other_end;
        edge->from->next = edge->to;
        to->previous = edge->from;
        link_of(chains, first)->other_end = last;
        link_of(chains, last)->other_end = first;
    }
}

static struct machine_block **place_chains(struct chains *chains, bool cold,
                                           struct machine_block **end)
{
    FOR_EACH_MACHINE_BLOCK(block, chains->code) {
        const struct link *link = link_of(chains, block);
        if (block->destination != block || link->is_placed || link->is_cold != cold)
            continue;
        for (*end = block; link_of(chains, *end)->previous;)
            *end = link_of(chains, *end)->previous;
        for (; *end; end = &(*end)->next)
            link_of(chains, *end)->is_placed = true;
    }
    return end;
}

/* Aligns the first block, in the code, of each hot innermost loop. */
static void align_loops(struct chains *chains)
{
    for (struct machine_block *block = chains->code->blocks; block; block = block->next) {
        const struct loop *loop = block->block->loop;
        if (!loop || loop->has_inner_loops || link_of(chains, block)->is_cold)
            continue;
        struct link *header = &chains->links[loop->header->index];
        block->is_aligned =
            header->is_placed && loop->header->frequency >
                                     ALIGNED_TRIPS * loop->header->predecessors.items[0]->frequency;
        header->is_placed = false;
    }
}

void lay_out_blocks(struct machine_code *code)
{
    struct chains chains = {
        code, ARENA_ARRAY(code->arena, struct link, code->graph->blocks.count), {0}};
    thread_jumps(code);
    FOR_EACH_MACHINE_BLOCK(block, code)
        *link_of(&chains, block) = (struct link){block, .is_cold = is_cold(&chains, block->block)};
    FOR_EACH_MACHINE_BLOCK(block, code) {
        if (block->destination == block)
            collect_edges(&chains, block);
    }
    join_chains(&chains);
    struct machine_block *first;
    place_chains(&chains, true, place_chains(&chains, false, &first));
    if (code->graph->compilation->level == LEVEL_OPTIMIZED)
        align_loops(&chains);
}
