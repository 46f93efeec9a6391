/* Holds the x86 decoder to the processor: an instruction changes only what is said to be written, and the
 * result depends only on what is said to be read. */
#include "inspect/decode/decode.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#ifdef __x86_64__

/* rsi and rdi point into memory, rcx is 1, and vectors 3 and 4 hold small indexes of 32 and 64 bits. */
#define INSTRUCTIONS(name, text)                                                                          \
    extern const uint8_t name[];                                                                          \
    __asm__(                                                                                              \
        ".pushsection .text\n.intel_syntax noprefix\n.macro each line:vararg\n\\line\nret\n.endm\n" #name \
        ":\n" text "int3\n.purgem each\n.att_syntax\n.popsection")
#define I(...) "each " #__VA_ARGS__ "\n"

/* clang-format off */
INSTRUCTIONS(scalar_code,
    I(mov eax, edx) I(mov ax, dx) I(mov ah, dl) I(mov al, dh) I(movzx eax, byte ptr [rsi + rcx * 8 - 3])
    I(movsxd rax, dword ptr [rsi]) I(mov [rdi + rcx * 2], dx) I(add [rdi], eax) I(adc rax, rdx) I(imul eax, [rsi], 7)
    I(mul rdx) I(mul dword ptr [rsi]) I(mul dl) I(cdq) I(cdqe) I(cqo) I(cmovl eax, edx) I(cmovc rax, [rsi]) I(setz al)
    I(xchg eax, [rdi]) I(xadd [rdi], rax) I(cmpxchg [rdi], rdx) I(shl rax, cl) I(shld eax, edx, 3) I(bswap eax)
    I(lea eax, [rdx + rax * 4 + 5]) I(rep movsb) I(rep movsq) I(rep stosd) I(lodsw) I(prefetcht0 [rax])
    I(nop dword ptr [rax + rax]) I(mulx rax, rcx, [rsi]) I(bzhi eax, edx, ecx) I(tzcnt eax, edx) I(movnti [rdi], eax));

INSTRUCTIONS(sse_code,
    I(movss xmm0, xmm1) I(movss xmm0, [rsi]) I(movss [rdi], xmm1) I(movsd xmm0, xmm1) I(movsd xmm0, qword ptr [rsi])
    I(movd xmm0, eax) I(movq xmm0, rax) I(movq xmm0, xmm1) I(movd eax, xmm1) I(movd xmm0, dword ptr [rsi])
    I(movq xmm0, qword ptr [rsi]) I(movq qword ptr [rdi], xmm1) I(movaps xmm0, [rsi]) I(movups [rdi + 3], xmm1)
    I(movhps xmm0, [rsi]) I(movhps [rdi], xmm1) I(movhpd xmm0, [rsi]) I(movhpd [rdi], xmm1) I(movlps xmm0, [rsi])
    I(movlpd [rdi], xmm1) I(movhlps xmm0, xmm1) I(movlhps xmm0, xmm1) I(movddup xmm0, xmm1) I(movshdup xmm0, xmm1)
    I(unpcklps xmm0, xmm1) I(unpckhps xmm0, xmm1) I(unpckhpd xmm0, xmm1) I(unpckhpd xmm0, [rsi]) I(unpcklpd xmm0, [rsi])
    I(punpckhdq xmm0, xmm1) I(punpckhqdq xmm0, xmm1) I(punpckldq xmm0, xmm1) I(punpckhbw xmm0, xmm1)
    I(punpckhwd xmm0, xmm1) I(shufps xmm0, xmm1, 0x1b) I(pshufd xmm0, xmm1, 0xe5) I(pshufb xmm0, xmm1)
    I(psrldq xmm0, 8) I(psrlq xmm0, 32) I(pmuludq xmm0, xmm1) I(pmulld xmm0, [rsi]) I(mulss xmm0, xmm1)
    I(addsd xmm0, [rsi]) I(haddps xmm0, xmm1) I(dpps xmm0, xmm1, 0xf1) I(pxor xmm0, xmm1) I(blendvps xmm1, xmm2)
    I(cvtss2sd xmm0, xmm1) I(cvtsd2ss xmm0, xmm1) I(cvtps2pd xmm0, xmm1) I(cvtpd2ps xmm0, xmm1) I(cvtsi2ss xmm0, eax)
    I(cvttpd2dq xmm0, xmm1) I(cvtdq2pd xmm0, xmm1) I(pmovsxdq xmm0, xmm1) I(pinsrd xmm0, eax, 2) I(pinsrw xmm0, eax, 5)
    I(pinsrq xmm0, [rsi], 1) I(pextrd eax, xmm1, 3) I(pextrq [rdi], xmm1, 1) I(pextrw eax, xmm1, 6)
    I(extractps [rdi], xmm1, 2) I(insertps xmm0, xmm1, 0xd1) I(insertps xmm0, [rsi], 0x20) I(maskmovdqu xmm0, xmm1)
    I(sqrtss xmm0, xmm1) I(roundsd xmm0, xmm1, 1) I(pmovmskb eax, xmm1) I(movmskps eax, xmm1) I(palignr xmm0, xmm1, 4));

