"""Groups are found from data flow: under any register names and schedule, and not in look-alikes.

In a fragment, what follows `;` is the kind of group that the instruction must be in; `-` is none.
"""

import random
import re
import textwrap
from pathlib import Path

import pytest

X86 = {
    "gathered_column": """
        kxnorw k1, k0, k0                               ; mask-setup
        vpbroadcastq zmm2, rdx                          ; address-setup
        vpbroadcastq zmm3, rsi                          ; address-setup
        vpxord zmm8, zmm8, zmm8                         ; clear-accumulators
        again:
        vpmuludq zmm4, zmm1, zmm2                       ; wide-multiply
        vpsrlq zmm5, zmm1, 32                           ; wide-multiply
        vpmuludq zmm6, zmm5, zmm2                       ; wide-multiply
        vpsllq zmm7, zmm6, 32                           ; wide-multiply
        vpaddq zmm9, zmm4, zmm7                         ; wide-multiply
        vpaddq zmm10, zmm9, zmm3                        ; address-vectors
        vpaddq zmm11, zmm10, zmm2                       ; address-vectors
        kmovw k2, k1                                    ; gather-mask
        vpgatherqd ymm12 {k2}, [zmm10]                  ; gather
        kxnorw k3, k0, k0                               ; gather-mask
        vpgatherqd ymm13 {k3}, [zmm11]                  ; gather
        vinserti64x4 zmm14, zmm12, ymm13, 1             ; join-halves
        vpmulld zmm15, zmm14, [rdi]                     ; multiply-add
        vpaddd zmm8, zmm8, zmm15                        ; multiply-add
        add rdi, 64                                     ; loop-control
        cmp rdi, rcx                                    ; loop-control
        jne again                                       ; loop-control
    """,
    "both_cross_products": """
        vpsrlq ymm2, ymm0, 32                           ; wide-multiply
        vpsrlq ymm3, ymm1, 32                           ; wide-multiply
        vpmuludq ymm4, ymm2, ymm1                       ; wide-multiply
        vpmuludq ymm5, ymm0, ymm3                       ; wide-multiply
        vpaddq ymm6, ymm4, ymm5                         ; wide-multiply
        vpsllq ymm7, ymm6, 32                           ; wide-multiply
        vpmuludq ymm8, ymm1, ymm0                       ; wide-multiply
        vpaddq ymm9, ymm8, ymm7                         ; wide-multiply
    """,
    "horizontal_sum": """
        vextractf128 xmm1, ymm0, 1                      ; horizontal-sum
        vaddps xmm2, xmm0, xmm1                         ; horizontal-sum
        vmovhlps xmm3, xmm2, xmm2                       ; horizontal-sum
        vaddps xmm4, xmm3, xmm2                         ; horizontal-sum
        vmovshdup xmm5, xmm4                            ; horizontal-sum
        vaddss xmm6, xmm4, xmm5                         ; horizontal-sum
    """,
    "masked_row_update": """
        mov eax, -1
        bzhi eax, eax, ecx                              ; masked-tail
        kmovw k1, eax                                   ; masked-tail
        vbroadcastss zmm0, dword ptr [rdi]              ; broadcast-fma
        vmovups zmm1 {k1} {z}, [rsi]                    ; masked-tail
        vfmadd231ps zmm2, zmm0, zmm1                    ; broadcast-fma
        vmovups [rdx] {k1}, zmm2                        ; masked-tail
    """,
    "frame": """
        push rbx                                        ; save-registers
        sub rsp, 64                                     ; -
        mov rbx, [rsp + 80]                             ; -
        vmovups ymm0, [rbx]
        vmovups [rsp + 32], ymm0                        ; spill
        vmovups ymm1, [rsp + 32]                        ; spill
        add rsp, 64                                     ; -
        pop rbx                                         ; restore-registers
    """,
    "overlap": """
        lea rax, [rsi + 4*rcx]
        cmp rdx, rax                                    ; overlap-check
        jb done                                         ; overlap-check
        vmovups ymm0, [rsi]
        vmovups [rdx], ymm0
        done:
    """,
    "packing": """
        again:
        vmovups ymm0, [rsi]                             ; copy
        vmovups [rdx], ymm0                             ; copy
        add rsi, r8                                     ; loop-control
        add rdx, 32                                     ; loop-control
        cmp rdx, rcx                                    ; loop-control
        jb again                                        ; loop-control
    """,
    "in_order": """
        vmulps xmm1, xmm2, xmm3
        vaddss xmm0, xmm0, xmm1                         ; ordered-sum
        vshufps xmm4, xmm1, xmm1, 85                    ; ordered-sum
        vaddss xmm0, xmm0, xmm4                         ; ordered-sum
    """,
    "column_by_hand": """
        vmovss xmm0, dword ptr [rsi]                    ; lane-by-lane
        vinsertps xmm1, xmm0, dword ptr [rsi + 400], 16 ; lane-by-lane
        vinsertps xmm2, xmm1, dword ptr [rsi + 800], 32 ; lane-by-lane
        vinsertps xmm3, xmm2, dword ptr [rsi + 1200], 48 ; lane-by-lane
    """,
    "transposition": """
        vunpcklps xmm4, xmm0, xmm1                      ; register-transposition
        vunpckhps xmm5, xmm0, xmm1                      ; register-transposition
        vunpcklps xmm6, xmm2, xmm3                      ; register-transposition
        vunpckhps xmm7, xmm2, xmm3                      ; register-transposition
        vmovlhps xmm8, xmm4, xmm6                       ; register-transposition
        vmovhlps xmm9, xmm6, xmm4                       ; register-transposition
        vmovlhps xmm10, xmm5, xmm7                      ; register-transposition
        vmovhlps xmm11, xmm7, xmm5                      ; register-transposition
    """,
    "two_accumulators_and_a_remainder": """
        vxorps xmm0, xmm0, xmm0                         ; clear-accumulators
        vxorps xmm1, xmm1, xmm1                         ; clear-accumulators
        wide:
        vmovups xmm2, [rdi]                             ; multiply-add
        vfmadd231ps xmm0, xmm2, [rsi]                   ; multiply-add
        vfmadd231ps xmm1, xmm2, [rsi + 16]              ; multiply-add
        dec rcx                                         ; loop-control
        jne wide                                        ; loop-control
        vaddps xmm3, xmm0, xmm1                         ; merge-sums
        vhaddps xmm4, xmm3, xmm3                        ; horizontal-sum
        vhaddps xmm5, xmm4, xmm4                        ; horizontal-sum
        narrow:
        vmovss xmm6, dword ptr [rdi]                    ; scalar-remainder
        vfmadd231ss xmm5, xmm6, dword ptr [rsi]         ; scalar-remainder
        dec r8                                          ; loop-control
        jne narrow                                      ; loop-control
        vmovss dword ptr [rdx], xmm5                    ; store-sums
    """,
}

