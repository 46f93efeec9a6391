/* Lays out a call by the System V x86-64 ABI or the AAPCS64, and compares the registers after it. */
#include "inspect/subject/run/abi.h"

#include <string.h>

G_STATIC_ASSERT((int)MAX_PARAMETERS <= (int)HARNESS_STACK_WORDS);

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI };
enum { REAL_ARGUMENTS = 8, FIRST_SAVED_REAL = 8 };
enum { DIRECTION_FLAG = 1 << 10, MXCSR_STATUS = 0x3f, SVCR_SM = 1, SVCR_ZA = 2 };

static const struct {
    uint8_t integers[8], integer_count, stack_pointer;
} conventions[] = {
    [ISA_X86] = {{RDI, RSI, RDX, RCX, 8, 9}, 6, RSP},
    [ISA_A64] = {{0, 1, 2, 3, 4, 5, 6, 7}, 8, A64_SP},
};

/* Each half of a word is 0x46xxxxxx: large and finite as f32 or f64, and no valid address. */
static void fill_junk(uint8_t *junk, uint64_t seed)
{
    for (size_t at = 0; at < HARNESS_JUNK_BYTES; at += sizeof(uint64_t)) {
        uint64_t word = (seed * HARNESS_JUNK_BYTES + at + 1) * 0x9e3779b97f4a7c15 + (seed >> 32);
        word = (word ^ word >> 32) * 0xd6e8feb86659fd93;
        word = ((word ^ word >> 32) & 0x00ffffff00ffffff) | 0x4600000046000000;
        memcpy(junk + at, &word, sizeof word);
    }
}

static uint64_t mode_of(const program *p)
{
    switch (p->target) {
    case TARGET_AVX2: return 1 << MODE_AVX;
    case TARGET_AVX512: return 1 << MODE_AVX | 1 << MODE_AVX512;
    case TARGET_SVE: return 1 << MODE_SVE;
    case TARGET_SME:
    case TARGET_SME2:
        return 1 << MODE_SME | (p->expects_streaming ? 1 << MODE_STREAMING | 1 << MODE_SVE : 0) |
               (p->shares_za ? 1 << MODE_ZA : 0);
    default: return 0;
    }
}

static void store_argument(const argument *a, void *place)
{
    float narrow = (float)a->real;
    uint64_t address = harness_window_address(a->pointer.slot) + a->pointer.offset;
    switch (a->kind) {
    case PARAMETER_INTEGER: memcpy(place, &a->integer, sizeof a->integer); break;
    case PARAMETER_F32: memcpy(place, &narrow, sizeof narrow); break;
    case PARAMETER_F64: memcpy(place, &a->real, sizeof a->real); break;
    case PARAMETER_POINTER: memcpy(place, &address, sizeof address); break;
    }
}

void abi_prepare(const program *p, const call *c, harness_block *block)
{
    isa set = target_isa(p->target);
    harness_machine *m = &block->machine;
    m->mode = mode_of(p);
    fill_junk(m->junk, c->junk);
    memcpy(m->vector_in, m->junk, sizeof m->vector_in);
    memcpy(m->general_in, m->junk + sizeof m->junk - sizeof m->general_in, sizeof m->general_in);
    memcpy(block->stack_words, m->junk + sizeof m->junk / 2, sizeof block->stack_words);
    m->general_in[conventions[set].stack_pointer] = HARNESS_ENTRY_STACK;

    size_t integers = 0, reals = 0, words = 0;
    for (size_t i = 0; i < c->count; i++) {
        const argument *a = &c->arguments[i];
        bool is_real = a->kind == PARAMETER_F32 || a->kind == PARAMETER_F64;
        if (is_real && reals < REAL_ARGUMENTS)
            store_argument(a, m->vector_in[reals++]);
        else if (!is_real && integers < conventions[set].integer_count)
            store_argument(a, &m->general_in[conventions[set].integers[integers++]]);
        else
            store_argument(a, &block->stack_words[words++]);
    }
}

static void add_name(GString **list, const char *name)
{
    if (*list)
        g_string_append_printf(*list, ", %s", name);
    else
        *list = g_string_new(name);
}

/* Three or more in a row read "d8-d15". */
static void add_numbered(GString **list, char letter, uint32_t set)
{
    while (set) {
        int first = __builtin_ctz(set), count = __builtin_ctz(~(set >> first));
        if (count < 3)
            count = 1;
        g_autofree char *name = count == 1
                                    ? g_strdup_printf("%c%d", letter, first)
                                    : g_strdup_printf("%c%d-%c%d", letter, first, letter, first + count - 1);
        add_name(list, name);
        set &= ~(((1U << count) - 1) << first);
    }
}

static uint32_t changed_general(const harness_machine *m, int first, int last)
{
    uint32_t set = 0;
    for (int i = first; i <= last; i++)
        set |= (uint32_t)(m->general_in[i] != m->general_out[i]) << i;
    return set;
}

static abi_breach check_x86(const harness_machine *m, GString **changed)
{
    if (changed_general(m, RBX, RBX))
        add_name(changed, "rbx");
    if (changed_general(m, RBP, RBP))
        add_name(changed, "rbp");
    add_numbered(changed, 'r', changed_general(m, 12, 15));
    if (changed_general(m, RSP, RSP))
        add_name(changed, "rsp");
    uint64_t usual = (uint64_t)X86_USUAL_X87_CONTROL << 32 | X86_USUAL_MXCSR;
    return (abi_breach){.control_flags = (m->status_out & DIRECTION_FLAG) ||
                                         (m->control_out & ~(uint64_t)MXCSR_STATUS) != usual};
}

static abi_breach check_a64(const program *p, const harness_machine *m, GString **changed)
{
    add_numbered(changed, 'x', changed_general(m, 19, 29));
    uint32_t reals = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(m->real_out); i++) {
        if (memcmp(&m->real_out[i], m->vector_in[FIRST_SAVED_REAL + i], sizeof m->real_out[i]) != 0)
            reals |= 1U << (FIRST_SAVED_REAL + i);
    }
    add_numbered(changed, 'd', reals);
    if (changed_general(m, A64_SP, A64_SP))
        add_name(changed, "sp");
    abi_breach breach = {.control_flags = m->control_out != 0};
    if (m->mode >> MODE_SME & 1) {
        breach.streaming_mode = (bool)(m->status_out & SVCR_SM) != p->expects_streaming;
        breach.za_state = (bool)(m->status_out & SVCR_ZA) != p->shares_za || m->tpidr2_out;
    }
    return breach;
}

abi_breach abi_check(const program *p, const harness_machine *after)
{
    GString *changed = NULL;
    abi_breach breach =
        target_isa(p->target) == ISA_X86 ? check_x86(after, &changed) : check_a64(p, after, &changed);
    breach.registers = changed ? g_string_free(changed, FALSE) : NULL;
    return breach;
}
