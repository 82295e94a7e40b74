/* What the user wants for one compilation: the options, CompileCommand and the directives, merged.
 */
#pragma once

#include "vm/class.h"

struct directive {
    bool exclude, background_compilation;
    bool print_inlining, print_assembly, print_ir;
    /* Without the first, the other three are false. */
    bool do_escape_analysis, eliminate_allocations, eliminate_locks, use_thread_local_heap;
    bool trace_escapes;              /* The EV variable. */
    const char *disabled_intrinsics; /* HotSpot's names for them; may be null. */
};

/* Reads the commands, the directives file and EV. */
void directive_initialize(void);

/* Stays valid, whatever is pushed or popped, until it is released. */
const struct directive *directive_acquire(struct method *method, int level);
void directive_release(const struct directive *directive);

enum inline_advice {
    INLINE_UNDECIDED,
    INLINE_FORCED,
    INLINE_FORBIDDEN
};

/* From the directive's list, CompileCommand (an excluded method is not inlined) and WhiteBox. */
enum inline_advice directive_inline_advice(const struct directive *directive,
                                           struct method *callee);
/* CompileCommand=blackhole: a call only keeps its arguments alive, and lets them escape. */
bool method_is_blackhole(struct method *method);
/* Whether EV asks for the analysis of this method. */
bool method_traces_escapes(struct method *method);
