/* The interpreter's frames, and the slow paths that its loop shares with its entries.
 *
 * A frame is its locals, then this header, then its operand stack. A callee's first locals are the
 * caller's stacked arguments, in place. */
#pragma once

#include "vm/interpreter.h"
#include "vm/interpreter/step.h"

struct interpreted_frame {
    struct frame link;
    struct method *method;
    union value *locals;
    /* Stored before anything that can collect or look at the stack. The collector visits the
     * operand stack up to `sp`, which during a call is where the arguments start. */
    step_word *pc;
    union value *sp;
    size_t lock_count; /* Its share of thread->frame_locks. */
    union value stack[];
};

enum {
    FRAME_HEADER_SLOTS = sizeof(struct interpreted_frame) / sizeof(union value),
    FRAME_SPARE_SLOTS = 1 /* For a call's appendix. */
};

static inline uint32_t interpreted_frame_bci(const struct interpreted_frame *frame)
{
    const struct step_code *code = frame->method->interpreter_data;
    return code->bcis[frame->pc - code->steps];
}

/* Lays a frame over `locals`, without making it the thread's newest. */
static inline struct interpreted_frame *interpreted_frame_create(struct frame *caller,
                                                                 struct method *method,
                                                                 const struct step_code *code,
                                                                 union value *locals)
{
    struct interpreted_frame *frame = (struct interpreted_frame *)(locals + code->local_count);
    frame->link = (struct frame){caller, FRAME_INTERPRETED};
    frame->method = method;
    frame->locals = locals;
    frame->lock_count = 0;
    return frame;
}

bool method_is_object_constructor(const struct method *method);

/* Runs `frame` and its callers, from their pc and sp, until the one that thread->top_frame called
 * has ended. A pending exception is thrown in `frame` first. */
union value interpret(struct thread *thread, struct interpreted_frame *frame);

/* Everything that may stand between a call and the callee's first instruction: linkers, polls,
 * stack checks, translation and the compiler's hook. Returns the method to run, or null with an
 * exception pending. The collector updates `arguments` meanwhile. */
struct method *call_prepare(struct thread *thread, struct method *method, union value *arguments);

/* Going into compiled code and back takes a kilobyte of C stack, so a recursion that is only partly
 * compiled would overflow early. After enough such trips it carries on in the interpreter. So does
 * a critical section in the reserved stack, where the check in compiled code would fail. */
static inline bool runs_compiled(const struct thread *thread, const struct method *method)
{
    return method->compiled && LIKELY(thread->spare_nestings > 0) &&
           LIKELY((uintptr_t)__builtin_frame_address(0) >= thread->stack_limit);
}

/* For a method that call_prepare returned. */
static inline bool call_is_interpreted(const struct thread *thread, const struct method *method)
{
    return method->interpreter_data && !runs_compiled(thread, method);
}

union value call_uninterpreted(struct thread *thread, struct method *method,
                               union value *arguments);

/* The callee of STEP_CALL_LINK, whose appendix it pushes at `top`. Null with an exception pending.
 */
struct call_link;
struct method *call_select(struct thread *thread, const struct call_link *link,
                           const union value *arguments, union value *top);

/* Links the frames that interpreter_prepare_resumption made to `caller`, and returns the newest. */
struct interpreted_frame *resumption_take(struct thread *thread, struct frame *caller);

/* The slow path of a back edge: polls, and returns any compiled code to enter at frame->pc. May
 * throw. */
struct compiled_code *loop_prepare(struct thread *thread, struct interpreted_frame *frame);

/* Structured locking. May collect. The last two may leave an exception pending; the last releases
 * all that an ending frame holds, and keeps any pending exception unless the locking was wrong. */
void frame_lock(struct thread *thread, struct interpreted_frame *frame, struct object *object);
void frame_unlock(struct thread *thread, struct interpreted_frame *frame, struct object *object);
void frame_unlock_all(struct thread *thread, struct interpreted_frame *frame);

/* If `frame` catches the pending exception, moves it to the handler with the exception stacked.
 * Otherwise releases its locks and returns false. May collect. */
bool frame_catch(struct thread *thread, struct interpreted_frame *frame);

void interpreted_frame_visit(struct interpreted_frame *frame, struct reference_visitor *visitor);