A64 = {
    "by_element": """
        movi v2.4s, #0                                  ; clear-accumulators
        again:
        ldr q0, [x0], #16                               ; broadcast-fma
        ldr q1, [x1], #16                               ; broadcast-fma
        fmla v2.4s, v1.4s, v0.s[1]                      ; broadcast-fma
        subs x3, x3, #1                                 ; loop-control
        b.ne again                                      ; loop-control
        fmul v3.4s, v2.4s, v4.4s                        ; scale-sums
        fmla v3.4s, v5.4s, v6.s[0]                      ; scale-sums
        str q3, [x2]                                    ; store-sums
    """,
    "predicated": """
        ptrue p1.s                                      ; -
        whilelt p0.s, x3, x4                            ; predicated-tail
        ld1w {z0.s}, p0/z, [x0]                         ; predicated-tail
        ld1w {z1.s}, p1/z, [x1]                         ; multiply-add
        fmla z2.s, p0/m, z0.s, z1.s                     ; multiply-add
        faddv s3, p1, z2.s                              ; horizontal-sum
    """,
    "stepping_loads": """
        again:
        ldr w4, [x0], #4                                ; scalar-multiply-add
        ldr w5, [x1], #4                                ; scalar-multiply-add
        madd w6, w4, w5, w6                             ; scalar-multiply-add
        cmp x0, x3                                      ; loop-control
        b.ne again                                      ; loop-control
    """,
    "counter_in_two_registers": """
        again:
        add w5, w3, #1                                  ; loop-control
        add w6, w3, #2                                  ; -
        cmp w4, w5                                      ; loop-control
        mov w3, w5                                      ; loop-control
        b.hi again                                      ; loop-control
    """,
    "streaming": """
        stp d8, d9, [sp, #-16]!                         ; save-registers
        smstart                                         ; enter-streaming
        ptrue p0.s
        ld1w {za1h.s[w12, 0]}, p0/z, [x0]               ; za-transposition
        st1w {za1v.s[w12, 0]}, p0, [x3]                 ; za-transposition
        zero {za}                                       ; clear-accumulators
        again:
        ld1w {z0.s}, p0/z, [x3]                         ; outer-product
        ld1w {z1.s}, p0/z, [x1]                         ; outer-product
        fmopa za0.s, p0/m, p0/m, z0.s, z1.s             ; outer-product
        subs x4, x4, #1                                 ; loop-control
        b.ne again                                      ; loop-control
        st1w {za0h.s[w12, 0]}, p0, [x2]                 ; store-sums
        smstop                                          ; leave-streaming
        ldp d8, d9, [sp], #16                           ; restore-registers
    """,
}
FRAGMENTS = X86 | A64

