/* The x86 decoder against values worked out from the manual: what running an instruction cannot show. */
#include "inspect/decode/decode.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { PC = 0x401000 };

#define CODE(bytes) (const uint8_t *)(bytes), sizeof(bytes) - 1

/* General register n holds 0x1000 * n, but rcx 0. k1 is 0b0110. Lane n of zmm14 holds 0x100 * n. */
static registers *known_registers(void)
{
    registers *r = g_new0(registers, 1);
    for (uint64_t n = 2; n < 16; n++)
        r->general[n] = 0x1000 * n;
    r->general[0] = UINT64_C(0x500000010);
    r->thread_pointer = 0x70000;
    r->mask[1][0] = r->mask[2][0] = 6;
    for (size_t lane = 0; lane < 8; lane++)
        r->vector[14][8 * lane + 1] = (uint8_t)lane;
    r->vector[1][11] = 0x80;
    return r;
}

/* "ymm0 rw 8x4:6 +32": name or address, use, lanes and their bytes, the active ones, the bytes cleared. */
static char *describe(effects e)
{
    GString *text = g_string_new(e.complete ? "" : "incomplete");
    for (const operand *o = e.operands; e.complete && o < e.operands + e.count; o++) {
        g_string_append(text, text->len ? ", " : "");
        if (o->bank == BANK_MEMORY)
            g_string_append_printf(text, "[%" PRIx64 "] ",
                                   operand_location(o, o->addresses ? o->lanes - 1 : 0));
        else
            g_string_append_printf(text, "%s ", o->name);
        for (unsigned bit = 0; bit < 4; bit++)
            g_string_append_len(text, &"rwag"[bit], o -> use >> bit & 1);
        if (o->bank == BANK_MEMORY || o->bank == BANK_VECTOR)
            g_string_append_printf(text, " %ux%u:%" PRIx64, o->lanes, o->lane_bytes, o->active[0]);
        if (o->cleared_bytes)
            g_string_append_printf(text, " +%u", o->cleared_bytes);
    }
    return g_string_free(text, FALSE);
}

static const struct {
    const uint8_t *bytes;
    size_t length;
    const char *text, *effects;
    unsigned alignment;
} cases[] = {
    {CODE("\x62\xb2\x7d\x4a\x91\x04\x35\x00\x00\x00\x00"), "vpgatherqd ymm0 {k2}, [zmm14]",
     "ymm0 rw 8x4:6 +32, k2 wg, [700] r 8x4:6, zmm14 a 8x8:ff", 0},
    {CODE("\x62\xf1\x7c\xc9\x10\x46\x01"), "vmovups zmm0 {k1} {z}, [rsi+0x40]",
     "zmm0 w 16x4:ffff, k1 g, [6040] r 16x4:6, rsi a", 0},
    {CODE("\x62\xf1\x7c\x29\x28\x06"), "vmovaps ymm0 {k1}, [rsi]",
     "ymm0 rw 8x4:6 +32, k1 g, [6000] r 8x4:6, rsi a", 32},
    {CODE("\x62\xf1\xfd\x48\x29\x17"), "vmovapd [rdi], zmm2", "[7000] w 8x8:ff, rdi a, zmm2 r 8x8:ff", 64},
    {CODE("\xc5\xfc\x2b\x17"), "vmovntps [rdi], ymm2", "[7000] w 8x4:ff, rdi a, ymm2 r 8x4:ff", 32},
    {CODE("\xc5\xf9\x6f\x06"), "vmovdqa xmm0, [rsi]", "xmm0 w 4x4:f +48, [6000] r 4x4:f, rsi a", 16},
    {CODE("\xc5\xf4\x59\x06"), "vmulps ymm0, ymm1, [rsi]",
     "ymm0 w 8x4:ff +32, ymm1 r 8x4:ff, [6000] r 8x4:ff, rsi a", 0},
    {CODE("\x0f\x59\x06"), "mulps xmm0, [rsi]", "xmm0 rw 4x4:f, [6000] r 4x4:f, rsi a", 16},
    {CODE("\x0f\x10\x06"), "movups xmm0, [rsi]", "xmm0 w 4x4:f, [6000] r 4x4:f, rsi a", 0},
    {CODE("\xf3\x0f\x59\xc1"), "mulss xmm0, xmm1", "xmm0 rw 4x4:1, xmm1 r 4x4:1", 0},
    {CODE("\x62\xf1\x74\x58\x59\x06"), "vmulps zmm0, zmm1, [rsi] {1to16}",
     "zmm0 w 16x4:ffff, zmm1 r 16x4:ffff, [6000] r 1x4:1, rsi a", 0},
    {CODE("\x62\xf2\x75\x49\x16\x06"), "vpermps zmm0 {k1}, zmm1, [rsi]",
     "zmm0 rw 16x4:6, k1 g, zmm1 r 16x4:ffff, [6000] r 16x4:ffff, rsi a", 0},
    {CODE("\x62\xf2\x7d\x49\x88\x06"), "vexpandps zmm0 {k1}, [rsi]",
     "zmm0 rw 16x4:6, k1 g, [6000] r 16x4:3, rsi a", 0},
    {CODE("\xc4\xe2\x75\x2c\x06"), "vmaskmovps ymm0, ymm1, [rsi]",
     "ymm0 w 8x4:ff +32, ymm1 g 8x4:ff, [6000] r 8x4:4, rsi a", 0},
    {CODE("\x8b\x05\x20\x00\x00\x00"), "mov eax, [0x401026]", "eax w +4, [401026] r 1x4:1", 0},
    {CODE("\x64\x48\x8b\x14\x25\x28\x00\x00\x00"), "mov rdx, fs:[0x28]", "rdx w, [70028] r 1x8:1", 0},
    {CODE("\x67\x8a\x54\x58\xff"), "mov dl, [eax+ebx*2-0x1]", "dl w, [600f] r 1x1:1, eax a, ebx a", 0},
    {CODE("\x48\x8d\x14\xbe"), "lea rdx, [rsi+rdi*4]", "rdx w, rsi r, rdi r", 0},
    {CODE("\x0f\x18\x0e"), "prefetcht0 [rsi]", "rsi a", 0},
    {CODE("\x53"), "push rbx", "rbx r, rsp rw, [3ff8] w 1x8:1, rsp a", 0},
    {CODE("\x5b"), "pop rbx", "rbx w, rsp rw, [4000] r 1x8:1, rsp a", 0},
    {CODE("\x8f\x44\x24\x08"), "pop [rsp+0x8]", "[4010] w 1x8:1, rsp a, rsp rw, [4000] r 1x8:1, rsp a", 0},
    {CODE("\xff\xd3"), "call rbx", "rbx r, rsp rw, [3ff8] w 1x8:1, rsp a", 0},
    {CODE("\xc3"), "ret", "rsp rw, [4000] r 1x8:1, rsp a", 0},
    {CODE("\xc9"), "leave", "[5000] r 1x8:1, rbp a, rbp rw, rsp rw", 0},
    {CODE("\xf3\xaa"), "rep stosb", "[7000] w 1x1:0, rdi a, al r, rdi rw, rcx rw, rflags r", 0},
    {CODE("\x0f\x1f\x04\x00"), "nop [rax+rax], eax", "", 0},
    {CODE("\xf3\x0f\x1e\xfa"), "endbr64", "", 0},
    {CODE("\x0f\x05"), "syscall", "incomplete", 0},
    {CODE("\x0f\xc7\x26"), "xsavec [rsi]", "incomplete", 0},
    {CODE("\xd8\xc9"), "fmul st0, st1", "incomplete", 0},
};

