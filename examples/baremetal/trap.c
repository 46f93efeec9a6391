/* Says what an exception was, and exits. */
#include "cpu.h"
#include "host.h"

#include <stdint.h>

/* The values of ESR's class field. */
enum {
    UNDEFINED = 0x00,
    FP_OFF = 0x07,
    SVE_OFF = 0x19,
    SME = 0x1d,
    BAD_FETCH = 0x21,
    BAD_ACCESS = 0x25,
    BRK = 0x3c
};

_Noreturn void report_trap(uint64_t entry, uint64_t esr, uint64_t elr, uint64_t far);

static const char *sme_cause(uint64_t esr)
{
    switch (esr & 7) {
    case 0: return "SME is not enabled";
    case 1: return "this instruction is illegal in streaming mode";
    case 2: return "this instruction needs streaming mode (smstart sm)";
    case 3: return "this instruction needs ZA to be on (smstart za)";
    default: return "an SME trap";
    }
}

static const char *cause(uint64_t entry, uint64_t esr)
{
    if (entry % 4)
        return entry % 4 == 3 ? "a system error" : "an interrupt";
    switch (esr >> 26 & 63) {
    case UNDEFINED: return "this CPU has no such instruction";
    case FP_OFF: return "floating point is not enabled";
    case SVE_OFF: return "SVE is not enabled";
    case SME: return sme_cause(esr);
    case BAD_FETCH: return "a jump to a bad address";
    case BAD_ACCESS: return esr >> 6 & 1 ? "a bad write" : "a bad read";
    case BRK: return "a breakpoint";
    default: return "an exception";
    }
}

/* An exception does not leave streaming mode, where the NEON in compiled code would trap again. */
static void leave_streaming_mode(void)
{
    if (cpu_has_sme())
        __asm__ volatile(".arch_extension sme\n smstop");
}

void report_trap(uint64_t entry, uint64_t esr, uint64_t elr, uint64_t far)
{
    /* If leaving it traps too, SME is not enabled. The first report is the one that matters. */
    static struct {
        bool taken;
        uint64_t entry, esr, elr, far;
    } volatile first;
    if (!first.taken) {
        first.taken = true, first.entry = entry, first.esr = esr, first.elr = elr, first.far = far;
        leave_streaming_mode();
    }
    const char *text = cause(first.entry, first.esr);
    if (first.entry % 4 == 0 && (first.esr >> 26 & 63) == BAD_ACCESS)
        fail(EXIT_TRAPPED, "trap at pc 0x%lx: %s at 0x%lx (ESR 0x%lx)\n", first.elr, text, first.far,
             first.esr);
    fail(EXIT_TRAPPED, "trap at pc 0x%lx: %s (ESR 0x%lx)\n", first.elr, text, first.esr);
}
