/* The A64 decoder on text alone, against values worked out from the architecture's rules. */
#include "inspect/decode/a64/predicate.h"
#include "inspect/decode/a64/resolve.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { PC = 0x1000 };

static registers state = {
    ISA_A64,
    .vector_bytes = 16,
    .streaming_bytes = 16,
    .general = {[0] = 0x8010, [1] = 3, [8] = 7, [12] = 6},
    .mask = {[0] = {0x11, 0x01}, [1] = {0x10, 0x00}},
};

/* "z0.s:w p0:g memory:r@8010+4*4/7": name, use, and for memory start + stride * lanes / active lanes. */
static void assert_effects(const char *text, const char *expected)
{
    static a64_scratch scratch;
    a64_meaning m;
    a64_interpret(text, &m);
    g_autoptr(GArray) operands = g_array_new(FALSE, FALSE, sizeof(operand));
    g_autoptr(GString) shown = g_string_new(a64_resolve(&m, PC, &state, &scratch, operands) ? "" : " ?");
    for (unsigned i = 0; i < operands->len; i++) {
        const operand *o = &g_array_index(operands, operand, i);
        g_string_append_printf(shown, " %s:", o->name);
        for (unsigned bit = 0; bit < 4; bit++)
            if (o->use >> bit & 1)
                g_string_append_c(shown, "rwag"[bit]);
        if (o->bank == BANK_MEMORY)
            g_string_append_printf(shown, "@%x+%d*%u/%x", (unsigned)o->start, (int)o->stride, o->lanes,
                                   (unsigned)o->active[0]);
    }
    assert_string_equal(g_strchug(shown->str), expected);
}

static void spellings_agree(void **unused)
{
    (void)unused;
    const char *load = "z0.s:w p0:g x0:a memory:r@8020+4*4/7";
    assert_effects("ld1w\t{ z0.s }, p0/z, [x0, #0x1, mul vl]  // comment", load);
    assert_effects("LD1W {z0.S},p0/Z,[x0,#1,MUL VL]\r\n", load);
    assert_effects("ld1w z0.s, p0/z, [x0, 1, mul vl]", load);

    const char *literal = "x3:w memory:r@1010+8*1/1";
    assert_effects("ldr x3, #16", literal);
    assert_effects("ldr x3, 1010 <table+0x8>", literal);
    assert_effects("LDR x3,{pc}+0x10 ; 0x1010", literal);

    assert_effects("b.ne d0 <loop>", "nzcv:r");
    assert_effects("FMLA ZA.S[w8,0],{z0.S-z1.S},z2.S", "za[7]:rw za[15]:rw w8:a z0.s:r z1.s:r z2.s:r");
}

static void only_accumulating_and_merging_forms_read_their_result(void **unused)
{
    (void)unused;
    assert_effects("fmul v0.4s, v1.4s, v2.s[1]", "v0.4s:w v1.4s:r v2.s:r");
    assert_effects("fmla v0.4s, v1.4s, v2.4s", "v0.4s:rw v1.4s:r v2.4s:r");
    assert_effects("fmadd s0, s1, s2, s3", "s0:w s1:r s2:r s3:r");
    assert_effects("orr v0.16b, v1.16b, v2.16b", "v0.16b:w v1.16b:r v2.16b:r");
    assert_effects("movprfx z0.s, p0/z, z1.s", "z0.s:w p0:g z1.s:r");
    assert_effects("movprfx z0.s, p0/m, z1.s", "z0.s:rw p0:g z1.s:r");
    assert_effects("mov za.d[w8, 2, vgx2], { z0.d, z1.d }", "za[1]:w za[9]:w w8:a z0.d:r z1.d:r");
    assert_effects("mov { z0.s, z1.s }, za1v.s[w12, 0:1]", "z0.s:w z1.s:w za1v.s[2]:r za1v.s[3]:r w12:a");
}

static void what_a_single_step_cannot_show(void **unused)
{
    (void)unused;
    assert_effects("stlxr w3, x4, [x0]", "w3:w x4:r x0:a memory:w@8010+8*1/1");
    assert_effects("stp x29, x30, [sp, #16]!", "x29:r x30:r sp:wa memory:w@10+8*1/1 memory:w@18+8*1/1");
    assert_effects("dc zva, x0", "x0:a memory:w@8000+1*64/ffffffff");
    assert_effects("blr x1", "x1:r x30:w");
    assert_effects("mrs x3, SP_EL0", "x3:w");
    assert_effects("ret", "x30:r");
    assert_effects("smstop", "");
    assert_effects("smstart za", "za[0]:w za[1]:w za[2]:w za[3]:w za[4]:w za[5]:w za[6]:w za[7]:w za[8]:w "
                                 "za[9]:w za[10]:w za[11]:w za[12]:w za[13]:w za[14]:w za[15]:w zt0:w");
}

static void the_unknown_is_incomplete(void **unused)
{
    (void)unused;
    assert_effects("cpyfp [x0]!, [x1]!, x2!", "?");
    assert_effects("frobnicate x0, x1", "?");
    assert_effects("ld1w { z0.s", "?");
    assert_effects("", "?");
    assert_effects("svc #0", "?");
    assert_effects("ldr x3, .Ltable", "? x3:r");
}

static void a_counter_runs_on_through_the_list(void **unused)
{
    (void)unused;
    uint64_t on[MAX_LANES / 64];
    state.mask[8][0] = 6 << 3 | 4;
    const unsigned first_six[] = {0xf, 0x3, 0, 0};
    for (unsigned vector = 0; vector < 4; vector++) {
        state.mask[8][1] = 0;
        a64_counter_lanes(&state, 8, 4, vector, on);
        assert_int_equal(on[0], first_six[vector]);
        state.mask[8][1] = 0x80;
        a64_counter_lanes(&state, 8, 4, vector, on);
        assert_int_equal(on[0], first_six[vector] ^ 0xf);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_agree),
        cmocka_unit_test(only_accumulating_and_merging_forms_read_their_result),
        cmocka_unit_test(what_a_single_step_cannot_show),
        cmocka_unit_test(the_unknown_is_incomplete),
        cmocka_unit_test(a_counter_runs_on_through_the_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