static void effects_match_the_manual(void **state)
{
    (void)state;
    g_autoptr(decoder) d = decoder_new(ISA_X86, NULL);
    g_autofree registers *r = known_registers();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const instruction *in = decoder_read(d, PC, cases[i].bytes, cases[i].length);
        assert_non_null(in);
        g_autofree char *found = describe(decoder_effects(d, in, r));
        assert_string_equal(in->text, cases[i].text);
        assert_string_equal(found, cases[i].effects);
        assert_int_equal(in->length, cases[i].length);
        assert_int_equal(in->alignment, cases[i].alignment);
    }
}

static void transfers_of_control_have_their_destinations(void **state)
{
    (void)state;
    g_autoptr(decoder) d = decoder_new(ISA_X86, NULL);
    const instruction *loop = decoder_read(d, PC, CODE("\x75\xf0")),
                      *call = decoder_read(d, PC, CODE("\xe8\x10\0\0\0")),
                      *jump = decoder_read(d, PC, CODE("\xff\xe0"));
    assert_true(loop->flow == FLOW_BRANCH && loop->destination == PC + 2 - 16);
    assert_true(call->flow == FLOW_CALL && call->destination == PC + 5 + 16);
    assert_true(jump->flow == FLOW_JUMP && jump->destination == 0);
    assert_int_equal(decoder_read(d, PC, CODE("\xc3"))->flow, FLOW_RETURN);
    assert_int_equal(decoder_read(d, PC, CODE("\x0f\x05"))->flow, FLOW_SYSTEM_CALL);
}

static void the_cache_holds_only_whole_instructions(void **state)
{
    (void)state;
    g_autoptr(decoder) d = decoder_new(ISA_X86, NULL);
    const instruction *first = decoder_read(d, PC, CODE("\x48\x89\xd8"));
    assert_ptr_equal(decoder_read(d, PC, CODE("\x48\x89\xd8\x90")), first);
    assert_null(decoder_read(d, PC, CODE("\x48\x89")));
    assert_null(decoder_read(d, PC, CODE("\x06")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(effects_match_the_manual),
        cmocka_unit_test(transfers_of_control_have_their_destinations),
        cmocka_unit_test(the_cache_holds_only_whole_instructions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
