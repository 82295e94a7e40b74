/* Comparisons. One is always part of the instruction that acts on it, so no move can come
 * between the two. */
#include "jit/x86_64/emission.h"

enum {
    OUTCOMES = IF_LESS | IF_EQUAL | IF_GREATER,
    /* For an instruction's opcode. */
    MEMORY_AGAINST_IMMEDIATE = X_CMP_IMMEDIATE,
    MASK_TEST = X_TEST,
    FIXED_OUTCOME = X_COUNT,
};

/* By IF_UNSIGNED and the outcomes. */
static const enum condition_code integer_codes[2][OUTCOMES] = {
    {0, CC_LESS, CC_EQUAL, CC_NOT_GREATER, CC_GREATER, CC_NOT_EQUAL, CC_NOT_LESS},
    {0, CC_BELOW, CC_EQUAL, CC_NOT_ABOVE, CC_ABOVE, CC_NOT_EQUAL, CC_NOT_BELOW},
};

/* Unordered operands set the flags of both "below" and "equal". The conditions that are left out,
 * and so CC_OVERFLOW, need their operands the other way round. */
static const enum condition_code floating_codes[IF_UNORDERED + OUTCOMES] = {
    [IF_EQUAL] = CC_ORDERED_EQUAL,
    [IF_GREATER] = CC_ABOVE,
    [IF_AT_LEAST] = CC_NOT_BELOW,
    [IF_NOT_EQUAL] = CC_NOT_EQUAL,
    [OUTCOMES] = CC_NO_PARITY,
    [IF_UNORDERED] = CC_PARITY,
    [IF_UNORDERED | IF_LESS] = CC_BELOW,
    [IF_UNORDERED | IF_AT_MOST] = CC_NOT_ABOVE,
    [IF_UNORDERED | IF_EQUAL] = CC_EQUAL,
    [IF_UNORDERED | IF_NOT_EQUAL] = CC_NOT_ORDERED_EQUAL,
};

static void use_floating_comparison(struct selection *selection, struct node *left,
                                    struct node *right, enum condition condition)
{
    bool swaps = floating_codes[condition] == CC_OVERFLOW;
    selection->instruction->opcode = X_UCOMIS;
    selection->instruction->condition =
        floating_codes[swaps ? condition_mirror(condition) : condition];
    use_register(selection, swaps ? right : left);
    use_source(selection, swaps ? left : right);
}

/* Whether comparing just the bytes in memory gives the same answer. */
static bool can_compare_in_memory(const struct selection *selection, const struct node *load,
                                  const struct node *constant, bool tests_equality)
{
    if (!can_move_load(selection, load))
        return false;
    int size = java_types[accessed_type(load)].size;
    return size >= 4 ||
           (tests_equality && size == 1 && constant->integer >= 0 && constant->integer <= INT8_MAX);
}

static void use_mask_test(struct selection *selection, const struct node *conjunction)
{
    struct node *operands[2];
    order_operands(selection, conjunction, operands);
    selection->instruction->opcode = MASK_TEST;
    bool has_immediate = is_immediate(operands[1]);
    use_register_or_immediate(selection, operands[has_immediate]);
    use_memory_source(selection, operands[!has_immediate]);
}

static void use_comparison_with_immediate(struct selection *selection, struct node *left,
                                          struct node *right, enum condition condition)
{
    struct instruction *self = selection->instruction;
    int outcomes = condition & OUTCOMES;
    bool tests_equality = outcomes == IF_EQUAL || outcomes == IF_NOT_EQUAL;
    if (tests_equality && (is_immediate_of(right, 0) || is_immediate_of(right, 1)) &&
        self->node->operation != OP_SELECT && can_fold(selection, left, OP_IS_INSTANCE)) {
        use_instance_test(selection, left);
        self->condition = (outcomes == IF_EQUAL) == right->integer ? CC_EQUAL : CC_NOT_EQUAL;
    } else if (is_immediate_of(right, 0) && can_fold(selection, left, OP_AND)) {
        use_mask_test(selection, left);
    } else if (can_compare_in_memory(selection, left, right, tests_equality)) {
        self->opcode = MEMORY_AGAINST_IMMEDIATE;
        self->size = java_types[accessed_type(left)].size;
        use_anywhere(selection, right);
        use_address(selection, left);
    } else {
        use_register_or_memory(selection, left);
        use_anywhere(selection, right);
    }
}

