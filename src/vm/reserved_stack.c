/* See reserved_stack.h. */
#include "vm/reserved_stack.h"
#include "vm/exception.h"
#include "vm/frame.h"
#include "vm/module.h"

enum {
    /* Both are parts of what thread.c leaves past the limits. */
    MACHINE_RESERVE = 24 * KILOBYTE,
    INTERPRETER_RESERVE = 64 * KILOBYTE,
    SEARCHED_FRAMES = 256,
};

/* The JDK annotates only the cores of its locks. But `unlock` is two calls away from its core, and
 * an overflow on the way would leave the lock held, so the whole package counts. */
static bool is_critical(const struct method *method)
{
    const struct class *holder = method->holder;
    return method->annotations & ANNOTATION_RESERVED_STACK ||
           (holder->loader == boot_loader &&
            holder->package->name == SYMBOL("java/util/concurrent/locks"));
}

static bool is_in_critical_section(const struct thread *thread)
{
    int searched = 0;
    FOR_EACH_FRAME(cursor, thread) {
        if (is_critical(cursor.method))
            return true;
        if (++searched == SEARCHED_FRAMES)
            break;
    }
    return false;
}

static bool check_excess(struct thread *thread, intptr_t excess, intptr_t reserve,
                         const struct method *callee)
{
    if (excess <= 0 ||
        (excess <= reserve && ((callee && is_critical(callee)) || is_in_critical_section(thread))))
        return true;
    throw_stack_overflow(thread);
    return false;
}

/* A callee already has its argument frame. */
bool check_machine_stack(struct thread *thread)
{
    intptr_t excess = (intptr_t)thread->stack_limit - (intptr_t)__builtin_frame_address(0);
    return check_excess(thread, excess, MACHINE_RESERVE, NULL);
}

bool check_interpreter_stack(struct thread *thread, const union value *end,
                             const struct method *callee)
{
    intptr_t excess = (intptr_t)end - (intptr_t)thread->interpreter_limit;
    return check_excess(thread, excess, INTERPRETER_RESERVE, callee);
}
