/* Escape analysis and the passes that act on it, in the order in which they run.
 *
 * Only lock elision rests on the analysis being right. Placement is kept safe by the barrier
 * (vm/mm/local_heap.h), so a wrong verdict costs bytes and nothing else. */
#pragma once

#include "jit/ir.h"

/* After inlining and simplification. Gives each allocation its verdict; changes no node. */
void analyze_escapes(struct graph *graph);

/* False if the chosen analysis keeps the object, whatever the compiler could do. */
bool may_remove(const struct allocation *allocation);

/* Straight after the analysis. Removes the locking of objects that no other thread can reach. */
void elide_locks(struct graph *graph);

/* After all code motion, with the polls still in place. Gives each allocation its site and region
 * and each call the region for its result, and adds the scopes of the thread-local heap. */
void place_allocations(struct graph *graph);

/* Last. Writes what EV asks for. */
void trace_escapes(struct graph *graph);