# A fragment, a change to it, and the kind of group that it then no longer holds.
NEAR_MISSES = [
    ("gathered_column", "vpsrlq zmm5, zmm1, 32", "vpsrlq zmm5, zmm1, 16", "wide-multiply"),
    ("gathered_column", "vpsrlq zmm5, zmm1, 32", "vpsrlq zmm5, zmm0, 32", "wide-multiply"),
    ("gathered_column", "zmm6, zmm5, zmm2", "zmm6, zmm5, zmm3", "wide-multiply"),
    ("gathered_column", "zmm12, ymm13, 1", "zmm12, ymm12, 1", "join-halves"),
    ("gathered_column", "zmm12, ymm13, 1", "zmm12, ymm13, 0", "join-halves"),
    ("gathered_column", r"k(movw|xnorw) (k[23]).*", r"vpcmpq \2, zmm1, zmm2, 1", "gather-mask"),
    ("gathered_column", "vpaddd zmm8, zmm8", "vpaddd zmm0, zmm8", "clear-accumulators"),
    ("horizontal_sum", r"(vadds?p?s xmm\d), xmm\d, xmm(\d)", r"\1, xmm9, xmm\2", "horizontal-sum"),
    ("horizontal_sum", "vadd", "vmul", "horizontal-sum"),
    ("horizontal_sum", "vadd", "vsub", "horizontal-sum"),
    ("horizontal_sum", r"vmov\w+ (xmm\d, xmm\d).*", r"vpermilps \1, 177", "horizontal-sum"),
    ("masked_row_update", "bzhi.*", "nop", "masked-tail"),
    ("masked_row_update", "kmovw k1, eax", "vcmpltps k1, zmm5, zmm6", "masked-tail"),
    ("masked_row_update", "vbroadcastss zmm0, dword ptr", "vmovups zmm0,", "broadcast-fma"),
    ("frame", r"vmovups ymm1, \[rsp \+ 32\]", "vmovss xmm1, dword ptr [rsp + 36]", "spill"),
    ("frame", r"ymm1, \[rsp \+ 32\]", "ymm1, [rsp]", "spill"),
    ("frame", r"\[rsp \+ 32\]", "[rsi + 32]", "spill"),
    ("overlap", "cmp rdx", "cmp rsi", "overlap-check"),
    ("overlap", r"rsi \+ 4", "r8 + 4", "overlap-check"),
    ("packing", r"vmovups ymm0, \[", "vaddps ymm0, ymm1, [", "copy"),
    ("column_by_hand", r"vmovss xmm0, dword ptr", "vmovups xmm0,", "lane-by-lane"),
    ("transposition", "xmm2, xmm3", "xmm0, xmm1", "register-transposition"),
    ("two_accumulators_and_a_remainder", "vfmadd231ss xmm5", "vfmadd231ss xmm7", "scalar-remainder"),
    ("predicated", "whilelt p0.s, x3, x4", "ptrue p0.s", "predicated-tail"),
    ("streaming", "za1v", "za1h", "za-transposition"),
    ("streaming", "za1v", "za2v", "za-transposition"),
]


def parse(fragment):
    lines = textwrap.dedent(fragment).strip().splitlines()
    return [(text.strip(), kind.strip()) for text, _, kind in (line.partition(";") for line in lines)]


VECTOR = re.compile(r"\b([xyz]mm|[vzqs])(\d+)\b")


def rename(lines, rng):
    numbers = rng.sample(range(16), 16)
    return [(VECTOR.sub(lambda m: f"{m[1]}{numbers[int(m[2])]}", text), kind) for text, kind in lines]


def can_swap(first, second):
    """Two vector instructions, neither of which stores, or names the other's destination or mask."""
    named = [[m[2] for m in VECTOR.finditer(text)] + re.findall(r"\bk\d", text) for text in (first, second)]
    if not all(named) or any(re.match(r"\w+ (\w+ ptr )?\[|st|.*\bza", text) for text in (first, second)):
        return False
    written = [{names[0], *(name for name in names if name[0] == "k")} for names in named]
    return not (written[0] & set(named[1]) or written[1] & set(named[0]))


def reschedule(lines, rng):
    lines = list(lines)
    for i in rng.choices(range(len(lines) - 1), k=200):
        if can_swap(lines[i][0], lines[i + 1][0]):
            lines[i : i + 2] = lines[i + 1], lines[i]
    return lines


