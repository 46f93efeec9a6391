"""Whole listings, and the questions that their readers asked."""

import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
KNL_OPTIONS = ["--args", "A,B,C", "--type", "i32", "--shape", "1000x1000x1000"]
UNTIMED = ["--line", "1..99999"]  # every instruction, without the summary
FUSED_BY_FMA4 = """
    void mm(int M, int N, int K, const float *A, const float *B, float *C)
    {
        for (int i = 0; i < M; i++)
            for (int j = 0; j < N; j++) {
                float sum = 0;
                for (int k = 0; k < K; k++)
                    __asm__("vfmaddss %0, %1, %2, %0" : "+x"(sum) : "x"(A[i * K + k]), "x"(B[k * N + j]));
                C[i * N + j] = sum;
            }
    }
"""


def of_kind(report, kind):
    return [i for i in report["instructions"] if i["group_kind"] == kind]


def results(report, mnemonic):
    return [i["result"] for i in report["instructions"] if i["asm"].split()[0] == mnemonic]


def hot_loop(report):
    loop = report["loops"][report["summary"]["loop"]]
    return loop["over"], loop["advance"], loop["passes_each"]


def assert_gathers_columns(report):
    """What holds of either compiler's triple loop for Knights Landing."""
    assert report["undescribed"] == 0
    loop = report["loops"][of_kind(report, "gather")[0]["loop"]]
    assert (loop["over"], loop["advance"], loop["passes_each"]) == ("k", 64, 15)
    rows = ["k..k+7", *(f"k+{first}..k+{first + 7}" for first in range(8, 64, 8))]
    assert sorted(results(report, "vpgatherqd")) == sorted(f"B[{some}][j]" for some in rows)
    assert len(of_kind(report, "gather-mask")) == 8
    assert of_kind(report, "join-halves")[0]["result"] == "B[k..k+15][j]"
    # Of each of two wide multiplies, the high half's three steps and the addition of it.
    idle = [i["asm"].split()[0] for i in of_kind(report, "wide-multiply") if i["idle"]]
    assert idle == 2 * ["vpsrlq", "vpmuludq", "vpsllq", "vpaddq"]
    folding = of_kind(report, "horizontal-sum")
    assert "16 -> 8 -> 4 -> 2 -> 1" in folding[0]["group"]
    assert folding[-1]["result"] == "C[i][j]{k=0..959}"
    assert [i["result"] for i in of_kind(report, "store-sums")] == ["C[i][j]{k=0..999}"]


def test_the_posters_questions_are_answered_at_the_files_own_lines(explain, shared, need):
    need("avx512")
    report = explain(shared / "cases/knl_listing.s", *KNL_OPTIONS)
    assert_gathers_columns(report)
    at = {i["line"]: i for i in report["instructions"]}
    answers = [
        (110, "note", "zmm10 holds row numbers k+8..k+15"),
        (110, "result", "byte offsets of rows k+8..k+15"),
        (110, "first", "32000, 36000 ... 60000"),
        (114, "note", "adds the address of B: from here the lanes are pointers"),
        (116, "note", "r11 holds j"),
        (117, "result", "4*j, the byte offset of column j"),
        *((line, "note", f"{16 * ((line - 124) // 2)} rows further on") for line in range(126, 132)),
        (133, "note", "zmm14 holds 8 addresses, &B[k+8..k+15][j]"),
        (133, "result", "B[k+8..k+15][j]"),
        (135, "note", "zmm15 holds 8 addresses, &B[k..k+7][j]"),
        (136, "result", "B[k..k+15][j]"),
        (169, "description", "picks 128-bit blocks 2,3,0,0"),
        (173, "description", "picks lanes 2,3,2,3 within each 128-bit block"),
        (176, "note", "only lane 0 is used"),
        (176, "result", "C[i][j]{k=0..959}"),
    ]
    for line, field, words in answers:
        assert words in at[line][field], line
    assert [line for line in at if at[line]["idle"]] == [111, 112, 113, 115, 120, 121, 122, 124]
    for line, words in [(111, "high halves were zero"), (132, "clears the mask"), (134, "clears the mask")]:
        assert words in report["groups"][at[line]["group_index"]]["reason"], line
    remainder = report["loops"][of_kind(report, "scalar-remainder")[0]["loop"]]
    assert remainder["advance"] * remainder["passes_each"] == 40
    assert hot_loop(report) == ("k", 64, 15)
    advice = report["summary"]["advice"][0]
    assert advice == "B is read down its columns, so 8 gathers feed 4 multiplies: swap the j and k loops"


