/* Calls a native method: a builtin directly, and a JNI function through libffi. */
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
    bool is_static;
    ffi_cif interface;
    ffi_type *parameters[];
};

static ffi_type *const ffi_types[JAVA_TYPE_COUNT] = {
    [JAVA_VOID] = &ffi_type_void,     [JAVA_BOOLEAN] = &ffi_type_uint8,
    [JAVA_BYTE] = &ffi_type_sint8,    [JAVA_CHAR] = &ffi_type_uint16,
    [JAVA_SHORT] = &ffi_type_sint16,  [JAVA_INT] = &ffi_type_sint32,
    [JAVA_LONG] = &ffi_type_sint64,   [JAVA_FLOAT] = &ffi_type_float,
    [JAVA_DOUBLE] = &ffi_type_double, [JAVA_REFERENCE] = &ffi_type_pointer,
};

/* The environment, and the class of a static method. */
enum {
    MAX_HIDDEN_PARAMETERS = 2
};

static struct jni_call *jni_call_create(const struct signature *signature, bool is_static)
{
    struct jni_call *call = allocate_zeroed(
        sizeof *call + sizeof(ffi_type *) * (signature->parameter_count + MAX_HIDDEN_PARAMETERS));
    call->signature = signature;
    call->is_static = is_static;
    unsigned count = 0;
    call->parameters[count++] = &ffi_type_pointer;
    if (is_static)
        call->parameters[count++] = &ffi_type_pointer;
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        call->parameters[count++] = ffi_types[signature->parameters[i]];
    ffi_prep_cif(&call->interface, FFI_DEFAULT_ABI, count, ffi_types[signature->result],
                 call->parameters);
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

static union value call_jni(struct thread *thread, struct method *method, void *function,
                            union value *arguments)
{
    const struct signature *signature = method->signature;
    void *values[signature->parameter_count + MAX_HIDDEN_PARAMETERS], **value = values;
    handle references[signature->parameter_count + 1], *reference = references;
    *value++ = &thread;
    if (method->access & ACCESS_STATIC) {
        *reference = handle_create(thread, *method->holder->mirror);
        *value++ = reference++;
    }
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        if (signature->parameters[i] == JAVA_REFERENCE) {
            *reference = arguments->reference ? &arguments->reference : NULL;
            *value++ = reference++;
        } else {
            *value++ = arguments;
        }
        arguments += java_types[signature->parameters[i]].slots;
    }

    union value result = {.j = 0}; /* libffi extends a small integer to all of it. */
    thread_become_safe(thread);
    ffi_call(&method->jni_call->interface, FFI_FN(function), &result, values);
    thread_become_running(thread);
    if (thread->exception)
        result.j = 0;
    else if (signature->result == JAVA_REFERENCE)
        result.reference = handle_get((handle)result.reference);
    else if (signature->result == JAVA_BOOLEAN)
        result.j = result.j != 0;
    return result;
}

static union value call_unlocked(struct thread *thread, struct method *method,
                                 union value *arguments)
{
    if (!method->builtin && !method->jni_call) {
        method->builtin = builtin_find(method);
        if (!method->builtin)
            method->jni_call = jni_call_for(method);
    }
    if (method->builtin)
        return method->builtin(thread, arguments);
    void *function = method->jni_function;
    if (!function)
        function = jni_function_bind(thread, method);
    return function ? call_jni(thread, method, function, arguments) : (union value){.j = 0};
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
