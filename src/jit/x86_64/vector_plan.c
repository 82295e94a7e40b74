/* Recognizes a loop that can be run in vectors, and plans its accesses, tests and registers. */
#include "jit/x86_64/vector_planner.h"

#include "jit/compilation.h"
#include "jit/x86_64/processor.h"

#include <stdlib.h>

enum {
    LARGEST_OFFSET = 1 << 20,
    MOST_REDUCTIONS = 3,
    ADDRESS_REGISTER_LIMIT = 9,
    STRESSED_ADDRESS_REGISTER_LIMIT = 4,
    LEAST_TRIPS = 12,
    LEAST_SEARCH_TRIPS = 32,  /* The last vector is wasted. */
    LEAST_AVX512_TRIPS = 128, /* Wider vectors leave more iterations to the scalar loop. */
};

static struct node *combine(struct planner *planner, enum operation operation, struct node *left,
                            struct node *right)
{
    node_list *sums = &planner->plan->sums;
    if (!left && operation == OP_ADD)
        return right;
    left = left ?: int_constant(planner->graph, 0);
    VECTOR_FOR_EACH(sum, sums) {
        if ((*sum)->operation == operation && (*sum)->inputs[0] == left &&
            (*sum)->inputs[1] == right)
            return *sum;
    }
    VECTOR_PUSH(planner->graph->arena, sums,
                NODE(planner->graph, operation, JAVA_INT, left, right));
    return VECTOR_LAST(sums);
}

/* Adds to `offset`; false unless the node is the counter plus invariants. */
static bool find_offset(struct planner *planner, struct node *node, struct offset *offset)
{
    const struct vector_plan *plan = planner->plan;
    while (node != plan->counter) {
        bool adds = node->operation == OP_ADD;
        if ((!adds && node->operation != OP_SUBTRACT) || node->type != JAVA_INT ||
            is_invariant(plan, node))
            return false;
        bool left_varies = !is_invariant(plan, node->inputs[0]);
        struct node *term = node->inputs[left_varies];
        if (!is_invariant(plan, term) || (!adds && !left_varies))
            return false;
        if (adds && is_constant(term) && term->integer > -LARGEST_OFFSET &&
            term->integer < LARGEST_OFFSET)
            offset->constant += (int32_t)term->integer;
        else
            offset->variable = combine(planner, node->operation, offset->variable, term);
        node = node->inputs[!left_varies];
    }
    return offset->constant > -LARGEST_OFFSET && offset->constant < LARGEST_OFFSET;
}

static bool forks(const struct vector_plan *plan, const struct block *block)
{
    return block->last->operation == OP_BRANCH &&
           loop_contains(plan->loop, block->successors.items[0]) &&
           loop_contains(plan->loop, block->successors.items[1]);
}

/* Whether it is one of the two sides of a branch that stays in the loop. */
static bool is_arm(const struct vector_plan *plan, const struct block *block)
{
    return block->predecessors.count == 1 && forks(plan, block->predecessors.items[0]);
}

/* Both arms run for all lanes, with masked accesses, which older processors do slowly. */
static void add_fork(struct planner *planner, const struct block *block)
{
    const struct block *yes = block->successors.items[0], *no = block->successors.items[1];
    if (!may_use_avx512() || yes->last->operation != OP_JUMP || no->last->operation != OP_JUMP ||
        yes->successors.items[0] != no->successors.items[0] ||
        block->last->inputs[0]->type == JAVA_REFERENCE)
        fail(planner);
    planner->has_arms = true;
}

static int mask_of_arm(struct planner *planner, const struct block *arm, int size)
{
    const struct block *fork = arm->predecessors.items[0];
    bool inverts;
    struct vector_step compare = comparison_step(planner, fork->last, &inverts);
    struct vector_step opposite =
        step_of(planner->plan, STEP_OPERATE, NULL, fork->last->inputs[0]->type);
    if (compare.size != size)
        return fail(planner);
    opposite.left = add_step(planner, compare);
    if (inverts != (fork->successors.items[0] == arm))
        return opposite.left;
    opposite.opcode = X_VPXOR;
    opposite.right =
        step_for(planner, constant_of(planner->graph, fork->last->inputs[0]->type, -1));
    return add_step(planner, opposite);
}

