/* -XX:+EscapeOracle: measures which objects really die within a scope, whatever was decided.
 *
 * A scope is one iteration of a loop, or one run of a method, in level 4 code. Now and then a new
 * object becomes a *probe*. Each time that one of the scopes around it ends, the heap is traced for
 * it, until it is found dead or has outlived them all. Every scope ends in a countdown, which runs
 * out only while a probe waits for it. */
#pragma once

#include "jit/report/tally.h"
#include "vm/thread.h"

/* These two need tally_lock. */

/* For every object that level 4 code makes, once `tally` has counted it. Never collects. */
void oracle_consider(struct thread *thread, struct tally *tally, struct object *object);
/* The probes that are still waiting will count for nothing. */
void oracle_forget_probes(void);

/* False unless `countdown` is a scope's. May collect. */
bool oracle_countdown_ended(struct thread *thread, const int32_t *countdown);
