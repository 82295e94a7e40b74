/* The C functions that the builder's graphs call. */
#pragma once

#include "jit/ir.h"

extern const struct runtime_function
    runtime_throw_for_trap,  /* The trap, then an index and a length, a length, or two classes. */
    runtime_throw_again,     /* The exception. */
    runtime_throw_sometimes, /* Stands for an exception in a graph that never runs. */
    runtime_initialize_class, runtime_allocate_dimensions, runtime_float_remainder,
    runtime_double_remainder, runtime_blackhole, runtime_must_be_optimized_away, runtime_is_subtype,
    runtime_modifiers, runtime_superclass, runtime_hash, runtime_clone, runtime_new_array,
    runtime_clock, runtime_pause, runtime_copy_checked, /* As System.arraycopy. */
    /* The same arguments, for arrays that need no checks; the first also the element size's log. */
    runtime_copy_primitives, runtime_copy_references;
