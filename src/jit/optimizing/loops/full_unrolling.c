/* Unrolls completely a loop that runs a small, constant number of times. Its indices become
 * constants, so the arrays that it walks, such as those of variable arguments, can be removed.
 *
 * Each iteration is copied to before the loop, without the exit, and the loop itself is left to
 * make the last test. So code after it still uses the loop's own values. A loop with other exits is
 * left alone. */
#include "jit/optimizing/loops/loop_copy.h"

enum {
    MAX_ITERATIONS = 16,
    MAX_UNROLLED_NODES = 400
};

/* -1 if it is not to be unrolled. */
static int iteration_count(const struct loop *loop, const struct counted_loop *counted)
{
    const struct node *start = counted->counter->inputs[0];
    if (!is_constant(start) || !is_constant(counted->limit) || start->type != JAVA_INT ||
        counted->test->operation != OP_BRANCH)
        return -1;
    int size = 0, count = 0;
    FOR_EACH_LOOP_BLOCK(block, loop) {
        FOR_EACH_NODE(node, block)
            size += node->operation != OP_CHECKPOINT;
        VECTOR_FOR_EACH(successor, &block->successors) {
            if (!loop_contains(loop, *successor) && block != counted->test->block)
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

static void unroll(struct loop_copy *copy, int count)
{
    struct block *header = copy->loop->header, *end = open_loop_entry(copy->loop);
    loop_copy_begin(copy);
    for (struct node *phi = header->first; phi->operation == OP_PHI; phi = phi->next)
        copy->values[phi->id] = phi->inputs[0];
    while (count--)
        end = copy_iteration(copy, end);
    for (struct node *phi = header->first; phi->operation == OP_PHI; phi = phi->next)
        phi->inputs[0] = copy->values[phi->id];
    close_loop_entry(copy->loop, end);
    keep_only_successor(header->graph, copy->counted.test->block, copy->counted.exit);
    header->graph->is_unchanged = false;
}

void unroll_short_loops(struct graph *graph)
{
    struct loop_copy copy = {0};
    graph->is_unchanged = true;
    VECTOR_FOR_EACH(loop, &graph->loops) {
        int count = loop_copy_match(&copy, *loop) ? iteration_count(*loop, &copy.counted) : -1;
        if (count >= 0)
            unroll(&copy, count);
    }
}
