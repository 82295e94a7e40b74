/* Parameters, calls, returns and polls: all that follows conventions.h. */
#include "jit/x86_64/emission.h"
#include "vm/safepoint.h"

enum {
    FIRST_INCOMING_OFFSET = 16 /* Past the saved frame pointer and the return address. */
};

/* Hands out the arguments' places in turn. */
struct argument_cursor {
    int integer_count, float_count;
    uint32_t stack_size;
};

/* A register, or AT_HOME for the slot that ends at the new stack size. */
static int next_argument(struct argument_cursor *cursor, enum java_type type)
{
    if (is_floating_type(type) && cursor->float_count < FLOAT_ARGUMENT_COUNT)
        return XMM0 + cursor->float_count++;
    if (!is_floating_type(type) && cursor->integer_count < INTEGER_ARGUMENT_COUNT)
        return integer_arguments[cursor->integer_count++];
    cursor->stack_size += SLOT_SIZE;
    return AT_HOME;
}

static int8_t return_register(enum java_type type)
{
    return is_floating_type(type) ? XMM0 : RAX;
}

/* Other code may have left anything in the upper half. */
static void emit_arrival(struct assembler *out, const struct instruction *self)
{
    if (self->opcode == X_MOV && result_register(self) != AT_HOME)
        emit(out, X_MOV, 4, result_register(self), result_place(self));
}

static struct instruction *add_arrival(struct selection *selection, emit_function *emit)
{
    struct instruction *self = add_instruction(selection, emit, 0);
    if (self->node->type == JAVA_INT && note_of(selection, self->node)->is_read_whole)
        self->opcode = X_MOV;
    return self;
}

void select_parameter(struct selection *selection, struct node *node)
{
    const struct signature *signature = selection->code->graph->signature;
    struct machine_value *value = add_arrival(selection, emit_arrival)->result;
    struct argument_cursor cursor = {0};
    for (int64_t i = 0; i <= node->integer; i++)
        value->defined_in = (int8_t)next_argument(&cursor, signature->parameters[i]);
    if (value->defined_in != AT_HOME)
        return;
    uint32_t end = FIRST_INCOMING_OFFSET + cursor.stack_size;
    value->slot = (int32_t)(end - SLOT_SIZE);
    if (end > selection->code->incoming_size)
        selection->code->incoming_size = end;
    selection->needs_frame = true;
}

void select_result_region(struct selection *selection, UNUSED struct node *node)
{
    add_arrival(selection, emit_arrival)->result->defined_in = REGION_REGISTER;
}

static void emit_exception(struct assembler *out, const struct instruction *self)
{
    emit_move(out, 8, result_place(self), THREAD_FIELD(exception));
    emit_move(out, 8, THREAD_FIELD(exception), immediate(0));
}

void select_exception(struct selection *selection, UNUSED struct node *node)
{
    add_instruction(selection, emit_exception, 0);
}

/* Each input's hint is its register; the others go on the stack, in order. */
static void emit_arguments(struct assembler *out, const struct instruction *self)
{
    int32_t offset = -(int32_t)emitter_of(out)->code->frame_size;
    FOR_EACH_OPERAND(operand, self) {
        struct location target = {IN_REGISTER, operand->hint};
        if (operand->hint == ANY_REGISTER) {
            target = (struct location){IN_FRAME, offset};
            offset += SLOT_SIZE;
        }
        add_transfer(out, operand->value, operand->reg, target);
    }
    emit_transfers(out);
}

static void emit_call(struct assembler *out, const struct instruction *self)
{
    emit_arguments(out, self);
    if (self->node->operation == OP_CALL) {
        emit_unary(out, X_CALL, 4, memory_at(METHOD_REGISTER, offsetof(struct method, entry)));
    } else {
        const struct runtime_function *function = self->node->function;
        if (function->takes_thread)
            emit_move(out, 8, in_register(integer_arguments[0]), in_register(THREAD_REGISTER));
        emit_load_integer(out, SCRATCH_REGISTER, (intptr_t)function->address);
        emit_unary(out, X_CALL, 4, self->has_site ? stub_place(STUB_CALL_RUNTIME) : SCRATCH);
    }
    if (self->has_site)
        add_site(out, SITE_CALL, self);
    emit_arrival(out, self);
}

void select_call(struct selection *selection, struct node *node)
{
    struct instruction *self = add_arrival(selection, emit_call);
    bool is_java = node->operation == OP_CALL;
    struct argument_cursor cursor = {.integer_count = !is_java && node->function->takes_thread};
    if (is_java) {
        use_by_way_of(selection, node->inputs[CALL_TARGET], METHOD_REGISTER);
        if (node->call->signature->result == JAVA_REFERENCE)
            use_by_way_of(selection, node->inputs[CALL_REGION], REGION_REGISTER);
    }
    for (uint32_t i = is_java ? CALL_FIRST_ARGUMENT : 0; i < node->input_count; i++) {
        int reg = next_argument(&cursor, node->inputs[i]->type);
        use_by_way_of(selection, node->inputs[i], reg == AT_HOME ? ANY_REGISTER : reg);
    }
    ASSERT(is_java || !self->has_site || !cursor.stack_size, "%s takes too many arguments",
           node->function->name);
    if (!note_of(selection, node)->is_in_state && !note_of(selection, node)->use_count)
        self->result = NULL;
    if (self->result)
        self->result->defined_in = return_register(node->type);
    self->is_call = selection->needs_frame = true;
    selection->calls_java |= is_java;
    if (cursor.stack_size > selection->outgoing_size)
        selection->outgoing_size = cursor.stack_size;
}

static void emit_return(struct assembler *out, const struct instruction *self)
{
    FOR_EACH_OPERAND(operand, self)
        emit_value_move(out, in_register(operand->hint), operand->value, operand->reg);
    if (self->node->operation == OP_UNWIND)
        emit_unary(out, X_JMP, 4, stub_place(STUB_UNWIND));
    else
        emit_epilogue(out);
}

void select_return(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_return, 0);
    if (node->input_count)
        use_by_way_of(selection, node->inputs[0], return_register(node->inputs[0]->type));
}

void select_unwind(struct selection *selection, struct node *node)
{
    select_return(selection, node);
    selection->needs_frame = true;
}

static void emit_poll(struct assembler *out, const struct instruction *self)
{
    label done = label_create(out);
    emit_binary(out, X_CMP, 8, in_register(RSP), THREAD_FIELD(poll_limit));
    begin_slow_path(out, CC_BELOW);
    emit_runtime_path(out, self, compiled_poll);
    end_slow_path(out, done);
    label_bind(out, done);
}

void select_poll(struct selection *selection, UNUSED struct node *node)
{
    add_instruction(selection, emit_poll, 0);
}

static void emit_nothing(UNUSED struct assembler *out, UNUSED const struct instruction *self)
{
}

void select_keep_alive(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_nothing, 0);
    use_anywhere(selection, node->inputs[0]);
}
