/* Arithmetic on ints and longs. A two-operand instruction first moves its left input to the result,
 * which costs nothing where the allocator has given them one register. */
#include "jit/x86_64/emission.h"

static bool commutes(const struct node *node)
{
    return operations[node->operation].effects & COMMUTES;
}

void order_operands(const struct selection *selection, const struct node *node,
                    struct node *operands[2])
{
    struct node *left = node->inputs[0], *right = node->inputs[1];
    bool swaps = commutes(node) && !is_immediate(right) && !can_fold_load(selection, right) &&
                 (is_constant(left) || can_fold_load(selection, left));
    operands[swaps] = left;
    operands[!swaps] = right;
}

/* Moves one input to the result, and returns the other. */
static struct place start_in_result(struct assembler *out, const struct instruction *self)
{
    bool swaps = !self->address.is_access && input_register(self, 1) == result_register(self);
    emit_move(out, self->size, result_place(self), input_place(out, self, swaps));
    return source_place(out, self, !swaps);
}

static bool emit_add_as_lea(struct assembler *out, const struct instruction *self)
{
    int left = input_register(self, 0), result = result_register(self);
    if (self->address.is_access || left == AT_HOME || left == result)
        return false;
    struct place right = input_place(out, self, 1);
    if (is_memory(right) || is_register(right, result))
        return false;
    emit(out, X_LEA, self->size, result, indexed(left, right.base, 0, right.number));
    return true;
}

static void emit_two_operand(struct assembler *out, const struct instruction *self)
{
    if (self->opcode == X_ADD && emit_add_as_lea(out, self))
        return;
    struct place source = start_in_result(out, self);
    emit_binary(out, self->opcode, self->size, result_place(self), source);
}

/* A long constant is loaded once for a whole loop, where reading it from memory would be a load in
 * each iteration. */
static struct instruction *select_two_operand(struct selection *selection, struct node *node,
                                              emit_function *emit)
{
    struct node *operands[2];
    order_operands(selection, node, operands);
    struct instruction *self = add_instruction(selection, emit, FIRST_INPUT);
    use_anywhere(selection, operands[0]);
    if (is_constant(operands[1]))
        use_register_or_immediate(selection, operands[1]);
    else
        use_source(selection, operands[1]);
    if (commutes(node) && !self->address.is_access)
        self->shared_inputs = BOTH_INPUTS;
    return self;
}

enum opcode binary_opcode(enum operation operation)
{
    static const enum opcode opcodes[OPERATION_COUNT] = {
        [OP_ADD] = X_ADD, [OP_SUBTRACT] = X_SUB, [OP_MULTIPLY] = X_IMUL,
        [OP_AND] = X_AND, [OP_OR] = X_OR,        [OP_XOR] = X_XOR,
    };
    return opcodes[operation];
}

bool sets_flags_by_result(const struct instruction *instruction)
{
    enum opcode opcode = instruction->opcode;
    return instruction->emit == emit_two_operand &&
           (opcode == X_AND || opcode == X_OR || opcode == X_XOR);
}

void select_binary(struct selection *selection, struct node *node)
{
    select_two_operand(selection, node, emit_two_operand)->opcode = binary_opcode(node->operation);
}

static void emit_lea(struct assembler *out, const struct instruction *self)
{
    emit(out, X_LEA, self->size, result_register(self), address_place(self));
}

static void select_lea(struct selection *selection, struct node *base, struct node *index,
                       int shift)
{
    struct address *address = &add_instruction(selection, emit_lea, SHARES_ALL)->address;
    if (is_immediate(base))
        address->displacement = (int32_t)base->integer;
    else
        address->base = (int8_t)use_register(selection, base);
    address->index = (int8_t)use_register(selection, index);
    address->shift = (uint8_t)shift;
}

static bool is_power_of_two_less_one(const struct node *factor)
{
    return is_immediate(factor) && factor->integer > 3 &&
           !(factor->integer & (factor->integer + 1));
}

