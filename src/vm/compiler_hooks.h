/* All that the VM knows of the compiler. Under -Xint the hooks keep defaults that do nothing. They
 * are set before the first class loads. */
#pragma once

#include "vm/frame.h"
#include <stdio.h>

struct reference_visitor;

struct loop_result {
    union value value;
    /* The code deoptimized, and has called interpreter_prepare_resumption. The interpreter runs
     * those frames in the place of the one that entered, so that cycles do not grow the stack. */
    bool must_resume;
};

struct compiler_hooks {
    /* For new methods. */
    const void *interpreter_entry;
    int32_t initial_call_countdown, initial_loop_countdown;

    /* A countdown has run out. These reset it, and may compile. The frame of `method` is on the
     * stack. They never throw. May collect. After the first, the interpreter looks at
     * method->compiled again. The second returns code that can be entered at `bci`, the target of
     * a back edge with an empty operand stack, or null. */
    void (*method_is_hot)(struct thread *thread, struct method *method);
    struct compiled_code *(*loop_is_hot)(struct thread *thread, struct method *method,
                                         uint32_t bci);

    /* Calls method->entry. Reads `arguments`, as slots, before anything can collect. May collect,
     * and may return with an exception pending. */
    union value (*call_compiled)(struct thread *thread, struct method *method,
                                 const union value *arguments);
    /* Where native_call_from_compiled finds a parameter. May be null. */
    uint32_t (*argument_word)(const struct signature *signature, uint32_t index);
    /* On-stack replacement. The interpreter has unlinked its frame, and nothing has collected since
     * loop_is_hot. `slots` holds the locals and then the objects of the frame's locks, oldest
     * first. The code reads them before anything can collect, and releases those locks itself. */
    struct loop_result (*enter_loop)(struct thread *thread, struct compiled_code *code,
                                     const union value *slots);

    /* For a FRAME_COMPILED. The first moves the cursor to the run's newest method if `first`, else
     * to the next, and returns false after the oldest. */
    bool (*next_compiled_frame)(struct frame_cursor *cursor, bool first);
    struct object *(*compiled_local)(const struct frame_cursor *cursor, uint32_t index);
    void (*visit_compiled_frames)(struct frame *run, struct reference_visitor *visitor);
    void (*visit_compiled_locks)(struct frame *run, struct lock_visitor *visitor);

    /* Goes up before the address of some code is given to other code. */
    _Atomic uint32_t code_generation;

    /* See hierarchy.h. May stop the world. */
    void (*class_linked)(struct thread *thread, struct class *class);
    /* Stores a CallSite's target, and invalidates the code that folded the old one. May collect. */
    void (*set_call_site_target)(struct thread *thread, handle call_site, handle target);
    /* With the world stopped, before the classes of the dead loaders are freed. */
    void (*loaders_unloading)(void);
    /* With the world stopped, before a full collection traces: marks the loaders that a running
     * compilation uses, by visiting their roots. */
    void (*visit_compilations)(struct reference_visitor *visitor);

    /* From the handler of a synchronous signal. True if it was compiled code's, and `context` now
     * continues at the right place. */
    bool (*handle_fault)(struct thread *thread, int signal_number, void *context);
    /* For a crash report; either may be null. The first prints lines on the method and the pass
     * that the calling thread is compiling, if any. The second names the code at `address`, after
     * a space and within the line. */
    void (*describe_compilation)(FILE *stream);
    void (*describe_code)(const void *address, FILE *stream);
    /* The time spent compiling so far, for CompilationMXBean. May be null. */
    int64_t (*compilation_nanoseconds)(void);
    /* Once Java code can run in any thread: lets compiling begin. May collect. */
    void (*start)(struct thread *thread);
};

extern struct compiler_hooks compiler_hooks;