INSTRUCTIONS(avx2_code,
    I(vmovss xmm0, xmm1, xmm2) I(vmovsd xmm0, xmm1, xmm2) I(vmovss xmm0, [rsi]) I(vmovq xmm0, xmm1) I(vmovd xmm0, eax)
    I(vmovhps xmm0, xmm1, [rsi]) I(vmovhps [rdi], xmm1) I(vmovhpd [rdi], xmm1) I(vmovlps xmm0, xmm1, [rsi])
    I(vmovlpd xmm0, xmm1, [rsi]) I(vmovhlps xmm0, xmm1, xmm2) I(vmovlhps xmm0, xmm1, xmm2) I(vunpckhpd xmm0, xmm1, xmm2)
    I(vmulss xmm0, xmm1, xmm2) I(vfmadd231ss xmm0, xmm1, [rsi]) I(vfmadd132sd xmm0, xmm1, xmm2) I(vmovddup ymm0, ymm1)
    I(vfmadd231ps ymm0, ymm1, [rsi + 4]) I(vbroadcastss ymm0, [rsi]) I(vbroadcastsd ymm0, xmm1) I(vpbroadcastb ymm0, xmm1)
    I(vbroadcastf128 ymm0, [rsi]) I(vextractf128 xmm0, ymm1, 1) I(vextracti128 [rdi], ymm1, 1) I(vpxor ymm0, ymm1, [rsi])
    I(vinsertf128 ymm0, ymm1, xmm2, 1) I(vperm2f128 ymm0, ymm1, ymm2, 0x31) I(vpermps ymm0, ymm1, ymm2)
    I(vinsertps xmm0, xmm1, xmm2, 0xd0) I(vpextrd eax, xmm1, 3) I(vpinsrd xmm0, xmm1, eax, 1) I(vcvtpd2ps xmm0, ymm1)
    I(vcvtss2sd xmm0, xmm1, xmm2) I(vcvtsi2sd xmm0, xmm1, rax) I(vblendvps ymm0, ymm1, ymm2, ymm3) I(vmovntdq [rdi], ymm1)
    I(vmaskmovps ymm0, ymm1, [rsi]) I(vmaskmovps [rdi], ymm1, ymm2) I(vmaskmovpd [rdi], xmm1, xmm2)
    I(vpmaskmovd xmm0, xmm1, [rsi]) I(vpmaskmovq [rdi], ymm1, ymm2) I(vgatherdps ymm0, [rsi + ymm3 * 4], ymm1)
    I(vgatherdpd ymm0, [rsi + xmm3 * 8], ymm1) I(vgatherdpd xmm0, [rsi + xmm3 * 8], xmm1)
    I(vpgatherqd xmm0, [rsi + ymm4 * 4 + 8], xmm1) I(vpgatherqd xmm0, [rsi + xmm4 * 4], xmm1)
    I(vpgatherqq ymm0, [rsi + ymm4 * 2], ymm1) I(vzeroupper) I(vzeroall));

