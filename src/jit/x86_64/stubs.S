/* The crossings between compiled code and C: see conventions.h and stubs.h.
 *
 * A stub that calls C has a struct compiled_run as its frame, with rbp at its own_link. */
#include "jit/x86_64/stubs.h"

#define RUN(offset) ((offset) - RUN_OWN_LINK)(%rbp)
#define SAVED(number) RUN(8 * (number))
#define STUB_ARGUMENT(index) (THREAD_STUB_ARGUMENTS + 8 * (index))(%r15)

.macro stub name
    .p2align 4
    .globl \name
    .hidden \name
    .type \name, @function
\name:
    .cfi_startproc
.endm

.macro end_stub name
    .cfi_endproc
    .size \name, . - \name
.endm

.macro open_frame
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
.endm

.macro open_run
    open_frame
    sub $(RUN_OWN_LINK + 8), %rsp
.endm

.macro close_frame
    leave
    .cfi_def_cfa %rsp, 8
.endm

/* These two clobber r10. */
.macro link_run
    mov THREAD_TOP_FRAME(%r15), %r10
    mov %r10, RUN(RUN_FRAME)
    movq $RUN_KIND_COMPILED, RUN(RUN_KIND)
    mov %rbp, RUN(RUN_NEWEST)
    lea RUN(RUN_FRAME), %r10
    mov %r10, THREAD_TOP_FRAME(%r15)
.endm

.macro unlink_run
    mov RUN(RUN_FRAME), %r10
    mov %r10, THREAD_TOP_FRAME(%r15)
.endm

.macro save register, number
    movq %\register, SAVED(\number)
.endm

.macro restore register, number
    movq SAVED(\number), %\register
.endm

/* Applies `action` to the allocatable registers that C may clobber. */
.macro each_volatile action
    \action rax, 0
    \action rcx, 1
    \action rdx, 2
    \action rsi, 6
    \action rdi, 7
    \action r8, 8
    \action r9, 9
    \action r10, 10
    .irp index, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    \action xmm\index, 16+\index
    .endr
.endm

/* The collector may change the others too. */
.macro each_register action
    each_volatile \action
    \action rbx, 3
    \action r12, 12
    \action r13, 13
    \action r14, 14
.endm

.macro call_with_stub_arguments
    mov %r15, %rdi
    mov STUB_ARGUMENT(0), %rsi
    mov STUB_ARGUMENT(1), %rdx
    mov STUB_ARGUMENT(2), %rcx
    mov STUB_ARGUMENT(3), %r8
    call *%r11
    mov %rax, %r11
.endm

.macro return_to_compiled_code
    close_frame
    cmpq $0, THREAD_EXCEPTION(%r15)
    jne stub_return
    cmpb $0, returns_are_stressed(%rip)
    jne stub_return
    ret
.endm

/* For a union value, whose type the stub does not know. */
.macro return_value_to_compiled_code
    unlink_run
    movq %rax, %xmm0
    return_to_compiled_code
.endm

/* Lets `function`, which is run_trap or run_return, choose where to go on. */
.macro divert function
    open_run
    each_register save
    save r11, 11
    link_run
    mov %r15, %rdi
    lea RUN(0), %rsi
    call \function
    unlink_run
    test %al, %al
    jnz 1f
    each_register restore
    restore r11, 11
    mov RUN(RUN_NEWEST), %rbp
    leave
    ret
1:  mov RUN(RUN_NEWEST), %rbp
    leave
    jmp stub_resume
.endm

    .text

stub stub_enter
    open_frame
    .irp register, rbx, r12, r13, r14, r15, r15 /* An even number keeps the stack aligned. */
    push %\register
    .endr
    mov %rdi, %r15
    mov %rsi, %rax
    mov %rdx, %r11
    test %rcx, %rcx
    jnz 2f
1:  .set offset, 0
    .irp register, rdi, rsi, rdx, rcx, r8, r9, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7
    movq offset(%r11), %\register
    .set offset, offset + 8
    .endr
    xor %r10d, %r10d /* A fresh result belongs on the heap. */
    call *(%rax)
    lea -40(%rbp), %rsp
    .irp register, r15, r14, r13, r12, rbx, rbp
    pop %\register
    .endr
    ret
