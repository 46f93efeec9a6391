"""The hot loop's counts, estimate, advice and speed. The expected counts are read off each test's source."""

import shutil
from pathlib import Path

import pytest

BAREMETAL = Path(__file__).resolve().parents[2] / "examples/baremetal"
SIGNATURE = "void mm(int M, int N, int K, const float *A, const float *B, float *C)"
X86_END = ["add rdi, 64", "add rsi, 64", "dec rcx", "jne again"]
A64_END = ["subs x2, x2, #1", "b.ne again"]
needs_mca = pytest.mark.skipif(not shutil.which("llvm-mca-19"), reason="there is no llvm-mca-19")


@pytest.fixture
def summarise(explain, kernel):
    """summarise(lines, *options) is the summary of a static loop with that body."""

    def run(lines, *options):
        return explain(kernel("\n".join(["again:", *lines, ""]), "loop.lst"), *options)["summary"]

    return run


def tile(rows, columns, register="ymm"):
    lines = [f"vmovups {register}{12 + j}, [rsi + {64 * j}]" for j in range(columns)]
    for i in range(rows):
        lines.append(f"vbroadcastss {register}15, dword ptr [rdi + {4 * i}]")
        lines += [
            f"vfmadd231ps {register}{i * columns + j}, {register}15, {register}{12 + j}"
            for j in range(columns)
        ]
    return lines


def dot_products(b="B[k * N + j]", first_k=0):
    return f"""
        {SIGNATURE} {{
            for (int i = 0; i < M; i++)
                for (int j = 0; j < N; j++) {{
                    float sum = 0;
                    for (int k = {first_k}; k < K; k++)
                        sum += A[i * K + k] * {b};
                    C[i * N + j] = sum;
                }}
        }}"""


def assert_counts(summary, **expected):
    assert {name: summary["counts"][name] for name in expected} == expected


def advises(summary, words):
    return any(words in text for text in summary["advice"])


def test_a_full_register_tile_is_counted_and_needs_no_advice(summarise):
    summary = summarise(tile(6, 2) + X86_END)
    assert_counts(summary, instructions=24, multiply_adds=12, loads=8, stores=0, spills=0, shuffles=0)
    assert_counts(summary, lanes=8, terms=96, accumulators=12)
    assert summary["advice"] == []
    assert summary["speed"] is None


def test_spills_are_told_from_other_loads(summarise):
    spill = ["vmovups ymm14, [rsp + 32]", "vfmadd231ps ymm14, ymm15, ymm12", "vmovups [rsp + 32], ymm14"]
    summary = summarise(tile(6, 2) + spill + X86_END)
    assert_counts(summary, multiply_adds=13, loads=9, stores=1, spills=2)
    assert advises(summary, "1 store and 1 reload a pass: make the tile smaller")


@pytest.mark.parametrize(("setup", "spills"), [("mov rbp, rsp", 2), ("mov rbp, rdx", 0)])
def test_a_frame_pointer_is_known_by_where_it_came_from(explain, kernel, setup, spills):
    body = ["movss xmm0, [rdi]", "mulss xmm0, [rsi]", "addss xmm0, [rbp - 4]", "movss [rbp - 4], xmm0"]
    summary = explain(kernel("\n".join([setup, "again:", *body, *X86_END]), "loop.lst"))["summary"]
    assert_counts(summary, spills=spills, accumulators=0)
    assert advises(summary, "build with optimisation") == bool(spills)
    assert advises(summary, "add up in a local variable") == (not spills)
    assert "through memory" in summary["estimate"]["caveat"]


def test_a_row_of_c_that_streams_through_memory_wants_a_tile(summarise):
    loads = ["ldp q1, q2, [x0], #32", "ldp q3, q4, [x1]"]
    sums = ["fmla v3.4s, v1.4s, v0.4s", "fmla v4.4s, v2.4s, v0.4s"]
    [advice] = summarise([*loads, *sums, "stp q3, q4, [x1], #32", *A64_END])["advice"]
    assert advice.startswith("a pass takes 2 loads and 1 store for 2 multiplies: keep a tile of C")


def test_one_chain_of_sums_is_pointed_out(summarise):
    summary = summarise(tile(1, 1) * 4 + X86_END)
    assert_counts(summary, multiply_adds=4, accumulators=1)
    assert advises(summary, "one accumulator")
    assert advises(summary, "8 loads for 4 multiplies")


def test_code_built_for_avx_is_not_told_to_enable_it(summarise):
    [advice] = summarise(tile(6, 2, "xmm") + X86_END)["advice"]
    assert "128 bits wide" in advice
    assert "-march" not in advice


def test_index_arithmetic_is_no_hot_loop(summarise):
    summary = summarise(["imul rax, rcx", "add rdx, rax", *X86_END])
    assert (summary["loop"], summary["advice"]) == (None, [])


@pytest.mark.parametrize("tiles", [[0, 0, 0, 0], [1, 3, 1, 3], [0, 1, 2, 3]])
def test_tiles_are_counted_once_each(summarise, tiles):
    products = [f"fmopa za{t}.s, p0/m, p0/m, z0.s, z1.s" for t in tiles]
    summary = summarise(["ld1w {z0.s}, p0/z, [x0]", "addvl x0, x0, #1", *products, *A64_END])
    assert_counts(summary, multiply_adds=4, tiles_used=len(set(tiles)), tiles=4)
    assert advises(summary, "ZA tiles") == (len(set(tiles)) < 4)
    assert summary["estimate"]["cycles"] is None
    assert "SME" in summary["estimate"]["caveat"]


