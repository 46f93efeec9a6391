/* Puts a call that did not return, or broke the ABI, into a finding. */
#include "inspect/check/stray.h"

#include "inspect/check/stray/site.h"

#include <signal.h>
#include <string.h>

static bool breaks_abi(const abi_breach *b)
{
    return b->registers || b->streaming_mode || b->za_state || b->control_flags;
}

static void add_breach(GString *message, GString *advice, const char *what, const char *remedy)
{
    g_string_append_printf(message, "%s%s", message->len ? ", and " : "returns ", what);
    g_string_append_printf(advice, "%s%s", advice->len ? " " : "", remedy);
}

static void describe_abi(const program *p, const abi_breach *b, finding *f)
{
    GString *message = g_string_new(NULL), *advice = g_string_new(NULL);
    if (b->registers) {
        g_autofree char *what = g_strdup_printf("without restoring the callee-saved %s", b->registers);
        add_breach(message, advice, what,
                   "Save callee-saved registers on entry and restore them before returning; in inline "
                   "assembly, list "
                   "them as clobbered.");
        if (p->target >= TARGET_SME && strstr(b->registers, "d8-d15"))
            g_string_append(advice,
                            " smstart and smstop zero d8-d15, so save them before the one and restore them "
                            "after the other.");
    }
    if (b->streaming_mode && p->expects_streaming)
        add_breach(message, advice, "outside streaming mode, though it was called in it",
                   "An __arm_streaming function must not leave streaming mode.");
    else if (b->streaming_mode)
        add_breach(message, advice, "still in streaming mode", "Run smstop on every path to a return.");
    if (b->za_state && p->shares_za)
        add_breach(message, advice, "with ZA off, though it shares ZA with its caller",
                   "Leave ZA on: use smstop sm, not smstop.");
    else if (b->za_state)
        add_breach(message, advice, "with ZA in another state than it was given",
                   "Turn ZA off before returning: smstop does, but smstop sm does not.");
    if (b->control_flags)
        add_breach(message, advice,
                   target_isa(p->target) == ISA_X86
                       ? "with MXCSR, the x87 control word or the direction flag changed"
                       : "with FPCR changed",
                   "Restore the rounding mode, flush-to-zero and the like before returning.");
    f->kind = FAULT_ABI;
    f->message = g_string_free(message, FALSE);
    f->advice = g_string_free(advice, FALSE);
}

/* x86 raises the same fault for a quotient that does not fit. */
static bool divisor_is_zero(const fault_site *site)
{
    if (site->effects.count == 0 || site->effects.operands[0].bank != BANK_GENERAL)
        return false;
    const operand *divisor = &site->effects.operands[0];
    uint64_t value = 0;
    memcpy(&value, (const uint8_t *)site->outcome->state + location_offset(divisor->start),
           divisor->lane_bytes);
    return value == 0;
}

static const char *arithmetic_trap(const fault_site *site)
{
    if (site->outcome->signal_code != FPE_INTDIV)
        return "raises an arithmetic exception (SIGFPE)";
    return divisor_is_zero(site) ? "divides an integer by zero"
                                 : "divides an integer by zero, or gets a quotient that does not fit";
}

static void describe_signal(const fault_site *site, finding *f)
{
    const outcome *o = site->outcome;
    bool from_processor = o->state && o->signal_code > 0;
    /* An OpenCL driver's child reports the address alone. */
    if (o->signal_code > 0 && (o->signal == SIGSEGV || o->signal == SIGBUS)) {
        describe_bad_access(site, f);
    } else if (from_processor &&
               (o->signal == SIGILL || (o->signal == SIGTRAP && o->state->isa == ISA_A64))) {
        describe_illegal_instruction(site, f);
    } else if (from_processor && o->signal == SIGFPE) {
        f->message = g_strdup(arithmetic_trap(site));
    } else {
        /* The instruction is merely where the signal arrived. */
        g_clear_pointer(&f->instruction, g_free);
        f->message = g_strdup_printf("is ended by signal %d (%s)", o->signal, g_strsignal(o->signal));
    }
}

static void describe_interruption(const stage *st, const outcome *o, finding *f)
{
    g_auto(fault_site) site = site_open(st, o);
    f->instruction = site.instruction ? g_strdup(site.instruction->text) : NULL;
    if (o->ending == CALL_HUNG) {
        f->kind = FAULT_HANG;
        f->message = g_strdup_printf("has not returned after %.3g s", st->call.seconds);
        f->advice = g_strdup("Look for a loop whose counter stands still or steps over its bound.");
    } else {
        describe_signal(&site, f);
    }
}

static void describe_giving_up(const outcome *o, finding *f)
{
    GString *message = g_string_new("aborts");
    if (o->ending == CALL_EXITED)
        g_string_printf(message, "exits with status %d instead of returning", o->exit_status);
    if (o->last_words)
        g_string_append_printf(message, ": %s", o->last_words);
    f->message = g_string_free(message, FALSE);
    f->advice =
        g_strdup("If it rejects this shape on purpose, say which it takes with --multiple-of or --shape.");
}

finding *outcome_finding(const stage *st, const outcome *o)
{
    finding *f = g_new(finding, 1);
    *f = (finding){.kind = FAULT_CRASH, .trial = st->trial, .place = o->place};
    if (o->ending == CALL_RETURNED)
        describe_abi(st->subject->program, &o->abi, f);
    else if (o->ending == CALL_EXITED || (o->ending == CALL_FAULTED && o->signal == SIGABRT))
        describe_giving_up(o, f);
    else
        describe_interruption(st, o, f);

    g_autofree char *deed = f->message;
    f->message = g_strconcat("the kernel ", deed, NULL);
    return f;
}

fault_kind outcome_fault(const stage *st, const outcome *o)
{
    if (o->ending == CALL_RETURNED)
        return breaks_abi(&o->abi) ? FAULT_ABI : FAULT_NONE;
    g_autoptr(finding) f = outcome_finding(st, o);
    return f->kind;
}
