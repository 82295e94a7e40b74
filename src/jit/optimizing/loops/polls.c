/* Removes the polls that are not needed, and the loop entries, whose states would keep values
 * alive. An innermost loop that counts an int without wrapping ends soon enough by itself. A loop
 * that seldom repeats, such as one along a hash chain, polls only when it does. */
#include "jit/optimizing/loops/loops.h"
#include "jit/optimizing/state_mapper.h"

static const float FEW_ITERATIONS = 2;

struct back_edge {
    struct state_mapper mapper;
    const struct block *header;
};

static struct node *next_value(struct state_mapper *mapper, struct node *value, UNUSED bool is_lock)
{
    return value->block == ((struct back_edge *)mapper)->header ? value->inputs[1] : value;
}

/* Only phis may precede it, or its state could name other values of the header. */
static void move_to_back_edge(struct back_edge *edge, struct node *poll)
{
    const struct block *header = edge->header = poll->block;
    if (header->predecessors.count != 2 || loop_iterations(header->loop) >= FEW_ITERATIONS ||
        (poll->previous && poll->previous->operation != OP_PHI))
        return;
    edge->mapper.version++;
    poll->state = map_state(&edge->mapper, poll->state);
    node_remove(poll);
    node_insert_before(header->predecessors.items[1]->last, poll);
}

static bool needs_poll(const struct block *block)
{
    if (!block_is_loop_header(block))
        return false;
    for (const struct node *phi = block->first;
         phi->operation == OP_PHI && !block->loop->has_inner_loops; phi = phi->next) {
        bool may_wrap;
        if (phi->type == JAVA_INT && induction_step(phi, &may_wrap) && !may_wrap)
            return false;
    }
    return true;
}

void remove_polls(struct graph *graph)
{
    node_list kept = {0};
    FOR_EACH_BLOCK(block, graph) {
        bool is_due = needs_poll(block);
        FOR_EACH_NODE(node, block) {
            if (node->operation == OP_POLL && is_due) {
                VECTOR_PUSH(graph->scratch, &kept, node);
                is_due = false;
            } else if (node->operation == OP_POLL || node->operation == OP_LOOP_ENTRY) {
                node_remove(node);
            }
        }
    }
    struct back_edge edge = {.mapper = {.graph = graph, .map = next_value}};
    VECTOR_FOR_EACH(poll, &kept)
        move_to_back_edge(&edge, *poll);
}
