// Each is executed on random registers. x0 points to memory, x1 is a small count and w2 a small negative one;
// z28.s and z29.d hold addresses, z30.s and z31.d small offsets.

// Scalar loads and stores
ldr x3, [x0]
ldr w3, [x0, #12]
ldr x3, [x0, #-8]!
ldr w3, [x0], #4
ldrsw x3, [x0, w2, sxtw #2]
ldrh w3, [x0, w1, uxtw #1]
ldrsb x3, [x0, x1]
ldur q3, [x0, #-3]
ldr s3, [x0, x1, lsl #2]
ldr h3, [x0], #2
str d3, [x0, #-16]!
strb w3, [x0, #1]
str wzr, [x0]
ldp x3, x4, [x0], #16
ldpsw x3, x4, [x0, #-8]
ldp q3, q4, [x0, #32]
ldnp s3, s4, [x0]
stp xzr, x4, [x0, #-16]!
stp q3, q4, [x0], #32
ldaxr w3, [x0]
ldar x3, [x0]
stlrh w3, [x0]
ldaddal w3, w4, [x0]
swpb w3, w4, [x0]
stset x3, [x0]
casal x3, x4, [x0]
casp x4, x5, x6, x7, [x0]
prfm pldl1keep, [x0, #64]

// Scalar arithmetic
adds w3, w4, w5, lsl #2
adc x3, x4, x5
movk x3, #5, lsl #16
bfi w3, w4, #3, #4
madd x3, x4, x5, x6
umull x3, w4, w5
cset w3, ne
ccmp x3, x4, #2, ne
tst w3, #7
mrs x3, nzcv
fmadd s3, s4, s5, s6
fcmp d3, d4
fcvtzs w3, s4
fmov v3.d[1], x4

// NEON
ld1 {v3.4s-v6.4s}, [x0], #64
ld1 {v31.2s, v0.2s}, [x0], x1
ld2 {v3.4s, v4.4s}, [x0]
ld3 {v3.8b-v5.8b}, [x0]
ld1 {v3.s}[2], [x0], #4
ld4 {v3.h-v6.h}[5], [x0]
ld1r {v3.2d}, [x0]
ld3r {v3.4s-v5.4s}, [x0]
st1 {v3.2d, v4.2d}, [x0]
st4 {v3.4s-v6.4s}, [x0], #64
st2 {v3.s, v4.s}[3], [x0]
fmla v3.4s, v4.4s, v5.s[3]
fmul v3.2s, v4.2s, v5.s[2]
mla v3.4s, v4.4s, v5.4s
sdot v3.4s, v4.16b, v5.4b[2]
bfdot v3.4s, v4.8h, v5.2h[3]
smmla v3.4s, v4.16b, v5.16b
fcmla v3.4s, v4.4s, v5.s[1], #90
smlal2 v3.2d, v4.4s, v5.s[1]
saddw2 v3.2d, v4.2d, v5.4s
fmlal2 v3.2s, v4.2h, v5.2h
fcvtl2 v3.2d, v4.4s
fcvtn2 v3.4s, v4.2d
xtn v3.2s, v4.2d
mov v3.s[1], v4.s[3]
mov w3, v4.s[1]
dup v3.4s, v4.s[1]
trn2 v3.4s, v4.4s, v5.4s
faddp s3, v4.2s
addv s3, v4.4s
bic v3.4s, #255
bsl v3.16b, v4.16b, v5.16b
usra v3.4s, v4.4s, #3
tbl v3.16b, {v4.16b, v5.16b}, v6.16b
movi v3.2d, #0

// SVE
ld1w z3.s, p1/z, [x0, #-3, mul vl]
ld1d z3.d, p1/z, [x0, x1, lsl #3]
ld1sh z3.d, p1/z, [x0, #2, mul vl]
ld1b z3.s, p1/z, [x0, x1]
ldnt1w z3.s, p1/z, [x0]
ld3w {z3.s-z5.s}, p1/z, [x0, #-3, mul vl]
ld1rw z3.s, p1/z, [x0, #8]
ld1rsb z3.h, p1/z, [x0, #3]
ld1rqw z3.s, p1/z, [x0, #16]
ld1rqd z3.d, p1/z, [x0, x1, lsl #3]
ld1w z3.s, p1/z, [x0, z30.s, sxtw #2]
ld1w z3.d, p1/z, [x0, z31.d, lsl #2]
ld1d z3.d, p1/z, [x0, z31.d, sxtw]
ld1w z3.s, p1/z, [z28.s, #8]
ldnt1d z3.d, p1/z, [z29.d, x1]
st1w z3.s, p1, [x0, #1, mul vl]
st1h z3.d, p1, [x0, #-1, mul vl]
st2d {z3.d, z4.d}, p1, [x0, x1, lsl #3]
st1w z3.s, p1, [x0, z30.s, sxtw #2]
st1d z3.d, p1, [z29.d, #16]
ldr z3, [x0, #-2, mul vl]
str z3, [x0, #1, mul vl]
ldr p3, [x0, #5, mul vl]
str p3, [x0, #-1, mul vl]
fmla z3.s, p1/m, z4.s, z5.s
fmad z3.d, p1/m, z4.d, z5.d
fadd z3.s, p1/m, z3.s, z5.s
fadd z3.s, z4.s, z5.s
faddp z3.s, p1/m, z3.s, z5.s
fmla z3.s, z4.s, z5.s[3]
sdot z3.s, z4.b, z5.b[2]
fcmla z3.s, z4.s, z5.s[1], #90
fcvt z3.d, p1/m, z4.s
fcvt z3.s, p1/m, z4.d
fcvtlt z3.d, p1/m, z4.s
fcvtnt z3.s, p1/m, z4.d
sadalp z3.s, p1/m, z4.h
lsl z3.s, p1/m, z3.s, z31.d
addhnt z3.h, z4.s, z5.s
movprfx z3.s, p1/z, z4.s
fabs z3.s, p1/m, z5.s
movprfx z3, z4
mla z3.s, p1/m, z4.s, z5.s
mov z3.s, p1/m, z4.s
mov z3.s, p1/z, #5
mov z3.s, z4.s[5]
mov z3.s, s4
sel z3.s, p1, z4.s, z5.s
splice z3.s, p1, z3.s, z4.s
compact z3.s, p1, z4.s
lasta w3, p1, z4.s
insr z3.s, w4
faddv s3, p1, z4.s
fadda d3, p1, d3, z4.d
uaddv d3, p1, z4.s
index z3.s, w4, #2
adr z3.d, [z4.d, z5.d, lsl #2]
whilelt p3.s, x1, x4
cmpgt p3.s, p1/z, z4.s, z5.s
fcmge p3.d, p1/z, z4.d, z5.d
and p3.b, p1/z, p4.b, p5.b
mov p3.b, p1/m, p4.b
ptest p1, p4.b
ptrue p3.s, vl3
cntp x3, p1, p4.s
incw x3, all, mul #2
addvl x3, x4, #2

// SME
ld1w {za1h.s[w12, 3]}, p1/z, [x0, x1, lsl #2]
ld1d {za5v.d[w13, 1]}, p1/z, [x0]
st1w {za2v.s[w12, 1]}, p1, [x0, x1, lsl #2]
st1q {za9h.q[w12, 0]}, p1, [x0]
ldr za[w12, 3], [x0, #3, mul vl]
str za[w13, 0], [x0]
mov z3.s, p1/m, za3v.s[w12, 2]
mov za1h.h[w12, 7], p1/m, z3.h
zero {za}
zero {za1.s, za2.s}
zero {za0.d, za3.d}
fmopa za2.s, p1/m, p2/m, z3.s, z4.s
fmops za6.d, p1/m, p2/m, z3.d, z4.d
fmopa za1.s, p1/m, p2/m, z3.h, z4.h
smopa za3.s, p1/m, p2/m, z3.b, z4.b
umopa za3.d, p1/m, p2/m, z3.h, z4.h
addha za1.s, p1/m, p2/m, z3.s
addva za1.s, p1/m, p2/m, z3.s
psel p3, p4, p5.s[w12, 1]
smstop sm
smstart

// SME2
ld1w {z4.s-z7.s}, pn8/z, [x0, #-4, mul vl]
ld1w {z3.s, z11.s}, pn9/z, [x0, x1, lsl #2]
ld1b {z0.b, z4.b, z8.b, z12.b}, pn10/z, [x0]
ldnt1d {z4.d, z5.d}, pn11/z, [x0, #2, mul vl]
st1w {z4.s-z7.s}, pn12, [x0, x1, lsl #2]
st1h {z3.h, z7.h, z11.h, z15.h}, pn13, [x0, #4, mul vl]
mov {z4.s-z7.s}, za1h.s[w12, 0:3]
mov za2v.s[w13, 2:3], {z4.s, z5.s}
mov {z4.d-z7.d}, za.d[w8, 5, vgx4]
mov za.d[w9, 1, vgx2], {z4.d, z5.d}
movaz {z4.s, z5.s}, za1v.s[w12, 0:1]
fmla za.s[w8, 3, vgx4], {z4.s-z7.s}, z9.s[2]
fmla za.s[w8, 3, vgx2], {z31.s, z0.s}, z9.s
sdot za.s[w8, 0, vgx4], {z4.b-z7.b}, z9.b[1]
smlal za.s[w8, 2:3, vgx2], {z4.h, z5.h}, z9.h
smlall za.s[w10, 4:7], z4.b, z9.b
add za.s[w8, 1, vgx2], {z4.s, z5.s}
add za.s[w8, 1, vgx2], {z4.s, z5.s}, z9.s
zero za.d[w8, 1, vgx2]
zip {z4.s-z7.s}, {z8.s-z11.s}
fclamp {z4.s, z5.s}, z8.s, z9.s
sel {z4.s, z5.s}, pn14, {z6.s, z7.s}, {z8.s, z9.s}
whilelt pn8.s, x1, x4, vlx4
pext {p3.s, p4.s}, pn8[1]
cntp x3, pn8.s, vlx2
ldr zt0, [x0]
str zt0, [x0]
zero {zt0}
movt x3, zt0[16]
movt zt0[24], x3
luti4 z3.s, zt0, z4[1]
