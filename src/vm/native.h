/* Binding and calling native methods.
 *
 * A method of a boot class is first looked for among the builtins, which RegisterNatives does not
 * replace. A JNI function is called in the safe state, with a null handle for a null reference. */
#pragma once

#include "vm/frame.h"
#include "vm/mm/roots.h"

struct builtin {
    const char *class_name, *name;
    const char *descriptor; /* Null matches every overload. */
    builtin_function *function;
};

/* Returns zero. For registerNatives and its like. */
builtin_function builtin_do_nothing;

/* `table` is permanent. Register before any Java code runs. */
void builtins_register(const struct builtin *table, size_t count);

/* Opens libjava, where the other natives of boot classes are found. */
void natives_initialize(const char *java_home);
void *native_library_symbol(const char *name);

/* Null if the VM has none for `method`. Never collects. */
builtin_function *builtin_find(const struct method *method);
/* Finds the function by its JNI name, and stores it in the method. Null with UnsatisfiedLinkError
 * pending. May collect. */
void *jni_function_bind(struct thread *thread, struct method *method);

/* The short way to the `function` of a bound JNI method that is not synchronized. */
union value native_call_from_compiled(struct thread *thread, struct method *method, void *function,
                                      const union value *words);

/* For native_call. */
union value native_call_jni(struct thread *thread, struct method *method, union value *arguments);
union value native_call_slowly(struct thread *thread, struct method *method,
                               union value *arguments);

/* Binds `method` if need be, and runs it in a frame of its own. The collector updates `arguments`.
 */
static inline union value native_call(struct thread *thread, struct method *method,
                                      union value *arguments)
{
    ARGUMENT_FRAME(thread, method, arguments);
    HANDLE_SCOPE(thread);
    if (LIKELY(!(method->access & ACCESS_SYNCHRONIZED))) {
        if (LIKELY(method->builtin))
            return method->builtin(thread, arguments);
        if (LIKELY(method->jni_call))
            return native_call_jni(thread, method, arguments);
    }
    return native_call_slowly(thread, method, arguments);
}
