/* Recognizes a loop that can be run in vectors, and lists the steps of one vector iteration. */
#include "jit/x86_64/vector_plan.h"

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

enum lane {
    LANE_BYTE,
    LANE_SHORT,
    LANE_INT,
    LANE_LONG,
    LANE_FLOAT,
    LANE_DOUBLE,
    LANE_COUNT
};

/* 0 where there is none. The narrow lanes have only the operations whose low bits depend on low
 * bits alone. */
static const enum opcode lane_opcodes[OPERATION_COUNT][LANE_COUNT] = {
    [OP_ADD] = {X_VPADDB, X_VPADDW, X_VPADDD, X_VPADDQ, X_VADDPS, X_VADDPD},
    [OP_SUBTRACT] = {X_VPSUBB, X_VPSUBW, X_VPSUBD, X_VPSUBQ, X_VSUBPS, X_VSUBPD},
    [OP_MULTIPLY] = {0, X_VPMULLW, X_VPMULLD, X_VPMULLQ, X_VMULPS, X_VMULPD},
    [OP_DIVIDE] = {[LANE_FLOAT] = X_VDIVPS, X_VDIVPD},
    [OP_SQUARE_ROOT] = {[LANE_FLOAT] = X_VSQRTPS, X_VSQRTPD},
    [OP_AND] = {X_VPAND, X_VPAND, X_VPAND, X_VPAND, X_VPAND, X_VPAND},
    [OP_OR] = {X_VPOR, X_VPOR, X_VPOR, X_VPOR},
    [OP_XOR] = {X_VPXOR, X_VPXOR, X_VPXOR, X_VPXOR, X_VPXOR, X_VPXOR},
    [OP_SHIFT_LEFT] = {0, X_VPSLLW, X_VPSLLD, X_VPSLLQ},
    [OP_SHIFT_RIGHT] = {[LANE_INT] = X_VPSRAD, X_VPSRAQ},
    [OP_SHIFT_RIGHT_UNSIGNED] = {[LANE_INT] = X_VPSRLD, X_VPSRLQ},
    [OP_MINIMUM] = {[LANE_INT] = X_VPMINSD},
    [OP_MAXIMUM] = {[LANE_INT] = X_VPMAXSD},
    [OP_ABSOLUTE] = {[LANE_INT] = X_VPABSD},
    [OP_ZERO_EXTEND] = {[LANE_LONG] = X_VPMOVZXDQ},
};

/* From, then to. */
static const enum opcode conversions[LANE_COUNT][LANE_COUNT] = {
    [LANE_INT] = {[LANE_LONG] = X_VPMOVSXDQ, X_VCVTDQ2PS, X_VCVTDQ2PD},
    [LANE_FLOAT] = {[LANE_INT] = X_VCVTTPS2DQ, [LANE_DOUBLE] = X_VCVTPS2PD},
    [LANE_DOUBLE] = {[LANE_FLOAT] = X_VCVTPD2PS},
};

struct planner {
    struct graph *graph;
    struct vector_plan *plan;
    bool has_failed, has_stored, has_arms;
};

static int fail(struct planner *planner)
{
    planner->has_failed = true;
    return NO_STEP;
}

static int lane_size(const struct vector_plan *plan, enum java_type type)
{
    return type == JAVA_INT ? plan->int_size : java_types[type].size;
}

static enum lane lane_of(const struct vector_plan *plan, enum java_type type)
{
    return __builtin_ctz(lane_size(plan, type)) +
           (is_floating_type(type) ? LANE_FLOAT - LANE_INT : 0);
}

static bool is_invariant(const struct vector_plan *plan, const struct node *node)
{
    return !loop_contains(plan->loop, node->block);
}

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

static int input_for(struct planner *planner, struct node *operand, bool is_address)
{
    struct vector_plan *plan = planner->plan;
    uint32_t index = 0;
    while (index < plan->operands.count && plan->operands.items[index] != operand)
        index++;
    if (index == plan->operands.count)
        VECTOR_PUSH(planner->graph->arena, &plan->operands, operand);
    if (VECTOR_FIRST_OPERAND + index >= 64)
        return fail(planner);
    plan->address_inputs |= (uint64_t)is_address << (VECTOR_FIRST_OPERAND + index);
    return (int)(VECTOR_FIRST_OPERAND + index);
}

static int add_step(struct planner *planner, struct vector_step step)
{
    struct vector_plan *plan = planner->plan;
    if (planner->has_failed || plan->step_count == MAX_VECTOR_STEPS)
        return fail(planner);
    int index = step.last_use = plan->step_count++;
    int inputs[] = {step.left, step.right, step.mask};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        if (inputs[i] != NO_STEP)
            plan->steps[inputs[i]].last_use = index;
    }
    plan->steps[index] = step;
    return index;
}

static struct vector_step step_of(const struct vector_plan *plan, int kind, struct node *node,
                                  enum java_type type)
{
    return (struct vector_step){kind,
                                node,
                                .size = plan->lanes * lane_size(plan, type),
                                .left = NO_STEP,
                                .right = NO_STEP,
                                .mask = NO_STEP};
}

static int step_for(struct planner *planner, struct node *node);