INSTRUCTIONS(avx512_code,
    I(vmovups zmm0, [rsi]) I(vmovups zmm0 {k1}, [rsi]) I(vmovups zmm0 {k1} {z}, [rsi]) I(vmovupd [rdi] {k1}, ymm1)
    I(vmovdqu8 [rdi] {k1}, zmm1) I(vmovdqu8 ymm0 {k1}, [rsi]) I(vmovdqu16 zmm0 {k1}, zmm1) I(vmovdqa64 zmm0 {k1}, [rsi])
    I(vmovss xmm0 {k1}, xmm1, xmm2) I(vmovss xmm0 {k1}, [rsi]) I(vmovsd [rdi] {k1}, xmm1) I(vmovsd xmm0 {k1} {z}, [rsi])
    I(vaddss xmm0 {k1}, xmm1, [rsi]) I(vfmadd231sd xmm0 {k1}, xmm1, xmm2) I(vfmadd231ps zmm0, zmm1, [rsi] {1to16})
    I(vfmadd231ps zmm0 {k1}, zmm1, [rsi] {1to16}) I(vfmadd213pd ymm0 {k1} {z}, ymm1, [rsi]) I(vpmulld zmm0 {k1}, zmm1, [rsi])
    I(vpmuludq zmm0 {k1}, zmm1, [rsi]) I(vpmuldq zmm0 {k1}, zmm1, [rsi] {1to8}) I(vpmaddwd zmm0 {k1}, zmm1, [rsi])
    I(vpandq zmm0 {k1}, zmm1, [rsi]) I(vxorps zmm0 {k1}, zmm1, zmm2) I(vandpd zmm0 {k1}, zmm1, [rsi])
    I(vpternlogd zmm0 {k1}, zmm1, zmm2, 0x96) I(vpslld zmm0 {k1}, zmm1, [rsi]) I(vpsrlq zmm0 {k1}, [rsi], 32)
    I(vbroadcastss zmm0 {k1}, [rsi]) I(vpbroadcastd zmm0 {k1}, eax) I(vpbroadcastb zmm0, eax) I(vpbroadcastq zmm0 {k1}, xmm1)
    I(vbroadcastf32x4 zmm0 {k1}, [rsi]) I(vbroadcasti64x4 zmm0 {k1} {z}, [rsi]) I(vbroadcastf32x2 zmm0 {k1}, [rsi])
    I(vblendmps zmm0 {k1}, zmm1, [rsi]) I(vpermps zmm0 {k1}, zmm1, [rsi]) I(vpermt2ps zmm0 {k1}, zmm1, zmm2)
    I(vpermi2d zmm0 {k1}, zmm1, [rsi]) I(valignd zmm0 {k1}, zmm1, zmm2, 3) I(vshuff64x2 zmm0 {k1}, zmm1, [rsi], 0x4e)
    I(vunpckhps zmm0 {k1}, zmm1, zmm2) I(vmovddup zmm0 {k1}, [rsi]) I(vmovddup xmm0 {k1}, [rsi]) I(vmovshdup zmm0 {k1}, [rsi])
    I(vextractf32x4 [rdi] {k1}, zmm1, 2) I(vextracti64x4 ymm0 {k1}, zmm1, 1) I(vinserti32x8 zmm0 {k1}, zmm1, [rsi], 1)
    I(vpmovqd ymm0 {k1}, zmm1) I(vpmovqd xmm0 {k1}, xmm1) I(vpmovdb [rdi] {k1}, zmm1) I(vpmovsxdq zmm0 {k1}, [rsi])
    I(vcvtps2pd zmm0 {k1}, [rsi]) I(vcvtpd2ps xmm0 {k1}, xmm1) I(vcvtpd2ps ymm0 {k1}, [rsi] {1to8})
    I(vcvtps2ph [rdi] {k1}, zmm1, 0) I(vcvtss2sd xmm0 {k1}, xmm1, [rsi]) I(vdbpsadbw zmm0 {k1}, zmm1, [rsi], 1)
    I(vpackssdw zmm0 {k1}, zmm1, zmm2)
    I(vcompressps [rdi] {k1}, zmm1) I(vpcompressq zmm0 {k1}, zmm1) I(vcompressps ymm0 {k1} {z}, ymm1)
    I(vexpandps zmm0 {k1}, [rsi]) I(vpexpandq zmm0 {k1} {z}, [rsi]) I(vexpandpd zmm0 {k1}, zmm1)
    I(vgatherdps zmm0 {k1}, [rsi + zmm3 * 4]) I(vgatherdpd zmm0 {k1}, [rsi + ymm3 * 8]) I(vpgatherqd ymm0 {k2}, [rsi + zmm4 * 4])
    I(vpgatherqd xmm0 {k2}, [rsi + xmm4 * 4]) I(vscatterdps [rdi + zmm3 * 4] {k1}, zmm1)
    I(vpscatterqd [rdi + zmm4 * 4 - 8] {k1}, ymm1) I(vscatterdpd [rdi + xmm3 * 8] {k1}, xmm1)
    I(vpcmpgtd k1, zmm1, zmm2) I(vpcmpub k1 {k2}, ymm1, [rsi], 1) I(vcmpps k1 {k2}, zmm1, [rsi] {1to16}, 1)
    I(vptestmq k1 {k2}, zmm1, [rsi]) I(vpmovm2d zmm0, k1) I(vpmovd2m k1, zmm1) I(kmovw k1, eax) I(kmovd eax, k1)
    I(kmovw [rdi], k1) I(kmovb k1, [rsi]) I(kxnorw k1, k2, k2) I(kunpckbw k1, k1, k2) I(kshiftrw k1, k2, 8));
