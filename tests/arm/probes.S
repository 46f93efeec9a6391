/* Watches the registers across a call, and breaks each rule once so that the watching is seen to work. */
    .arch armv8-a+sme
    .text

.macro function name
    .globl \name
    .type \name, %function
\name:
.endm

.macro move_watched pair, base
    \pair d8, d9, [\base]
    \pair d10, d11, [\base, #16]
    \pair d12, d13, [\base, #32]
    \pair d14, d15, [\base, #48]
    \pair x18, x9, [\base, #64]
.endm

/* void call_watched(subject *, registers *): sets d8-d15, x18 and FPSR, calls, and stores them back. */
function call_watched
    sub sp, sp, #112
    move_watched stp, sp
    stp x29, x30, [sp, #80]
    str x1, [sp, #96]
    move_watched ldp, x1
    msr fpsr, x9
    blr x0
    mrs x9, fpsr
    ldr x1, [sp, #96]
    move_watched stp, x1
    move_watched ldp, sp
    ldp x29, x30, [sp, #80]
    add sp, sp, #112
    ret

/* Loses d8-d15, and raises every flag of FPSR. */
function careless_mode_switch
    smstart sm
    smstop sm
    ret

function scratch_in_x18
    mov x18, #0
    ret

function za_used_unsaved
    smstart za
    zero {za}
    ret

function neon_in_streaming_mode
    smstart sm
    add v0.4s, v0.4s, v0.4s
    smstop sm
    ret

    .section .note.GNU-stack, "", %progbits
