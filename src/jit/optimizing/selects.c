/* Replaces a branch that only chooses between cheap values by selects, if those are constants or
 * the branch is hard to predict. */
#include "jit/optimizing/passes.h"

enum {
    MAX_ARM_NODES = 2,
    MAX_SELECTS = 2
};

/* A branch more biased than this is predicted well, and a select would only wait for both sides. */
static const float MIN_PROBABILITY = 0.15F;

static bool is_cheap(const struct node *node)
{
    if (node->operation == OP_DIVIDE && is_constant(node->inputs[1]))
        return node->inputs[1]->integer > 0 && __builtin_popcountll(node->inputs[1]->integer) == 1;
    return (operations[node->operation].effects & (PURE | GUARDED)) == PURE &&
           node->operation != OP_IS_INSTANCE;
}

static bool is_cheap_arm(const struct block *arm, uint32_t *cost)
{
    uint32_t count = 0;
    for (const struct node *node = arm->first; node != arm->last; node = node->next) {
        if (node->operation == OP_CHECKPOINT)
            continue;
        if (!is_integer_type(node->type) || !is_cheap(node))
            return false;
        count++;
    }
    *cost += count;
    return arm->last->operation == OP_JUMP && count <= MAX_ARM_NODES;
}

static bool pays(const struct block *merge, const uint32_t sides[2], uint32_t cost,
                 float probability)
{
    uint32_t selects = 0;
    for (const struct node *phi = merge->first; phi->operation == OP_PHI; phi = phi->next) {
        const struct node *one = phi->inputs[sides[0]], *other = phi->inputs[sides[1]];
        if (one == other)
            continue;
        if (!is_integer_type(phi->type))
            return false;
        selects++;
        cost += !is_constant(one) || !is_constant(other) ||
                (uint64_t)(one->integer | other->integer) > 1;
    }
    return selects <= MAX_SELECTS &&
           (!cost || (probability > MIN_PROBABILITY && probability < 1 - MIN_PROBABILITY));
}

static void move_up(struct block *arm, struct node *branch)
{
    FOR_EACH_NODE(node, arm) {
        if (node == arm->last)
            break;
        node_remove(node);
        if (node->operation != OP_CHECKPOINT) {
            node->facts = facts_unknown(node->type);
            node_insert_before(branch, node);
        }
    }
}

static void convert(struct graph *graph, struct block *block)
{
    struct block *yes = block->successors.items[0], *no = block->successors.items[1];
    uint32_t cost = 0;
    if (!is_cheap_arm(yes, &cost) || !is_cheap_arm(no, &cost) ||
        yes->successors.items[0] != no->successors.items[0])
        return;
    struct block *merge = yes->successors.items[0];
    struct node *branch = block->last;
    uint32_t sides[] = {block_predecessor_index(merge, yes), block_predecessor_index(merge, no)};
    if (!pays(merge, sides, cost, yes->probability))
        return;
    move_up(yes, branch);
    move_up(no, branch);
    for (struct node *phi = merge->first; phi->operation == OP_PHI; phi = phi->next) {
        if (phi->inputs[sides[0]] == phi->inputs[sides[1]])
            continue;
        struct node *select = NODE(graph, OP_SELECT, phi->type, branch->inputs[0],
                                   branch->inputs[1], phi->inputs[sides[0]], phi->inputs[sides[1]]);
        select->condition = branch->condition;
        select->position = branch->position;
        node_insert_before(branch, select);
        phi->inputs[sides[0]] = select;
    }
    keep_only_successor(graph, block, 0);
    graph->is_unchanged = false;
}

void convert_to_selects(struct graph *graph)
{
    graph->is_unchanged = true;
    FOR_EACH_BLOCK(block, graph) {
        if (block->last->operation == OP_BRANCH)
            convert(graph, block);
    }
}
