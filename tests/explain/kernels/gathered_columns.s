# multiply(A, B, C), int32, 30x50x52: B's columns are gathered through vectors of addresses, as old compilers did.
# A comment that begins with @ names its line for the tests.
    .intel_syntax noprefix
    .section .rodata
low:    .quad 0, 1, 2, 3
high:   .quad 4, 5, 6, 7
stride: .quad 200
half:   .quad 1600
step:   .quad 16
    .text
    .globl multiply
    .type multiply, @function
multiply:
    vpbroadcastq ymm2, [rip + stride]
    vmovq xmm3, rsi
    vpbroadcastq ymm3, xmm3
    vpbroadcastq ymm4, [rip + half]             # @ eight rows
    vpbroadcastq ymm7, [rip + step]
    xor r9d, r9d
.Lrow:
    xor r11d, r11d                              # @ row loop
.Lcolumn:
    vpxor xmm8, xmm8, xmm8                      # @ column loop
    vmovdqu ymm9, [rip + low]
    vmovdqu ymm10, [rip + high]
    mov ecx, 48
.Lvector:
    vmovq rax, xmm9                             # @ vector loop
    imul r10, r9, 208                           # @ row offset
    add r10, rdi                                # @ row address
    vpmuludq ymm14, ymm10, ymm2                 # @ offsets
    vpsrlq ymm15, ymm10, 32                     # @ high half
    vpmuludq ymm15, ymm15, ymm2                 # @ high product
    vpsllq ymm15, ymm15, 32                     # @ high back
    vpaddq ymm14, ymm14, ymm3                   # @ base
    vpaddq ymm14, ymm15, ymm14                  # @ high added
    vmovq xmm15, r11
    vpbroadcastq ymm15, xmm15                   # @ column
    vpsllq ymm15, ymm15, 2                      # @ column offset
    vpaddq ymm14, ymm14, ymm15                  # @ addresses
    vpmuludq ymm13, ymm9, ymm2
    vpaddq ymm13, ymm13, ymm3
    vpaddq ymm13, ymm13, ymm15
    vpaddq ymm11, ymm13, ymm4                   # @ further
    vpaddq ymm12, ymm14, ymm4
    vpcmpeqd xmm5, xmm5, xmm5                   # @ mask
    vpgatherqd xmm0, [ymm14 * 1], xmm5          # @ gather
    vpcmpeqd xmm5, xmm5, xmm5
    vpgatherqd xmm1, [ymm13 * 1], xmm5
    vinserti128 ymm0, ymm1, xmm0, 1             # @ join
    vpmulld ymm0, ymm0, [r10 + 4 * rax]         # @ multiply
    vpaddd ymm8, ymm8, ymm0
    vpcmpeqd xmm5, xmm5, xmm5
    vpgatherqd xmm0, [ymm12 * 1], xmm5
    vpcmpeqd xmm5, xmm5, xmm5
    vpgatherqd xmm1, [ymm11 * 1], xmm5
    vinserti128 ymm0, ymm1, xmm0, 1
    vpmulld ymm0, ymm0, [r10 + 4 * rax + 32]
    vpaddd ymm8, ymm8, ymm0                     # @ accumulate
    vpaddq ymm9, ymm9, ymm7
    vpaddq ymm10, ymm10, ymm7
    sub ecx, 16
    jne .Lvector
    vextracti128 xmm1, ymm8, 1
    vpaddd xmm0, xmm8, xmm1
    vpshufd xmm1, xmm0, 238
    vpaddd xmm0, xmm0, xmm1                     # @ two sums
    vpshufd xmm1, xmm0, 229
    vpaddd xmm0, xmm0, xmm1                     # @ one sum
    vmovd r8d, xmm0
    mov eax, 48
.Lscalar:
    imul rcx, rax, 50                           # @ scalar loop
    add rcx, r11                                # @ element offset
    mov ecx, [rsi + 4 * rcx]
    imul ecx, [r10 + 4 * rax]
    add r8d, ecx                                # @ scalar sum
    inc rax
    cmp rax, 52
    jne .Lscalar
    imul rcx, r9, 200
    add rcx, rdx
    mov [rcx + 4 * r11], r8d                    # @ store
    inc r11
    cmp r11, 50
    jne .Lcolumn
    inc r9
    cmp r9, 30
    jne .Lrow
    vzeroupper
    ret
    .size multiply, . - multiply
    .section .note.GNU-stack, "", @progbits
