// uint64_t watched_call(M, K, N, A, B, scratch, C, watch *): calls watch->kernel with watch->d in d8-d15 and
// watch->za dormant in ZA. Puts d8-d15 back in watch->d, and returns TPIDR2_EL0 | SVCR.
    .arch armv8-a+sme

    .equ KERNEL, 64
    .equ ZA, 72
    .equ TPIDR2_BLOCK, 80

    .text
    .globl watched_call
    .p2align 2
watched_call:
    stp     x29, x30, [sp, #-96]!
    str     x7, [sp, #16]
    add     x9, sp, #32
    st1     {v8.1d-v11.1d}, [x9], #32
    st1     {v12.1d-v15.1d}, [x9]

    smstart za
    ldr     x9, [x7, #ZA]
    rdsvl   x10, #1
    mov     w12, #0
1:  ldr     za[w12, 0], [x9]
    add     x9, x9, x10
    add     w12, w12, #1
    cmp     w12, w10
    b.lo    1b
    add     x9, x7, #TPIDR2_BLOCK
    msr     tpidr2_el0, x9
    ld1     {v8.1d-v11.1d}, [x7], #32
    ld1     {v12.1d-v15.1d}, [x7]
    ldr     x9, [x7, #KERNEL - 32]
    blr     x9

    ldr     x7, [sp, #16]
    st1     {v8.1d-v11.1d}, [x7], #32
    st1     {v12.1d-v15.1d}, [x7]
    mrs     x0, tpidr2_el0
    mrs     x1, svcr
    orr     x0, x0, x1

    add     x9, sp, #32
    ld1     {v8.1d-v11.1d}, [x9], #32
    ld1     {v12.1d-v15.1d}, [x9]
    ldp     x29, x30, [sp], #96
    ret

    .section .note.GNU-stack, "", %progbits
