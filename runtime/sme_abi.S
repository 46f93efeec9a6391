/* The SME support routines of the AAPCS64 and the ACLE, which compilers call and Debian's libgcc lacks.
 *
 * They need no libc, run in and out of streaming mode, and touch no vector or predicate register. They are
 * weak, so that a toolchain's own win. On bare metal, start-up must enable SVE and SME where the CPU has them. */
    .arch armv8-a+sme+sve

/* A TPIDR2 block describes a lazy save of ZA. */
#define BLOCK_BUFFER 0
#define BLOCK_SLICES 8
#define BLOCK_RESERVED 10 /* six bytes, all zero */

#define KNOWN_BIT 0
#define SME_BIT 1
#define SVE_BIT 2

/* .variant_pcs keeps a lazy binder, which would clobber registers, out of the call. */
.macro routine name
    .text
    .p2align 2
    .weak \name
    .type \name, %function
    .variant_pcs \name
\name:
    .cfi_startproc
    hint #34 /* bti c */
.endm

.macro end_routine name
    .cfi_endproc
    .size \name, . - \name
.endm

/* Puts the _BIT flags in w16, and clobbers x17. Linux emulates the ID registers in a trap, hence the cache. */
.macro read_features
    adrp x17, features
    ldrb w16, [x17, :lo12:features]
    cbnz w16, .Lknown\@
    mov w16, #1 << KNOWN_BIT
    mrs x17, id_aa64pfr1_el1
    tst x17, #0xf << 24
    orr w17, w16, #1 << SME_BIT
    csel w16, w17, w16, ne
    mrs x17, id_aa64pfr0_el1
    tst x17, #0xf << 32
    orr w17, w16, #1 << SVE_BIT
    csel w16, w17, w16, ne
    adrp x17, features
    strb w16, [x17, :lo12:features]
.Lknown\@:
.endm

/* Copies the slices of ZA that the block names to its buffer (str) or from it (ldr). Clobbers x14-x17. */
.macro copy_slices instruction, block
    ldrh w14, [\block, #BLOCK_RESERVED]
    ldr w15, [\block, #BLOCK_RESERVED + 2]
    orr w14, w14, w15
    cbnz w14, broken_contract
    ldrh w14, [\block, #BLOCK_SLICES]
    ldr x16, [\block, #BLOCK_BUFFER]
    cbz x16, .Lcopied\@
.Lslice\@:
    cmp w15, w14
    b.hs .Lcopied\@
    \instruction za[w15, 0], [x16]
    addsvl x16, x16, #1
    add w15, w15, #1
    b .Lslice\@
.Lcopied\@:
.endm

.macro commit_lazy_save
    mrs x16, tpidr2_el0
    cbz x16, .Lnone\@
    copy_slices str, x16
.Lnone\@:
.endm

    .data
features:
    .byte 0

    .text
    .p2align 2
broken_contract:
    brk #1

/* x0: bit 63 SME, bit 62 TPIDR2_EL0, bit 1 PSTATE.ZA, bit 0 PSTATE.SM. x1: TPIDR2_EL0. Preserves x2-x15. */
routine __arm_sme_state
    mov x0, #0
    mov x1, #0
    read_features
    tbz w16, #SME_BIT, 1f
    mrs x0, svcr
    and x0, x0, #3
    orr x0, x0, #3 << 62
    mrs x1, tpidr2_el0
1:  ret
end_routine __arm_sme_state

/* Commits a pending lazy save, and leaves TPIDR2_EL0 as it is. Preserves x0-x13. */
routine __arm_tpidr2_save
    read_features
    tbz w16, #SME_BIT, 1f
    commit_lazy_save
1:  ret
end_routine __arm_tpidr2_save

/* Loads ZA from the block at x0. TPIDR2_EL0 must be null. Preserves x0-x13. */
routine __arm_tpidr2_restore
    mrs x16, tpidr2_el0
    cbnz x16, broken_contract
    copy_slices ldr, x0
    ret
end_routine __arm_tpidr2_restore

/* Commits a pending lazy save, and turns ZA off. Preserves x0-x13. */
routine __arm_za_disable
    read_features
    tbz w16, #SME_BIT, 1f
    commit_lazy_save
    msr tpidr2_el0, xzr
    smstop za
1:  ret
end_routine __arm_za_disable

/* The current vector length in doublewords, or 0 outside streaming mode without SVE. Preserves x1-x15. */
routine __arm_get_current_vg
    mov x0, #0
    read_features
    tbnz w16, #SVE_BIT, 1f
    tbz w16, #SME_BIT, 2f
    mrs x17, svcr
    tbz x17, #0, 2f
1:  cntd x0
2:  ret
end_routine __arm_get_current_vg

/* The rest are libc's functions, for streaming mode. They use whole words only where those are aligned, since
 * with the MMU off an unaligned access faults. */

.macro move_bytes
    sub x3, x0, x1
    cmp x3, x2
    b.lo 4f /* the target starts inside the source */
    mov x3, x0
    orr x4, x0, x1
    tst x4, #7
    b.ne 2f
1:  cmp x2, #8
    b.lo 2f
    ldr x4, [x1], #8
    str x4, [x3], #8
    sub x2, x2, #8
    b 1b
2:  cbz x2, 3f
    ldrb w4, [x1], #1
    strb w4, [x3], #1
    sub x2, x2, #1
    b 2b
3:  ret
4:  subs x2, x2, #1
    ldrb w4, [x1, x2]
    strb w4, [x0, x2]
    b.ne 4b
    ret
.endm

routine __arm_sc_memmove
    move_bytes
end_routine __arm_sc_memmove

routine __arm_sc_memcpy
    move_bytes
end_routine __arm_sc_memcpy

routine __arm_sc_memset
    mov x3, x0
    and x1, x1, #0xff
    mov x4, #0x0101010101010101
    mul x1, x1, x4
    tst x0, #7
    b.ne 2f
1:  cmp x2, #8
    b.lo 2f
    str x1, [x3], #8
    sub x2, x2, #8
    b 1b
2:  cbz x2, 3f
    strb w1, [x3], #1
    sub x2, x2, #1
    b 2b
3:  ret
end_routine __arm_sc_memset

routine __arm_sc_memchr
    cbz x2, 2f
1:  ldrb w3, [x0]
    cmp w3, w1, uxtb
    b.eq 3f
    add x0, x0, #1
    subs x2, x2, #1
    b.ne 1b
2:  mov x0, #0
3:  ret
end_routine __arm_sc_memchr

    .section .note.GNU-stack, "", %progbits
