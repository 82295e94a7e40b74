/* The stack that is kept for critical sections (JEP 270).
 *
 * A call that would overflow is let through while it is, or is made from within, a method with
 * @ReservedStackAccess, as long as it stays within a reserve past the limit. No limit moves, so
 * there is nothing to undo: the error is thrown at the next call that has no such excuse. */
#pragma once

#include "vm/class.h"

/* Each returns false with StackOverflowError pending if the stack has no room. */
bool check_machine_stack(struct thread *thread);
/* `end` is that of the frames, with any new one for `callee`. */
bool check_interpreter_stack(struct thread *thread, const union value *end,
                             const struct method *callee);

static inline bool interpreter_stack_has_room(struct thread *thread, const union value *end,
                                              const struct method *callee)
{
    return LIKELY(end <= thread->interpreter_limit) || check_interpreter_stack(thread, end, callee);
}
