/* Executes single instructions in streaming mode: reads a word, a `registers` and the memory, and writes the
 * last two back as the instruction left them. */
#include "inspect/event/registers.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MEMORY = 0x10000000, MEMORY_BYTES = 8192, PAGE = 4096 };

void step(registers *state);
extern uint32_t slot;

#define AT(member) [member] "i"(offsetof(registers, member))

/* The stack pointer is the only register that the instruction leaves alone, so it holds the state. */
__attribute__((used)) static void define_step(void)
{
    __asm__(".pushsection .text.step, \"ax\"\n"
            ".arch armv9-a+sme2\n"
            ".macro at offset\n mov x0, \\offset\n add x0, sp, x0\n .endm\n"
            ".macro each op, bank, pitch, numbers:vararg\n"
            " .irp n, \\numbers\n \\op \\bank\\n, [x0]\n add x0, x0, \\pitch\n .endr\n"
            ".endm\n"
            ".macro vectors op\n"
            " at %c[vector]\n each \\op, z, 256, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
            " each \\op, z, 256, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
            " at %c[mask]\n each \\op, p, 32, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
            " at %c[zt0]\n \\op zt0, [x0]\n"
            " at %c[za]\n rdsvl x12, 1\n"
            "1: sub x12, x12, 1\n add x1, x0, x12, lsl 8\n \\op za[w12, 0], [x1]\n cbnz x12, 1b\n"
            ".endm\n"
            ".macro generals op\n"
            " .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30\n"
            " \\op x\\n, [sp, %c[general] + 8 * \\n]\n .endr\n"
            ".endm\n"
            ".balign 4096\n"
            "step: mov x1, sp\n str x1, [x0, %c[thread_pointer]]\n mov sp, x0\n str x30, [sp, %c[pc]]\n"
            " smstart\n vectors ldr\n ldr x0, [sp, %c[flags]]\n msr nzcv, x0\n generals ldr\n b slot\n"
            "back: generals str\n mrs x0, nzcv\n str x0, [sp, %c[flags]]\n vectors str\n smstop\n"
            " ldr x30, [sp, %c[pc]]\n ldr x1, [sp, %c[thread_pointer]]\n mov sp, x1\n ret\n"
            ".balign 4096\n"
            ".globl step, slot\n"
            "slot: nop\n b back\n"
            ".balign 4096\n"
            ".popsection" ::AT(vector),
            AT(mask), AT(zt0), AT(za), AT(general), AT(flags), AT(pc), AT(thread_pointer));
}

int main(void)
{
    static _Alignas(16) registers state;
    void *memory = mmap((void *)MEMORY, MEMORY_BYTES, PROT_READ | PROT_WRITE,
                        MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED || mprotect(&slot, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC))
        return 1;
    uint32_t word;
    while (fread(&word, sizeof word, 1, stdin) && fread(&state, sizeof state, 1, stdin) &&
           fread(memory, MEMORY_BYTES, 1, stdin)) {
        slot = word;
        __builtin___clear_cache((char *)&slot, (char *)(&slot + 1));
        /* Built with -O0, so nothing is kept in the registers that this destroys but the frame pointer. */
        __asm__ volatile("str x29, [sp, -16]!\n mov x0, %0\n bl step\n ldr x29, [sp], 16" ::"r"(&state)
                         : "x0", "x30", "memory");
        state.pc = state.thread_pointer = 0;
        fwrite(&state, sizeof state, 1, stdout);
        fwrite(memory, MEMORY_BYTES, 1, stdout);
    }
    fflush(stdout);
    _exit(0);
}
