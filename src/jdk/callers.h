/* Who has called: the questions that caller-sensitive code and the security manager ask. */
#pragma once

#include "vm/class.h"

/* The builtin for Reflection.getCallerClass. */
builtin_function reflection_caller_class;

/* Whether the method only carries a call of reflection or of a method handle, so that its frame
 * does not count as a caller. */
bool method_is_call_carrier(const struct method *method);
