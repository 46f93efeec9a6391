/* Loads every register from the block, calls the kernel on its own stack, and stores what it left. */
#include "runtime/harness/protocol.h"

    .arch armv8-a+sme+sve

#define SAVED_BYTES 160
#define LOW 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define HIGH 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

.macro own_registers move
    \move x29, x30, [sp]
    \move x19, x20, [sp, #16]
    \move x21, x22, [sp, #32]
    \move x23, x24, [sp, #48]
    \move x25, x26, [sp, #64]
    \move x27, x28, [sp, #80]
    \move d8, d9, [sp, #96]
    \move d10, d11, [sp, #112]
    \move d12, d13, [sp, #128]
    \move d14, d15, [sp, #144]
.endm

    .text
    .p2align 2
    .globl glassmm_trampoline
    .type glassmm_trampoline, %function
glassmm_trampoline:
    .cfi_startproc
    .cfi_undefined x30 /* unwinding ends here */
    sub sp, sp, #SAVED_BYTES
    own_registers stp
    mov x17, #HARNESS_BLOCK_ADDRESS
    mov x0, sp
    str x0, [x17, #MACHINE_OWN_STACK]
    msr fpcr, xzr
    ldr x0, [x17, #MACHINE_MODE]
    add x1, x17, #MACHINE_VECTOR_IN
    mov x2, #MACHINE_JUNK
    add x2, x17, x2

    tbz x0, #MODE_SME, 2f
    msr tpidr2_el0, xzr /* a call that faulted may have left it set */
    tbz x0, #MODE_ZA, 1f
    smstart za
    rdsvl x3, #1
    mov w12, #0
0:  add x4, x2, x12, lsl #4 /* rows overlap in the junk, but no two are alike */
    ldr za[w12, 0], [x4]
    add w12, w12, #1
    cmp w12, w3
    b.lo 0b
1:  tbz x0, #MODE_STREAMING, 2f
    smstart sm

2:  tbnz x0, #MODE_SVE, 3f
    .irp i, LOW, HIGH
    ldr q\i, [x1, #256 * \i]
    .endr
    b 4f
3:  .irp i, LOW, HIGH
    ldr z\i, [x1]
    add x1, x1, #256
    .endr
    .irp i, LOW
    ldr p\i, [x2]
    add x2, x2, #32
    .endr

4:  ldr x0, [x17, #MACHINE_GENERAL_IN + 8 * 31]
    mov sp, x0
    adrp x30, glassmm_kernel
    ldr x30, [x30, :lo12:glassmm_kernel]
    .irp i, LOW, 16, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 17
    ldr x\i, [x17, #MACHINE_GENERAL_IN + 8 * \i]
    .endr
    blr x30

    mov x17, #HARNESS_BLOCK_ADDRESS
    .irp i, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
    str x\i, [x17, #MACHINE_GENERAL_OUT + 8 * \i]
    .endr
    mov x0, sp
    str x0, [x17, #MACHINE_GENERAL_OUT + 8 * 31]
    .irp i, 8, 9, 10, 11, 12, 13, 14, 15
    str d\i, [x17, #MACHINE_REAL_OUT + 8 * (\i - 8)]
    .endr
    mrs x0, fpcr
    str x0, [x17, #MACHINE_CONTROL_OUT]
    msr fpcr, xzr
    ldr x0, [x17, #MACHINE_MODE]
    tbz x0, #MODE_SME, 5f
    mrs x0, svcr
    str x0, [x17, #MACHINE_STATUS_OUT]
    mrs x0, tpidr2_el0
    str x0, [x17, #MACHINE_TPIDR2_OUT]
    msr tpidr2_el0, xzr
    smstop
5:  ldr x0, [x17, #MACHINE_OWN_STACK]
    mov sp, x0
    own_registers ldp
    add sp, sp, #SAVED_BYTES
    ret
    .cfi_endproc
    .size glassmm_trampoline, . - glassmm_trampoline

    .section .note.GNU-stack, "", %progbits
