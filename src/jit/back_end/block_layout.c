/* The order of blocks in the code. Empty blocks vanish; the rest are joined into chains along the
 * most frequent edges first, which also rotates each loop so that its test comes last. Chains keep
 * the graph's order, except that the cold ones follow all others. */
#include "jit/back_end/liveness.h"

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
    float diverted; /* Runs that come by skipping its predecessor. */
    uint32_t skips; /* Predecessors that skip it. */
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

static bool stores_phis(const struct machine_block *block)
{
    VECTOR_FOR_EACH(phi, &block->phis) {
        if (is_stored_when_defined(*phi))
            return true;
    }
    return false;
}

static bool is_empty(const struct machine_block *block)
{
    return block->first->node->operation == OP_JUMP && !block->first->moves && !block->edge_moves &&
           block->block->index && !block_is_loop_header(block->block) && !stores_phis(block);
}

/* The phi that the block's only instruction compares with a constant, if that is all its use. */
static const struct machine_value *deciding_phi(const struct machine_block *block)
{
    const struct instruction *branch = block->first;
    if (branch->node->operation != OP_BRANCH || branch->moves || branch->input_count != 2 ||
        !block->entry || block_is_loop_header(block->block) || stores_phis(block))
        return NULL;
    const struct machine_value *phi = branch->inputs[0].value;
    bool decides = phi->node == branch->node->inputs[0] && phi->is_phi && phi->block == block &&
                   phi->type == JAVA_INT && is_constant(branch->node->inputs[1]) &&
                   branch->inputs[0].next_use == DEAD && !(branch->node->condition & IF_UNSIGNED);
    return decides ? phi : NULL;
}

/* A jump that brings a constant to such a phi can go straight to the side that it chooses. */
static void choose_sequel(const struct chains *chains, struct machine_block *block)
{
    struct machine_block *merge = block->sequel =
        machine_block_of(chains->code, block->block->successors.items[0]);
    const struct machine_value *phi = deciding_phi(merge);
    struct move **link = &block->edge_moves;
    while (*link && (*link)->target != phi)
        link = &(*link)->next;
    if (!*link || !(*link)->source->is_constant)
        return;
    const struct node *branch = merge->first->node;
    int64_t left = (*link)->source->node->integer, right = branch->inputs[1]->integer;
    bool holds = branch->condition & (left < right   ? IF_LESS
                                      : left > right ? IF_GREATER
                                                     : IF_EQUAL);
    block->sequel = machine_block_of(chains->code, merge->block->successors.items[!holds]);
    link_of(chains, block->sequel)->diverted += block->block->frequency;
    link_of(chains, merge)->skips++;
    *link = (*link)->next;
}

static void thread_jumps(const struct chains *chains)
{
    struct machine_code *code = chains->code;
    FOR_EACH_MACHINE_BLOCK(block, code)
        block->destination = block;
    for (uint32_t index = code->graph->blocks.count; index--;) {
        struct machine_block *block = &code->blocks[index];
        enum operation ending = block->block->last->operation;
        if (ending == OP_JUMP || ending == OP_CATCH)
            choose_sequel(chains, block);
        if (is_empty(block))
            block->destination = block->sequel->destination;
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

static bool needs_code(const struct chains *chains, const struct machine_block *block)
{
    uint32_t skips = link_of(chains, block)->skips;
    return block->destination == block && (!skips || skips < block->block->predecessors.count);
}

static void add_edge(struct chains *chains, struct machine_block *from,
                     const struct machine_block *to, float weight)
{
    if (link_of(chains, from)->is_cold == link_of(chains, to->destination)->is_cold)
        VECTOR_PUSH(chains->code->arena, &chains->edges, {from, to->destination, weight});
}

static void collect_edges(struct chains *chains, struct machine_block *from)
{
    const struct block *block = from->block;
    /* Falling through in place of a jump saves an instruction as well as a taken branch. */
    if (from->sequel) {
        add_edge(chains, from, from->sequel, 2 * block->frequency);
        return;
    }
    /* A switch can fall only into its default. */
    uint32_t count = block->last->operation == OP_SWITCH ? 1 : block->successors.count;
    for (uint32_t i = 0; i < count; i++) {
        const struct machine_block *to = machine_block_of(chains->code, block->successors.items[i]);
        add_edge(chains, from, to, to->block->frequency - link_of(chains, to)->diverted);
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
        if (!needs_code(chains, block) || link->is_placed || link->is_cold != cold)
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
    FOR_EACH_MACHINE_BLOCK(block, code)
        *link_of(&chains, block) = (struct link){block, .is_cold = is_cold(&chains, block->block)};
    thread_jumps(&chains);
    FOR_EACH_MACHINE_BLOCK(block, code) {
        if (needs_code(&chains, block))
            collect_edges(&chains, block);
    }
    join_chains(&chains);
    struct machine_block *first;
    place_chains(&chains, true, place_chains(&chains, false, &first));
    if (code->graph->compilation->level == LEVEL_OPTIMIZED)
        align_loops(&chains);
}
