/* The interpreter's loop: one label for each kind of step, each ending in a jump to the next.
 *
 * Calls between interpreted methods stay within the loop. `pc` and `sp` live in registers, so SAVE
 * must come before anything that can collect, throw or walk the stack; and a step changes the
 * operand stack only once it can no longer fail. */
#ifndef __clang__ /* These would merge the steps' jumps, and keep pc and sp in a vector register. \
                   */
#pragma GCC optimize("no-gcse", "no-crossjumping", "no-tree-vectorize", "no-tree-pre", \
                     "no-tree-tail-merge")
#endif

#include "vm/call.h"
#include "vm/compiler_hooks.h"
#include "vm/exception.h"
#include "vm/interpreter/arithmetic.h"
#include "vm/interpreter/interpreted_frame.h"
#include "vm/mm/barrier.h"
#include "vm/mm/heap.h"
#include "vm/native.h"
#include "vm/reserved_stack.h"
#include "vm/safepoint.h"
#include <math.h>
#include <string.h>

/* The C stack does not grow within the loop, so only requests matter. */
static inline bool poll_is_requested(const struct thread *thread)
{
    return atomic_load_explicit(&thread->poll_limit, memory_order_relaxed) >= POLL_TO_THROW;
}

static inline bool is_instance(const struct object *object, const struct class *class)
{
    return object_class(object) == class || class_is_subtype(object_class(object), class);
}

/* Null unless the itable holds a method that can be run. */
static inline struct method *find_in_itable(const struct class *class, const struct method *key)
{
    const struct interface_table *table = class->itable;
    for (uint32_t slot = dispatch_hash(key);; slot++) {
        const struct interface_entry *entry = &table->entries[slot & table->mask];
        const struct method *found = entry->key;
        if (LIKELY(found == key))
            return (entry->target->access & (ACCESS_PUBLIC | ACCESS_ABSTRACT)) == ACCESS_PUBLIC
                       ? entry->target
                       : NULL;
        if (!found)
            return NULL;
    }
}

/* Returns `count` if the key is absent. */
static inline uint32_t find_case(const step_word *keys, uint32_t count, int32_t key)
{
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (STEP_VALUE(keys[middle]) == key)
            return middle;
        if (STEP_VALUE(keys[middle]) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return count;
}

/* Moves the top `count` slots below the `depth` under them, and leaves a copy on top. */
static inline void duplicate(union value *sp, int count, int depth)
{
    for (int i = -1; i >= -count - depth; i--)
        sp[i + count] = *(volatile union value *)&sp[i];
    for (int i = 0; i < count && depth; i++)
        sp[i - count - depth] = *(volatile union value *)&sp[i];
}

static __attribute__((noinline)) struct object *
allocate_from_slots(struct thread *thread, struct class *class, const union value *slots, int count)
{
    int32_t lengths[UINT8_MAX];
    for (int i = 0; i < count; i++)
        lengths[i] = slots[i].i;
    return allocate_multi_array(thread, class, count, lengths);
}

static __attribute__((noinline)) void register_finalizer(struct thread *thread,
                                                         struct object *object)
{
    HANDLE_SCOPE(thread);
    call_known(thread, METHOD_finalizer_register, handle_create(thread, object));
}

/* Hands an unlinked frame's locals and locks to compiled code. */
static struct loop_result enter_loop(struct thread *thread, struct interpreted_frame *frame,
                                     struct compiled_code *code)
{
    union value *locals = frame->locals, *locks = (union value *)frame;
    size_t count = frame->lock_count;
    thread->frame_locks.count -= count;
    for (size_t i = 0; i < count; i++)
        locks[i].reference = thread->frame_locks.items[thread->frame_locks.count + i];
    return compiler_hooks.enter_loop(thread, code, locals);
}

/* clang-format off */

#define EXECUTE() goto *labels[STEP_KIND(step)]
#define DISPATCH() do { step = __atomic_load_n(pc, __ATOMIC_ACQUIRE); EXECUTE(); } while (0)
/* Continues with the next step, once the operand stack has grown by `slots`. */
#define NEXT(slots) do { sp += (slots); pc++; DISPATCH(); } while (0)
#define SAVE() (frame->pc = pc, frame->sp = sp)
#define CHECK_EXCEPTION() do { if (UNLIKELY(thread->exception)) goto unwind; } while (0)
#define CHECK_NULL(object) do { if (UNLIKELY(!(object))) goto null_pointer; } while (0)
#define THROW(call) do { SAVE(); call; goto unwind; } while (0)
#define MAKE_NEWEST(frame) (thread->top_frame = &(frame)->link, thread->interpreted_frame = (frame))
#define ENTER(new_frame)                                                          \
    (frame = (new_frame), MAKE_NEWEST(frame), locals = frame->locals, pc = frame->pc, \
     sp = frame->sp)
#define CALLER() ((struct interpreted_frame *)frame->link.caller)
#define IS_OLDEST() UNLIKELY(frame->link.caller == entry.top_frame)

#define JUMP() do {                                                               \
        pc += STEP_VALUE(step);                                                   \
        if (STEP_VALUE(step) <= 0 &&                                              \
            UNLIKELY(--frame->method->loop_countdown < 0 || poll_is_requested(thread))) \
            goto slow_back_edge;                                                  \
        DISPATCH();                                                               \
    } while (0)