2:  test $1, %cl
    jz 3f
    push %rcx
3:  push (offset - 8)(%r11, %rcx, 8)
    dec %rcx
    jnz 3b
    jmp 1b
end_stub stub_enter

stub stub_interpreter_entry
    open_run
    save rdi, 7
    save rsi, 6
    save rdx, 2
    save rcx, 1
    save r8, 8
    save r9, 9
    .irp index, 0, 1, 2, 3, 4, 5, 6, 7
    save xmm\index, 16+\index
    .endr
    link_run
    mov %r15, %rdi
    mov %rax, %rsi
    lea RUN(0), %rdx
    call run_call_interpreter
    return_value_to_compiled_code
end_stub stub_interpreter_entry

/* The entry of Object.hashCode, which a virtual call reaches for most keys that are not strings. */
stub stub_identity_hash
    mov (%rdi), %r11d
    shr %r11d
    jnc stub_interpreter_entry
    mov %r11d, %eax
    ret
end_stub stub_identity_hash

/* Stands in for a deoptimized frame, as if its caller had called here. */
stub stub_resume
    open_run
    link_run
    mov %r15, %rdi
    call interpreter_resume
    return_value_to_compiled_code
end_stub stub_resume

stub stub_call_runtime
    open_run
    link_run
    call *%r11
    unlink_run
    return_to_compiled_code
end_stub stub_call_runtime

stub stub_slow_path
    open_run
    each_register save
    link_run
    call_with_stub_arguments
    unlink_run
    each_register restore
    return_to_compiled_code
end_stub stub_slow_path

stub stub_leaf_path
    open_run
    each_volatile save
    call_with_stub_arguments
    each_volatile restore
    close_frame
    ret
end_stub stub_leaf_path

/* Returns at once in the common cases in which local_heap_note_store would do nothing. */
stub stub_local_store
    cmp THREAD_LOCAL_TOP(%r15), %r11
    jae 1f
    cmp THREAD_LOCAL_FLOOR(%r15), %r11
    jb 1f
    push %rdi
    push %rsi
    .cfi_adjust_cfa_offset 16
    mov THREAD_SCOPES(%r15), %rdi
    test %rdi, %rdi
    jz 5f
    mov SCOPE_MARK_COUNT(%rdi), %esi
    test %esi, %esi
    jz 4f
2:  cmp (SCOPE_MARKS - 8)(%rdi, %rsi, 8), %r11
    jb 4f
    dec %esi
    jnz 2b
5:  mov %r11, THREAD_MARK_BOUND(%r15) /* No mark lies above the address. */
    .cfi_remember_state
3:  pop %rsi
    pop %rdi
    .cfi_adjust_cfa_offset -16
    ret
    .cfi_restore_state
4:  push %rdx
    .cfi_adjust_cfa_offset 8
    mov %r15, %rdi
    mov %r11, %rsi
    mov STUB_ARGUMENT(0), %rdx
    call local_heap_protect
    pop %rdx
    .cfi_adjust_cfa_offset -8
    jmp 3b
    .cfi_adjust_cfa_offset -16
1:  /* An escape. */
    open_run
    and $-16, %rsp /* The caller may have no frame. */
    each_volatile save
    mov %r15, %rdi
    mov %r11, %rsi
    mov STUB_ARGUMENT(0), %rdx
    call local_heap_note_store
    each_volatile restore
    close_frame
    ret
end_stub stub_local_store

stub stub_deoptimize
    divert run_trap
end_stub stub_deoptimize

stub stub_unwind
    mov %rax, THREAD_EXCEPTION(%r15)
    mov THREAD_SCOPES(%r15), %rax /* The frame's own record is about to be overwritten. */
    cmp %rbp, %rax
    jae 1f
    test %rax, %rax
    jz 1f
    mov SCOPE_OUTER(%rax), %rax
    mov %rax, THREAD_SCOPES(%r15)
1:  leave
    jmp stub_return
end_stub stub_unwind

stub stub_lazy_return
    sub $8, %rsp /* Undoes the return. The address is still there, in the red zone. */
    jmp stub_return
end_stub stub_lazy_return

stub stub_return
    divert run_return
end_stub stub_return

    .section .note.GNU-stack, "", @progbits
