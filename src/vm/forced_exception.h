/* Exceptions that a thread gets from outside its own instructions: from Thread.stop, or after a
 * fault in mapped memory. They raise its poll limit, and strike at its next call or back edge. */
#pragma once

#include "vm/thread.h"

/* Also interrupts the thread, to end any wait. Does nothing unless it is alive. May collect. */
void thread_force_exception(struct thread *thread, handle peer, handle throwable);

/* From the handler of a SIGBUS in a running thread, where only an Unsafe access to a truncated file
 * raises one. Makes `context` skip the access, and forces an InternalError. */
bool thread_survive_memory_fault(struct thread *thread, void *context);

static inline bool exception_is_forced(const struct thread *thread)
{
    return thread->forced_exception || thread->has_memory_fault;
}

/* Leaves the forced exception pending. May collect. */
void throw_forced_exception(struct thread *thread);