static int add_operation(struct planner *planner, struct node *node)
{
    const struct vector_plan *plan = planner->plan;
    struct vector_step step = step_of(plan, STEP_OPERATE, node, node->type);
    enum lane lane = lane_of(plan, node->type);
    step.opcode = node->operation == OP_CONVERT
                      ? conversions[lane_of(plan, node->inputs[0]->type)][lane]
                      : lane_opcodes[node->operation][lane];
    bool shifts = node->operation >= OP_SHIFT_LEFT && node->operation <= OP_SHIFT_RIGHT_UNSIGNED;
    bool needs_avx512 = step.opcode == X_VPMULLQ || step.opcode == X_VPSRAQ;
    if (!step.opcode || (needs_avx512 && step.size != AVX512_SIZE) ||
        (shifts && !is_constant(node->inputs[1])))
        return fail(planner);
    if (step.opcode == X_VCVTTPS2DQ)
        step.kind = STEP_TRUNCATE;
    if (step.opcode == X_VCVTPD2PS)
        step.size = plan->width;
    bool swaps = node_effects(node) & COMMUTES && is_constant(node->inputs[0]);
    step.left = step_for(planner, node->inputs[swaps]);
    if (shifts)
        step.number = (int32_t)node->inputs[1]->integer & (8 * java_types[node->type].size - 1);
    else if (node->input_count > 1)
        step.right = step_for(planner, node->inputs[!swaps]);
    return add_step(planner, step);
}

/* Integers can be compared only for "equal" and "greater". Returns whether the mask is inverted. */
static bool choose_comparison(struct vector_step *step, const struct node *select, bool *swaps)
{
    /* The predicates of vcmpps, by the outcomes for which they hold. */
    static const uint8_t predicates[] = {11, 1, 0, 2, 14, 12, 13, 7, 3, 9, 8, 10, 6, 4, 5, 15};
    enum java_type type = select->inputs[0]->type;
    int outcomes = select->condition & (IF_NOT_EQUAL | IF_EQUAL | IF_UNORDERED);
    if (is_floating_type(type)) {
        step->opcode = type == JAVA_FLOAT ? X_VCMPPS : X_VCMPPD;
        step->number = predicates[outcomes];
        return false;
    }
    bool inverts = __builtin_popcount(outcomes) == 2;
    if (inverts)
        outcomes = condition_negate(outcomes, type);
    *swaps = outcomes == IF_LESS;
    if (__builtin_popcount(outcomes) == 1)
        step->opcode = (outcomes == IF_EQUAL ? X_VPCMPEQD : X_VPCMPGTD) + (type == JAVA_LONG);
    return inverts;
}

/* Of a select, branch or guard. The step is yet to be added. */
static struct vector_step comparison_step(struct planner *planner, struct node *node, bool *inverts)
{
    struct vector_step compare = step_of(planner->plan, STEP_COMPARE, NULL, node->inputs[0]->type);
    bool swaps = false;
    *inverts = choose_comparison(&compare, node, &swaps);
    if (!compare.opcode || planner->plan->int_size < 4)
        fail(planner);
    compare.left = step_for(planner, as_signed_operand(planner->graph, node, swaps));
    compare.right = step_for(planner, as_signed_operand(planner->graph, node, !swaps));
    return compare;
}

static int add_select(struct planner *planner, struct node *node)
{
    bool inverts;
    struct vector_step compare = comparison_step(planner, node, &inverts);
    struct vector_step blend = step_of(planner->plan, STEP_BLEND, node, node->type);
    if (compare.size != blend.size)
        return fail(planner);
    blend.right = step_for(planner, node->inputs[2 + inverts]);
    blend.left = step_for(planner, node->inputs[2 + !inverts]);
    blend.mask = add_step(planner, compare);
    blend.opcode = X_VBLENDVPS;
    return add_step(planner, blend);
}

static int step_for(struct planner *planner, struct node *node)
{
    const struct vector_plan *plan = planner->plan;
    if (planner->has_failed || node->type == JAVA_REFERENCE ||
        plan->lanes * lane_size(plan, node->type) > plan->width)
        return fail(planner);
    for (int i = 0; i < plan->step_count; i++) {
        if (plan->steps[i].node == node && plan->steps[i].kind != STEP_ACCUMULATE)
            return i;
    }
    if (is_constant(node))
        return add_step(planner, step_of(plan, STEP_CONSTANT, node, node->type));
    if (is_invariant(plan, node)) {
        struct vector_step step = step_of(plan, STEP_BROADCAST, node, node->type);
        step.input = input_for(planner, node, false);
        return add_step(planner, step);
    }
    if (node == plan->counter && plan->int_size == 4)
        return add_step(planner, step_of(plan, STEP_COUNTER, node, JAVA_INT));
    if (node->operation == OP_NARROW && java_types[node->memory_type].size >= plan->int_size)
        return step_for(planner, node->inputs[0]);
    struct node *simpler = in_simpler_terms(planner->graph, node);
    int index = simpler->operation == OP_SELECT ? add_select(planner, simpler)
                                                : add_operation(planner, simpler);
    if (index != NO_STEP)
        plan->steps[index].node = node;
    return index;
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

/* Rounding makes the order matter, so the lanes are added in turn. That pays if the terms are slow.
 */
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

static void add_reduction(struct planner *planner)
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
    plan->combination = lane_opcodes[operation][lane_of(plan, node->type)];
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
        (is_floating_type(plan->reduction->type) ? add_floating_sum : add_reduction)(&planner);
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
