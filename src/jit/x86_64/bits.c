/* Shifts, rotations, and counting and reordering bits. */
#include "jit/x86_64/emission.h"

static const struct shift_forms {
    enum opcode by_constant, by_cl, by_any_register;
} shift_forms[OPERATION_COUNT] = {
    [OP_SHIFT_LEFT] = {X_SHL, X_SHL_CL, X_SHLX},
    [OP_SHIFT_RIGHT] = {X_SAR, X_SAR_CL, X_SARX},
    [OP_SHIFT_RIGHT_UNSIGNED] = {X_SHR, X_SHR_CL, X_SHRX},
    [OP_ROTATE_LEFT] = {X_ROL, X_ROL_CL, X_COUNT},
};

static int constant_count(const struct instruction *self)
{
    return (int)self->node->inputs[1]->integer & (8 * self->size - 1);
}

static void emit_shift_by_constant(struct assembler *out, const struct instruction *self)
{
    int input = input_register(self, 0), result = result_register(self);
    if (self->opcode == X_SHL && constant_count(self) == 1 && input != AT_HOME) {
        emit(out, X_LEA, self->size, result, indexed(input, input, 0, 0));
        return;
    }
    emit_move(out, self->size, result_place(self), input_place(out, self, 0));
    emit_shift(out, self->opcode, self->size, result, constant_count(self));
}

static void emit_rotate_in_one(struct assembler *out, const struct instruction *self)
{
    encode(out, X_RORX, self->size, result_register(self), ABSENT, source_place(out, self, 0),
           -constant_count(self) & (8 * self->size - 1));
}

static void emit_shift_by_any_register(struct assembler *out, const struct instruction *self)
{
    encode(out, self->opcode, self->size, result_register(self), input_register(self, 0),
           source_place(out, self, 1), 0);
}

static void emit_shift_by_cl(struct assembler *out, const struct instruction *self)
{
    emit_move(out, 4, in_register(RCX), input_place(out, self, 1));
    emit_move(out, self->size, result_place(self), input_place(out, self, 0));
    emit_unary(out, self->opcode, self->size, result_place(self));
}

void select_shift(struct selection *selection, struct node *node)
{
    struct shift_forms forms = shift_forms[node->operation];
    struct node *value = node->inputs[0], *count = node->inputs[1];
    bool rotates = node->operation == OP_ROTATE_LEFT;
    if (is_constant(count) && rotates && selection->has_bit_manipulation) {
        add_instruction(selection, emit_rotate_in_one, SHARES_ALL);
        use_memory_source(selection, value);
    } else if (is_constant(count)) {
        add_instruction(selection, emit_shift_by_constant, FIRST_INPUT)->opcode = forms.by_constant;
        use_anywhere(selection, value);
    } else if (!rotates && selection->has_bit_manipulation) {
        add_instruction(selection, emit_shift_by_any_register, SHARES_ALL)->opcode =
            forms.by_any_register;
        use_register(selection, count);
        use_memory_source(selection, value);
    } else {
        struct instruction *self = add_instruction(selection, emit_shift_by_cl, FIRST_INPUT);
        self->opcode = forms.by_cl;
        self->clobbers = register_bit(RCX);
        use_anywhere(selection, value);
        use_by_way_of(selection, count, RCX);
    }
}

static void emit_bit_scan(struct assembler *out, const struct instruction *self)
{
    int result = result_register(self), bits = 8 * self->size;
    /* Some processors wait for the target's old value. */
    if (result != input_register(self, 0))
        emit_clear(out, result);
    emit(out, self->opcode, self->size, result, input_place(out, self, 0));
    if (self->opcode != X_BSF && self->opcode != X_BSR)
        return;
    emit_load_integer(out, SCRATCH_REGISTER, self->opcode == X_BSF ? bits : 2 * bits - 1);
    emit_conditional(out, X_CMOV, CC_EQUAL, 4, result, SCRATCH);
    if (self->opcode == X_BSR)
        emit_binary(out, X_XOR, 4, result_place(self), immediate(bits - 1));
}

void select_bit_scan(struct selection *selection, struct node *node)
{
    struct instruction *self = add_instruction(selection, emit_bit_scan, FIRST_INPUT);
    bool counts = selection->has_bit_manipulation;
    self->opcode = node->operation == OP_BIT_COUNT       ? X_POPCNT
                   : node->operation == OP_LEADING_ZEROS ? (counts ? X_LZCNT : X_BSR)
                                                         : (counts ? X_TZCNT : X_BSF);
    self->size = (uint8_t)size_of_type(node->inputs[0]->type);
    use_register_or_memory(selection, node->inputs[0]);
}

static void emit_reverse_bytes(struct assembler *out, const struct instruction *self)
{
    emit_move(out, self->size, result_place(self), source_place(out, self, 0));
    emit_byte_swap(out, self->size, result_register(self));
}

void select_reverse_bytes(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_reverse_bytes, SHARES_ALL);
    use_source(selection, node->inputs[0]);
}
