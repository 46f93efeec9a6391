/* Reads the ID registers. In user mode, Linux and QEMU answer for them. */
#include "cpu.h"
#include "host.h"

#include <stdint.h>

/* Set by start.S. */
extern uint32_t exception_level;

bool cpu_has_sme(void) { return __builtin_arm_rsr64("id_aa64pfr1_el1") >> 24 & 15; }

__attribute__((target("sme"))) static void print_sme(void)
{
    static const struct {
        unsigned bit;
        const char *name;
    } options[] = {{48, "F64F64"}, {52, "I16I64"}, {42, "F16F16"}, {43, "B16B16"}, {63, "FA64"}};
    const uint64_t features = __builtin_arm_rsr64("id_aa64smfr0_el1");
    print("%s", features >> 56 & 15 ? "SME SME2" : "SME");
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        if (features >> options[i].bit & 1)
            print(" %s", options[i].name);
    uint64_t bytes;
    __asm__("rdsvl %0, #1" : "=r"(bytes));
    print(", streaming vectors of %lu bits\n", 8 * bytes);
}

void print_cpu(void)
{
    print("CPU: EL%lu, ", (uint64_t)exception_level);
    if (cpu_has_sme())
        print_sme();
    else
        print("no SME\n");
}