/* clang-format on */

enum { RAX = 0, RCX = 1, RDX = 2, RSI = 6, RDI = 7, STATUS_FLAGS = 0x8d5, ROUNDS = 12 };

static _Alignas(64) uint8_t memory[1024];
static registers cpu;

/* What the instructions may use, as one row of bytes. */
typedef struct {
    uint8_t bytes[5 * 8 + 8 + 2 * 8 + 5 * 64 + sizeof memory];
} snapshot;

static location places[sizeof(snapshot)];
static size_t place_count;

static void add_places(location start, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        places[place_count++] = start + i;
}

static void list_places(bool is_wide)
{
    place_count = 0;
    add_places(REGISTER_LOCATION(general[RAX]), 3 * sizeof(uint64_t));
    add_places(REGISTER_LOCATION(general[RSI]), 2 * sizeof(uint64_t));
    add_places(REGISTER_LOCATION(flags), sizeof(uint64_t));
    add_places(REGISTER_LOCATION(mask[1]), is_wide ? 8 : 0);
    add_places(REGISTER_LOCATION(mask[2]), is_wide ? 8 : 0);
    for (size_t v = 0; v < 5; v++)
        add_places(REGISTER_LOCATION(vector) + v * MAX_VECTOR_BYTES, is_wide ? 64 : 32);
    add_places((uintptr_t)memory, sizeof memory);
}

static uint8_t *byte_at(location at)
{
    return location_is_register(at) ? (uint8_t *)&cpu + location_offset(at) : (uint8_t *)(uintptr_t)at;
}

static snapshot take_snapshot(void)
{
    snapshot s = {0};
    for (size_t i = 0; i < place_count; i++)
        s.bytes[i] = *byte_at(places[i]);
    return s;
}

