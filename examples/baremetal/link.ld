/* The program's place in memory. RAM starts at 0x40000000 on QEMU's virt board; for another, link with
 * --defsym=ram_start=ADDRESS. The whole program must lie within one of the first four gigabytes. */
ENTRY(_start)

PHDRS
{
    code PT_LOAD;
    data PT_LOAD;
}

SECTIONS
{
    . = DEFINED(ram_start) ? ram_start : 0x40000000;
    .text : { KEEP(*(.text.start)) *(.text .text.*) } :code
    .rodata : { *(.rodata .rodata.*) }
    /DISCARD/ : { *(.note .note.*) }

    /* QEMU's user mode gives permissions to whole pages, so what is writable starts a new one. */
    .data ALIGN(64K) : { *(.data .data.* .got) } :data

    .bss (NOLOAD) : ALIGN(16)
    {
        bss_start = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(16);
        bss_end = .;
    }

    /* Neither of these is cleared. */
    .noinit (NOLOAD) : ALIGN(64)
    {
        stack_bottom = .;
        . += 256K;
        stack_top = .;
        arena_start = .;
        . += 32M;
        arena_end = .;
    }
}
