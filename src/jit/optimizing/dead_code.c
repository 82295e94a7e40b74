/* Dead code elimination: keeps what has an effect, and all that it uses, through states too. */
#include "jit/optimizing/passes.h"

static bool must_stay(const struct node *node)
{
    if (node->operation == OP_NEW_INSTANCE || node->operation == OP_BOX)
        return false;
    if (node->operation == OP_NEW_ARRAY) /* A long one must still run out of memory. */
        return node->inputs[1]->facts.high > UINT16_MAX;
    return node_effects(node) & (WRITES | EFFECT | COLLECTS | THROWS | ENDS_BLOCK) ||
           node->flags & NODE_VOLATILE || node->operation == OP_PARAMETER;
}

static void mark(struct graph *graph, bool *is_live, node_list *pending, struct node *node)
{
    if (node && !is_live[node->id]) {
        is_live[node->id] = true;
        VECTOR_PUSH(graph->scratch, pending, node);
    }
}

void remove_dead_code(struct graph *graph)
{
    bool *is_live = ARENA_ARRAY(graph->scratch, bool, graph->node_count);
    node_list pending = {0};
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block) {
            if (must_stay(node))
                mark(graph, is_live, &pending, node);
            while (pending.count) {
                struct node *live = VECTOR_POP(&pending);
                for (uint32_t i = 0; i < live->input_count; i++)
                    mark(graph, is_live, &pending, live->inputs[i]);
                mark(graph, is_live, &pending, live->state);
            }
        }
    }
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block) {
            if (!is_live[node->id])
                node_remove(node);
        }
    }
}

/* Once no allocation can sink any more, their states would only keep values alive. */
void remove_checkpoints(struct graph *graph)
{
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block) {
            if (node->operation == OP_CHECKPOINT)
                node_remove(node);
        }
    }
}
