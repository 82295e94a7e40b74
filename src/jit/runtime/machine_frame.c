/* Walks compiled frames, for stack traces and for the collector. */
#include "jit/runtime/machine_frame.h"
#include "jit/runtime/unpacked_state.h"
#include "vm/compiler_hooks.h"
#include "vm/mm/roots.h"

static const uint8_t *resume_address(const struct machine_frame *frame)
{
    return machine_frame_is_condemned(frame) ? *displaced_return_address(frame->own)
                                             : frame->callee->return_address;
}

struct machine_frame machine_frame_at(struct compiled_run *run, struct machine_link *callee)
{
    struct machine_frame frame = {.run = run, .callee = callee, .own = callee->caller};
    const uint8_t *address = resume_address(&frame);
    frame.code = code_cache_find(address);
    if (frame.code) {
        frame.site = site_find(frame.code->sites, address - frame.code->entry);
        ASSERT(frame.site, "compilation %u has no site at offset 0x%tx", frame.code->id,
               address - frame.code->entry);
    }
    return frame;
}

void machine_frames_visit_all(frame_visit *visit, void *context)
{
    FOR_EACH_THREAD(owner) {
        for (struct frame *link = owner->top_frame; link; link = link->caller) {
            if (link->kind != FRAME_COMPILED)
                continue;
            FOR_EACH_MACHINE_FRAME(frame, run_of(link))
                visit(owner, &frame, context);
        }
    }
}

struct compiled_code *calling_code(struct thread *thread)
{
    struct machine_link *callee = run_of(thread->top_frame)->newest;
    return code_cache_find(
        resume_address(&(struct machine_frame){.callee = callee, .own = callee->caller}));
}

static bool next_compiled_frame(struct frame_cursor *cursor, bool first)
{
    struct compiled_run *run = run_of(cursor->frame);
    if (first || !cursor->compiled.caller_state) {
        struct machine_frame frame =
            machine_frame_at(run, first ? run->newest : cursor->compiled.frame_pointer);
        if (!frame.code)
            return false;
        cursor->method = frame.code->method; /* All that is known of a site without a state. */
        cursor->bci = 0;
        cursor->compiled.frame_pointer = frame.own;
        cursor->compiled.address = frame.code->entry + frame.site->offset;
        cursor->compiled.sites = frame.code->sites;
        cursor->compiled.caller_state = frame.site->state;
    }
    if (cursor->compiled.caller_state) {
        struct packed_position position =
            read_position(cursor->compiled.sites, cursor->compiled.caller_state);
        cursor->compiled.state = cursor->compiled.caller_state;
        cursor->method = position.method;
        cursor->bci = position.bci;
        cursor->compiled.caller_state = position.caller;
    }
    return true;
}

static void visit_compiled_frames(struct frame *run, struct reference_visitor *visitor)
{
    FOR_EACH_MACHINE_FRAME(frame, run_of(run)) {
        const uint8_t *map = frame.code->sites->bytes + frame.site->stack_map;
        for (uint64_t count = frame.site->stack_map ? read_number(&map) : 0; count; count--)
            visitor->visit(visitor, &machine_frame_slot(&frame, read_number(&map))->reference);
        for (uint32_t i = 0; i < frame.code->loader_count; i++)
            visitor->visit(visitor, frame.code->loaders[i].anchor);
    }
}

void machine_frames_initialize(void)
{
    compiler_hooks.next_compiled_frame = next_compiled_frame;
    compiler_hooks.compiled_local = unpacked_local;
    compiler_hooks.visit_compiled_frames = visit_compiled_frames;
    compiler_hooks.visit_compiled_locks = machine_frames_visit_locks;
}
