/* Who has called: the questions that caller-sensitive code and the security manager ask. */
#pragma once

#include "vm/boot_members.h"

/* The builtin for Reflection.getCallerClass. */
builtin_function reflection_caller_class;
