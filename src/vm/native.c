/* Calls a native method: a builtin directly, and a JNI function as the System V convention says.
 *
 * That fills each kind of register in order, puts the remaining arguments on the stack, a word
 * each, and lets a callee ignore what it does not need. So one C type serves for every function. */
#include "vm/native.h"
#include "base/hash_table.h"
#include "vm/compiler_hooks.h"
#include "vm/exception.h"
#include "vm/frame.h"
#include "vm/mm/roots.h"
#include "vm/monitor.h"
#include "vm/safepoint.h"

enum {
    INTEGER_REGISTERS = 6,
    FLOATING_REGISTERS = 8,
    FIRST_STACKED = INTEGER_REGISTERS + FLOATING_REGISTERS,
    MAX_STACKED = 255,
};

/* How to call any JNI function with one signature. Permanent, like the signature. */
struct jni_call {
    const struct signature *signature;
    bool is_static;
    uint16_t stacked_count;
    /* Where each of the signature's parameters comes from, and its index in union c_arguments. */
    struct jni_parameter {
        uint16_t slot, compiled_word, place;
        bool is_reference;
    } parameters[];
};

union c_arguments {
    union value words[FIRST_STACKED + MAX_STACKED];
    struct {
        int64_t integers[INTEGER_REGISTERS];
        double floating[FLOATING_REGISTERS];
        struct {
            int64_t words[MAX_STACKED];
        } stacked; /* C passes a large structure by copying it to the stack. */
    };
};

struct result_registers {
    int64_t integer;
    double floating;
};

typedef struct result_registers c_function(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t,
                                           double, double, double, double, double, double, double,
                                           double, ...);

static bool is_floating(enum java_type type)
{
    return type == JAVA_FLOAT || type == JAVA_DOUBLE;
}

static struct jni_call *jni_call_create(const struct signature *signature, bool is_static)
{
    struct jni_call *call =
        allocate_zeroed(sizeof *call + sizeof *call->parameters * signature->parameter_count);
    call->signature = signature;
    call->is_static = is_static;
    uint16_t slot = 0, integer = 1 + is_static, floating = INTEGER_REGISTERS;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        enum java_type type = signature->parameters[i];
        bool has_register =
            is_floating(type) ? floating < FIRST_STACKED : integer < INTEGER_REGISTERS;
        uint16_t place = !has_register       ? FIRST_STACKED + call->stacked_count++
                         : is_floating(type) ? floating++
                                             : integer++;
        uint16_t word =
            compiler_hooks.argument_word ? compiler_hooks.argument_word(signature, i) : 0;
        call->parameters[i] = (struct jni_parameter){slot, word, place, type == JAVA_REFERENCE};
        slot += java_types[type].slots;
    }
    return call;
}

static bool jni_call_fits(const void *item, const void *key)
{
    const struct jni_call *call = item;
    const struct method *method = key;
    return call->signature == method->signature &&
           call->is_static == ((method->access & ACCESS_STATIC) != 0);
}

static struct jni_call *jni_call_for(const struct method *method)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct hash_table calls;
    uint32_t hash = hash_word((uintptr_t)method->signature);
    pthread_mutex_lock(&lock);
    struct jni_call *call = hash_table_find(&calls, hash, method, jni_call_fits);
    if (!call) {
        call = jni_call_create(method->signature, method->access & ACCESS_STATIC);
        hash_table_add(&calls, hash, call);
    }
    pthread_mutex_unlock(&lock);
    return call;
}

