// From reset to main(), at whichever exception level the program is entered, and the vector table.
    .arch armv8-a+sme

    .equ NORMAL_MEMORY, 0xff            // MAIR, attribute 0: write-back cacheable
    .equ BLOCK, 0x701                   // a block of attribute 0: accessed, inner shareable
    .equ TCR, 0x3520                    // 32-bit addresses, 4 KB granule, cacheable walks
    .equ MMU_AND_CACHES, 0x1005         // SCTLR.M, C and I
    .equ STRICTNESS, 0x80002            // SCTLR.WXN and A

.macro address register, symbol
    adrp    \register, \symbol
    add     \register, \register, :lo12:\symbol
.endm

// What EL1, EL2 and EL3 each do to their own registers. x19 says whether the CPU has SME.
.macro set_up el, tcr
    address x0, vectors
    msr     vbar_\el, x0
    isb
    cbz     x19, 1f
    mov     x0, #15                     // LEN: the longest vectors that the CPU has
    msr     smcr_\el, x0
    msr     tpidr2_el0, xzr             // nobody has data in ZA
1:  mov     x0, #NORMAL_MEMORY
    msr     mair_\el, x0
    ldr     x0, =\tcr
    msr     tcr_\el, x0
    address x0, translation_table
    msr     ttbr0_\el, x0
    isb
    mrs     x0, sctlr_\el
    ldr     x1, =MMU_AND_CACHES
    ldr     x2, =STRICTNESS
    orr     x0, x0, x1
    bic     x0, x0, x2
    msr     sctlr_\el, x0
    isb
.endm

.macro read_syndrome el
    mrs     x1, esr_\el
    mrs     x2, elr_\el
    mrs     x3, far_\el
.endm

    .section .text.start, "ax"
    .globl _start
    .type _start, %function
_start:
    address x0, stack_top
    mov     sp, x0
    mov     x29, #0
    mrs     x19, id_aa64pfr1_el1
    ubfx    x19, x19, #24, #4

    // In user mode there is nothing to set up, and reading CurrentEL would trap. Linux and QEMU answer
    // this read there, and claim to have none of the three page sizes, which no CPU does.
    mrs     x0, id_aa64mmfr0_el1
    ubfx    x0, x0, #20, #12
    cmp     x0, #0xff0
    mov     x20, #0
    b.eq    .Lrun

    mrs     x0, mpidr_el1               // every core but the first sleeps
    and     x0, x0, #0xffffff
    cbnz    x0, .Lsleep

    // With the MMU off all memory is device memory: uncached, and an unaligned access faults.
    // The gigabyte that holds the program is mapped to itself, and any other address traps.
    adr     x0, _start
    lsr     x0, x0, #30
    mov     x1, #BLOCK
    orr     x1, x1, x0, lsl #30
    address x2, translation_table
    str     x1, [x2, x0, lsl #3]
    dsb     sy

    mrs     x20, currentel
    lsr     x20, x20, #2
    cmp     x20, #2
    b.lo    .Lel1
    b.eq    .Lel2

    mov     x0, #0x1100                 // ESM and EZ: SME and SVE do not trap
    msr     cptr_el3, x0
    tlbi    alle3
    dsb     sy
    set_up  el3, TCR | 0x80800000       // these two bits are always set
    b       .Lrun

.Lel2:
    msr     hcr_el2, xzr
    isb
    mov     x0, #0x22ff                 // TSM, TFP and TZ are clear: nothing traps
    msr     cptr_el2, x0
    tlbi    alle2
    dsb     sy
    set_up  el2, TCR | 0x80800000
    b       .Lrun

.Lel1:
    mov     x0, #0x3330000              // SMEN, FPEN and ZEN: nothing traps
    msr     cpacr_el1, x0
    tlbi    vmalle1
    dsb     sy
    set_up  el1, TCR | 0x800000         // EPD1: there is no upper half

.Lrun:
    msr     fpcr, xzr
    address x0, bss_start
    address x1, bss_end
1:  stp     xzr, xzr, [x0], #16
    cmp     x0, x1
    b.lo    1b
    address x0, exception_level
    str     w20, [x0]
    bl      main
    b       host_exit

.Lsleep:
    wfe
    b       .Lsleep
    .size _start, . - _start

// Every exception ends in report_trap(entry, ESR, ELR, FAR).
    .section .text.vectors, "ax"
    .balign 2048
vectors:
.irp entry, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    .balign 128
    mov     x0, #\entry
    b       trap
.endr

trap:
    address x4, stack_top               // the stack may be what went wrong
    mov     sp, x4
    mrs     x4, currentel
    cmp     x4, #2 << 2
    b.lo    1f
    b.eq    2f
    read_syndrome el3
    b       3f
2:  read_syndrome el2
    b       3f
1:  read_syndrome el1
3:  b       report_trap

    .bss
    .globl exception_level
    .balign 4
exception_level:
    .zero   4

    .data
    .balign 4096
translation_table:
    .zero   4 * 8

    .section .note.GNU-stack, "", %progbits
