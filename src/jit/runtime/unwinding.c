/* Where compiled code goes on when it cannot simply continue: after a trap, with an exception, or
 * in a condemned frame. See run_trap and run_return in stubs.h. */
#include "base/options.h"
#include "jit/event.h"
#include "jit/method_record.h"
#include "jit/runtime/deoptimization.h"
#include "vm/mm/local_heap.h"
#include <stdlib.h>

enum {
    STRESSED_DEPTH = 4 /* How many of the newest frames -XX:StressDeoptimization may condemn. */
};

bool returns_are_stressed;

static struct event deoptimization_event(const struct compiled_code *code, const char *reason)
{
    struct event event = code_event(code, EVENT_DEOPTIMIZED);
    event.reason = reason;
    return event;
}

/* Once the site has trapped too often, its code gives way to a compilation that knows of it. */
static void count_trap(const struct machine_frame *frame)
{
    struct site *site = frame->site;
    struct packed_position position = read_position(frame->code->sites, site->state);
    struct event event = deoptimization_event(frame->code, trap_name(site->trap));
    event.trap_method = position.method;
    event.trap_bci = position.bci;
    event_report(&event);
    if (++site->trap_count > trap_tolerance(site->trap, site->trap_generation)) {
        log_trap(position.method, position.bci, site->trap, site->trap_generation);
        code_make_not_entrant(frame->code, event.reason);
    }
}

static void report_condemned(const struct compiled_code *code)
{
    struct event event = deoptimization_event(code, code->is_invalid ? "invalid" : "requested");
    event_report(&event);
}

/* Code for a loop returns to the interpreter that entered it, which resumes the frames itself. */
static bool leave_for_interpreter(struct thread *thread, const struct machine_frame *frame)
{
    bool is_loop = frame->code->entry_bci != METHOD_ENTRY;
    if (!deoptimize(thread, frame))
        return run_return(thread, frame->run);
    return !is_loop;
}

bool run_trap(struct thread *thread, struct compiled_run *run)
{
    struct machine_frame frame = machine_frame_at(run, run->newest);
    count_trap(&frame);
    return leave_for_interpreter(thread, &frame);
}

static void condemn_at_random(struct thread *thread, struct compiled_run *run)
{
    static _Thread_local unsigned seed;
    if (!seed)
        seed = options.stress_seed;
    int depth = 0;
    FOR_EACH_MACHINE_FRAME(frame, run) {
        if (rand_r(&seed) % options.stress_deoptimization == 0)
            condemn_frame(thread, &frame);
        if (++depth == STRESSED_DEPTH)
            break;
    }
}

/* Pops the frames that have nothing to do for the pending exception. */
static struct machine_frame find_catcher(struct thread *thread, struct compiled_run *run)
{
    struct machine_frame frame = machine_frame_at(run, run->newest);
    while (frame.code && frame.site->unwinds && !frame.site->landing)
        frame = machine_frame_at(run, frame.own);
    run->newest = frame.callee;
    local_heap_unwind(thread, frame.callee);
    return frame;
}

bool run_return(struct thread *thread, struct compiled_run *run)
{
    if (returns_are_stressed)
        condemn_at_random(thread, run);
    struct machine_frame frame =
        thread->exception ? find_catcher(thread, run) : machine_frame_at(run, run->newest);
    if (machine_frame_is_condemned(&frame)) {
        report_condemned(frame.code);
        return leave_for_interpreter(thread, &frame);
    }
    if (!thread->exception)
        return false;
    if (!frame.code) {
        run->registers[RAX].j = run->registers[XMM0].j = 0;
        return false;
    }
    if (frame.site->landing) {
        frame.callee->return_address = frame.code->entry + frame.site->landing;
        return false;
    }
    count_trap(&frame);
    return leave_for_interpreter(thread, &frame);
}