/* What the function does not read gets whatever `from` holds. */
#define CALL_C(function, from, ...)                                                                \
    (function)((from)->integers[0], (from)->integers[1], (from)->integers[2], (from)->integers[3], \
               (from)->integers[4], (from)->integers[5], (from)->floating[0], (from)->floating[1], \
               (from)->floating[2], (from)->floating[3], (from)->floating[4], (from)->floating[5], \
               (from)->floating[6], (from)->floating[7], ##__VA_ARGS__)

static __attribute__((noinline)) struct result_registers
call_with_stack(const struct jni_call *call, c_function *function, const union c_arguments *values)
{
    const int64_t *words = values->stacked.words;
    if (call->stacked_count > 6)
        return CALL_C(function, values, values->stacked);
    return CALL_C(function, values, words[0], words[1], words[2], words[3], words[4], words[5]);
}

/* Only as many low bits as its type has mean anything in a function's result. */
static ALWAYS_INLINE union value result_for_java(enum java_type type,
                                                 struct result_registers registers)
{
    union value result = {.j = registers.integer};
    switch (type) {
    case JAVA_FLOAT:
    case JAVA_DOUBLE:
        return (union value){.d = registers.floating};
    case JAVA_BOOLEAN:
        return (union value){.j = (uint8_t)result.j != 0};
    case JAVA_BYTE:
        return (union value){.j = (int8_t)result.j};
    case JAVA_CHAR:
        return (union value){.j = (uint16_t)result.j};
    case JAVA_SHORT:
        return (union value){.j = (int16_t)result.j};
    case JAVA_REFERENCE:
        return (union value){.reference = handle_get((handle)result.reference)};
    default:
        return result;
    }
}

/* `values` has the method's own arguments. */
static ALWAYS_INLINE union value call_function(struct thread *thread, const struct method *method,
                                               const struct jni_call *call, c_function *function,
                                               union c_arguments *values)
{
    values->integers[0] = (intptr_t)thread;
    if (call->is_static)
        values->integers[1] = (intptr_t)handle_create(thread, *method->holder->mirror);
    thread_enter_native(thread);
    struct result_registers result = LIKELY(!call->stacked_count)
                                         ? CALL_C(function, values)
                                         : call_with_stack(call, function, values);
    thread_leave_native(thread);
    return thread->exception ? (union value){.j = 0}
                             : result_for_java(call->signature->result, result);
}

union value native_call_jni(struct thread *thread, struct method *method, union value *arguments)
{
    const struct jni_call *call = method->jni_call;
    c_function *function = method->jni_function ?: jni_function_bind(thread, method);
    if (UNLIKELY(!function))
        return (union value){.j = 0};
    union c_arguments values;
    for (uint32_t i = 0; i < call->signature->parameter_count; i++) {
        struct jni_parameter parameter = call->parameters[i];
        union value *argument = &arguments[parameter.slot];
        bool needs_handle = parameter.is_reference && argument->reference;
        values.words[parameter.place].j =
            needs_handle ? (intptr_t)&argument->reference : argument->j;
    }
    return call_function(thread, method, call, function, &values);
}

union value native_call_from_compiled(struct thread *thread, struct method *method, void *function,
                                      const union value *words)
{
    const struct jni_call *call = method->jni_call;
    ARGUMENT_FRAME(thread, method, NULL);
    HANDLE_SCOPE(thread);
    union c_arguments values;
    for (uint32_t i = 0, count = call->signature->parameter_count; i < count; i++) {
        const struct jni_parameter *parameter = &call->parameters[i];
        union value argument = words[parameter->compiled_word];
        if (parameter->is_reference && argument.reference)
            argument.j = (intptr_t)handle_create(thread, argument.reference);
        values.words[parameter->place] = argument;
    }
    return call_function(thread, method, call, function, &values);
}

static union value call_unlocked(struct thread *thread, struct method *method,
                                 union value *arguments)
{
    if (!method->builtin && !method->jni_call) {
        method->builtin = builtin_find(method);
        if (!method->builtin)
            method->jni_call = jni_call_for(method);
    }
    return method->builtin ? method->builtin(thread, arguments)
                           : native_call_jni(thread, method, arguments);
}

union value native_call_slowly(struct thread *thread, struct method *method, union value *arguments)
{
    if (!(method->access & ACCESS_SYNCHRONIZED))
        return call_unlocked(thread, method, arguments);
    handle locked = handle_create(thread, method_lock_object(method, arguments));
    monitor_enter(thread, *locked);
    union value result = call_unlocked(thread, method, arguments);
    if (monitor_exit(thread, *locked))
        return result;
    throw_new(thread, "java/lang/IllegalMonitorStateException", NULL);
    return (union value){.j = 0};
}
