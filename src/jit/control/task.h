/* Running one task, in a compiler thread. */
#pragma once

#include "jit/control/broker.h"
#include "jit/control/task_queue.h"
#include "jit/event.h"

/* Compiles and installs in `compilation`, which is left zeroed, and reports the events. May
 * collect. */
void task_run(struct thread *thread, const struct task *task, struct compilation *compilation);

#define CANCELLED_BY_INVALIDATION "cancelled by an invalidation"

/* Whether some of the method's code was invalidated after the task was made. */
bool task_is_cancelled(const struct task *task);
struct event task_event(const struct task *task, enum event_kind kind, const char *reason);

/* Whether the code cache was full a moment ago, so that compiling is a waste. */
bool code_cache_was_full(void);