@pytest.fixture
def explain_lines(explain, kernel):
    """The instructions of a fragment, by their index in it."""

    def run(lines):
        listing = kernel("".join(f"{text}\n" for text, _ in lines) + "ret\n", "fragment.lst")
        return {entry["line"] - 1: entry for entry in explain(listing)["instructions"]}

    return run


@pytest.mark.parametrize("seed", [None, 1, 2])
@pytest.mark.parametrize("name", FRAGMENTS)
def test_groups_survive_renaming_and_rescheduling(explain_lines, name, seed):
    lines = parse(FRAGMENTS[name])
    if seed:
        rng = random.Random(seed)
        lines = reschedule(rename(lines, rng), rng)
    found = explain_lines(lines)
    assert [(text, kind and (found[i]["group_kind"] or "-")) for i, (text, kind) in enumerate(lines)] == lines


@pytest.mark.parametrize(("name", "old", "new", "kind"), NEAR_MISSES)
def test_a_near_miss_is_no_group(explain_lines, name, old, new, kind):
    lines = parse(FRAGMENTS[name])
    assert kind in dict(lines).values()
    found = explain_lines([(re.sub(old, new, text), "") for text, _ in lines])
    assert all(entry["description"] for entry in found.values())
    assert kind not in {entry["group_kind"] for entry in found.values()}


@pytest.mark.parametrize(
    ("rounds", "name"),
    [
        (slice(0, 6), "a horizontal sum, 8 -> 4 -> 2 -> 1 lanes"),
        (slice(2, 6), "a horizontal sum, 4 -> 2 -> 1 lanes"),
        (slice(0, 4), "part of a horizontal sum, 8 -> 4 -> 2 lanes"),
    ],
)
def test_a_horizontal_sum_names_the_rounds_that_it_has(explain_lines, rounds, name):
    assert explain_lines(parse(X86["horizontal_sum"])[rounds])[0]["group"] == name


def test_the_knights_landing_listing_has_the_groups_that_its_poster_asked_about(explain, shared):
    options = ["--args", "A,B,C", "--type", "i32", "--shape", "1000x1000x1000", "--static"]
    found = {i["line"]: i for i in explain(shared / "cases" / "knl_listing.s", *options)["instructions"]}
    expected = {
        "wide-multiply": [*range(110, 116), *range(119, 125)],
        "address-vectors": [116, 117, 118, *range(125, 132)],
        "gather-mask": [132, 134, 137, 139, 142, 144, 147, 149],
        "join-halves": [136, 141, 146, 151],
        "merge-sums": [166, 167, 168],
        "horizontal-sum": [*range(169, 178)],
        "scalar-remainder": [*range(185, 200)],
    }
    assert {kind: [n for n in found if found[n]["group_kind"] == kind] for kind in expected} == expected
    assert found[169]["group"] == "a horizontal sum, 16 -> 8 -> 4 -> 2 -> 1 lanes"


ROW_UPDATE = """
    void mm(long M, long N, long K, const float *A, const float *B, float *RESTRICT C)
    {
        for (long i = 0; i < M; i++)
            for (long k = 0; k < K; k++) {
                float a = A[i * K + k];
                for (long j = 0; j < N; j++)
                    C[i * N + j] += a * B[k * N + j];
            }
    }
"""


@pytest.mark.parametrize("qualifier", ["", "restrict"])
def test_a_compiler_checks_for_overlap_unless_told_that_there_is_none(explain, kernel, need, qualifier):
    need("avx2")
    source = kernel(ROW_UPDATE.replace("RESTRICT", qualifier))
    found = explain(source, "--cflags", "-O3 -mavx2 -mfma", "--shape", "2x75x2")["instructions"]
    kinds = {entry["group_kind"] for entry in found}
    assert ("overlap-check" in kinds) == (qualifier == "")
    assert {"broadcast-fma", "scalar-remainder"} <= kinds
    assert "storing C" in {entry["group"] for entry in found}


def test_a_run_tells_which_matrix_is_packed(explain, kernel):
    source = kernel("""
        void mm(long M, long N, long K, const float *A, const float *B, float *C)
        {
            static float column[64];
            for (long j = 0; j < N; j++) {
                for (long k = 0; k < K; k++)
                    column[k] = B[k * N + j];
                for (long i = 0; i < M; i++) {
                    float sum = 0;
                    for (long k = 0; k < K; k++)
                        sum += A[i * K + k] * column[k];
                    C[i * N + j] = sum;
                }
            }
        }
    """)
    found = explain(source, "--cflags", "-O1", "--shape", "3x4x5")["instructions"]
    packing = {(entry["group"], entry["source_line"]) for entry in found if entry["group_kind"] == "packing"}
    assert packing == {("packing B", 6)}
    assert "scalar-remainder" not in {entry["group_kind"] for entry in found}