/* 31 * hash + term, with the subtraction beside the shift rather than after it. */
static void emit_hash_step(struct assembler *out, const struct instruction *self)
{
    struct place hash = input_place(out, self, 0);
    emit_move(out, self->size, SCRATCH, source_place(out, self, 1));
    emit_binary(out, X_SUB, self->size, SCRATCH, hash);
    emit_move(out, self->size, result_place(self), hash);
    emit_shift(out, X_SHL, self->size, result_register(self),
               __builtin_ctzll(self->folded->integer + 1));
    emit_binary(out, X_ADD, self->size, result_place(self), SCRATCH);
}

void select_add(struct selection *selection, struct node *node)
{
    for (int side = 0; side < 2; side++) {
        struct node *term = node->inputs[side];
        if (can_fold(selection, term, OP_MULTIPLY) && is_power_of_two_less_one(term->inputs[1])) {
            add_instruction(selection, emit_hash_step, SHARES_ALL)->folded = term->inputs[1];
            use_register(selection, term->inputs[0]);
            use_source(selection, node->inputs[!side]);
            return;
        }
        if (can_fold(selection, term, OP_SHIFT_LEFT) && is_constant(term->inputs[1]) &&
            (uint32_t)term->inputs[1]->integer <= 3) {
            select_lea(selection, node->inputs[!side], term->inputs[0],
                       (int)term->inputs[1]->integer);
            return;
        }
    }
    select_binary(selection, node);
}

static void emit_and_not(struct assembler *out, const struct instruction *self)
{
    encode(out, X_ANDN, self->size, result_register(self), input_register(self, 0),
           source_place(out, self, 1), 0);
}

void select_and(struct selection *selection, struct node *node)
{
    const struct node *mask = node->inputs[1];
    enum java_type kept = is_immediate_of(mask, UINT8_MAX)                   ? JAVA_BOOLEAN
                          : is_immediate_of(mask, UINT16_MAX)                ? JAVA_CHAR
                          : is_constant(mask) && mask->integer == UINT32_MAX ? JAVA_INT
                                                                             : JAVA_VOID;
    if (kept != JAVA_VOID) {
        select_extension(selection, node->inputs[0], kept);
        return;
    }
    for (int side = 0; side < 2 && selection->has_bit_manipulation; side++) {
        struct node *term = node->inputs[side];
        if (can_fold(selection, term, OP_XOR) && is_immediate_of(term->inputs[1], -1)) {
            add_instruction(selection, emit_and_not, SHARES_ALL);
            use_register(selection, term->inputs[0]);
            use_memory_source(selection, node->inputs[!side]);
            return;
        }
    }
    select_binary(selection, node);
}

static void emit_multiply_immediate(struct assembler *out, const struct instruction *self)
{
    encode(out, X_IMUL_IMMEDIATE, self->size, result_register(self), ABSENT,
           source_place(out, self, 0), (int32_t)self->folded->integer);
}

/* By one more or one less than a power of two: two cycles in place of three. */
static void emit_multiply_by_shift(struct assembler *out, const struct instruction *self)
{
    int64_t factor = self->folded->integer;
    bool adds = !((factor - 1) & (factor - 2));
    int input = input_register(self, 0);
    emit_move(out, self->size, SCRATCH, in_register(input));
    emit_move(out, self->size, result_place(self), in_register(input));
    emit_shift(out, X_SHL, self->size, result_register(self),
               __builtin_ctzll(adds ? factor - 1 : factor + 1));
    emit_binary(out, adds ? X_ADD : X_SUB, self->size, result_place(self), SCRATCH);
}