static void add_access(struct planner *planner, struct node *node)
{
    const struct vector_plan *plan = planner->plan;
    bool stores = node->operation == OP_STORE_ELEMENT;
    enum java_type type = java_types[node->memory_type].on_stack;
    int size = java_types[node->memory_type].size;
    struct vector_step step = step_of(plan, stores ? STEP_STORE : STEP_LOAD, node, type);
    if (type == JAVA_REFERENCE || node->flags & NODE_VOLATILE ||
        !is_invariant(plan, node->inputs[0]) ||
        !find_offset(planner, node->inputs[1], &step.offset) ||
        (stores && size < lane_size(plan, type) &&
         (step.size != AVX2_SIZE || plan->width != AVX2_SIZE)))
        fail(planner);
    step.input = input_for(planner, node->inputs[0], true);
    if (step.offset.variable)
        step.offset_input = input_for(planner, step.offset.variable, true);
    if (stores) {
        struct node *value = node->inputs[2];
        if (value->operation == OP_NARROW && java_types[value->memory_type].size >= size)
            value = value->inputs[0];
        step.left = step_for(planner, value);
        planner->has_stored = true;
    }
    if (is_arm(plan, node->block)) {
        /* Loads too, since the branch may be all that keeps the index in bounds. */
        if (size != lane_size(plan, type) || (!stores && step.offset.variable))
            fail(planner);
        step.mask = mask_of_arm(planner, node->block, step.size);
    }
    add_step(planner, step);
}

/* A test of the data. The vector is then given up, so it must not have stored anything. */
static void add_exit(struct planner *planner, struct node *test, bool stays_if_true)
{
    if (planner->has_stored || planner->plan->reduction ||
        test->inputs[0]->type == JAVA_REFERENCE) {
        fail(planner);
        return;
    }
    bool inverts;
    struct vector_step compare = comparison_step(planner, test, &inverts);
    struct vector_step leave = step_of(planner->plan, STEP_LEAVE, NULL, test->inputs[0]->type);
    leave.left = add_step(planner, compare);
    leave.number = stays_if_true == inverts ? 0 : leave.size == AVX2_SIZE ? -1 : UINT16_MAX;
    add_step(planner, leave);
    planner->plan->may_leave = true;
}

static void add_test(struct planner *planner, struct node *test, bool stays_if_true)
{
    struct vector_plan *plan = planner->plan;
    bool limit_is_first = is_invariant(plan, test->inputs[0]);
    struct bound bound = {.limit = test->inputs[!limit_is_first]};
    if (!is_invariant(plan, bound.limit) ||
        !find_offset(planner, test->inputs[limit_is_first], &bound.offset)) {
        add_exit(planner, test, stays_if_true);
        return;
    }
    bound.condition = stays_if_true ? test->condition : condition_negate(test->condition, JAVA_INT);
    if (limit_is_first)
        bound.condition = condition_mirror(bound.condition);
    bool goes_down_to_limit = plan->direction < 0 && (bound.condition & ~IF_EQUAL) == IF_GREATER;
    if (!(bound.condition & IF_LESS) && !goes_down_to_limit)
        fail(planner);
    VECTOR_PUSH(planner->graph->arena, &plan->bounds, bound);
}

static void add_node(struct planner *planner, struct node *node)
{
    const struct loop *loop = planner->plan->loop;
    switch (node->operation) {
    case OP_LOAD_ELEMENT:
    case OP_STORE_ELEMENT:
        add_access(planner, node);
        break;
    case OP_GUARD:
        add_test(planner, node, true);
        break;
    case OP_BRANCH:
        if (forks(planner->plan, node->block))
            add_fork(planner, node->block);
        else
            add_test(planner, node, loop_contains(loop, node->block->successors.items[0]));
        break;
    case OP_JUMP:
    case OP_POLL:
        break;
    default:
        if (node_effects(node) & ~(PURE | COMMUTES | GUARDED))
            fail(planner);
    }
}

static int take_vector_register(struct planner *planner, uint32_t *busy)
{
    int reg = FLOAT_SCRATCH_REGISTER - 1;
    while (*busy >> reg & 1)
        reg--;
    if (reg < XMM0)
        return fail(planner);
    *busy |= 1U << reg;
    planner->plan->registers |= 1U << reg;
    return reg;
}

/* A step's register differs from those of its inputs. */
static void assign_vector_registers(struct planner *planner)
{
    struct vector_plan *plan = planner->plan;
    struct vector_step *end = plan->steps + plan->step_count;
    uint32_t busy = 0;
    if (plan->reduction)
        plan->accumulator = take_vector_register(planner, &busy);
    for (struct vector_step *step = plan->steps; step < end; step++) {
        if (step->kind == STEP_BROADCAST || step->kind == STEP_COUNTER)
            step->reg = take_vector_register(planner, &busy);
    }
    for (struct vector_step *step = plan->steps; step < end && !planner->has_failed; step++) {
        if (step->kind < STEP_LOAD)
            continue;
        step->reg = take_vector_register(planner, &busy);
        for (const struct vector_step *done = plan->steps; done <= step; done++) {
            if (done->kind >= STEP_LOAD && done->last_use == step - plan->steps && done->reg >= 0)
                busy &= ~(1U << done->reg);
        }
    }
}

