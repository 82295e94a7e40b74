/* Turns `x >= low && x <= high`, and its negation, into one unsigned comparison. One branch is
 * predicted better than two, and may then become a select. */
#include "jit/optimizing/passes.h"

static bool has_only_checkpoints(const struct block *block)
{
    const struct node *node = block->first;
    while (node->operation == OP_CHECKPOINT)
        node = node->next;
    return node == block->last;
}

static void drop_checkpoints(struct block *block)
{
    while (block->first != block->last)
        node_remove(block->first);
}

/* Narrows `range` to the values for which the block's branch takes that way. */
static bool restrict_range(const struct block *block, uint32_t way, const struct node *value,
                           struct facts *range)
{
    const struct node *branch = block->last;
    if (branch->operation != OP_BRANCH || branch->inputs[0] != value ||
        !is_constant(branch->inputs[1]))
        return false;
    enum condition condition =
        way ? condition_negate(branch->condition, JAVA_INT) : branch->condition;
    int64_t bound = branch->inputs[1]->integer, margin = !(condition & IF_EQUAL);
    if ((condition & ~IF_EQUAL) == IF_LESS && range->high == INT32_MAX)
        range->high = bound - margin;
    else if ((condition & ~IF_EQUAL) == IF_GREATER && range->low == INT32_MIN)
        range->low = bound + margin;
    else
        return false;
    return range->low <= range->high;
}

static bool lead_to_the_same(const struct block *one, const struct block *other)
{
    if (one->last->operation != OP_JUMP || other->last->operation != OP_JUMP ||
        one->successors.items[0] != other->successors.items[0] || !has_only_checkpoints(one) ||
        !has_only_checkpoints(other))
        return false;
    const struct block *merge = one->successors.items[0];
    uint32_t sides[] = {block_predecessor_index(merge, one), block_predecessor_index(merge, other)};
    for (const struct node *phi = merge->first; phi->operation == OP_PHI; phi = phi->next) {
        if (phi->inputs[sides[0]] != phi->inputs[sides[1]])
            return false;
    }
    return true;
}

/* `way` and `second_way` are the successors towards the values inside the range. */
static bool merge(struct graph *graph, struct block *first, uint32_t way, uint32_t second_way)
{
    struct block *second = first->successors.items[way];
    struct node *value = first->last->inputs[0], *branch = second->last;
    struct facts range = facts_unknown(JAVA_INT);
    if (!restrict_range(first, way, value, &range) ||
        !restrict_range(second, second_way, value, &range) || range.high - range.low > INT32_MAX ||
        !has_only_checkpoints(second))
        return false;
    struct block *inside = second->successors.items[second_way],
                 *outside = second->successors.items[!second_way];
    if (!lead_to_the_same(first->successors.items[!way], outside))
        return false;
    /* Their states assume that the first test has passed. */
    drop_checkpoints(second);
    drop_checkpoints(outside);
    struct node *distance = node_insert_for(
        branch, NODE(graph, OP_ADD, JAVA_INT, value, int_constant(graph, (int32_t)-range.low)));
    struct comparison is_inside = {distance, IF_NOT_ABOVE,
                                   int_constant(graph, (int32_t)(range.high - range.low))};
    node_set_comparison(branch, second_way ? comparison_negate(is_inside) : is_inside);
    inside->probability *= second->probability;
    outside->probability = 1 - inside->probability;
    keep_only_successor(graph, first, way);
    graph->is_unchanged = false;
    return true;
}

void merge_range_tests(struct graph *graph)
{
    graph->is_unchanged = true;
    FOR_EACH_BLOCK(block, graph) {
        const struct node *value =
            block->last->operation == OP_BRANCH ? block->last->inputs[0] : NULL;
        /* A loop's counter keeps its tests, which the loop passes read. */
        if (!value || value->type != JAVA_INT ||
            (value->operation == OP_PHI && block_is_loop_header(value->block)))
            continue;
        for (uint32_t ways = 0; ways < 4 && !merge(graph, block, ways / 2, ways % 2); ways++)
            continue;
    }
}
