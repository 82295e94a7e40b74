/* The locks that an interpreted frame holds, and the search for its exception handlers.
 *
 * thread->frame_locks lists the locks of all interpreted frames, oldest first, so those of the
 * newest frame are its last `lock_count`. A frame may release only what it has taken, and must
 * release all. */
#include "vm/exception.h"
#include "vm/interpreter/interpreted_frame.h"
#include "vm/mm/observer.h"
#include "vm/mm/roots.h"
#include "vm/monitor.h"
#include "vm/resolve.h"
#include "vm/safepoint.h"

static void throw_unbalanced(struct thread *thread)
{
    throw_new(thread, "java/lang/IllegalMonitorStateException", NULL);
}

void frame_lock(struct thread *thread, struct interpreted_frame *frame, struct object *object)
{
    HANDLE_SCOPE(thread);
    handle locked = handle_create(thread, object);
    if (UNLIKELY(allocation_observer))
        allocation_observer->locking(thread);
    monitor_enter(thread, object);
    VECTOR_PUSH(NULL, &thread->frame_locks, *locked);
    frame->lock_count++;
}

void frame_unlock(struct thread *thread, struct interpreted_frame *frame, struct object *object)
{
    struct object **end = thread->frame_locks.items + thread->frame_locks.count;
    size_t depth = 1;
    while (depth <= frame->lock_count && *(end - depth) != object)
        depth++;
    if (depth > frame->lock_count) {
        throw_unbalanced(thread);
        return;
    }
    for (struct object **lock = end - depth; lock + 1 < end; lock++)
        lock[0] = lock[1];
    thread->frame_locks.count--;
    frame->lock_count--;
    if (!monitor_exit(thread, object))
        throw_unbalanced(thread);
}

void frame_unlock_all(struct thread *thread, struct interpreted_frame *frame)
{
    bool is_balanced = frame->lock_count == ((frame->method->access & ACCESS_SYNCHRONIZED) != 0);
    for (; frame->lock_count; frame->lock_count--)
        is_balanced &= monitor_exit(thread, VECTOR_POP(&thread->frame_locks));
    if (!is_balanced)
        throw_unbalanced(thread);
}

/* If the handler's class cannot be resolved, that error replaces the pending exception. */
static bool handler_catches(struct thread *thread, struct class *holder,
                            const struct exception_handler *handler)
{
    if (!handler->catch_class)
        return true;
    HANDLE_SCOPE(thread);
    handle exception = handle_create(thread, thread->exception);
    thread->exception = NULL;
    struct class *caught = resolve_class(thread, holder, handler->catch_class);
    if (!caught)
        return false;
    thread->exception = *exception;
    return class_is_subtype(object_class(*exception), caught);
}

bool frame_catch(struct thread *thread, struct interpreted_frame *frame)
{
    struct method *method = frame->method;
    const struct bytecode *code = method->code;
    uint32_t bci = interpreted_frame_bci(frame);
    frame->sp = frame->stack;
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const struct exception_handler *handler = &code->handlers[i];
        if (bci < handler->start || bci >= handler->end ||
            !handler_catches(thread, method->holder, handler))
            continue;
        if (handler->handler <= bci) /* A loop with no branch in it must poll too. */
            safepoint_poll(thread);
        frame->pc = step_at(method, handler->handler);
        (frame->sp++)->reference = thread->exception;
        thread->exception = NULL;
        return true;
    }
    frame_unlock_all(thread, frame);
    return false;
}