def test_clangs_triple_loop_gets_the_same_answers(explain, need):
    need("avx512")
    source = ROOT / "examples/kernels/triple_loop.c"
    options = ["--cc", "clang-14", "--cflags", "-O3 -march=knl", "--max-steps", 4000, *UNTIMED]
    assert_gathers_columns(explain(source, *options, *KNL_OPTIONS))


@pytest.mark.parametrize(
    ("name", "blocks"),
    [
        ("one_tile.c", ["C[i..i+3][j..j+3]"]),
        ("four_tiles.S", [f"C[{i}][{j}]" for i in ("i..i+3", "i+4..i+7") for j in ("j..j+3", "j+4..j+7")]),
    ],
)
def test_the_bare_metal_kernels_pack_through_za_and_add_outer_products(explain, need, name, blocks):
    need("sme2")
    report = explain(ROOT / "examples/baremetal" / name, "--vl", 128, "--shape", "19x21x6")
    assert (report["static"], report["undescribed"]) == (False, 0)
    assert hot_loop(report) == ("k", 1, 6)
    assert results(report, "fmopa") == [block + "{k'=0..k}" for block in blocks]
    assert {"A[i][k..k+3]", "A[i..i+3][k]"} <= {i["result"] for i in of_kind(report, "za-transposition")}
    assert of_kind(report, "store-sums")[0]["result"] == "C[i][j..j+3]{k=0..5}"
    assert {"enter-streaming", "predicated-tail", "outer-product"} <= {g["kind"] for g in report["groups"]}
    counts = report["summary"]["counts"]
    assert (counts["tiles_used"], counts["tiles"]) == (len(blocks), 4)


def test_the_tutorials_fragment_is_an_outer_product_in_a_loop(explain, shared):
    report = explain(shared / "cases/sme_loop.lst")
    assert (report["static"], report["undescribed"], len(report["loops"])) == (True, 0, 1)
    assert [i["asm"].split()[0] for i in of_kind(report, "outer-product")] == ["ld1w", "ld1w", "fmopa"]


def test_every_instruction_of_the_sample_kernels_is_described(explain, shared, need):
    need("x86")
    need("sme2")
    for case in json.loads((shared / "kernels/cases.json").read_text()):
        if not case["file"].endswith(".cl"):
            report = explain(shared / "kernels" / case["file"], "--static", *UNTIMED)
            assert report["undescribed"] == 0, case["file"]


def test_the_default_shape_moves_every_index_of_a_masked_kernel(explain, gallery, need):
    need("avx512")
    report = explain(gallery / "avx512_mask_off_by_one.c", *UNTIMED)
    assert {loop["over"] for loop in report["loops"]} == {"i", "j", "k"}


def test_the_librarys_kernel_is_found_behind_its_dispatch(explain, need):
    need("avx2")
    report = explain("--builtin", "avx2", "--shape", "12x32x11")
    assert report["undescribed"] == 0
    assert hot_loop(report)[0] == "k"
    assert report["summary"]["counts"]["lanes"] == 8


def test_an_extension_that_the_cpu_lacks_gives_a_static_explanation(explain, kernel, need):
    need("avx2")
    if "fma4" in Path("/proc/cpuinfo").read_text().split():
        pytest.skip("this CPU has FMA4")
    report = explain(kernel(FUSED_BY_FMA4), "--shape", "2x3x5")
    (refused,) = (i for i in report["instructions"] if "vfmaddss" in i["asm"])
    if report["run"] and refused["executions"]:
        pytest.skip("this CPU runs FMA4 without saying so, as the first Zen does")
    assert report["static_reason"].startswith(f"this CPU refuses vfmaddss (line {refused['line']})")
    assert max(loop["depth"] for loop in report["loops"]) == 3


def test_a_deliberate_trap_is_a_fault_and_no_missing_extension(glassmm, kernel, need):
    need("x86")
    source = re.sub(r"__asm__\(.*", '__asm__ volatile("ud2");', FUSED_BY_FMA4)
    text = glassmm("explain", kernel(source), "--shape", "2x3x5").stdout
    assert "which faulted after" in text
    assert re.search(r"measured +not timed: at 2x3x5 the kernel does not return", text)
