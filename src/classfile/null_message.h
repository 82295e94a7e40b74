/* Says what an instruction could not do, and which value was null, in the words of JEP 358. */
#pragma once

#include "classfile/class_file.h"

/* `code` is that of `method`, without subroutines. Null if the instruction at `bci` uses no
 * reference, or is the constructor call of an explicit `new NullPointerException()`. */
const char *null_pointer_message(struct arena *arena, const struct class_file *file,
                                 const struct member_info *method, const struct bytecode *code,
                                 uint32_t bci);