/* The first reduction goes in `reductions[0]`, and so on. */
static bool find_phis(struct vector_plan *plan, struct node *reductions[MOST_REDUCTIONS])
{
    const struct block *header = plan->loop->header;
    int count = 0;
    for (struct node *phi = header->first; phi->operation == OP_PHI; phi = phi->next) {
        const struct node *next = phi->inputs[1];
        if (!plan->counter && phi->type == JAVA_INT && next->operation == OP_ADD &&
            next->inputs[0] == phi && is_constant(next->inputs[1]) &&
            llabs(next->inputs[1]->integer) == 1) {
            plan->counter = phi;
            plan->direction = (int)next->inputs[1]->integer;
        } else if (count == MOST_REDUCTIONS || phi->type == JAVA_REFERENCE) {
            return false;
        } else {
            reductions[count++] = phi;
        }
    }
    return plan->counter;
}

static bool try_lanes(struct graph *graph, struct vector_plan *plan, bool may_store)
{
    struct planner planner = {.graph = graph, .plan = plan};
    for (uint32_t i = plan->loop->header->index; i <= plan->loop->last_index; i++) {
        for (struct node *node = graph->blocks.items[i]->first; node && !planner.has_failed;
             node = node->next)
            add_node(&planner, node);
    }
    if (plan->reduction)
        add_reduction(&planner);
    if (planner.has_stored && !may_store)
        return false;
    bool does_work = plan->reduction || plan->may_leave || planner.has_stored;
    for (int i = 0; i < plan->step_count; i++) {
        const struct vector_step *step = &plan->steps[i];
        /* A test of the counter against the data may be all that keeps the next index in bounds. */
        if ((step->kind == STEP_COUNTER && (plan->may_leave || planner.has_arms)) ||
            step->size < plan->width / 2 || step->size > plan->width ||
            (step->size == AVX512_SIZE &&
             (step->kind == STEP_COMPARE || step->kind == STEP_TRUNCATE)) ||
            ((step->kind == STEP_LOAD || step->kind == STEP_STORE) && plan->int_size < 4 &&
             java_types[step->node->memory_type].size != plan->int_size))
            return false;
    }
    assign_vector_registers(&planner);
    return !planner.has_failed && does_work && plan->bounds.count &&
           __builtin_popcountll(plan->address_inputs) <= (options.stress_register_allocation
                                                              ? STRESSED_ADDRESS_REGISTER_LIMIT
                                                              : ADDRESS_REGISTER_LIMIT);
}

/* The plans for these reductions, or the one for none. `shape` has the sizes. */
static struct vector_plan *plan_each(struct graph *graph, struct vector_plan shape,
                                     struct node *const reductions[MOST_REDUCTIONS])
{
    struct vector_plan *plans = NULL;
    for (int i = 0; i < MOST_REDUCTIONS && (!i || reductions[i]); i++) {
        struct vector_step steps[MAX_VECTOR_STEPS];
        struct vector_plan plan = shape;
        plan.steps = steps;
        plan.reduction = reductions[i];
        plan.next = plans;
        if (!try_lanes(graph, &plan, !reductions[1]))
            return NULL;
        plan.steps = arena_copy(graph->arena, steps, plan.step_count * sizeof(*steps));
        plans = arena_copy(graph->arena, &plan, sizeof(plan));
    }
    return plans;
}

struct vector_plan *plan_vector_loop(struct graph *graph, const struct loop *loop)
{
    const block_list *entries = &loop->header->predecessors;
    if (!may_use_avx2() || loop->has_inner_loops || entries->count != 2)
        return NULL;
    float trips = loop->header->frequency / entries->items[0]->frequency;
    struct node *reductions[MOST_REDUCTIONS] = {0};
    struct vector_plan shape = {.loop = loop};
    if (trips < LEAST_TRIPS || !find_phis(&shape, reductions))
        return NULL;
    int widest = may_use_avx512() && trips >= LEAST_AVX512_TRIPS ? AVX512_SIZE : AVX2_SIZE;
    for (int size = reductions[0] ? 4 : 1; size <= 8; size *= 2) {
        for (int width = widest; width >= AVX2_SIZE; width /= 2) {
            shape.width = width;
            shape.lanes = width / size;
            shape.int_size = size < 4 ? size : 4;
            struct vector_plan *plan =
                trips > (float)shape.lanes ? plan_each(graph, shape, reductions) : NULL;
            if (plan && (!plan->may_leave || trips >= LEAST_SEARCH_TRIPS))
                return plan;
        }
    }
    return NULL;
}

bool loop_can_be_vectorized(struct graph *graph, const struct loop *loop)
{
    return plan_vector_loop(graph, loop);
}
