/* What stubs.S shares with C: the layout of its frames, and the functions on either side. */
#pragma once

/* Offsets in struct thread, struct scope_record and struct compiled_run. adapters.c asserts them.
 */
#define THREAD_LOCAL_TOP 32
#define THREAD_LOCAL_FLOOR 48
#define THREAD_SCOPES 56
#define THREAD_TOP_FRAME 64
#define THREAD_EXCEPTION 72
#define THREAD_STUB_ARGUMENTS 88
#define THREAD_MARK_BOUND 120
#define SCOPE_OUTER 0
#define SCOPE_MARK_COUNT 8
#define SCOPE_MARKS 16
#define RUN_FRAME 256
#define RUN_KIND 264
#define RUN_NEWEST 272
#define RUN_OWN_LINK 280
#define RUN_KIND_COMPILED 2

#ifndef __ASSEMBLER__

#include "jit/x86_64/conventions.h"
#include "vm/frame.h"

/* The frame of a stub that has called C, and with it a FRAME_COMPILED. */
struct compiled_run {
    union value registers[REGISTER_COUNT]; /* Those that the stub has saved, by number. */
    struct frame frame;
    /* The link to the run's newest method. It starts as `own_link`, and moves as frames end. */
    struct machine_link *newest;
    struct machine_link own_link;
    union value stack_arguments[];
};

static inline struct compiled_run *run_of(struct frame *frame)
{
    return (struct compiled_run *)((char *)frame - offsetof(struct compiled_run, frame));
}

/* Sets stub_table, and the hooks that cross between C and compiled code. */
void adapters_initialize(void);
/* Once Object is loaded. */
void adapters_start(void);

/* The stubs. All but the last are not for C to call. */

extern const uint8_t stub_interpreter_entry[], stub_call_runtime[], stub_slow_path[],
    stub_leaf_path[], stub_local_store[], stub_deoptimize[], stub_unwind[], stub_identity_hash[];
/* Takes the place of the return address into a frame that is to be deoptimized. */
extern const uint8_t stub_lazy_return[];

/* The C convention returns this in rax and xmm0. */
struct machine_result {
    int64_t integer;
    double floating;
};

/* Calls `*entry`, with `entry` in rax. `arguments` holds those for the integer registers, for the
 * vector registers, and then `stack_count` more. */
struct machine_result stub_enter(struct thread *thread, const void *entry,
                                 const union value *arguments, size_t stack_count);

/* What the stubs call. */

union value run_call_interpreter(struct thread *thread, struct method *method,
                                 struct compiled_run *run);
/* These two decide where the thread goes on: they pop the frames that end, and return true if the
 * last was deoptimized and is to be replaced by interpreter_resume. Otherwise the stub restores the
 * registers and returns through run->newest. The first is for a trap; the second for a return that
 * has an exception pending, or leads to stub_lazy_return, or is under stress. */
bool run_trap(struct thread *thread, struct compiled_run *run);
bool run_return(struct thread *thread, struct compiled_run *run);
/* Sends every return from C through run_return. */
extern bool returns_are_stressed;

#endif
