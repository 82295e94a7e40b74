/* Moves arguments between the interpreter's slots and the registers of conventions.h, and turns a
 * fault on null into a trap. */
#include "jit/runtime/machine_frame.h"
#include "vm/compiler_hooks.h"
#include "vm/exception.h"
#include "vm/interpreter.h"
#include "vm/mm/local_heap.h"
#include "vm/mm/low_memory.h"
#include "vm/native.h"
#include "vm/reserved_stack.h"
#include "vm/safepoint.h"
#include "vm/well_known.h"
#include <string.h>
#include <ucontext.h>

#define ASSERT_OFFSET(name, type, member) _Static_assert(name == offsetof(type, member), #name)
ASSERT_OFFSET(THREAD_LOCAL_TOP, struct thread, buffers[REGION_LOCAL].top);
ASSERT_OFFSET(THREAD_LOCAL_FLOOR, struct thread, local_floor);
ASSERT_OFFSET(THREAD_SCOPES, struct thread, scopes);
ASSERT_OFFSET(THREAD_TOP_FRAME, struct thread, top_frame);
ASSERT_OFFSET(THREAD_EXCEPTION, struct thread, exception);
ASSERT_OFFSET(THREAD_STUB_ARGUMENTS, struct thread, stub_arguments);
ASSERT_OFFSET(THREAD_MARK_BOUND, struct thread, mark_bound);
ASSERT_OFFSET(SCOPE_OUTER, struct scope_record, outer);
ASSERT_OFFSET(SCOPE_MARK_COUNT, struct scope_record, mark_count);
ASSERT_OFFSET(SCOPE_MARKS, struct scope_record, marks);
ASSERT_OFFSET(RUN_FRAME, struct compiled_run, frame.caller);
ASSERT_OFFSET(RUN_KIND, struct compiled_run, frame.kind);
ASSERT_OFFSET(RUN_NEWEST, struct compiled_run, newest);
ASSERT_OFFSET(RUN_OWN_LINK, struct compiled_run, own_link);
_Static_assert(offsetof(struct object, identity) == 0 && IDENTITY_HASHED == 1,
               "stub_identity_hash");
_Static_assert(RUN_KIND_COMPILED == FRAME_COMPILED, "RUN_KIND_COMPILED");

/* Places in stub_enter's array of arguments. */
enum {
    FIRST_FLOAT = INTEGER_ARGUMENT_COUNT,
    FIRST_STACKED = FIRST_FLOAT + FLOAT_ARGUMENT_COUNT,
};

struct argument_places {
    uint32_t integers, floats, stacked;
};

const void **stub_table;

static inline uint32_t next_place(struct argument_places *taken, enum java_type type)
{
    if (!is_floating_type(type)) {
        if (LIKELY(taken->integers < INTEGER_ARGUMENT_COUNT))
            return taken->integers++;
    } else if (taken->floats < FLOAT_ARGUMENT_COUNT) {
        return FIRST_FLOAT + taken->floats++;
    }
    return FIRST_STACKED + taken->stacked++;
}

static inline union value result_of(const struct method *method, struct machine_result result)
{
    return is_floating_type(method->signature->result) ? (union value){.d = result.floating}
                                                       : (union value){.j = result.integer};
}

static union value call_compiled(struct thread *thread, struct method *method,
                                 const union value *slots)
{
    /* Deoptimization cannot fail, so it may leave frames past the limit. None may follow those. */
    if (!interpreter_stack_has_room(thread, (union value *)thread->interpreted_frame, method))
        return (union value){.j = 0};
    const struct signature *signature = method->signature;
    union value arguments[FIRST_STACKED + signature->parameter_count];
    struct argument_places taken = {0};
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        enum java_type type = signature->parameters[i];
        arguments[next_place(&taken, type)] = *slots;
        slots += java_types[type].slots;
    }
    return result_of(method, stub_enter(thread, method, arguments, taken.stacked));
}

