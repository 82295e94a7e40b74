/* Loads, stores and atomic operations, with the barrier of vm/mm/barrier.h. */
#include "jit/x86_64/emission.h"
#include "jit/x86_64/processor.h"
#include "vm/mm/barrier.h"

enum {
    FENCE_OFFSET = -64 /* From rsp: a word that nothing is waiting for. */
};

static bool accesses_reference(const struct instruction *self)
{
    return accessed_type(self->node) == JAVA_REFERENCE;
}

static int access_size(const struct instruction *self)
{
    return java_types[accessed_type(self->node)].size;
}

static void emit_decoding(struct assembler *out, const struct instruction *self)
{
    if (accesses_reference(self))
        emit_shift(out, X_SHL, 8, result_register(self), (int)heap_layout.reference_shift);
}

static void emit_load(struct assembler *out, const struct instruction *self)
{
    emit_extension(out, accessed_type(self->node), result_register(self), access_place(out, self));
    emit_decoding(out, self);
}

void select_load(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_load, SHARES_ALL);
    use_address(selection, node);
}

static void emit_current_thread(struct assembler *out, const struct instruction *self)
{
    emit_move(out, 8, result_place(self), THREAD_FIELD(java_thread));
}

void select_current_thread(struct selection *selection, UNUSED struct node *node)
{
    add_instruction(selection, emit_current_thread, 0);
}

/* The stored value is always the node's last input, and the instruction's first. */
static struct node *stored_value(const struct node *node)
{
    return node->inputs[node->input_count - 1];
}

static bool needs_local_check(const struct node *node)
{
    return node->memory_type == JAVA_REFERENCE && !(node->flags & NODE_NO_LOCAL_CHECK) &&
           !is_constant(stored_value(node)) && options.use_thread_local_heap;
}

/* Whether the store is into an object that was allocated with no safepoint since. */
static bool initializes(const struct node *store)
{
    enum operation base = store->inputs[0]->operation;
    return store->flags & NODE_NO_CARD && (base == OP_NEW_INSTANCE || base == OP_NEW_ARRAY);
}

static void emit_local_check(struct assembler *out, const struct instruction *self)
{
    if (!needs_local_check(self->node))
        return;
    struct place value = input_place(out, self, 0);
    label done = label_create(out), noted = label_create(out);
    if (initializes(self->node)) {
        /* What lies below a new object is not local unless the object is, and then it is older. */
        emit_binary(out, X_CMP, 8, value, in_register(input_register(self, self->address.base)));
        begin_slow_path(out, CC_ABOVE);
        emit_binary(out, X_CMP, 8, value, THREAD_FIELD(local_floor));
        emit_jump_if(out, CC_BELOW, done);
    } else {
        emit_binary(out, X_CMP, 8, value, THREAD_FIELD(local_floor));
        begin_slow_path(out, CC_NOT_BELOW);
    }
    emit(out, X_LEA, 8, SCRATCH_REGISTER, address_place(self));
    /* Most stores of a local object are into one of the innermost scope, or a younger one. */
    emit_binary(out, X_CMP, 8, SCRATCH, LOCAL_TOP);
    emit_jump_if(out, CC_NOT_BELOW, noted);
    emit_binary(out, X_CMP, 8, SCRATCH, THREAD_FIELD(mark_bound));
    emit_jump_if(out, CC_NOT_BELOW, done);
    emit_binary(out, X_CMP, 8, SCRATCH, value);
    emit_jump_if(out, CC_NOT_BELOW, done);
    label_bind(out, noted);
    emit_binary(out, X_CMP, 8, value, LOCAL_TOP);
    emit_jump_if(out, CC_NOT_BELOW, done);
    emit_stub_argument(out, 0, value);
    emit_stub_call(out, STUB_LOCAL_STORE);
    end_slow_path(out, done);
    label_bind(out, done);
}

static void emit_card_mark(struct assembler *out, const struct instruction *self)
{
    if (!accesses_reference(self) || self->node->flags & NODE_NO_CARD ||
        is_null_constant(stored_value(self->node)))
        return;
    emit(out, X_LEA, 8, SCRATCH_REGISTER, address_place(self));
    emit_shift(out, X_SHR, 8, SCRATCH_REGISTER, CARD_SHIFT);
    emit_move(out, 1, memory_at(SCRATCH_REGISTER, (int32_t)(uintptr_t)heap_layout.cards),
              immediate(CARD_DIRTY));
}

/* Returns where the value is in the form that memory takes: where it was, or in `spare`. */
static struct place emit_encoding(struct assembler *out, const struct instruction *self,
                                  struct place value, int spare)
{
    if (!accesses_reference(self) || !heap_layout.reference_shift || value.kind == PLACE_IMMEDIATE)
        return value;
    if (may_use_bit_manipulation()) { /* The bits that come round are zero. */
        encode(out, X_RORX, 8, spare, ABSENT, value, (int32_t)heap_layout.reference_shift);
    } else {
        emit_move(out, 8, in_register(spare), value);
        emit_shift(out, X_SHR, 8, spare, (int)heap_layout.reference_shift);
    }
    return in_register(spare);
}

