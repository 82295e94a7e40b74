/* Binding and calling native methods.
 *
 * A method of a boot class is first looked for among the builtins, which RegisterNatives does not
 * replace. A JNI function is called in the safe state, with a null handle for a null reference. */
#pragma once

#include "vm/class.h"

struct builtin {
    const char *class_name, *name;
    const char *descriptor; /* Null matches every overload. */
    builtin_function *function;
};

/* `table` is permanent. Register before any Java code runs. */
void builtins_register(const struct builtin *table, size_t count);

/* Opens libjava, where the other natives of boot classes are found. */
void natives_initialize(const char *java_home);
void *native_library_symbol(const char *name);
