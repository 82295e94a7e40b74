/* Walks a thread's frames, whatever their kind. */
#include "vm/compiler_hooks.h"
#include "vm/interpreter/interpreted_frame.h"
#include "vm/loader.h"
#include "vm/mm/roots.h"

struct frame_cursor frame_cursor_start(const struct thread *owner)
{
    return (struct frame_cursor){.frame = owner->top_frame};
}

/* Moves to the newest method of cursor->frame. False for a run of compiled code that has none. */
static bool enter_frame(struct frame_cursor *cursor)
{
    if (cursor->frame->kind == FRAME_COMPILED)
        return compiler_hooks.next_compiled_frame(cursor, true);
    if (cursor->frame->kind == FRAME_NATIVE) {
        cursor->method = ((struct argument_frame *)cursor->frame)->method;
        cursor->bci = 0;
    } else {
        const struct interpreted_frame *frame = (struct interpreted_frame *)cursor->frame;
        cursor->method = frame->method;
        cursor->bci = interpreted_frame_bci(frame);
    }
    return true;
}

bool frame_cursor_next(struct frame_cursor *cursor)
{
    if (cursor->started && cursor->frame) {
        if (cursor->frame->kind == FRAME_COMPILED &&
            compiler_hooks.next_compiled_frame(cursor, false))
            return true;
        cursor->frame = cursor->frame->caller;
    }
    cursor->started = true;
    while (cursor->frame && !enter_frame(cursor))
        cursor->frame = cursor->frame->caller;
    return cursor->frame != NULL;
}

struct object *frame_cursor_local(const struct frame_cursor *cursor, uint32_t index)
{
    if (cursor->frame->kind == FRAME_COMPILED)
        return compiler_hooks.compiled_local(cursor, index);
    if (cursor->frame->kind == FRAME_NATIVE)
        return ((struct argument_frame *)cursor->frame)->arguments[index].reference;
    return ((struct interpreted_frame *)cursor->frame)->locals[index].reference;
}

static void visit_holder(const struct method *method, struct reference_visitor *visitor)
{
    if (!method->holder->loader->is_permanent)
        visitor->visit(visitor, method->holder->mirror);
}

static void visit_arguments(const struct argument_frame *frame, struct reference_visitor *visitor)
{
    const struct signature *signature = frame->method->signature;
    union value *slot = frame->arguments;
    for (uint32_t i = 0; slot && i < signature->parameter_count; i++) {
        if (signature->parameters[i] == JAVA_REFERENCE)
            visitor->visit(visitor, &slot->reference);
        slot += java_types[signature->parameters[i]].slots;
    }
}

void frames_visit_references(struct thread *owner, struct reference_visitor *visitor)
{
    for (struct frame *frame = owner->top_frame; frame; frame = frame->caller) {
        if (frame->kind == FRAME_COMPILED) {
            compiler_hooks.visit_compiled_frames(frame, visitor);
        } else if (frame->kind == FRAME_NATIVE) {
            visit_arguments((struct argument_frame *)frame, visitor);
            visit_holder(((struct argument_frame *)frame)->method, visitor);
        } else {
            interpreted_frame_visit((struct interpreted_frame *)frame, visitor);
            visit_holder(((struct interpreted_frame *)frame)->method, visitor);
        }
    }
    VECTOR_FOR_EACH(lock, &owner->frame_locks)
        visitor->visit(visitor, lock);
}

void frames_visit_locks(const struct thread *owner, struct lock_visitor *visitor)
{
    uint32_t unvisited = owner->frame_locks.count;
    for (struct frame *frame = owner->top_frame; frame; frame = frame->caller) {
        if (frame->kind == FRAME_COMPILED) {
            compiler_hooks.visit_compiled_locks(frame, visitor);
            continue;
        }
        if (frame->kind == FRAME_INTERPRETED)
            for (size_t count = ((struct interpreted_frame *)frame)->lock_count; count; count--)
                visitor->visit(visitor, owner->frame_locks.items[--unvisited]);
        visitor->depth++;
    }
}
