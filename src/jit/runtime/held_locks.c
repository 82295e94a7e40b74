/* Says which compiled method holds which monitor, for thread dumps. */
#include "jit/runtime/unpacked_state.h"
#include "vm/compiler_hooks.h"

/* Newest first. A removed object has nothing to show. */
static void visit_locks(const struct unpacked_frame *frame, struct lock_visitor *visitor)
{
    const struct unpacked_value *locks = frame->values + frame->local_count + frame->stack_depth;
    for (uint32_t i = frame->lock_count; i-- > 0;)
        if (locks[i].kind == UNPACKED_REFERENCE)
            visitor->visit(visitor, locks[i].value.reference);
    visitor->depth++;
}

void machine_frames_visit_locks(struct frame *run, struct lock_visitor *visitor)
{
    FOR_EACH_MACHINE_FRAME(frame, run_of(run)) {
        if (!frame.site->state) {
            visitor->depth++;
            continue;
        }
        SCRATCH_ARENA(arena);
        struct unpacked_state unpacked = unpack_state(&arena, &frame);
        for (uint32_t i = unpacked.frames.count; i-- > 0;)
            visit_locks(&unpacked.frames.items[i], visitor);
    }
}