#define EACH_VECTOR(move) ".irp n, 0, 1, 2, 3, 4\n" move "\n.endr\n"
#define EXECUTE(load, store)                                                                                \
    __asm__ volatile(load "sub $128, %%rsp\n push %[flags]\n popf\n call *%[code]\n pushf\n pop %[flags]\n" \
                          "add $128, %%rsp\n" store "vzeroupper"                                            \
                     : "+a"(g[RAX]), "+c"(g[RCX]), "+d"(g[RDX]), "+S"(g[RSI]),                              \
                       "+D"(g[RDI]), [flags] "+r"(flags)                                                    \
                     : [code] "r"(code), [v] "r"(cpu.vector), [k] "r"(cpu.mask)                             \
                     : "memory", "cc", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",      \
                       "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15")

static snapshot execute(const uint8_t *code, bool is_wide)
{
    uint64_t *g = cpu.general, flags = cpu.flags & STATUS_FLAGS;
    if (is_wide)
        EXECUTE(
            EACH_VECTOR("vmovups 256*\\n(%[v]), %%zmm\\n") "kmovq 32(%[k]), %%k1\n kmovq 64(%[k]), %%k2\n",
            EACH_VECTOR("vmovups %%zmm\\n, 256*\\n(%[v])") "kmovq %%k1, 32(%[k])\n kmovq %%k2, 64(%[k])\n");
    else
        EXECUTE(EACH_VECTOR("vmovups 256*\\n(%[v]), %%ymm\\n"),
                EACH_VECTOR("vmovups %%ymm\\n, 256*\\n(%[v])"));
    cpu.flags = (cpu.flags & ~(uint64_t)STATUS_FLAGS) | (flags & STATUS_FLAGS);
    return take_snapshot();
}

static snapshot randomise(GRand *random)
{
    for (size_t i = 0; i < place_count; i++)
        *byte_at(places[i]) = (uint8_t)g_rand_int(random);
    cpu.general[RCX] = 1;
    cpu.general[RSI] = (uintptr_t)memory + 256;
    cpu.general[RDI] = (uintptr_t)memory + 768;
    for (size_t lane = 0; lane < 16; lane++) {
        int64_t index = g_rand_int_range(random, -20, 20);
        memcpy(cpu.vector[3] + 4 * lane, &index, 4);
        memcpy(cpu.vector[4] + 8 * (lane / 2), &index, 8);
    }
    return take_snapshot();
}

enum { READ = 1, WRITTEN = 2, CLEARED = 4 };

static void mark(snapshot *claims, location start, unsigned bytes, uint8_t claim)
{
    for (size_t i = 0; i < place_count; i++)
        claims->bytes[i] |= places[i] - start < bytes ? claim : 0;
}

static snapshot claims_of(effects e)
{
    snapshot claims = {0};
    for (const operand *o = e.operands; o < e.operands + e.count; o++) {
        uint8_t claim = (o->use & ~USE_WRITTEN ? READ : 0) | (o->use & USE_WRITTEN ? WRITTEN : 0);
        /* An instruction that sets some flags keeps the others. */
        claim |= o->bank == BANK_FLAGS ? READ : 0;
        for (unsigned lane = 0; lane < o->lanes; lane++)
            if (operand_active(o, lane))
                mark(&claims, operand_location(o, lane), o->lane_bytes, claim);
        mark(&claims, o->start + (uint64_t)o->lanes * o->lane_bytes, o->cleared_bytes, CLEARED);
    }
    return claims;
}

/* Null if the processor agrees with the decoder. */
static const char *disagreement(decoder *d, const instruction *in, bool is_wide, GRand *random)
{
    const uint8_t *code = (const uint8_t *)(uintptr_t)in->pc;
    snapshot before = randomise(random);
    effects e = decoder_effects(d, in, &cpu);
    snapshot claims = claims_of(e), after = execute(code, is_wide);
    for (size_t i = 0; i < place_count; i++)
        *byte_at(places[i]) = claims.bytes[i] & READ ? before.bytes[i] : (uint8_t)~before.bytes[i];
    snapshot again = execute(code, is_wide);

    for (size_t i = 0; i < place_count; i++) {
        if (claims.bytes[i] & CLEARED && after.bytes[i] != 0)
            return "a cleared byte is not zero";
        if (!(claims.bytes[i] & (WRITTEN | CLEARED)) && after.bytes[i] != before.bytes[i])
            return "a byte changed that is not written";
        if (claims.bytes[i] & WRITTEN && after.bytes[i] != again.bytes[i])
            return "a written byte depends on one that is not read";
    }
    return e.complete ? NULL : "its effects are incomplete";
}

static bool has_avx512(void)
{
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl");
}

static void agrees_with_the_processor(void **state)
{
    const uint8_t *code = *state;
    bool is_wide = has_avx512();
    if (!__builtin_cpu_supports("avx2") || (code == avx512_code && !is_wide))
        skip();
    list_places(is_wide);
    g_autoptr(decoder) d = decoder_new(ISA_X86, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned tried = 0, wrong = 0;
    for (; *code != 0xcc; tried++) {
        const instruction *in = decoder_read(d, (uintptr_t)code, code, 15);
        assert_non_null(in);
        const char *complaint = NULL;
        for (int round = 0; round < ROUNDS && !complaint; round++)
            complaint = disagreement(d, in, is_wide, random);
        if (complaint)
            print_error("%s: %s\n", in->text, complaint);
        wrong += complaint != NULL;
        code += in->length + 1;
    }
    assert_true(tried > 30);
    assert_int_equal(wrong, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        {"scalar", agrees_with_the_processor, .initial_state = (void *)scalar_code},
        {"sse", agrees_with_the_processor, .initial_state = (void *)sse_code},
        {"avx2", agrees_with_the_processor, .initial_state = (void *)avx2_code},
        {"avx512", agrees_with_the_processor, .initial_state = (void *)avx512_code},
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else
int main(void) { return puts("skipped: this is no x86 processor") == EOF; }
#endif
