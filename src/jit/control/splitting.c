/* Gives the callers of a shared loop their own copies of it.
 *
 * A loop that calls whatever its callers pass, such as a stream's or forEach's, is only fast once
 * it is inlined into each of them. But they may be called too rarely to get hot themselves. So
 * optimized code counts such calls, and now and then hastens the caller for which it is working. If
 * that caller is shared too, its copy of the loop will do the same, one step further out. */
#include "jit/control/policy.h"
#include "jit/x86_64/conventions.h"
#include "vm/frame.h"
#include "vm/loader.h"

enum {
    CALLS_BETWEEN_LOOKS = 50000,
    MAX_FRAMES = 40,
};

/* The class library's methods only pass on what they were given. */
static bool may_choose_classes(const struct method *method)
{
    return method->code && method->holder->loader != boot_loader && !method_is_hidden(method);
}

void shared_countdown_ended(struct thread *thread)
{
    thread->shared_call_countdown = CALLS_BETWEEN_LOOKS;
    struct frame_cursor cursor = frame_cursor_start(thread);
    frame_cursor_next(&cursor);
    const void *own_frame = cursor.compiled.frame_pointer;
    for (int count = 0; count < MAX_FRAMES && frame_cursor_next(&cursor); count++) {
        bool is_inlined =
            cursor.frame->kind == FRAME_COMPILED && cursor.compiled.frame_pointer == own_frame;
        if (!is_inlined && may_choose_classes(cursor.method)) {
            policy_hasten(cursor.method);
            return;
        }
    }
}
