/* Arithmetic on floats and doubles, in three-operand form if there is AVX. */
#include "jit/x86_64/emission.h"

enum {
    SUPPRESS_INEXACT = 8, /* In a rounding mode. */
};

static void emit_floating_binary(struct assembler *out, const struct instruction *self)
{
    int result = result_register(self);
    if (out->has_avx) {
        emit_vector(out, self->opcode, self->size, result, input_register(self, 0),
                    source_place(out, self, 1));
        return;
    }
    bool swaps = !self->address.is_access && input_register(self, 1) == result;
    emit_move(out, self->size, result_place(self), input_place(out, self, swaps));
    emit(out, self->opcode, self->size, result, source_place(out, self, !swaps));
}

/* The hardware gives the second input if they are equal or unordered. Java orders the two zeros,
 * and gives NaN if either is one. */
static void emit_floating_extreme(struct assembler *out, const struct instruction *self)
{
    int result = result_register(self), left = input_register(self, 0);
    struct place right = input_place(out, self, 1);
    label done = label_create(out), unordered = label_create(out);
    emit(out, X_UCOMIS, self->size, left, right);
    begin_slow_path(out, CC_EQUAL);
    emit_jump_if(out, CC_PARITY, unordered);
    emit_vector(out, self->opcode == X_MINS ? X_ORPS : X_ANDPS, self->size, result, left, right);
    emit_jump(out, done);
    label_bind(out, unordered);
    emit_vector(out, X_ADDS, self->size, result, left, right);
    end_slow_path(out, done);
    emit_vector(out, self->opcode, self->size, result, left, right);
    label_bind(out, done);
}

static void emit_multiply_add(struct assembler *out, const struct instruction *self)
{
    emit_move(out, self->size, result_place(self), input_place(out, self, 0));
    encode(out, self->opcode, self->size, result_register(self), input_register(self, 1),
           input_place(out, self, 2), 0);
}

static void emit_sign_change(struct assembler *out, const struct instruction *self)
{
    uint64_t sign = UINT64_C(1) << (8 * self->size - 1);
    uint64_t mask[2] = {self->opcode == X_XORPS ? sign : sign - 1};
    emit_vector(out, self->opcode, self->size, result_register(self), input_register(self, 0),
                data_place(out, mask, sizeof(mask)));
}

/* The input is also the source of the bits that are passed through, so that the instruction does
 * not wait for the target's old value. */
static void emit_floating_unary(struct assembler *out, const struct instruction *self)
{
    int result = result_register(self), input = input_register(self, 0);
    enum operation operation = self->node->operation;
    if (!out->has_avx) {
        emit_move(out, self->size, result_place(self), in_register(input));
        input = result;
    }
    enum opcode opcode = self->opcode == X_ROUNDSS && self->size == 8 ? X_ROUNDSD : self->opcode;
    int mode = operation == OP_FLOOR ? 1 : operation == OP_CEILING ? 2 : 0;
    encode(out, opcode, self->size, result, input, in_register(input), mode | SUPPRESS_INEXACT);
}

static const struct floating_form {
    emit_function *emit;
    enum opcode opcode;
} floating_forms[OPERATION_COUNT] = {
    [OP_ADD] = {emit_floating_binary, X_ADDS},
    [OP_SUBTRACT] = {emit_floating_binary, X_SUBS},
    [OP_MULTIPLY] = {emit_floating_binary, X_MULS},
    [OP_DIVIDE] = {emit_floating_binary, X_DIVS},
    [OP_MINIMUM] = {emit_floating_extreme, X_MINS},
    [OP_MAXIMUM] = {emit_floating_extreme, X_MAXS},
    [OP_MULTIPLY_ADD] = {emit_multiply_add, X_VFMADD213S},
    [OP_NEGATE] = {emit_sign_change, X_XORPS},
    [OP_ABSOLUTE] = {emit_sign_change, X_ANDPS},
    [OP_SQUARE_ROOT] = {emit_floating_unary, X_SQRTS},
    [OP_FLOOR] = {emit_floating_unary, X_ROUNDSS},
    [OP_CEILING] = {emit_floating_unary, X_ROUNDSS},
    [OP_ROUND_EVEN] = {emit_floating_unary, X_ROUNDSS},
};

void select_floating(struct selection *selection, struct node *node)
{
    struct floating_form form = floating_forms[node->operation];
    ASSERT(form.emit, "%s takes no floats", operations[node->operation].name);
    struct instruction *self =
        add_instruction(selection, form.emit,
                        selection->has_avx && node->input_count < 3 ? SHARES_ALL : FIRST_INPUT);
    self->opcode = form.opcode;
    if (form.emit != emit_floating_binary) {
        for (uint32_t i = 0; i < node->input_count; i++)
            use_register(selection, node->inputs[i]);
        return;
    }
    struct node *operands[2];
    order_operands(selection, node, operands);
    use_register(selection, operands[0]);
    use_source(selection, operands[1]);
    if (!self->address.is_access && node_effects(node) & COMMUTES)
        self->shared_inputs |= BOTH_INPUTS;
}
