/* Removes the polls that are not needed, and the markers, whose states would keep
 * values alive. An innermost loop that counts an int without wrapping ends soon enough by itself.
 */
#include "jit/optimizing/passes.h"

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
    FOR_EACH_BLOCK(block, graph) {
        bool is_due = needs_poll(block);
        FOR_EACH_NODE(node, block) {
            if (node->operation == OP_POLL && is_due)
                is_due = false;
            else if (node->operation == OP_POLL || node->operation == OP_LOOP_ENTRY)
                node_remove(node);
        }
    }
}

void remove_checkpoints(struct graph *graph)
{
    FOR_EACH_BLOCK(block, graph) {
        FOR_EACH_NODE(node, block) {
            if (node->operation == OP_CHECKPOINT)
                node_remove(node);
        }
    }
}