static void use_integer_comparison(struct selection *selection, struct node *left,
                                   struct node *right, enum condition condition)
{
    struct instruction *self = selection->instruction;
    if (!is_immediate(right) && !can_fold_load(selection, right) &&
        (is_constant(left) || can_fold_load(selection, left))) {
        struct node *former = left;
        left = right;
        right = former;
        condition = condition_mirror(condition);
    }
    self->opcode = X_CMP;
    self->condition = integer_codes[(condition & IF_UNSIGNED) != 0][condition & OUTCOMES];
    if (is_immediate(right)) {
        use_comparison_with_immediate(selection, left, right, condition);
    } else {
        use_register(selection, left);
        use_source(selection, right);
    }
}

void use_condition(struct selection *selection)
{
    struct instruction *self = selection->instruction;
    struct node *left = self->node->inputs[0], *right = self->node->inputs[1];
    enum condition condition = self->node->condition;
    unsigned possible = OUTCOMES | (is_floating_type(left->type) ? IF_UNORDERED : 0);
    self->size = (uint8_t)size_of_type(left->type);
    if (!(condition & possible) || (condition & possible) == possible) {
        self->opcode = FIXED_OUTCOME;
        self->condition = condition & possible ? CC_NOT_EQUAL : CC_EQUAL;
    } else if (is_floating_type(left->type)) {
        use_floating_comparison(selection, left, right, condition & possible);
    } else {
        use_integer_comparison(selection, left, right, condition);
    }
}

static bool compares_registers(const struct instruction *self)
{
    return (self->opcode == X_CMP || self->opcode == X_UCOMIS) && !self->address.is_access;
}

/* The instruction that ran just before, with nothing in between, or null. */
static const struct instruction *just_before(struct assembler *out, const struct instruction *self)
{
    const block_list *predecessors = &self->node->block->predecessors;
    if (self->moves || out->section != &out->sections[SECTION_MAIN] ||
        (!self->previous && predecessors->count != 1))
        return NULL;
    return self->previous ?: machine_block_of(emitter_of(out)->code, predecessors->items[0])->last;
}

/* Whether the flags are already those that its comparison would set. */
static bool has_flags(struct assembler *out, const struct instruction *self)
{
    const struct instruction *before = just_before(out, self);
    if (!before || !compares_registers(self))
        return false;
    const struct machine_value *left = self->inputs[0].value, *right = self->inputs[1].value;
    enum operation operation = before->node->operation;
    if (operation == OP_BRANCH || operation == OP_GUARD)
        return before->opcode == self->opcode && compares_registers(before) &&
               before->inputs[0].value == left && before->inputs[1].value == right;
    return before->result == left && is_immediate_of(right->node, 0) &&
           sets_flags_by_result(before);
}

enum condition_code emit_condition(struct assembler *out, const struct instruction *self,
                                   label if_true, label if_false)
{
    if (self->folded)
        return self->condition == CC_EQUAL
                   ? emit_instance_test(out, self, if_true, if_false)
                   : negated(emit_instance_test(out, self, if_false, if_true));
    if (has_flags(out, self))
        return self->condition;
    if (self->opcode == FIXED_OUTCOME) {
        emit(out, X_TEST, 8, RSP, in_register(RSP));
        return self->condition;
    }
    struct place first = input_place(out, self, 0), second = source_place(out, self, 1);
    if (self->opcode == X_UCOMIS)
        emit(out, X_UCOMIS, self->size, first.base, second);
    else if (self->opcode == MASK_TEST)
        emit_binary(out, X_TEST, self->size, second, first);
    else if (self->opcode == MEMORY_AGAINST_IMMEDIATE)
        emit_binary(out, X_CMP, self->size, second, first);
    else if (first.kind == PLACE_REGISTER && second.kind == PLACE_IMMEDIATE && !second.number)
        emit_binary(out, X_TEST, self->size, first, first);
    else
        emit_binary(out, X_CMP, self->size, first, second);
    return self->condition;
}

