/* The frames of compiled code.
 *
 * A frame is reached through its callee's link, which holds its frame pointer and the address at
 * which it will go on. A run of frames ends at the first address outside the code cache. */
#pragma once

#include "jit/runtime/code_cache.h"
#include "jit/runtime/site_table.h"
#include "jit/x86_64/stubs.h"

struct machine_frame {
    struct compiled_run *run;
    struct machine_link *callee, *own;
    struct compiled_code *code; /* Null past the end of the run. */
    struct site *site;
};

struct machine_frame machine_frame_at(struct compiled_run *run, struct machine_link *callee);

#define FOR_EACH_MACHINE_FRAME(each, of_run)                                                \
    for (struct machine_frame each = machine_frame_at(of_run, (of_run)->newest); each.code; \
         each = machine_frame_at(each.run, each.own))

/* Visits the compiled frames of all threads, with the world stopped. */
typedef void frame_visit(struct thread *owner, const struct machine_frame *frame, void *context);
void machine_frames_visit_all(frame_visit *visit, void *context);

static inline union value *machine_frame_slot(const struct machine_frame *frame, uint64_t location)
{
    if (location < FIRST_FRAME_LOCATION)
        return &frame->run->registers[location];
    return (union value *)frame->own + unfold_sign(location - FIRST_FRAME_LOCATION);
}

/* Whether the frame will be deoptimized when its callee ends. */
static inline bool machine_frame_is_condemned(const struct machine_frame *frame)
{
    return frame->callee->return_address == stub_lazy_return;
}

/* Where a condemned frame keeps the address at which it would have gone on. */
static inline const uint8_t **displaced_return_address(struct machine_link *own)
{
    return (const uint8_t **)((char *)own + DISPLACED_RETURN_OFFSET);
}

void machine_frames_visit_locks(struct frame *run, struct lock_visitor *visitor);

/* Sets the hooks that walk frames. */
void machine_frames_initialize(void);
