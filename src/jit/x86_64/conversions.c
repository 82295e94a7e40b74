/* Conversions between the primitive types, and plain copies. */
#include "jit/x86_64/emission.h"

void emit_extension(struct assembler *out, enum java_type type, int target, struct place source)
{
    static const enum opcode opcodes[JAVA_TYPE_COUNT] = {
        [JAVA_BOOLEAN] = X_MOVZX_BYTE, [JAVA_BYTE] = X_MOVSX_BYTE, [JAVA_CHAR] = X_MOVZX_WORD,
        [JAVA_SHORT] = X_MOVSX_WORD,   [JAVA_INT] = X_MOV,         [JAVA_REFERENCE] = X_MOV,
        [JAVA_LONG] = X_MOV,           [JAVA_FLOAT] = X_MOVS,      [JAVA_DOUBLE] = X_MOVS,
    };
    emit(out, opcodes[type], java_types[type].size == 8 ? 8 : 4, target, source);
}

static void emit_low_bits(struct assembler *out, const struct instruction *self)
{
    emit_extension(out, self->opcode, result_register(self), source_place(out, self, 0));
}

/* The low bits come first in memory, so any load that is wide enough can be folded. */
void select_extension(struct selection *selection, struct node *input, enum java_type type)
{
    add_instruction(selection, emit_low_bits, SHARES_ALL)->opcode = type;
    if (can_move_load(selection, input) &&
        java_types[accessed_type(input)].size >= java_types[type].size)
        use_address(selection, input);
    else
        use_register_or_memory(selection, input);
}

void select_narrow(struct selection *selection, struct node *node)
{
    select_extension(selection, node->inputs[0], node->memory_type);
}

static void emit_copy(struct assembler *out, const struct instruction *self)
{
    emit_move(out, self->size, result_place(self), source_place(out, self, 0));
}

void select_copy(struct selection *selection, struct node *node)
{
    struct node *input = node->inputs[0];
    add_instruction(selection, emit_copy, SHARES_ALL)->size = (uint8_t)size_of_type(input->type);
    use_memory_source(selection, input);
}

void select_zero_extend(struct selection *selection, struct node *node)
{
    select_copy(selection, node);
}

static void emit_sign_extension(struct assembler *out, const struct instruction *self)
{
    emit(out, X_MOVSXD, 8, result_register(self), source_place(out, self, 0));
}

/* These keep the target's other bits, so clearing it first saves waiting for its old value. */
static void emit_to_floating(struct assembler *out, const struct instruction *self)
{
    enum java_type from = self->node->inputs[0]->type;
    int result = result_register(self), input = input_register(self, 0);
    enum opcode opcode = self->size == 8 ? (from == JAVA_FLOAT ? X_CVTSS2SD : X_CVTSI2SD)
                                         : (from == JAVA_DOUBLE ? X_CVTSD2SS : X_CVTSI2SS);
    if (self->address.is_access || input != result)
        emit_clear(out, result);
    encode(out, opcode, size_of_type(from), result, result, source_place(out, self, 0), 0);
}

/* The hardware gives the least integer for NaN and for all that is out of range. */
static void emit_to_integer(struct assembler *out, const struct instruction *self)
{
    int input = input_register(self, 0), input_size = size_of_type(self->node->inputs[0]->type);
    label done = label_create(out), not_a_number = label_create(out);
    emit(out, input_size == 8 ? X_CVTTSD2SI : X_CVTTSS2SI, self->size, result_register(self),
         in_register(input));
    emit_binary(out, X_CMP, self->size, result_place(self), immediate(1));
    begin_slow_path(out, CC_OVERFLOW);
    emit_clear(out, FLOAT_SCRATCH_REGISTER);
    emit(out, X_UCOMIS, input_size, input, in_register(FLOAT_SCRATCH_REGISTER));
    emit_jump_if(out, CC_PARITY, not_a_number);
    emit_jump_if(out, CC_BELOW, done);
    emit_unary(out, X_NOT, self->size, result_place(self));
    emit_jump(out, done);
    label_bind(out, not_a_number);
    emit_clear(out, result_register(self));
    end_slow_path(out, done);
    label_bind(out, done);
}

static void select_truncation(struct selection *selection, struct node *node)
{
    struct node *input = node->inputs[0];
    if (note_of(selection, node)->is_read_whole &&
        (input->facts.low < 0 || input->facts.high > UINT32_MAX)) {
        select_extension(selection, input, JAVA_INT);
    } else {
        select_copy(selection, node);
        selection->instruction->size = 4;
    }
}

void select_convert(struct selection *selection, struct node *node)
{
    struct node *input = node->inputs[0];
    if (is_floating_type(node->type)) {
        add_instruction(selection, emit_to_floating, FIRST_INPUT);
        use_memory_source(selection, input);
    } else if (is_floating_type(input->type)) {
        add_instruction(selection, emit_to_integer, 0);
        use_register(selection, input);
    } else if (node->type == JAVA_INT) {
        select_truncation(selection, node);
    } else if (input->facts.low >= 0) {
        select_copy(selection, node);
    } else {
        add_instruction(selection, emit_sign_extension, SHARES_ALL);
        use_memory_source(selection, input);
    }
}