def test_a_run_tells_that_the_high_halves_add_nothing(explain, kernel, need):
    need("avx2")
    source = kernel("""
        #include <immintrin.h>
        typedef long long longs __attribute__((vector_size(32)));
        void mm(long M, long N, long K, const float *A, const float *B, float *C)
        {
            for (long i = 0; i < M; i++)
                for (long j = 0; j < N; j++) {
                    __m128 sum = _mm_setzero_ps();
                    for (long k = 0; k < K; k += 4) {
                        longs rows = (longs){0, 1, 2, 3} + k;
                        __asm__("" : "+x"(rows));
                        sum += _mm_loadu_ps(&A[i * K + k]) * _mm256_i64gather_ps(&B[j], rows * N, 4);
                    }
                    sum = _mm_hadd_ps(sum, sum);
                    C[i * N + j] = _mm_hadd_ps(sum, sum)[0];
                }
        }
    """)
    options = ["--cflags", "-O2 -mavx2", "--shape", "2x3x12"]
    ran, unrun = (
        {group["name"]: group["reason"] for group in explain(source, *options, *more)["groups"]}
        for more in ([], ["--static"])
    )
    multiply = "a 64-bit multiply made of 32-bit ones"
    assert "zero throughout" in ran[multiply]
    assert "zero throughout" not in unrun[multiply]
    assert "gathering B" in ran
    assert "gathering elements" in unrun


@pytest.mark.parametrize("source", ["one_tile.c", "four_tiles.S"])
def test_the_bare_metal_kernels_read_as_their_comments_say(explain, need, source):
    need("sme2")
    path = Path(__file__).resolve().parents[2] / "examples" / "baremetal" / source
    call = ["--function", f"matmul_{path.stem}", "--args", "M,K,N,A,B,scratch,C", "--type", "f32"]
    explanation = explain(path, *call, "--vl", "128", "--shape", "15x14x6")
    assert explanation["undescribed"] == 0
    expected = {
        r"smstart( sm)?$": "enter-streaming",
        r"whilel|psel": "predicated-tail",
        r"ld1w\s*{za|st1w\s*{za.v": "za-transposition",
        r"ld1w\s*{ ?z\d|fmopa": "outer-product",
        r"st1w\s*{za.h": "store-sums",
    }
    for pattern, kind in expected.items():
        assert {i["group_kind"] for i in explanation["instructions"] if re.match(pattern, i["asm"])} == {kind}
    assert {
        ("za-transposition", "A[i][k..k+3]"),
        ("za-transposition", "A[i..i+3][k]"),
        ("outer-product", "B[k][j..j+3]"),
        ("outer-product", "C[i..i+3][j..j+3]{k'=0..k}"),
        ("store-sums", "C[i][j..j+3]{k=0..5}"),
    } <= {(i["group_kind"], i["result"]) for i in explanation["instructions"]}


def test_a_run_follows_sums_that_a_callee_leaves_in_za(explain, kernel, need):
    need("sme2")
    source = kernel("""
        #include <arm_sme.h>
        __attribute__((noinline)) static void row(long N, long K, const float *a, const float *B)
            __arm_streaming __arm_inout("za")
        {
            svbool_t top = svptrue_pat_b32(SV_VL1), columns = svwhilelt_b32(0L, N);
            for (long k = 0; k < K; k++)
                svmopa_za32_m(0, top, columns, svdup_f32(a[k]), svld1(columns, B + k * N));
        }
        __arm_new("za") __arm_locally_streaming
        void mm(long M, long N, long K, const float *A, const float *B, float *C)
        {
            for (long i = 0; i < M; i++) {
                svcount_t columns = svwhilelt_c32(0L, N, 2);
                svzero_za();
                row(N, K, A + i * K, B);
                svfloat32_t sums = svread_hor_za32_m(svundef_f32(), svptrue_b32(), 0, 0);
                svst1(columns, C + i * N, svcreate2(sums, sums));
            }
        }
    """)
    found = explain(source, "--vl", "512", "--shape", "2x5x3")["instructions"]
    assert {i["group"] for i in found if re.match(r"st1w|mova? z\d.*za", i["asm"])} == {"storing C"}
    # A spilled count is no set of lanes.
    assert {i["result"] for i in found if re.match(r"(ldr|str) p", i["asm"])} == {None}
