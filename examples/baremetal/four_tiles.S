// C = A * B on a 2x2 grid of ZA tiles. Row-major: A is M x K, B is K x N and C is M x N.
//
// void matmul_four_tiles(uint64_t M, uint64_t K, uint64_t N, const float *A, const float *B,
//                        float *scratch, float *C);
//
// One step of k:                  left: z2, p2   right: z3, p3
//                 upper: z0, p0       za0            za1         Four loads feed four FMOPA,
//                 lower: z1, p1       za2            za3         and none waits for the one before.
//
// A vector holds `lanes` floats. `scratch` has room for 2 * lanes * K of them.
    .arch armv8-a+sme

M       .req x0     // the rows that remain
K       .req x1
N       .req x2
A       .req x3     // the first row of this band of 2 * lanes rows
B       .req x4
scratch .req x5
C       .req x6     // likewise
lanes   .req x7
term    .req x8     // k
left    .req x9     // the first column of the left tiles
right   .req x14    // and of the right ones
packed  .req x10    // walks scratch
row     .req x11    // walks the rows of A, B or C; x12 counts a tile's slices
lower   .req x13    // the row of A or C that lies `lanes` further down

    .text
    .globl matmul_four_tiles
    .type matmul_four_tiles, %function
    .p2align 2
matmul_four_tiles:
    stp     x29, x30, [sp, #-80]!
    mov     x29, sp
    stp     d8, d9, [sp, #16]           // smstart and smstop clear these, and they are the caller's
    stp     d10, d11, [sp, #32]
    stp     d12, d13, [sp, #48]
    stp     d14, d15, [sp, #64]
    mrs     x9, tpidr2_el0              // not zero: the caller has data in ZA, for us to save
    cbz     x9, 1f
    bl      __arm_tpidr2_save
    msr     tpidr2_el0, xzr
1:  mrs     x15, fpsr                   // they also set every exception flag
    smstart
    cntw    lanes

.Lband:
    whilelt p0.s, xzr, M
    whilelt p1.s, lanes, M

    // Rows of A go into za0 and za1, and columns come out: scratch[k * 2 * lanes + i] = A[i][k].
    mov     packed, scratch
    mov     term, #0
.Ltranspose:
    whilelt p2.s, term, K
    mov     row, A
    mul     lower, lanes, K
    add     lower, A, lower, lsl #2
    mov     x12, #0
1:  psel    p4, p2, p0.s[w12, 0]        // p2 if this row exists, else no lanes
    psel    p5, p2, p1.s[w12, 0]
    ld1w    {za0h.s[w12, 0]}, p4/z, [row, term, lsl #2]
    ld1w    {za1h.s[w12, 0]}, p5/z, [lower, term, lsl #2]
    add     row, row, K, lsl #2
    add     lower, lower, K, lsl #2
    add     x12, x12, #1
    cmp     x12, lanes
    b.lo    1b
    mov     x12, #0
1:  psel    p4, p0, p2.s[w12, 0]
    psel    p5, p1, p2.s[w12, 0]
    st1w    {za0v.s[w12, 0]}, p4, [packed]
    st1w    {za1v.s[w12, 0]}, p5, [packed, lanes, lsl #2]
    addvl   packed, packed, #2
    add     x12, x12, #1
    cmp     x12, lanes
    b.lo    1b
    add     term, term, lanes
    cmp     term, K
    b.lo    .Ltranspose

    mov     left, #0
.Lblock:
    add     right, left, lanes
    whilelt p2.s, left, N
    whilelt p3.s, right, N
    zero    {za}
    mov     packed, scratch
    mov     row, B
    mov     term, K
    cbz     term, .Lstore
.Lstep:
    ld1w    {z0.s}, p0/z, [packed]
    ld1w    {z1.s}, p1/z, [packed, #1, mul vl]
    ld1w    {z2.s}, p2/z, [row, left, lsl #2]
    ld1w    {z3.s}, p3/z, [row, right, lsl #2]
    fmopa   za0.s, p0/m, p2/m, z0.s, z2.s
    fmopa   za1.s, p0/m, p3/m, z0.s, z3.s
    fmopa   za2.s, p1/m, p2/m, z1.s, z2.s
    fmopa   za3.s, p1/m, p3/m, z1.s, z3.s
    addvl   packed, packed, #2
    add     row, row, N, lsl #2
    subs    term, term, #1
    b.ne    .Lstep

.Lstore:
    mov     row, C
    mul     lower, lanes, N
    add     lower, C, lower, lsl #2
    mov     x12, #0
1:  psel    p4, p2, p0.s[w12, 0]
    psel    p5, p3, p0.s[w12, 0]
    psel    p6, p2, p1.s[w12, 0]
    psel    p7, p3, p1.s[w12, 0]
    st1w    {za0h.s[w12, 0]}, p4, [row, left, lsl #2]
    st1w    {za1h.s[w12, 0]}, p5, [row, right, lsl #2]
    st1w    {za2h.s[w12, 0]}, p6, [lower, left, lsl #2]
    st1w    {za3h.s[w12, 0]}, p7, [lower, right, lsl #2]
    add     row, row, N, lsl #2
    add     lower, lower, N, lsl #2
    add     x12, x12, #1
    cmp     x12, lanes
    b.lo    1b
    add     left, right, lanes
    cmp     left, N
    b.lo    .Lblock

    lsl     x12, lanes, #3              // 2 * lanes rows, of 4 bytes an element
    madd    A, x12, K, A
    madd    C, x12, N, C
    subs    M, M, lanes, lsl #1
    b.hi    .Lband

    smstop
    msr     fpsr, x15
    ldp     d8, d9, [sp, #16]
    ldp     d10, d11, [sp, #32]
    ldp     d12, d13, [sp, #48]
    ldp     d14, d15, [sp, #64]
    ldp     x29, x30, [sp], #80
    ret
    .size matmul_four_tiles, . - matmul_four_tiles

    .section .note.GNU-stack, "", %progbits
