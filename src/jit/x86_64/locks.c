/* The cases of locking that vm/monitor.h leaves to compiled code. */
#include "jit/x86_64/emission.h"
#include "vm/monitor.h"

/* With the lock count in r11. */
static struct place lock_stack_entry(int from_top)
{
    return indexed(THREAD_REGISTER, SCRATCH_REGISTER, 3,
                   THREAD_FIELD(lock_stack).number + from_top * (int32_t)sizeof(struct object *));
}

/* Sets the flags "equal" if the lock bits were `from`, and are now `to`. No other thread can reach
 * an object in the local heap, so that needs no bus lock. */
static void emit_lock_change(struct assembler *out, const struct instruction *self, int from,
                             int to)
{
    int object = input_register(self, 0), changed = self->temporaries[0];
    struct place word = memory_at(object, offsetof(struct object, type));
    label shared = label_create(out), done = label_create(out);
    emit(out, X_MOV, 4, RAX, word);
    emit_binary(out, X_AND, 4, in_register(RAX), immediate(~LOCK_MASK));
    emit(out, X_LEA, 4, changed, memory_at(RAX, to));
    if (from)
        emit_binary(out, X_OR, 4, in_register(RAX), immediate(from));
    emit(out, X_CMP, 8, object, THREAD_FIELD(local_floor));
    begin_slow_path(out, CC_NOT_BELOW);
    emit(out, X_CMP, 8, object, LOCAL_TOP);
    emit_jump_if(out, CC_NOT_BELOW, shared);
    emit(out, X_CMPXCHG, 4, changed, word);
    end_slow_path(out, done);
    label_bind(out, shared);
    emit_bytes(out, BYTE_LOCK, 1);
    emit(out, X_CMPXCHG, 4, changed, word);
    label_bind(out, done);
}

static void emit_lock(struct assembler *out, const struct instruction *self)
{
    bool enters = self->node->operation == OP_MONITOR_ENTER;
    struct place object = input_place(out, self, 0);
    label slow = label_create(out), changed = label_create(out), done = label_create(out);
    emit(out, X_MOV, 4, SCRATCH_REGISTER, THREAD_FIELD(lock_count));
    if (enters)
        emit_binary(out, X_CMP, 4, SCRATCH, immediate(LOCK_STACK_SIZE));
    else
        emit_binary(out, X_CMP, 8, object, lock_stack_entry(-1));
    emit_jump_if(out, enters ? CC_EQUAL : CC_NOT_EQUAL, slow);
    emit_binary(out, X_CMP, 8, object, lock_stack_entry(enters ? -1 : -2));
    emit_jump_if(out, CC_EQUAL, changed);
    emit_lock_change(out, self, enters ? LOCK_FREE : LOCK_HELD, enters ? LOCK_HELD : LOCK_FREE);
    begin_slow_path(out, CC_NOT_EQUAL);
    label_bind(out, slow);
    emit_stub_argument(out, 0, object);
    emit_runtime_path(out, self, enters ? (const void *)monitor_enter : (const void *)monitor_exit);
    end_slow_path(out, done);
    label_bind(out, changed);
    if (enters)
        emit_move(out, 8, lock_stack_entry(0), object);
    emit_unary(out, enters ? X_INC : X_DEC, 4, THREAD_FIELD(lock_count));
    label_bind(out, done);
}

void select_lock(struct selection *selection, struct node *node)
{
    struct instruction *self = add_instruction(selection, emit_lock, 0);
    self->clobbers = register_bit(RAX);
    self->temporary_count = 1;
    use_register(selection, node->inputs[0]);
    selection->needs_frame = true;
}
