/* Copying an iteration, for unrolling and unswitching. */
#include "jit/optimizing/loops/loop_copy.h"

enum {
    MAX_GRAPH_NODES = 30000
};

static struct node *copy_of(struct state_mapper *mapper, struct node *value, UNUSED bool is_lock)
{
    const struct loop_copy *copy = (struct loop_copy *)mapper;
    return is_invariant(copy->loop, value) ? value : copy->values[value->id];
}

bool loop_copy_match(struct loop_copy *copy, const struct loop *loop)
{
    copy->loop = loop;
    return !loop->has_inner_loops && loop->header->predecessors.count == 2 &&
           loop->header->graph->node_count <= MAX_GRAPH_NODES &&
           find_counted_loop(loop, &copy->counted);
}

void loop_copy_begin(struct loop_copy *copy)
{
    const struct block *header = copy->loop->header;
    struct graph *graph = header->graph;
    if (!copy->values) {
        copy->mapper = (struct state_mapper){.graph = graph, .map = copy_of};
        copy->values = ARENA_ARRAY(graph->scratch, struct node *, graph->node_count);
    }
    copy->blocks =
        ARENA_ARRAY(graph->scratch, struct block *, copy->loop->last_index - header->index + 1);
}

static struct block **block_copy(const struct loop_copy *copy, const struct block *block)
{
    return &copy->blocks[block->index - copy->loop->header->index];
}

static void copy_edges(struct loop_copy *copy, const struct block *block)
{
    struct graph *graph = copy->mapper.graph;
    struct block *twin = *block_copy(copy, block);
    for (uint32_t i = 0; block != copy->loop->header && i < block->predecessors.count; i++)
        VECTOR_PUSH(graph->arena, &twin->predecessors,
                    *block_copy(copy, block->predecessors.items[i]));
    VECTOR_FOR_EACH(successor, &block->successors) {
        float probability = (*successor)->probability;
        if (*successor == copy->loop->header) {
            node_remove(twin->last);
        } else if (loop_contains(copy->loop, *successor)) {
            VECTOR_PUSH(graph->arena, &twin->successors, *block_copy(copy, *successor));
        } else if (block->last != copy->counted.test) {
            struct block *exit = block_create(graph);
            exit->probability = probability;
            block_link(graph, twin, exit);
            VECTOR_PUSH(graph->arena, &copy->exits, exit);
        }
    }
}

static void copy_nodes(struct loop_copy *copy, const struct block *block)
{
    struct graph *graph = copy->mapper.graph;
    FOR_EACH_NODE(node, block) {
        if ((block == copy->loop->header && node->operation == OP_PHI) ||
            (node->operation == OP_POLL && !copy->poll_before) ||
            (node->operation == OP_GUARD && node == copy->counted.test))
            continue;
        struct node *twin = node == copy->counted.test ? node_create(graph, OP_JUMP, JAVA_VOID, 0)
                                                       : node_copy(graph, node);
        for (uint32_t i = 0; i < twin->input_count; i++)
            twin->inputs[i] = copy_of(&copy->mapper, twin->inputs[i], false);
        twin->state = map_state(&copy->mapper, twin->state);
        copy->values[node->id] = twin;
        if (node->operation == OP_POLL)
            node_insert_before(copy->poll_before, twin);
        else
            node_append(*block_copy(copy, block), twin);
    }
}

/* All at once, since one phi may take the value of another. */
static void advance_phis(struct loop_copy *copy)
{
    node_list next = {0};
    struct node *phi = copy->loop->header->first;
    for (; phi->operation == OP_PHI; phi = phi->next)
        VECTOR_PUSH(copy->mapper.graph->arena, &next,
                    copy_of(&copy->mapper, phi->inputs[1], false));
    while (next.count) {
        phi = phi->previous;
        copy->values[phi->id] = VECTOR_POP(&next);
    }
}

struct block *copy_iteration(struct loop_copy *copy, struct block *before)
{
    const struct loop *loop = copy->loop;
    copy->mapper.version++;
    copy->exits.count = 0;
    FOR_EACH_LOOP_BLOCK(block, loop) {
        *block_copy(copy, block) = block == loop->header ? before : block_create(block->graph);
        if (block != loop->header)
            (*block_copy(copy, block))->probability = block->probability;
    }
    FOR_EACH_LOOP_BLOCK(block, loop) {
        copy_nodes(copy, block);
        copy_edges(copy, block);
    }
    advance_phis(copy);
    return *block_copy(copy, loop->header->predecessors.items[1]);
}

struct block *open_loop_entry(const struct loop *loop)
{
    struct block *before = loop_preheader(loop), *open = block_create(before->graph);
    before->successors.count = 0;
    block_link(before->graph, before, open);
    return open;
}

void close_loop_entry(const struct loop *loop, struct block *before)
{
    node_append(before, node_create(before->graph, OP_JUMP, JAVA_VOID, 0));
    VECTOR_PUSH(before->graph->arena, &before->successors, loop->header);
    loop->header->predecessors.items[0] = before;
}