/* The steps that can come first in a fused pair. */
#define RUN_CONSTANT() ((sp++)->j = STEP_VALUE(step))
#define RUN_LOAD() (*sp++ = locals[STEP_VALUE(step)])
#define RUN_STORE() (locals[STEP_VALUE(step)] = *--sp)
#define RUN_DUP() duplicate(sp++, 1, 0)
#define RUN_INCREMENT() (locals[STEP_INDEX(step)] = slot_i(locals[STEP_INDEX(step)].i + STEP_VALUE(step)))

/* Types are named by their member of union value. */
enum { SLOTS_i = 1, SLOTS_f = 1, SLOTS_j = 2, SLOTS_d = 2, SLOTS_reference = 1 };
#define TYPE_OF(type) __typeof__(sp->type)

#define UNARY(name, from, to, expression) name: {                                 \
        TYPE_OF(from) a = sp[-SLOTS_##from].from;                                 \
        sp[-SLOTS_##from] = slot_##to(expression);                                \
        NEXT(SLOTS_##to - SLOTS_##from);                                          \
    }
#define OPERATION(name, left, right, to, check, expression) name: {               \
        enum { OPERANDS = SLOTS_##left + SLOTS_##right };                         \
        TYPE_OF(left) a = sp[-OPERANDS].left;                                     \
        TYPE_OF(right) b = sp[-SLOTS_##right].right;                              \
        if (UNLIKELY(!(check)))                                                   \
            THROW(throw_division_by_zero(thread));                                \
        sp[-OPERANDS] = slot_##to(expression);                                    \
        NEXT(SLOTS_##to - OPERANDS);                                              \
    }
#define BINARY(name, type, expression) OPERATION(name, type, type, type, true, expression)

#define INTEGER_STEPS(T, type, bits)                                              \
    BINARY(T##ADD, type, (uint##bits##_t)a + b)                                   \
    BINARY(T##SUB, type, (uint##bits##_t)a - b)                                   \
    BINARY(T##MUL, type, (uint##bits##_t)a * b)                                   \
    BINARY(T##AND, type, a & b)                                                   \
    BINARY(T##OR, type, a | b)                                                    \
    BINARY(T##XOR, type, a ^ b)                                                   \
    UNARY(T##NEG, type, type, -(uint##bits##_t)a)                                 \
    OPERATION(T##DIV, type, type, type, b, b == -1 ? -(uint##bits##_t)a : (uint##bits##_t)(a / b)) \
    OPERATION(T##REM, type, type, type, b, b == -1 ? 0 : a % b)                   \
    OPERATION(T##SHL, type, i, type, true, (uint##bits##_t)a << (b & ((bits) - 1)))  \
    OPERATION(T##SHR, type, i, type, true, a >> (b & ((bits) - 1)))               \
    OPERATION(T##USHR, type, i, type, true, (uint##bits##_t)a >> (b & ((bits) - 1)))

#define FLOATING_STEPS(T, type, remainder)                                        \
    BINARY(T##ADD, type, a + b)                                                   \
    BINARY(T##SUB, type, a - b)                                                   \
    BINARY(T##MUL, type, a * b)                                                   \
    BINARY(T##DIV, type, a / b)                                                   \
    BINARY(T##REM, type, remainder(a, b))                                         \
    UNARY(T##NEG, type, type, -a)                                                 \
    UNARY(T##2I, type, i, saturate_to_int(a))                                     \
    UNARY(T##2L, type, j, saturate_to_long(a))                                    \
    OPERATION(T##CMPL, type, type, i, true, COMPARE(a, b, -1))                    \
    OPERATION(T##CMPG, type, type, i, true, COMPARE(a, b, 1))

#define BRANCH(name, operands, condition) name:                                   \
    sp -= (operands);                                                             \
    if (condition)                                                                \
        JUMP();                                                                   \
    NEXT(0);
#define COMPARISON_STEPS(suffix, operator)                                        \
    BRANCH(IF##suffix, 1, sp[0].i operator 0)                                     \
    BRANCH(IF_ICMP##suffix, 2, sp[0].i operator sp[1].i)

/* Declares `array` and `index`, which lie under `above` slots, and checks them. */
#define ELEMENT(above)                                                            \
    struct object *array = sp[-2 - (above)].reference;                            \
    int32_t index = sp[-1 - (above)].i;                                           \
    CHECK_NULL(array);                                                            \
    if (UNLIKELY((uint32_t)index >= (uint32_t)array_length(array)))               \
        THROW(throw_index_out_of_bounds(thread, index, array_length(array)))
#define ARRAY_LOAD(name, element_type, type) name: {                              \
        ELEMENT(0);                                                               \
        sp[-2] = slot_##type(ARRAY_DATA(element_type, array)[index]);             \
        NEXT(SLOTS_##type - 2);                                                   \
    }
#define ARRAY_STORE(name, element_type, type, mask) name: {                       \
        ELEMENT(SLOTS_##type);                                                    \
        ARRAY_DATA(element_type, array)[index] = (element_type)(sp[-SLOTS_##type].type & (mask)); \
        NEXT(-2 - SLOTS_##type);                                                  \
    }

/* `get` reads the field of `object` at `offset`, and `put` stores `value` there. */
#define GET_FIELD(name, holder, operands, type, get) name: {                      \
        struct object *object = (holder);                                         \
        uint32_t offset = STEP_INDEX(step);                                       \
        if (operands)                                                             \
            CHECK_NULL(object);                                                   \
        sp[-(operands)] = (get);                                                  \
        NEXT(SLOTS_##type - (operands));                                          \
    }
#define PUT_FIELD(name, holder, operands, type, put) name: {                      \
        struct object *object = (holder);                                         \
        uint32_t offset = STEP_INDEX(step) & ~STEP_VOLATILE;                      \
        TYPE_OF(type) value = sp[-SLOTS_##type].type;                             \
        if (operands)                                                             \
            CHECK_NULL(object);                                                   \
        put;                                                                      \
        if (UNLIKELY(STEP_INDEX(step) & STEP_VOLATILE))                           \
            atomic_thread_fence(memory_order_seq_cst);                            \
        NEXT(-SLOTS_##type - (operands));                                         \
    }
#define FIELD_STEPS(kind, type, get, put)                                         \
    GET_FIELD(GET_##kind, sp[-1].reference, 1, type, get)                         \
    GET_FIELD(GET_STATIC_##kind, *(root)STEP_ADDRESS(step), 0, type, get)         \
    PUT_FIELD(PUT_##kind, sp[-1 - SLOTS_##type].reference, 1, type, put)          \
    PUT_FIELD(PUT_STATIC_##kind, *(root)STEP_ADDRESS(step), 0, type, put)
#define PRIMITIVE_FIELD_STEPS(kind, field_type, type, mask)                       \
    FIELD_STEPS(kind, type, slot_##type(FIELD(volatile field_type, object, offset)), \
                FIELD(volatile field_type, object, offset) = (field_type)(value & (mask)))

/* Pops the arguments, which stay in place for the callee. */
#define BEGIN_CALL() (sp -= STEP_COUNT(step), SAVE())
#define BEGIN_INSTANCE_CALL() do { BEGIN_CALL(); CHECK_NULL(sp->reference); } while (0)
#define PUSH_FRAME(code) do {                                                     \
        locals = sp;                                                              \
        frame = interpreted_frame_create(&frame->link, callee, code, locals);     \
        MAKE_NEWEST(frame);                                                       \
        sp = frame->stack;                                                        \
        pc = (code)->steps;                                                       \
        DISPATCH();                                                               \
    } while (0)
#define CALL() do {                                                               \
        struct step_code *code = callee->interpreter_data;                        \
        if (UNLIKELY(!code || callee->compiled))                                  \
            goto call_elsewhere;                                                  \
        if (UNLIKELY(--callee->call_countdown < 0 || poll_is_requested(thread) || \
                     sp + code->frame_slots > thread->interpreter_limit))         \
            goto slow_call;                                                       \
        PUSH_FRAME(code);                                                         \
    } while (0)
#define RETURN_STEP(name, slots, value) name:                                     \
    result = (value);                                                             \
    if (IS_OLDEST())                                                              \
        goto leave;                                                               \
    ENTER(CALLER());                                                              \
    if (slots)                                                                    \
        *sp = result;                                                             \
    NEXT(slots);

/* NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity) */
union value interpret(struct thread *thread, struct interpreted_frame *frame)
{
    static const void *const labels[STEP_KIND_COUNT] = {
#define STEP(name) &&name,
#include "vm/interpreter/steps.def"
    };
    /* Volatile keeps them out of the registers that the steps need. */
    const volatile struct {
        struct frame *top_frame;
        struct interpreted_frame *interpreted_frame;
    } entry = {thread->top_frame, thread->interpreted_frame};
    register union value *locals __asm__("r12"), *sp __asm__("rbx");
    register step_word *pc __asm__("r13");
    union value result;
    step_word step;
    struct method *callee;
    thread->spare_nestings--;

resume:
    ENTER(frame);
    CHECK_EXCEPTION();
    DISPATCH();

RESOLVE:
    SAVE();
    step = step_resolve(thread, frame->method, pc);
    CHECK_EXCEPTION();
    EXECUTE();

#define STEP(name)
#define FUSED_STEP(first, second) first##_THEN_##second:                          \
    RUN_##first();                                                                \
    step = __atomic_load_n(++pc, __ATOMIC_ACQUIRE);                               \
    goto second;
#include "vm/interpreter/steps.def"

    /* Constants, locals and the operand stack */

NOP:           NEXT(0);
CONSTANT:      RUN_CONSTANT(); NEXT(0);
WIDE_CONSTANT: memcpy(sp, STEP_POINTER(step), sizeof *sp); NEXT(2);
ROOT_CONSTANT: sp->reference = *(root)STEP_ADDRESS(step); NEXT(1);
LOAD:          RUN_LOAD(); NEXT(0);
LOAD_WIDE:     *sp = locals[STEP_VALUE(step)]; NEXT(2);
STORE:         RUN_STORE(); NEXT(0);
STORE_WIDE:    locals[STEP_VALUE(step)] = sp[-2]; NEXT(-2);
INCREMENT:     RUN_INCREMENT(); NEXT(0);
POP:           NEXT(-1);
POP2:          NEXT(-2);
DUP:           RUN_DUP(); NEXT(0);
DUP_X1:        duplicate(sp, 1, 1); NEXT(1);
DUP_X2:        duplicate(sp, 1, 2); NEXT(1);
DUP2:          duplicate(sp, 2, 0); NEXT(2);
DUP2_X1:       duplicate(sp, 2, 1); NEXT(2);
DUP2_X2:       duplicate(sp, 2, 2); NEXT(2);
SWAP:          duplicate(sp, 1, 1); NEXT(0);

    /* Arithmetic */

    INTEGER_STEPS(I, i, 32)
    INTEGER_STEPS(L, j, 64)
    FLOATING_STEPS(F, f, fmodf)
    FLOATING_STEPS(D, d, fmod)
    UNARY(I2B, i, i, (int8_t)a)
    UNARY(I2C, i, i, (uint16_t)a)
    UNARY(I2S, i, i, (int16_t)a)
    UNARY(I2L, i, j, (int64_t)a)
    UNARY(I2F, i, f, (float)a)
    UNARY(I2D, i, d, a)
    UNARY(L2I, j, i, (uint32_t)a)
    UNARY(L2F, j, f, (float)a)
    UNARY(L2D, j, d, (double)a)
    UNARY(F2D, f, d, a)
    UNARY(D2F, d, f, (float)a)
    OPERATION(LCMP, j, j, i, true, (a > b) - (a < b))

    /* Branches */

    COMPARISON_STEPS(EQ, ==)
    COMPARISON_STEPS(NE, !=)
    COMPARISON_STEPS(LT, <)
    COMPARISON_STEPS(GE, >=)
    COMPARISON_STEPS(GT, >)
    COMPARISON_STEPS(LE, <=)
    BRANCH(IF_ACMPEQ, 2, sp[0].reference == sp[1].reference)
    BRANCH(IF_ACMPNE, 2, sp[0].reference != sp[1].reference)
    BRANCH(IFNULL, 1, !sp[0].reference)
    BRANCH(IFNONNULL, 1, sp[0].reference)
TABLE_SWITCH: {
    uint32_t index = (uint32_t)((--sp)->i - STEP_VALUE(step));
    pc += 1 + (index < STEP_INDEX(step) ? index : STEP_INDEX(step));
    step = *pc;
    JUMP();
}
LOOKUP_SWITCH:
    pc += 1 + find_case(pc + 2 + STEP_INDEX(step), STEP_INDEX(step), (--sp)->i);
    step = *pc;
GOTO:
    JUMP();

slow_back_edge: {
    SAVE();
    struct compiled_code *code = loop_prepare(thread, frame);
    CHECK_EXCEPTION();
    if (!code)
        DISPATCH();
    bool is_oldest = IS_OLDEST();
    struct interpreted_frame *caller = CALLER();
    callee = frame->method;
    thread->top_frame = frame->link.caller;
    thread->interpreted_frame = is_oldest ? entry.interpreted_frame : caller;
    struct loop_result outcome = enter_loop(thread, frame, code);
    if (outcome.must_resume) {
        frame = resumption_take(thread, (struct frame *)caller);
        goto resume;
    }
    result = outcome.value;
    if (is_oldest)
        goto leave;
    ENTER(caller);
    goto call_returned;
}

    /* Arrays and fields */

    ARRAY_LOAD(BALOAD, int8_t, i)
    ARRAY_LOAD(CALOAD, uint16_t, i)
    ARRAY_LOAD(SALOAD, int16_t, i)
    ARRAY_LOAD(IALOAD, int32_t, i)
    ARRAY_LOAD(LALOAD, int64_t, j)
    ARRAY_STORE(BASTORE, int8_t, i, object_class(array)->element_type == JAVA_BOOLEAN ? 1 : -1)
    ARRAY_STORE(SASTORE, int16_t, i, -1)
    ARRAY_STORE(IASTORE, int32_t, i, -1)
    ARRAY_STORE(LASTORE, int64_t, j, -1)
AALOAD: {
    ELEMENT(0);
    sp[-2].reference = load_element(array, index);
    NEXT(-1);
}
AASTORE: {
    ELEMENT(1);
    struct object *value = sp[-1].reference;
    if (value && UNLIKELY(!is_instance(value, object_class(array)->element)))
        THROW(throw_array_store(thread, object_class(value)));
    store_element(thread, array, index, value);
    NEXT(-3);
}
ARRAYLENGTH:
    CHECK_NULL(sp[-1].reference);
    sp[-1] = slot_i(array_length(sp[-1].reference));
    NEXT(0);

    PRIMITIVE_FIELD_STEPS(BOOLEAN, int8_t, i, 1)
    PRIMITIVE_FIELD_STEPS(BYTE, int8_t, i, -1)
    PRIMITIVE_FIELD_STEPS(CHAR, uint16_t, i, -1)
    PRIMITIVE_FIELD_STEPS(SHORT, int16_t, i, -1)
    PRIMITIVE_FIELD_STEPS(INT, int32_t, i, -1)
    PRIMITIVE_FIELD_STEPS(LONG, int64_t, j, -1)
    FIELD_STEPS(REFERENCE, reference, (union value){.reference = load_reference(object, offset)},
                store_reference(thread, object, offset, value))

    /* Objects */

NEW_INSTANCE:
    SAVE();
    sp->reference = allocate_instance(thread, STEP_ADDRESS(step));
    CHECK_EXCEPTION();
    NEXT(1);
NEW_ARRAY:
    SAVE();
    sp[-1].reference = allocate_array(thread, STEP_ADDRESS(step), sp[-1].i);
    CHECK_EXCEPTION();
    NEXT(0);
NEW_MULTI_ARRAY:
    sp -= STEP_INDEX(step);
    SAVE();
    sp->reference = allocate_from_slots(thread, STEP_ADDRESS(step), sp, STEP_INDEX(step));
    CHECK_EXCEPTION();
    NEXT(1);
CAST:
    if (sp[-1].reference && UNLIKELY(!is_instance(sp[-1].reference, STEP_ADDRESS(step))))
        THROW(throw_class_cast(thread, object_class(sp[-1].reference), STEP_ADDRESS(step)));
    NEXT(0);
INSTANCE_OF:
    sp[-1] = slot_i(sp[-1].reference && is_instance(sp[-1].reference, STEP_ADDRESS(step)));
    NEXT(0);
REGISTER_FINALIZER:
    SAVE();
    if (object_class(locals->reference)->has_finalizer)
        register_finalizer(thread, locals->reference);
    CHECK_EXCEPTION();
    NEXT(0);

    /* Locks */

LOCK_METHOD:
    SAVE();
    frame_lock(thread, frame, method_lock_object(frame->method, locals));
    NEXT(0);
UNLOCK_METHOD:
    SAVE();
    frame_unlock_all(thread, frame);
    if (UNLIKELY(thread->exception))
        goto unwind_caller;
    NEXT(0);
MONITORENTER:
    CHECK_NULL(sp[-1].reference);
    SAVE();
    frame_lock(thread, frame, sp[-1].reference);
    NEXT(-1);
MONITOREXIT:
    CHECK_NULL(sp[-1].reference);
    SAVE();
    frame_unlock(thread, frame, sp[-1].reference);
    CHECK_EXCEPTION();
    NEXT(-1);

    /* Calls */

CALL_STATIC:
    BEGIN_CALL();
    callee = STEP_POINTER(step);
    CALL();
CALL_OBJECT_INIT:
    if (LIKELY(!object_class(sp[-1].reference)->has_finalizer))
        NEXT(-1);
CALL_DIRECT:
    BEGIN_INSTANCE_CALL();
    callee = STEP_POINTER(step);
    CALL();
CALL_VIRTUAL:
    BEGIN_INSTANCE_CALL();
    callee = object_class(sp->reference)->vtable[STEP_VALUE(step)];
    CALL();
CALL_INTERFACE:
    BEGIN_INSTANCE_CALL();
    callee = find_in_itable(object_class(sp->reference), STEP_POINTER(step));
    if (UNLIKELY(!callee)) {
        callee = method_dispatch(thread, object_class(sp->reference), STEP_POINTER(step));
        CHECK_EXCEPTION();
    }
    CALL();
CALL_SHORTCUT:
    sp -= STEP_COUNT(step);
    *sp = slot_i(((shortcut_function *)STEP_POINTER(step))(sp));
    NEXT(1);
CALL_LINK:
    BEGIN_CALL();
    callee = call_select(thread, STEP_POINTER(step), sp, sp + STEP_COUNT(step));
    CHECK_EXCEPTION();
    CALL();

call_elsewhere:
    if (runs_compiled(thread, callee)) {
        result = compiler_hooks.call_compiled(thread, callee, sp);
        goto call_returned;
    }
    if (callee->builtin) {
        result = native_call(thread, callee, sp);
        goto call_returned;
    }
    callee->call_countdown--;
slow_call:
    callee = call_prepare(thread, callee, sp);
    CHECK_EXCEPTION();
    if (call_is_interpreted(thread, callee)) {
        struct step_code *code = callee->interpreter_data;
        if (!interpreter_stack_has_room(thread, sp + code->frame_slots, callee))
            CHECK_EXCEPTION();
        PUSH_FRAME(code);
    }
    result = call_uninterpreted(thread, callee, sp);
call_returned:
    CHECK_EXCEPTION();
    *sp = result;
    NEXT(java_types[callee->signature->result].slots);

    RETURN_STEP(RETURN, 0, slot_i(0))
    RETURN_STEP(RETURN_BOOLEAN, 1, slot_i(sp[-1].i & 1))
    RETURN_STEP(RETURN_VALUE, 1, sp[-1])
    RETURN_STEP(RETURN_WIDE, 2, sp[-2])

    /* Exceptions */

null_pointer:
    THROW(throw_null_pointer(thread));
ATHROW:
    CHECK_NULL(sp[-1].reference);
    THROW(thread->exception = sp[-1].reference);
unwind:
    if (frame_catch(thread, frame))
        goto resume;
unwind_caller:
    if (!IS_OLDEST()) {
        ENTER(CALLER());
        goto unwind;
    }
    result = slot_i(0);
leave:
    thread->spare_nestings++;
    thread->top_frame = entry.top_frame;
    thread->interpreted_frame = entry.interpreted_frame;
    return result;
}
