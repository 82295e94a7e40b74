/* The SSA builder: from bytecode to a graph, folding, numbering values and inlining as it goes.
 * The thread is running. These may collect. */
#pragma once

#include "jit/compilation.h"

/* For the compilation's method, level and entry. May bail out. */
struct graph *build_graph(struct compilation *compilation);

/* A method's graph for its escape summary: with no inlining, guess or assumption. Every handler is
 * reached by explicit edges, and a GUARD only throws out of the method. A DEOPTIMIZE for
 * TRAP_UNRESOLVED or TRAP_UNUSUAL stands for code that was not analysed; any other is unreachable.
 * Null if the method cannot be built. */
struct graph *build_summary_graph(struct compilation *compilation, struct method *method);

/* Whether calls of the method may become a graph of the builder's own. Leaves out Unsafe's
 * accesses. */
bool method_has_intrinsic(const struct method *method);
