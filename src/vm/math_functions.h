/* The methods of java.lang.Math that run in the C library, at every level.
 *
 * Math may differ from StrictMath in the last bit, and the C library is both faster and more often
 * correctly rounded. The VM treats these methods as its own natives, so that a result never depends
 * on whether its caller is compiled. */
#pragma once

#include "vm/class.h"

struct math_function {
    const char *name, *descriptor;
    void *address; /* Takes and returns the method's own types. */
    builtin_function *builtin;
};

/* For a method of the boot loader's Math; null if it keeps its bytecode. */
const struct math_function *math_function_of(const struct method *method);