@needs_mca
@pytest.mark.parametrize(
    ("lines", "option", "cycles"),
    [
        # Both x86 cores start two 256-bit FMAs a cycle, and each takes four.
        (tile(1, 1) * 3 + X86_END, "-march=skylake", 12),
        (tile(6, 2) + X86_END, "-march=znver3", 6),
        # Here one FMLA can follow another into the same register after two.
        (["ldr q1, [x0], #16", *["fmla v0.4s, v1.4s, v2.4s"] * 4, *A64_END], "-mcpu=neoverse-v2", 8),
    ],
)
def test_the_estimate_agrees_with_the_cores_known_limits(summarise, lines, option, cycles):
    estimate = summarise(lines, f"--cflags={option}")["estimate"]
    assert estimate["cpu"] == option.split("=")[1]
    assert estimate["cycles"] == pytest.approx(cycles, rel=0.1)


@pytest.mark.parametrize(
    ("extra", "options", "reason"),
    [
        (["vgatherdps ymm12, [rsi + ymm13*4], ymm14"], [], "gather as one load"),
        (["call rax"], [], "makes a call"),
        (["test rax, rax", "je skip", "inc rdx", "skip:"], [], "several paths"),
        ([], ["--cflags=-march=knl"], "no model of knl"),
    ],
)
def test_no_estimate_where_the_model_would_mislead(summarise, extra, options, reason):
    estimate = summarise(tile(2, 2) + extra + X86_END, *options)["estimate"]
    assert estimate["cycles"] is None
    assert reason in estimate["caveat"]


def test_a_walk_down_columns_is_told_to_swap_loops_and_is_timed(explain, kernel):
    summary = explain(kernel(dot_products()), "--shape", "24x32x40", "--max-steps", 1500)["summary"]
    assert_counts(summary, multiply_adds=1, loads=2, lanes=1, accumulators=1)
    assert summary["advice"][0].startswith("B is read down its columns")
    assert summary["advice"][0].endswith("swap the j and k loops")
    assert summary["speed"]["shape"] == "24x32x40"
    assert min(summary["speed"]["kernel_gops"], summary["speed"]["library_gops"]) > 0


def test_the_same_loops_over_a_transposed_b_are_in_order(explain, kernel):
    summary = explain(kernel(dot_products("B[j * K + k]")), "--transpose-b")["summary"]
    assert advises(summary, "scalar")
    assert not advises(summary, "is read")
    assert summary["speed"]["kernel_gops"] > 0


def test_a_wrong_kernel_gets_no_speed_and_is_told_why(glassmm, kernel):
    text = glassmm("explain", kernel(dot_products(first_k=1)), "--update", "set").stdout
    assert "not timed" in text
    assert "result is wrong" in " ".join(text.split())
    assert "Gop/s" not in text


MASKED = f"""
    #include <immintrin.h>
    {SIGNATURE} {{
        for (int i = 0; i < M; i++)
            for (int j = 0; j < N; j += STEP) {{
                __m256i on = _mm256_cmpgt_epi32(_mm256_set1_epi32(N - j < STEP ? N - j : STEP),
                                                _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
                __m256 sum = _mm256_setzero_ps();
                for (int k = 0; k < K; k++)
                    sum = _mm256_fmadd_ps(_mm256_set1_ps(A[i * K + k]),
                                          _mm256_maskload_ps(B + k * N + j, on), sum);
                _mm256_maskstore_ps(C + i * N + j, on, sum);
            }}
    }}"""


@pytest.mark.parametrize(
    ("step", "shape", "useful", "advice"),
    [(2, "2x16x4", 2, ["j steps by 2"]), (8, "2x2x20", 2, ["at 2x2x20"]), (8, "2x2x3", 2, [])],
)
def test_idle_lanes_are_laid_to_their_cause(explain, kernel, need, step, shape, useful, advice):
    need("avx2")
    summary = explain(kernel(MASKED), f"-DSTEP={step}", "--shape", shape)["summary"]
    assert_counts(summary, lanes=8, useful_lanes=useful)
    assert [text.split(",")[0] for text in summary["advice"] if "lanes reach C" in text] == advice


def test_a_shape_that_the_user_did_not_choose_costs_no_lanes(explain, kernel, need):
    need("avx2")
    summary = explain(kernel(MASKED), "-DSTEP=8")["summary"]
    assert summary["counts"]["useful_lanes"] in (None, 8)
    assert_counts(summary, lanes=8, terms=8)


def test_an_emulated_kernel_shows_its_tiles_and_no_speed(explain, need):
    need("sme2")
    call = ["--args", "M,K,N,A,B,scratch,C", "--type", "f32", "--scratch-bytes", "512*K"]
    summary = explain(BAREMETAL / "four_tiles.S", *call, "--vl", 128, "--shape", "8x8x6")["summary"]
    assert_counts(summary, multiply_adds=4, tiles_used=4, lanes=16, useful_lanes=16, terms=64)
    assert (summary["advice"], summary["speed"]) == ([], None)


def test_gathers_down_columns_are_counted_against_multiplies(explain, need, shared):
    need("avx512")
    call = ["--args", "A,B,C", "--type", "i32", "--shape", "1000x1000x1000", "--max-steps", 3000]
    summary = explain(shared / "cases/knl_listing.s", *call)["summary"]
    assert_counts(summary, multiply_adds=4, gathers=8, loads=4, shuffles=4, spills=0, terms=64)
    assert summary["advice"] == [
        "B is read down its columns, so 8 gathers feed 4 multiplies: swap the j and k loops"
    ]