void select_multiply(struct selection *selection, struct node *node)
{
    struct node *operands[2];
    order_operands(selection, node, operands);
    int64_t factor = operands[1]->integer;
    if (!is_immediate(operands[1])) {
        select_binary(selection, node);
    } else if (factor == 3 || factor == 5 || factor == 9) {
        select_lea(selection, operands[0], operands[0], __builtin_ctzll(factor - 1));
    } else if (factor > 4 && (!(factor & (factor + 1)) || !((factor - 1) & (factor - 2)))) {
        add_instruction(selection, emit_multiply_by_shift, SHARES_ALL)->folded = operands[1];
        use_register(selection, operands[0]);
    } else {
        add_instruction(selection, emit_multiply_immediate, SHARES_ALL)->folded = operands[1];
        use_memory_source(selection, operands[0]);
    }
}

/* For the instructions that work on rdx:rax. */
static void select_wide(struct selection *selection, emit_function *emit, struct node *in_rax,
                        struct node *other, int8_t result)
{
    struct instruction *self = add_instruction(selection, emit, 0);
    self->clobbers = register_bit(RAX) | register_bit(RDX);
    self->result->defined_in = result;
    use_by_way_of(selection, in_rax, RAX);
    use_register_or_memory(selection, other);
}

static void emit_multiply_high(struct assembler *out, const struct instruction *self)
{
    emit_value_move(out, in_register(RAX), self->inputs[0].value, input_register(self, 0));
    emit_unary(out, X_IMUL_WIDE, 8, input_place(out, self, 1));
}

void select_multiply_high(struct selection *selection, struct node *node)
{
    bool swaps = is_constant(node->inputs[1]);
    select_wide(selection, emit_multiply_high, node->inputs[swaps], node->inputs[!swaps], RDX);
}

static void emit_divide(struct assembler *out, const struct instruction *self)
{
    const struct facts *left = &self->node->inputs[0]->facts,
                       *right = &self->node->inputs[1]->facts;
    struct place divisor = input_place(out, self, 1);
    label done = label_create(out);
    emit_move(out, self->size, in_register(RAX), input_place(out, self, 0));
    if (left->low >= 0 && right->low >= 0) {
        emit_clear(out, RDX);
        emit_unary(out, X_DIV, self->size, divisor);
        return;
    }
    /* The least integer divided by -1 would fault. */
    if (right->low <= -1 && right->high >= -1 &&
        left->low <= (self->size == 4 ? INT32_MIN : INT64_MIN)) {
        emit_binary(out, X_CMP, self->size, divisor, immediate(-1));
        begin_slow_path(out, CC_EQUAL);
        emit_unary(out, X_NEG, self->size, in_register(RAX));
        emit_clear(out, RDX);
        end_slow_path(out, done);
    }
    emit_sign_into_rdx(out, self->size);
    emit_unary(out, X_IDIV, self->size, divisor);
    label_bind(out, done);
}

void select_divide(struct selection *selection, struct node *node)
{
    select_wide(selection, emit_divide, node->inputs[0], node->inputs[1],
                node->operation == OP_DIVIDE ? RAX : RDX);
}

static void emit_negate(struct assembler *out, const struct instruction *self)
{
    emit_move(out, self->size, result_place(self), input_place(out, self, 0));
    emit_unary(out, X_NEG, self->size, result_place(self));
}

void select_negate(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_negate, FIRST_INPUT);
    use_anywhere(selection, node->inputs[0]);
}

static void emit_absolute(struct assembler *out, const struct instruction *self)
{
    emit_negate(out, self);
    emit_conditional(out, X_CMOV, CC_SIGN, self->size, result_register(self),
                     input_place(out, self, 0));
}

void select_absolute(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_absolute, 0);
    use_register(selection, node->inputs[0]);
}

static void emit_extreme(struct assembler *out, const struct instruction *self)
{
    struct place other = start_in_result(out, self);
    emit_binary(out, X_CMP, self->size, result_place(self), other);
    emit_conditional(out, X_CMOV, self->node->operation == OP_MINIMUM ? CC_GREATER : CC_LESS,
                     self->size, result_register(self), other);
}

void select_extreme(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_extreme, BOTH_INPUTS);
    use_register_or_memory(selection, node->inputs[0]);
    use_register_or_memory(selection, node->inputs[1]);
}
