// Functions whose every result can be worked out by hand. Each gets a buffer in x0.
    .arch armv9-a+sme2

.macro deed name
    .globl \name
    .type \name, %function
\name:
.endm

deed fill_neon
    ldr     q3, [x0, #16]
    mov     w9, #77
    mov     v3.s[1], w9
    mrs     x10, tpidr_el0
    cmp     x9, x9
    ret

deed fill_sve
    mov     x9, #3
    whilelo p1.s, xzr, x9
    ld1w    z1.s, p1/z, [x0]
    index   z31.s, #5, #3
    setffr
    ret

// Returns in streaming mode, with row r of ZA loaded from byte 4 r of the buffer.
deed fill_sme
    smstart
    ldr     zt0, [x0]
    rdsvl   x9, #1
    mov     x12, #0
1:  add     x10, x0, x12, lsl #2
    ldr     za[w12, 0], [x10]
    add     x12, x12, #1
    cmp     x12, x9
    b.lo    1b
    cntw    x9
    add     x9, x9, #1
    whilelo pn9.s, xzr, x9, vlx2
    ld1w    {z4.s, z5.s}, pn9/z, [x0]
    ptrue   p0.s
    mov     z7.s, p0/m, za1v.s[w12, 2]
    ret

deed zero_block
    add     x0, x0, #1000
    dc      zva, x0
    ret

deed load_null
    mov     x9, #8
    ldr     x9, [x9]

deed jump_wild
    mov     x9, #64
    br      x9

deed neon_when_streaming
    smstart
    add     v0.4s, v0.4s, v0.4s

deed no_instruction
    .inst   0xffffffff

deed spin
    b       spin

// Counts to 100,000 in x9, and stores the count in the buffer's second word when it is 70,000.
deed store_late
    mov     x9, #0
    ldr     x10, =70000
    ldr     x11, =100000
1:  add     x9, x9, #1
    str     w9, [x0]
    cmp     x9, x10
    b.ne    2f
    str     w9, [x0, #4]
2:  cmp     x9, x11
    b.ne    1b
    ret

deed store_from_za
    smstart
    ptrue   p0.s
    mov     w12, #0
    st1w    {za0h.s[w12, 0]}, p0, [x0]
    smstop
    ret

    .section .note.GNU-stack, "", %progbits
