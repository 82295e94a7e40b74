/* The contract between compiled code and the stubs.
 *
 * Registers. r15 is the thread, rbp the frame pointer, and r11 a scratch register that is never
 * allocated. No other register survives a call. References are full addresses. The upper half of
 * an int's register means nothing across calls.
 *
 * Calls. `call [rax]` with the struct method * in rax, whose first field is its entry. Integers and
 * references go in rdi, rsi, rdx, rcx, r8 and r9, floats and doubles in xmm0 to xmm7, and the rest
 * in 8-byte slots from [rsp] upwards, which are the callee's to report to the collector. If the
 * result is a reference, r10d holds the region for a fresh one. Results are in rax or xmm0. The
 * stack is aligned to 16 bytes at the call. A callee that throws never returns to the return
 * address.
 *
 * Frames. `push rbp; mov rbp, rsp; sub rsp, N`, with N below MAX_FRAME_SIZE; rsp then stays put.
 * [rbp - 8] is the runtime's, for the return address that invalidation displaces. Before that, a
 * method that calls Java does `cmp rsp, [r15 + poll_limit]`, and if below jumps to
 * STUB_INTERPRETER_ENTRY with its arguments and its own method in rax. That is both its stack check
 * and its poll. Code for on-stack replacement has neither. */
#pragma once

#include "jit/ir.h"

/* The hardware's numbers, then the vector registers. */
enum __attribute__((packed)) machine_register {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    R15,
    XMM0,
    XMM15 = XMM0 + 15,
    REGISTER_COUNT,
    THREAD_REGISTER = R15,
    SCRATCH_REGISTER = R11,
    METHOD_REGISTER = RAX,
    REGION_REGISTER = R10,
};

enum {
    INTEGER_ARGUMENT_COUNT = 6,
    FLOAT_ARGUMENT_COUNT = 8,
    MAX_FRAME_SIZE = 16 * 1024,
    DISPLACED_RETURN_OFFSET = -8,
    NULL_PAGE_SIZE = 4096, /* An access at a smaller offset from null faults. */
};

static const enum machine_register integer_arguments[INTEGER_ARGUMENT_COUNT] = {RDI, RSI, RDX,
                                                                                RCX, R8,  R9};

/* A stub is reached by `call [stub_table + 8 * stub]`; the table lies below 2 GB. Stubs that
 * preserve registers keep the low 64 bits of each but r11, and not the flags. */
enum stub {
    /* Jumped to, in place of a method's entry. */
    STUB_INTERPRETER_ENTRY,
    /* Calls the C function in r11, which may collect or throw, with the C arguments already in
     * their registers; there are none on the stack. A function that cannot is called directly. */
    STUB_CALL_RUNTIME,
    /* Calls `uintptr_t r11(thread, a, b, c, d)` with thread->stub_arguments, and gives its result
     * in r11. Preserves registers. The function may collect or throw. */
    STUB_SLOW_PATH,
    /* The same for a function that does neither, so that it needs no site. */
    STUB_LEAF_PATH,
    /* The barrier's slow path, for a value in the local heap. stub_arguments[0] is
     * the value, and r11 the address that it is about to be stored at. Preserves registers. */
    STUB_LOCAL_STORE,
    /* Never returns. */
    STUB_DEOPTIMIZE,
    /* Jumped to, with the frame intact and the exception in rax: throws it to the frame's caller.
     * Unwinding and deoptimization unlink a frame's scope record themselves. */
    STUB_UNWIND,
    STUB_COUNT
};

extern const void **stub_table;

/* For STUB_SLOW_PATH, besides monitor_enter and local_heap_verify_and_rewind. */
void compiled_poll(struct thread *thread);

/* `header` is the object's first 8 bytes and `region` an IR region. The object comes zeroed. Stores
 * that initialize it at once may skip the barrier: its cards are dirty if it is old, and if it was
 * proved local and is small but lies elsewhere, that heap has been given up. */
struct object *compiled_allocate(struct thread *thread, uint64_t header, int32_t length,
                                 uint32_t region);
/* `countdown` is a field of a method_record. The site's state tells the method and the loop. */
void compiled_countdown_ended(struct thread *thread, int32_t *countdown);
/* The same for thread->shared_call_countdown. Never collects. */
void shared_countdown_ended(struct thread *thread);

/* For STUB_LEAF_PATH, besides monitor_exit. */

/* Null if the call must throw. */
struct method *compiled_find_interface_method(struct thread *thread, struct class *receiver,
                                              struct method *method);
