/* Calls a native method: a builtin directly, and a JNI function through libffi, unless all its
 * arguments go in registers. Nearly all do, and libffi would take most of the call's time. */
#include "vm/native.h"
#include "base/hash_table.h"
#include "vm/exception.h"
#include "vm/frame.h"
#include "vm/mm/roots.h"
#include "vm/monitor.h"
#include "vm/safepoint.h"
#include <ffi.h>

/* How to call any JNI function with one signature. Permanent, like the signature. */
struct jni_call {
    const struct signature *signature;
    bool is_static, fits_in_registers;
    ffi_cif interface;
    ffi_type **types;
    /* Where each of the signature's parameters comes from, and its index among the function's
     * arguments, or among the integer and then the floating registers if all fit in those. */
    struct jni_parameter {
        uint16_t slot, place;
        bool is_reference;
    } parameters[];
};

static ffi_type *const ffi_types[JAVA_TYPE_COUNT] = {
    [JAVA_VOID] = &ffi_type_void,     [JAVA_BOOLEAN] = &ffi_type_uint8,
    [JAVA_BYTE] = &ffi_type_sint8,    [JAVA_CHAR] = &ffi_type_uint16,
    [JAVA_SHORT] = &ffi_type_sint16,  [JAVA_INT] = &ffi_type_sint32,
    [JAVA_LONG] = &ffi_type_sint64,   [JAVA_FLOAT] = &ffi_type_float,
    [JAVA_DOUBLE] = &ffi_type_double, [JAVA_REFERENCE] = &ffi_type_pointer,
};

enum {
    MAX_PARAMETERS = 255,
    MAX_HIDDEN_PARAMETERS = 2, /* The environment, and the class of a static method. */
};

/* The System V convention fills each kind of register in order, and a callee ignores the registers
 * and the high bits that it does not need. So one C type serves every such function. */
enum {
    INTEGER_REGISTERS = 6,
    FLOATING_REGISTERS = 8
};

struct result_registers {
    int64_t integer;
    double floating;
};

typedef struct result_registers register_function(int64_t, int64_t, int64_t, int64_t, int64_t,
                                                  int64_t, double, double, double, double, double,
                                                  double, double, double);

static bool is_floating(enum java_type type)
{
    return type == JAVA_FLOAT || type == JAVA_DOUBLE;
}

static void place_parameters(struct jni_call *call)
{
    uint16_t slot = 0, integers = 1 + call->is_static, floating = INTEGER_REGISTERS;
    for (uint32_t i = 0; i < call->signature->parameter_count; i++) {
        enum java_type type = call->signature->parameters[i];
        uint16_t place = call->fits_in_registers && is_floating(type) ? floating++ : integers++;
        call->parameters[i] = (struct jni_parameter){slot, place, type == JAVA_REFERENCE};
        slot += java_types[type].slots;
    }
}

static struct jni_call *jni_call_create(const struct signature *signature, bool is_static)
{
    struct jni_call *call =
        allocate_zeroed(sizeof *call + sizeof *call->parameters * signature->parameter_count);
    call->signature = signature;
    call->is_static = is_static;
    call->types =
        allocate_zeroed(sizeof(ffi_type *) * (signature->parameter_count + MAX_HIDDEN_PARAMETERS));
    unsigned count = 0;
    call->types[count++] = &ffi_type_pointer;
    if (is_static)
        call->types[count++] = &ffi_type_pointer;
    unsigned floating = 0;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        call->types[count++] = ffi_types[signature->parameters[i]];
        floating += is_floating(signature->parameters[i]);
    }
    call->fits_in_registers =
        count - floating <= INTEGER_REGISTERS && floating <= FLOATING_REGISTERS;
    place_parameters(call);
    ffi_prep_cif(&call->interface, FFI_DEFAULT_ABI, count, ffi_types[signature->result],
                 call->types);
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

/* Registers that the function does not read get whatever `values` holds. */
static inline union value call_in_registers(const struct jni_call *call, void *function,
                                            const union value *values)
{
    const union value *x = values, *y = values + INTEGER_REGISTERS;
    struct result_registers result =
        ((register_function *)function)(x[0].j, x[1].j, x[2].j, x[3].j, x[4].j, x[5].j, y[0].d,
                                        y[1].d, y[2].d, y[3].d, y[4].d, y[5].d, y[6].d, y[7].d);
    return is_floating(call->signature->result) ? (union value){.d = result.floating}
                                                : (union value){.j = result.integer};
}

static __attribute__((noinline)) union value
call_through_libffi(struct jni_call *call, void *function, union value *values)
{
    void *addresses[call->interface.nargs];
    for (unsigned i = 0; i < call->interface.nargs; i++)
        addresses[i] = &values[i];
    union value result = {.j = 0};
    ffi_call(&call->interface, FFI_FN(function), &result, addresses);
    return result;
}

/* Only as many low bits as its type has mean anything in a function's result. */
static union value result_for_java(enum java_type type, union value result)
{
    switch (type) {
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

union value native_call_jni(struct thread *thread, struct method *method, union value *arguments)
{
    struct jni_call *call = method->jni_call;
    const struct signature *signature = method->signature;
    void *function = method->jni_function ?: jni_function_bind(thread, method);
    if (UNLIKELY(!function))
        return (union value){.j = 0};
    union value values[MAX_HIDDEN_PARAMETERS + MAX_PARAMETERS];
    values[0].j = (intptr_t)thread;
    if (call->is_static)
        values[1].j = (intptr_t)handle_create(thread, *method->holder->mirror);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        struct jni_parameter parameter = call->parameters[i];
        union value *argument = &arguments[parameter.slot];
        bool needs_handle = parameter.is_reference && argument->reference;
        values[parameter.place].j = needs_handle ? (intptr_t)&argument->reference : argument->j;
    }
    thread_become_safe(thread);
    union value result = call->fits_in_registers ? call_in_registers(call, function, values)
                                                 : call_through_libffi(call, function, values);
    thread_become_running(thread);
    return thread->exception ? (union value){.j = 0} : result_for_java(signature->result, result);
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
