/* The steps that compute a loop's values in vectors. */
#include "jit/x86_64/vector_planner.h"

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

static enum lane lane_of(const struct vector_plan *plan, enum java_type type)
{
    return __builtin_ctz(lane_size(plan, type)) +
           (is_floating_type(type) ? LANE_FLOAT - LANE_INT : 0);
}

enum opcode lane_opcode(const struct vector_plan *plan, enum operation operation,
                        enum java_type type)
{
    return lane_opcodes[operation][lane_of(plan, type)];
}

int input_for(struct planner *planner, struct node *operand, bool is_address)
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

int add_step(struct planner *planner, struct vector_step step)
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

struct vector_step step_of(const struct vector_plan *plan, int kind, struct node *node,
                           enum java_type type)
{
    return (struct vector_step){kind,
                                node,
                                .size = plan->lanes * lane_size(plan, type),
                                .left = NO_STEP,
                                .right = NO_STEP,
                                .mask = NO_STEP};
}

static int add_operation(struct planner *planner, struct node *node)
{
    const struct vector_plan *plan = planner->plan;
    struct vector_step step = step_of(plan, STEP_OPERATE, node, node->type);
    step.opcode = node->operation == OP_CONVERT
                      ? conversions[lane_of(plan, node->inputs[0]->type)][lane_of(plan, node->type)]
                      : lane_opcode(plan, node->operation, node->type);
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

struct vector_step comparison_step(struct planner *planner, struct node *node, bool *inverts)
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

int step_for(struct planner *planner, struct node *node)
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