static void emit_fence(struct assembler *out, const struct instruction *self)
{
    if (!(self->node->flags & NODE_VOLATILE))
        return;
    emit_bytes(out, BYTE_LOCK, 1);
    emit_binary(out, X_ADD, 4, memory_at(RSP, FENCE_OFFSET), immediate(0));
}

void select_fence(struct selection *selection, UNUSED struct node *node)
{
    add_instruction(selection, emit_fence, 0);
}

static bool stores_immediate(const struct node *value)
{
    return is_immediate(value) || (is_constant(value) && is_floating_type(value->type) &&
                                   (value->type == JAVA_FLOAT || fits_32_bits(value->integer)));
}

static void emit_store(struct assembler *out, const struct instruction *self)
{
    const struct operand *value = &self->inputs[0];
    emit_local_check(out, self);
    struct place source = value->reg == AT_HOME
                              ? immediate((int32_t)value->value->node->integer)
                              : emit_encoding(out, self, in_register(value->reg), SCRATCH_REGISTER);
    emit_move(out, access_size(self), access_place(out, self), source);
    emit_card_mark(out, self);
    emit_fence(out, self);
}

static void emit_update(struct assembler *out, const struct instruction *self)
{
    struct place source = input_place(out, self, 0);
    emit_binary(out, self->opcode, access_size(self), access_place(out, self), source);
}

static bool loads_what_is_stored(const struct selection *selection, const struct node *load,
                                 const struct node *store)
{
    if (!can_fold_load(selection, load) || load->memory_type != store->memory_type ||
        load->inputs[0] != store->inputs[0])
        return false;
    if (store->operation == OP_STORE_FIELD)
        return load->operation == OP_LOAD_FIELD && load->field == store->field;
    return load->operation == (store->operation == OP_STORE_RAW ? OP_LOAD_RAW : OP_LOAD_ELEMENT) &&
           load->inputs[1] == store->inputs[1];
}

/* For `x += y` and the like. */
static bool select_update(struct selection *selection, const struct node *store)
{
    const struct node *value = stored_value(store);
    enum operation operation = value->operation;
    bool commutes =
        operation == OP_ADD || operation == OP_AND || operation == OP_OR || operation == OP_XOR;
    if ((!commutes && operation != OP_SUBTRACT) || is_floating_type(value->type) ||
        store->flags & NODE_VOLATILE || !can_fold(selection, value, operation))
        return false;
    for (int side = 0; side <= commutes; side++) {
        if (loads_what_is_stored(selection, value->inputs[side], store)) {
            add_instruction(selection, emit_update, 0)->opcode = binary_opcode(operation);
            use_register_or_immediate(selection, value->inputs[!side]);
            use_address(selection, store);
            return true;
        }
    }
    return false;
}

void select_store(struct selection *selection, struct node *node)
{
    if (select_update(selection, node))
        return;
    struct node *value = stored_value(node);
    if (value->operation == OP_NARROW &&
        java_types[value->memory_type].size >= java_types[node->memory_type].size)
        value = value->inputs[0];
    add_instruction(selection, emit_store, 0);
    if (stores_immediate(value))
        use_anywhere(selection, value);
    else
        use_register(selection, value);
    use_address(selection, node);
    selection->needs_frame |= needs_local_check(node);
}

/* `operand` is the instruction's register, and the old value arrives in the result. */
static void emit_atomic(struct assembler *out, const struct instruction *self, int operand)
{
    struct place target = access_place(out, self);
    if (self->opcode != X_XCHG)
        emit_bytes(out, BYTE_LOCK, 1);
    emit(out, self->opcode, access_size(self), operand, target);
    emit_card_mark(out, self);
    if (access_size(self) < 4)
        emit_extension(out, self->node->memory_type, result_register(self), result_place(self));
    else
        emit_decoding(out, self);
}

static void emit_compare_and_exchange(struct assembler *out, const struct instruction *self)
{
    emit_local_check(out, self);
    emit_move(out, self->size, result_place(self),
              emit_encoding(out, self, input_place(out, self, 1), RAX));
    emit_atomic(out, self,
                emit_encoding(out, self, input_place(out, self, 0), SCRATCH_REGISTER).base);
}

void select_compare_and_exchange(struct selection *selection, struct node *node)
{
    struct instruction *self = add_instruction(selection, emit_compare_and_exchange, 0);
    self->opcode = X_CMPXCHG;
    self->clobbers = register_bit(RAX);
    self->result->defined_in = RAX;
    use_register(selection, stored_value(node));
    use_by_way_of(selection, node->inputs[2], RAX);
    use_address(selection, node);
    selection->needs_frame |= needs_local_check(node);
}

static void emit_exchange(struct assembler *out, const struct instruction *self)
{
    emit_local_check(out, self);
    emit_move(out, self->size, result_place(self),
              emit_encoding(out, self, input_place(out, self, 0), result_register(self)));
    emit_atomic(out, self, result_register(self));
}

void select_exchange(struct selection *selection, struct node *node)
{
    add_instruction(selection, emit_exchange, 0)->opcode =
        node->operation == OP_EXCHANGE ? X_XCHG : X_XADD;
    use_register_or_immediate(selection, stored_value(node));
    use_address(selection, node);
    selection->needs_frame |= needs_local_check(node);
}