static void emit_truth(struct assembler *out, enum condition_code code, int result)
{
    emit_conditional(out, X_SET, code, 1, ABSENT, in_register(result));
    emit(out, X_MOVZX_BYTE, 4, result, in_register(result));
}

static void emit_select(struct assembler *out, const struct instruction *self)
{
    enum condition_code code = emit_condition(out, self, 0, 0);
    int size = size_of_type(self->node->type), result = result_register(self);
    struct place chosen = input_place(out, self, self->input_count - 2);
    struct place other = input_place(out, self, self->input_count - 1);
    if (is_register(chosen, result) ||
        (chosen.kind == PLACE_IMMEDIATE && !is_register(other, result) &&
         (other.kind != PLACE_IMMEDIATE || !chosen.number))) {
        struct place former = chosen;
        chosen = other;
        other = former;
        code = negated(code);
    }
    bool needs_jump = result >= XMM0 || code >= CC_ORDERED_EQUAL;
    if (!needs_jump && chosen.kind == PLACE_IMMEDIATE && chosen.number == 1 &&
        other.kind == PLACE_IMMEDIATE && !other.number) {
        emit_truth(out, code, result);
        return;
    }
    emit_move(out, size, result_place(self), other);
    if (needs_jump) {
        label done = label_create(out);
        emit_jump_if(out, negated(code), done);
        emit_move(out, size, result_place(self), chosen);
        label_bind(out, done);
        return;
    }
    if (chosen.kind == PLACE_IMMEDIATE) {
        emit_move(out, size, SCRATCH, chosen);
        chosen = SCRATCH;
    }
    emit_conditional(out, X_CMOV, code, size, result, chosen);
}

void select_select(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_select, SHARES_ALL);
    use_condition(selection);
    use_anywhere(selection, node->inputs[2]);
    use_anywhere(selection, node->inputs[3]);
}

static void emit_compare(struct assembler *out, const struct instruction *self)
{
    const struct node *node = self->node;
    enum java_type type = node->inputs[0]->type;
    bool is_floating = is_floating_type(type);
    /* Unordered counts as below, so for it to give 1 the operands and the answers change places. */
    bool swaps = is_floating && node->integer > 0;
    int result = result_register(self);
    emit_clear(out, result);
    emit_clear(out, SCRATCH_REGISTER);
    if (is_floating)
        emit(out, X_UCOMIS, size_of_type(type), input_register(self, 0), input_place(out, self, 1));
    else
        emit_binary(out, X_CMP, size_of_type(type), input_place(out, self, 0),
                    input_place(out, self, 1));
    emit_conditional(out, X_SET, is_floating ? CC_ABOVE : CC_GREATER, 1, ABSENT,
                     swaps ? SCRATCH : result_place(self));
    emit_conditional(out, X_SET, is_floating ? CC_BELOW : CC_LESS, 1, ABSENT,
                     swaps ? result_place(self) : SCRATCH);
    emit_binary(out, X_SUB, 4, result_place(self), SCRATCH);
}

void select_compare(struct selection *selection, struct node *node)
{
    bool swaps = is_floating_type(node->inputs[0]->type) && node->integer > 0;
    add_instruction(selection, emit_compare, 0);
    use_register(selection, node->inputs[swaps]);
    use_anywhere(selection, node->inputs[!swaps]);
}
