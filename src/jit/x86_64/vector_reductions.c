/* The steps that gather a sum, a hash or the like over a vector loop's iterations. */
#include "jit/x86_64/vector_planner.h"

/* Whether the node is the reduction's phi, perhaps multiplied, and combined with other terms. */
static bool leads_to_reduction(struct vector_plan *plan, const struct node *node,
                               enum operation operation, int depth)
{
    if (node == plan->reduction)
        return true;
    if (is_invariant(plan, node) || depth > 4)
        return false;
    if (operation == OP_ADD && node->operation == OP_MULTIPLY && node->type == JAVA_INT &&
        node->inputs[0] == plan->reduction && is_constant(node->inputs[1]))
        return true;
    return node->operation == operation &&
           (leads_to_reduction(plan, node->inputs[0], operation, depth + 1) ||
            leads_to_reduction(plan, node->inputs[1], operation, depth + 1));
}

/* Rounding makes the order matter, so the lanes are added in turn. That pays for slow terms. */
static void add_floating_sum(struct planner *planner)
{
    struct vector_plan *plan = planner->plan;
    struct node *sum = plan->reduction->inputs[1];
    if (sum->operation != OP_ADD || plan->direction < 0 || plan->width != AVX2_SIZE ||
        (sum->inputs[0] != plan->reduction && sum->inputs[1] != plan->reduction)) {
        fail(planner);
        return;
    }
    struct vector_step step = step_of(plan, STEP_ACCUMULATE, sum, sum->type);
    step.left = step_for(planner, sum->inputs[sum->inputs[0] == plan->reduction]);
    bool is_slow = false;
    for (int i = 0; i < plan->step_count; i++)
        is_slow |= plan->steps[i].opcode >= X_VDIVPS && plan->steps[i].opcode <= X_VSQRTPD;
    if (!is_slow)
        fail(planner);
    add_step(planner, step);
    plan->combination = X_ADDS;
    plan->factor = 1;
}

static void add_integer_reduction(struct planner *planner)
{
    struct vector_plan *plan = planner->plan;
    struct node *node = as_unconditional_sum(
        planner->graph, plan->reduction, as_extreme(planner->graph, plan->reduction->inputs[1]));
    enum operation operation = node->operation;
    if (node == plan->reduction || operation == OP_MULTIPLY || !(node_effects(node) & COMMUTES) ||
        !leads_to_reduction(plan, node, operation, 0)) {
        fail(planner);
        return;
    }
    plan->combination = lane_opcode(plan, operation, node->type);
    if (!plan->combination)
        fail(planner);
    while (node->operation == operation) {
        bool goes_left = leads_to_reduction(plan, node->inputs[0], operation, 0);
        struct vector_step step = step_of(plan, STEP_ACCUMULATE, node, node->type);
        step.left = step_for(planner, node->inputs[goes_left]);
        add_step(planner, step);
        node = node->inputs[!goes_left];
    }
    plan->factor = node == plan->reduction ? 1 : (int32_t)node->inputs[1]->integer;
    if (plan->factor != 1 && plan->direction < 0)
        fail(planner);
}

void add_reduction(struct planner *planner)
{
    if (is_floating_type(planner->plan->reduction->type))
        add_floating_sum(planner);
    else
        add_integer_reduction(planner);
}
