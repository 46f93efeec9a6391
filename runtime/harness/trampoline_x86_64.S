/* Loads every register from the block, calls the kernel on its own stack, and stores what it left. */
#include "runtime/harness/protocol.h"

#define IN(number) MACHINE_GENERAL_IN + 8 * number(%r11)
#define OUT(number) MACHINE_GENERAL_OUT + 8 * number(%r11)

.macro load_vectors move, name, numbers:vararg
    .irp i, \numbers
    \move MACHINE_VECTOR_IN + 256 * \i(%r11), %\name\i
    .endr
.endm

/* Also undoes whatever the kernel did to them. */
.macro reset_controls
    cld
    emms
    ldmxcsr usual_mxcsr(%rip)
    fldcw usual_x87_control(%rip)
.endm

    .text
    .globl glassmm_trampoline
    .type glassmm_trampoline, @function
glassmm_trampoline:
    .cfi_startproc
    .cfi_undefined %rip /* unwinding ends here */
    .irp name, rbx, rbp, r12, r13, r14, r15
    push %\name
    .endr
    movabs $HARNESS_BLOCK_ADDRESS, %r11
    mov %rsp, MACHINE_OWN_STACK(%r11)
    reset_controls

    testb $1 << MODE_AVX512, MACHINE_MODE(%r11)
    jnz 2f
    testb $1 << MODE_AVX, MACHINE_MODE(%r11)
    jnz 1f
    load_vectors movups, xmm, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    jmp 3f
1:  load_vectors vmovups, ymm, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    jmp 3f
2:  load_vectors vmovups, zmm, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    load_vectors vmovups, zmm, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    kmovw MACHINE_JUNK + 4 * \i(%r11), %k\i
    .endr

3:  .set number, 0
    .irp name, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10
    mov IN(number), %\name
    .set number, number + 1
    .endr
    .irp i, 12, 13, 14, 15, 11
    mov IN(\i), %r\i
    .endr
    call *glassmm_kernel(%rip)

    movabs $HARNESS_BLOCK_ADDRESS, %r11
    mov %rbx, OUT(3)
    mov %rsp, OUT(4)
    mov %rbp, OUT(5)
    .irp i, 12, 13, 14, 15
    mov %r\i, OUT(\i)
    .endr
    mov MACHINE_OWN_STACK(%r11), %rsp
    pushf
    popq MACHINE_STATUS_OUT(%r11)
    stmxcsr MACHINE_CONTROL_OUT(%r11)
    fnstcw MACHINE_CONTROL_OUT + 4(%r11)
    fnclex
    reset_controls
    testb $1 << MODE_AVX, MACHINE_MODE(%r11)
    jz 4f
    vzeroupper
4:  .irp name, r15, r14, r13, r12, rbp, rbx
    pop %\name
    .endr
    ret
    .cfi_endproc
    .size glassmm_trampoline, . - glassmm_trampoline

    .section .rodata
    .p2align 2
usual_mxcsr:
    .long X86_USUAL_MXCSR
usual_x87_control:
    .short X86_USUAL_X87_CONTROL

    .section .note.GNU-stack, "", @progbits
