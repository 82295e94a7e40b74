/* Unrolls completely a loop that runs a small, constant number of times. Its indices become
 * constants, so the arrays that it walks, such as those of variable arguments, can be removed.
 *
 * Each iteration is copied to before the loop, without the exit, and the loop itself is left to
 * make the last test. So code after it still uses the loop's own values. A loop with other exits is
 * left alone. */
#include "jit/optimizing/loops.h"
#include "jit/optimizing/state_mapper.h"

enum {
    MAX_ITERATIONS = 16,
    MAX_UNROLLED_NODES = 400,
    MAX_GRAPH_NODES = 30000
};

struct unrolling {
    struct state_mapper mapper;
    const struct loop *loop;
    struct counted_loop counted;
    struct node **copies;  /* By the id of a node in the loop. */
    struct block **blocks; /* By the position of a block in the loop. */
};

static struct node *copy_of(struct state_mapper *mapper, struct node *value, UNUSED bool is_lock)
{
    const struct unrolling *unrolling = (struct unrolling *)mapper;
    return is_invariant(unrolling->loop, value) ? value : unrolling->copies[value->id];
}

static struct block *block_copy(const struct unrolling *unrolling, const struct block *block)
{
    return unrolling->blocks[block->index - unrolling->loop->header->index];
}

/* -1 if it is not to be unrolled. */
static int iteration_count(const struct graph *graph, const struct loop *loop,
                           const struct counted_loop *counted)
{
    const struct node *start = counted->counter->inputs[0];
    if (!is_constant(start) || !is_constant(counted->limit) || loop->has_inner_loops ||
        loop->header->predecessors.count != 2)
        return -1;
    int size = 0, count = 0;
    for (uint32_t i = loop->header->index; i <= loop->last_index; i++) {
        const struct block *block = graph->blocks.items[i];
        FOR_EACH_NODE(node, block)
            size += node->operation != OP_CHECKPOINT;
        VECTOR_FOR_EACH(successor, &block->successors) {
            if (!loop_contains(loop, *successor) && block != counted->test)
                return -1;
        }
    }
    for (int32_t value = (int32_t)(start->integer + counted->offset); count <= MAX_ITERATIONS;
         value += (int32_t)counted->step, count++) {
        if (!(counted->condition & (value < counted->limit->integer    ? IF_LESS
                                    : value == counted->limit->integer ? IF_EQUAL
                                                                       : IF_GREATER)))
            return count * size <= MAX_UNROLLED_NODES ? count : -1;
    }
    return -1;
}

static void copy_block(struct unrolling *unrolling, const struct block *block)
{
    struct graph *graph = unrolling->mapper.graph;
    struct block *copy = block_copy(unrolling, block);
    bool is_header = block == unrolling->loop->header;
    copy->probability = block->probability;
    FOR_EACH_NODE(node, block) {
        if ((is_header && node->operation == OP_PHI) || node->operation == OP_POLL)
            continue;
        struct node *twin = node == unrolling->counted.test->last
                                ? node_create(graph, OP_JUMP, JAVA_VOID, 0)
                                : node_copy(graph, node);
        for (uint32_t i = 0; i < twin->input_count; i++)
            twin->inputs[i] = copy_of(&unrolling->mapper, twin->inputs[i], false);
        twin->state = map_state(&unrolling->mapper, twin->state);
        node_append(copy, unrolling->copies[node->id] = twin);
    }
    for (uint32_t i = 0; !is_header && i < block->predecessors.count; i++)
        VECTOR_PUSH(graph->arena, &copy->predecessors,
                    block_copy(unrolling, block->predecessors.items[i]));
    VECTOR_FOR_EACH(successor, &block->successors) {
        if (loop_contains(unrolling->loop, *successor))
            VECTOR_PUSH(graph->arena, &copy->successors,
                        *successor == unrolling->loop->header ? *successor
                                                              : block_copy(unrolling, *successor));
    }
}

static void peel_iteration(struct unrolling *unrolling)
{
    struct graph *graph = unrolling->mapper.graph;
    const struct loop *loop = unrolling->loop;
    struct block *header = loop->header, *before = loop_preheader(loop);
    unrolling->mapper.version++;
    for (uint32_t i = header->index; i <= loop->last_index; i++)
        unrolling->blocks[i - header->index] = block_create(graph);
    for (struct node *phi = header->first; phi->operation == OP_PHI; phi = phi->next)
        unrolling->copies[phi->id] = phi->inputs[0];
    for (uint32_t i = header->index; i <= loop->last_index; i++)
        copy_block(unrolling, graph->blocks.items[i]);
    for (struct node *phi = header->first; phi->operation == OP_PHI; phi = phi->next)
        phi->inputs[0] = copy_of(&unrolling->mapper, phi->inputs[1], false);
    before->successors.count = 0;
    block_link(graph, before, unrolling->blocks[0]);
    header->predecessors.items[0] = block_copy(unrolling, header->predecessors.items[1]);
}

void unroll_short_loops(struct graph *graph)
{
    struct unrolling unrolling = {.mapper = {.graph = graph, .map = copy_of}};
    graph->is_unchanged = true;
    VECTOR_FOR_EACH(each, &graph->loops) {
        const struct loop *loop = unrolling.loop = *each;
        int count = find_counted_loop(graph, loop, &unrolling.counted)
                        ? iteration_count(graph, loop, &unrolling.counted)
                        : -1;
        if (count < 0 || graph->node_count > MAX_GRAPH_NODES)
            continue;
        if (graph->is_unchanged)
            unrolling.copies = ARENA_ARRAY(graph->scratch, struct node *, graph->node_count);
        unrolling.blocks =
            ARENA_ARRAY(graph->scratch, struct block *, loop->last_index - loop->header->index + 1);
        while (count--)
            peel_iteration(&unrolling);
        keep_only_successor(graph, unrolling.counted.test, unrolling.counted.exit);
        graph->is_unchanged = false;
    }
}
