/* Says why the processor would not run an instruction: on Arm, mostly a matter of streaming mode and ZA. */
#include "inspect/check/stray/site.h"

#include <string.h>

typedef struct {
    const char *reason, *advice;
} refusal;

static bool is_sme(uint32_t word) { return (word & 0x9e000000) == 0x80000000; }
static bool is_sve(uint32_t word) { return (word & 0x1e000000) == 0x04000000; }

/* Vector arithmetic, its scalar forms, and structure loads and stores. */
static bool is_neon(uint32_t word)
{
    return (word & 0x1e000000) == 0x0e000000 || (word & 0xde000000) == 0x5e000000 ||
           (word & 0xbe000000) == 0x0c000000;
}

static bool uses_za(const instruction *in) { return g_regex_match_simple("[ {]z(a|t0)", in->text, 0, 0); }

/* These few need ZA, but not streaming mode. */
static bool runs_in_either_mode(const instruction *in)
{
    return g_regex_match_simple("^(ldr|str|movt|zero\\s*\\{)", in->text, 0, 0);
}

static refusal a64_refusal(const instruction *in, const registers *state)
{
    static const char enter[] =
        "Declare the function __arm_locally_streaming or __arm_streaming, or run smstart first.";
    static const char za_off[] = "Declare the function __arm_new(\"za\"), or run smstart za first.";
    uint32_t word;
    memcpy(&word, in->bytes, sizeof word);
    bool lacks_za = is_sme(word) && uses_za(in) && !state->za_on;

    if (state->streaming && is_neon(word))
        return (refusal){"a NEON instruction, in streaming mode",
                         "Use SVE there, or leave streaming mode first (smstop sm). Processors without FA64 "
                         "trap this too."};
    if (state->streaming && is_sve(word) &&
        (word >> 31 ||
         g_regex_match_simple("^(adr|compact|fadda|fexpa|ft|hist|n?match|b(dep|ext|grp)|.*ffr|.*mmla)",
                              in->text, 0, 0)))
        return (refusal){
            "an SVE instruction that streaming mode lacks",
            "Gathers, scatters, first-fault loads, fadda and a few others must run outside streaming mode."};
    if (state->streaming_bytes == 0)
        return (refusal){0};
    if (!state->streaming && is_sme(word) && !runs_in_either_mode(in))
        return lacks_za ? (refusal){"an SME instruction, outside streaming mode and with ZA off",
                                    "Declare the function __arm_locally_streaming __arm_new(\"za\"), or run "
                                    "smstart first."}
                        : (refusal){"an SME instruction, outside streaming mode", enter};
    if (lacks_za)
        return (refusal){"an SME instruction, with ZA off", za_off};
    if (!state->streaming && is_sve(word))
        return (refusal){"an SVE instruction, outside streaming mode", enter};
    return (refusal){0};
}

static bool is_trap(const instruction *in)
{
    static const char *const traps[] = {"ud0", "ud1", "ud2", "int3", "udf", "brk", NULL};
    return g_strv_contains(traps, in->mnemonic);
}

void describe_illegal_instruction(const fault_site *site, finding *f)
{
    const instruction *in = site->instruction;
    if (!in) {
        f->message = g_strdup("runs into bytes that are no known instruction");
        return;
    }
    refusal r = {0};
    if (is_trap(in))
        r = (refusal){
            "a deliberate trap",
            "It comes from __builtin_trap, or stands where the compiler found undefined behaviour."};
    else if (in->isa == ISA_A64)
        r = a64_refusal(in, site->outcome->state);
    if (!r.reason && in->isa == ISA_A64)
        r = (refusal){"which the emulated processor refuses",
                      "If it belongs to a later extension, name that with --target."};
    if (!r.reason)
        r = (refusal){
            "which this processor refuses",
            "If it belongs to an extension that this processor lacks, check the kernel on one that has it."};
    f->message = g_strdup_printf("runs %s, %s", in->mnemonic, r.reason);
    f->advice = g_strdup(r.advice);
}