static struct loop_result enter_loop(struct thread *thread, struct compiled_code *code,
                                     const union value *slots)
{
    const struct method *method = code->method;
    union value arguments[FIRST_STACKED] = {{.j = (intptr_t)slots}};
    struct machine_result result = stub_enter(thread, &code->entry, arguments, 0);
    return (struct loop_result){result_of(method, result), thread->resumed_frame != NULL};
}

/* An index into a struct compiled_run, as an array of words. */
static inline uint32_t word_of_place(uint32_t place)
{
    if (LIKELY(place < FIRST_FLOAT))
        return integer_arguments[place];
    return place < FIRST_STACKED
               ? XMM0 + place - FIRST_FLOAT
               : offsetof(struct compiled_run, stack_arguments) / sizeof(union value) + place -
                     FIRST_STACKED;
}

static uint32_t argument_word(const struct signature *signature, uint32_t index)
{
    struct argument_places taken = {0};
    for (uint32_t i = 0; i < index; i++)
        next_place(&taken, signature->parameters[i]);
    return word_of_place(next_place(&taken, signature->parameters[index]));
}

static __attribute__((noinline)) union value
call_with_slots(struct thread *thread, struct method *method, const union value *words)
{
    const struct signature *signature = method->signature;
    union value slots[signature->slot_count + 1], *slot = slots;
    struct argument_places taken = {0};
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        enum java_type type = signature->parameters[i];
        *slot = words[word_of_place(next_place(&taken, type))];
        slot += java_types[type].slots;
    }
    if (method->builtin && LIKELY(!poll_is_due(thread)))
        return native_call(thread, method, slots);
    return interpreter_enter(thread, method, slots);
}

union value run_call_interpreter(struct thread *thread, struct method *method,
                                 struct compiled_run *run)
{
    void *function = method->jni_function;
    if (function && method->jni_call && !(method->access & ACCESS_SYNCHRONIZED) &&
        LIKELY(!poll_is_due(thread)))
        return native_call_from_compiled(thread, method, function, (union value *)run);
    return call_with_slots(thread, method, (union value *)run);
}

/* Makes the access look like a call of STUB_DEOPTIMIZE. */
static bool handle_fault(UNUSED struct thread *thread, int signal_number, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (signal_number != SIGSEGV || (uintptr_t)registers[REG_CR2] >= NULL_PAGE_SIZE)
        return false;
    const uint8_t *address = (const uint8_t *)registers[REG_RIP] + 1;
    const struct compiled_code *code = code_cache_find(address);
    const struct site *site = code ? site_find(code->sites, address - code->entry) : NULL;
    if (!site || site->kind != SITE_NULL_FAULT)
        return false;
    registers[REG_RSP] -= sizeof address;
    *(const uint8_t **)registers[REG_RSP] = address;
    registers[REG_RIP] = (greg_t)stub_deoptimize;
    return true;
}

void adapters_initialize(void)
{
    static const void *const stubs[STUB_COUNT] = {
        [STUB_INTERPRETER_ENTRY] = stub_interpreter_entry,
        [STUB_CALL_RUNTIME] = stub_call_runtime,
        [STUB_SLOW_PATH] = stub_slow_path,
        [STUB_LEAF_PATH] = stub_leaf_path,
        [STUB_LOCAL_STORE] = stub_local_store,
        [STUB_DEOPTIMIZE] = stub_deoptimize,
        [STUB_UNWIND] = stub_unwind,
    };
    stub_table = memcpy(low_memory_require(sizeof stubs), stubs, sizeof stubs);
    compiler_hooks.interpreter_entry = stub_interpreter_entry;
    compiler_hooks.call_compiled = call_compiled;
    compiler_hooks.argument_word = argument_word;
    compiler_hooks.enter_loop = enter_loop;
    compiler_hooks.handle_fault = handle_fault;
}

void adapters_start(void)
{
    class_declared_method(known_classes[KNOWN_object], SYMBOL("hashCode"), SYMBOL("()I"))->entry =
        stub_identity_hash;
}
