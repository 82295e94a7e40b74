/* The order of a graph's blocks, and what follows from it: dominators, loops and frequencies.
 * The graph is reducible, so an edge that goes back in reverse postorder ends at a loop's header.
 */
#include "jit/ir.h"

/* Iterations are capped, so that an endless loop has a finite frequency. */
static const float MAX_REPEATS = 200;

static block_list reverse_postorder(struct graph *graph)
{
    struct block **order = ARENA_ARRAY(graph->scratch, struct block *, graph->block_count);
    struct block **stack = ARENA_ARRAY(graph->scratch, struct block *, graph->block_count);
    uint32_t *steps = ARENA_ARRAY(graph->scratch, uint32_t, graph->block_count); /* 0: not seen. */
    uint32_t depth = 0, first = graph->block_count;
    stack[depth++] = graph->entry;
    steps[graph->entry->id] = 1;
    while (depth) {
        struct block *block = stack[depth - 1];
        uint32_t step = steps[block->id]++;
        if (step > block->successors.count) {
            order[--first] = stack[--depth];
            continue;
        }
        struct block *successor = block->successors.items[block->successors.count - step];
        if (!steps[successor->id]) {
            steps[successor->id] = 1;
            stack[depth++] = successor;
        }
    }
    block_list blocks = {order + first, graph->block_count - first, graph->block_count - first};
    for (uint32_t i = 0; i < blocks.count; i++) {
        struct block *block = blocks.items[i];
        block->index = i;
        block->loop = NULL;
        for (uint32_t k = block->predecessors.count; k--;) {
            if (!steps[block->predecessors.items[k]->id])
                block_remove_predecessor(block, k);
        }
    }
    return blocks;
}

static void find_dominators(block_list blocks)
{
    for (uint32_t i = 1; i < blocks.count; i++) {
        struct block *block = blocks.items[i], *dominator = NULL;
        VECTOR_FOR_EACH(predecessor, &block->predecessors) {
            if ((*predecessor)->index < i)
                dominator = dominator ? common_dominator(dominator, *predecessor) : *predecessor;
        }
        block_set_dominator(block, dominator);
    }
}

/* Walks back from the header's back edges. Inner loops are already known, and are stepped over. */
static void find_loop(struct graph *graph, struct block *header, block_list *pending)
{
    VECTOR_FOR_EACH(predecessor, &header->predecessors) {
        /* Without dominance the graph is broken, which is for the verifier to say. */
        if ((*predecessor)->index >= header->index && block_dominates(header, *predecessor))
            VECTOR_PUSH(graph->arena, pending, *predecessor);
    }
    if (!pending->count)
        return;
    struct loop *loop = header->loop = ARENA_NEW(graph->arena, struct loop);
    loop->header = header;
    while (pending->count) {
        struct block *block = VECTOR_POP(pending);
        struct loop *inner = block->loop;
        while (inner && inner->outer)
            inner = inner->outer;
        if (inner == loop)
            continue;
        if (inner) {
            inner->outer = loop;
            loop->has_inner_loops = true;
            block = inner->header;
        } else {
            block->loop = loop;
        }
        VECTOR_FOR_EACH(predecessor, &block->predecessors)
            VECTOR_PUSH(graph->arena, pending, *predecessor);
    }
}

/* Gives each loop a range of places as large as it is, and fills the ranges in the old order. */
static void gather_loops(struct graph *graph, block_list blocks)
{
    uint32_t *sizes = ARENA_ARRAY(graph->scratch, uint32_t, graph->block_count);
    for (uint32_t i = blocks.count; i--;) {
        struct block *block = blocks.items[i];
        struct loop *outer = block_is_loop_header(block) ? block->loop->outer : block->loop;
        sizes[block->id]++;
        if (outer)
            sizes[outer->header->id] += sizes[block->id];
    }
    graph->blocks = (block_list){ARENA_ARRAY(graph->arena, struct block *, blocks.count),
                                 blocks.count, blocks.count};
    graph->loops.count = 0;
    uint32_t next_outside = 0;
    VECTOR_FOR_EACH(each, &blocks) {
        struct block *block = *each;
        struct loop *outer = block_is_loop_header(block) ? block->loop->outer : block->loop;
        block->index = outer ? outer->last_index + 1 : next_outside;
        *(outer ? &outer->last_index : &next_outside) += sizes[block->id];
        graph->blocks.items[block->index] = block;
        if (block_is_loop_header(block)) {
            block->loop->last_index = block->index;
            block->loop->depth = outer ? outer->depth + 1 : 1;
            VECTOR_PUSH(graph->arena, &graph->loops, block->loop);
        }
    }
}

/* By the index of a loop's header. */
struct loop_estimate {
    float repeats;
    float exit_scale; /* Makes up for the cap, so that a loop is left as often as it is entered. */
};

static float edge_frequency(const struct block *from, const struct block *to,
                            const struct loop_estimate *estimates)
{
    float frequency = from->frequency * (from->successors.count > 1 ? to->probability : 1);
    for (const struct loop *left = from->loop; left && !loop_contains(left, to); left = left->outer)
        frequency *= estimates[left->header->index].exit_scale;
    return frequency;
}

/* Frequencies relative to `first`, given the estimates of the inner loops. */
static void spread_frequency(struct graph *graph, uint32_t first, uint32_t last,
                             const struct loop_estimate *estimates)
{
    graph->blocks.items[first]->frequency = 1;
    for (uint32_t i = first + 1; i <= last; i++) {
        struct block *block = graph->blocks.items[i];
        float sum = 0;
        VECTOR_FOR_EACH(from, &block->predecessors)
            sum += (*from)->index < i ? edge_frequency(*from, block, estimates) : 0;
        sum *= block_is_loop_header(block) ? estimates[i].repeats : 1;
        block->frequency = sum < 1e-12F ? 1e-12F : sum > 1e12F ? 1e12F : sum;
    }
}

static void estimate_loop(struct graph *graph, const struct loop *loop,
                          struct loop_estimate *estimates)
{
    spread_frequency(graph, loop->header->index, loop->last_index, estimates);
    float leaves = 0;
    for (uint32_t i = loop->header->index; i <= loop->last_index; i++) {
        const struct block *block = graph->blocks.items[i];
        VECTOR_FOR_EACH(to, &block->successors) {
            float frequency = edge_frequency(block, *to, estimates);
            leaves += loop_contains(loop, *to) ? 0 : frequency;
        }
    }
    struct loop_estimate *estimate = &estimates[loop->header->index];
    estimate->repeats = leaves * MAX_REPEATS > 1 ? 1 / leaves : MAX_REPEATS;
    if (leaves > 1e-12F)
        estimate->exit_scale = 1 / (leaves * estimate->repeats);
}

static void estimate_frequencies(struct graph *graph)
{
    struct loop_estimate *estimates =
        ARENA_ARRAY(graph->scratch, struct loop_estimate, graph->blocks.count);
    VECTOR_FOR_EACH(loop, &graph->loops)
        estimates[(*loop)->header->index].exit_scale = 1;
    for (uint32_t i = graph->loops.count; i--;)
        estimate_loop(graph, graph->loops.items[i], estimates);
    spread_frequency(graph, 0, graph->blocks.count - 1, estimates);
}

void graph_order(struct graph *graph)
{
    block_list blocks = reverse_postorder(graph), pending = {0};
    find_dominators(blocks);
    for (uint32_t i = blocks.count; i--;)
        find_loop(graph, blocks.items[i], &pending);
    gather_loops(graph, blocks);
    estimate_frequencies(graph);
    graph->needs_order = false;
}
