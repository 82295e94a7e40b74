/* The interpreter, as the compiler sees it.
 *
 * Its frames lie on a stack of their own, and one interpreted method calls another without growing
 * the C stack. The collector finds their references through classfile/flow.h. */
#pragma once

#include "vm/frame.h"

/* A frame that deoptimization hands over. */
struct resumed_frame {
    struct method *method;
    uint32_t bci;
    uint32_t stack_depth, lock_count;
    /* The locals, with dead ones zero, then the operand stack. In a frame that is in the middle of
     * a call, the stack no longer has the arguments; in one that throws, it may be anything. */
    const union value *slots;
    struct object *const *locks; /* Already held; oldest first, so a synchronized method's own. */
};

enum resume_mode {
    RESUME_AT,    /* Executes the instruction at the newest frame's bci. */
    RESUME_AFTER, /* That instruction is a call, which has returned `result`. */
    RESUME_THROW, /* That instruction has thrown thread->exception. */
};

struct resumption {
    uint32_t frame_count;
    const struct resumed_frame *frames; /* Oldest first. All but the newest are in a call. */
    enum resume_mode mode;
    union value result;
};

/* Deoptimization takes two steps, between which the compiled frame is popped and nothing may
 * collect. The first copies the frames to the interpreter's stack, but does not link them.
 * It never fails or collects. */
void interpreter_prepare_resumption(struct thread *thread, const struct resumption *resumption);
/* Links them on top of thread->top_frame as it is now, and runs them until the oldest returns or
 * throws. May collect. */
union value interpreter_resume(struct thread *thread);

/* The entry for a compiled caller: call_method, but by the compiler's hooks it may find the method
 * hot. It polls and checks the stack first, so compiled code whose own check fails comes here. */
union value interpreter_enter(struct thread *thread, struct method *method,
                              const union value *arguments);

/* Frees the steps of a class initializer that has ended. */
void interpreter_forget_initializer(struct method *initializer);
