"""What a run shows of each loop and instruction. The expected labels are worked out from the source."""

import itertools
import re
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
GATHERED = HERE / "kernels/gathered_columns.s"
BAREMETAL = HERE.parents[1] / "examples/baremetal"
SIGNATURE = (
    "void mm(int M, int N, int K, const float *restrict A, const float *restrict B, float *restrict C)"
)
HEADS = {index: f"for (int {index} = 0; {index} < {size}; {index}++)" for index, size in ("iM", "jN", "kK")}


def nest(explanation):
    return [
        (loop["over"], loop["advance"], loop["passes_each"])
        for loop in explanation["loops"]
        if loop["passes"]
    ]


def results(explanation):
    return {instruction["result"] for instruction in explanation["instructions"]}


def marked(explanation):
    """The instructions of gathered_columns.s, by the names in its comments."""
    by_line = {instruction["line"]: instruction for instruction in explanation["instructions"]}
    marks = (re.search(r"\S\s+# @ (.*)", text) for text in GATHERED.read_text().splitlines())
    return {mark[1]: by_line[line] for line, mark in enumerate(marks, 1) if mark}


@pytest.fixture
def gathered(explain, need):
    need("avx2")
    call = ["--args", "A,B,C", "--type", "i32", "--shape", "30x50x52"]
    return lambda steps: explain(GATHERED, *call, "--max-steps", str(steps))


@pytest.fixture
def explain_source(explain, tmp_path):
    def run(body, *options, before=""):
        (tmp_path / "mm.c").write_text(f"{before}\n{SIGNATURE}\n{{\n{body}\n}}\n")
        return explain(tmp_path / "mm.c", "--function", "mm", *options)

    return run


def test_address_vectors_are_followed_from_row_numbers_to_elements(gathered):
    at = marked(gathered(2000))
    expected = {
        "offsets": ("byte offsets of rows k+4..k+7", "ymm10 holds row numbers k+4..k+7"),
        "base": ("&B[k+4..k+7][0]", "adds the address of B: from here the lanes are pointers"),
        "column": ("j", None),
        "column offset": ("4*j, the byte offset of column j", "ymm15 holds j"),
        "addresses": ("&B[k+4..k+7][j]", "adds 4*j, the byte offset of column j"),
        "eight rows": ("1600 x4", "the bytes in 8 rows of B"),
        "further": ("&B[k+8..k+11][j]", "8 rows further on"),
        "mask": ("all lanes on", None),
        "gather": ("B[k+4..k+7][j]", "ymm14 holds 4 addresses, &B[k+4..k+7][j]"),
        "join": ("B[k..k+7][j]", None),
        "multiply": ("A[i][k..k+7]*B[k..k+7][j]", None),
        "accumulate": ("C[i][j]{k'=0..k+8:8}..{k'=7..k+15:8}", None),
        "two sums": ("C[i][j]{k=0..46:2}..{k=1..47:2}", "only lanes 0..1 are used"),
        "one sum": ("C[i][j]{k=0..47}", "only lane 0 is used"),
        "element offset": ("element offset of B[k][j]", "r11 holds j"),
        "scalar sum": ("C[i][j]{k'=0..k}", None),
        "store": ("C[i][j]{k=0..51}", "stored in C[i][j]"),
    }
    assert {name: (at[name]["result"], at[name]["note"]) for name in expected} == expected
    assert at["offsets"]["first"] == "800, 1000 ... 1400"
    assert "ymm14 before: &B[4..7][0] (&B[k+4..k+7][j])" in at["gather"]["operands"]
    assert (at["gather"]["matrix"], at["gather"]["along"]) == ("B", "k")
    assert (at["one sum"]["useful_lanes"], at["one sum"]["lanes"]) == (1, 4)


def test_a_gathers_note_names_its_index_and_not_what_its_destination_held(explain, need, tmp_path):
    need("avx2")
    stale = GATHERED.read_text().replace(
        "vpgatherqd xmm0, [ymm14", "vmovdqa ymm0, ymm11; vpgatherqd xmm0, [ymm14"
    )
    (tmp_path / "stale.s").write_text(stale)
    call = ["--args", "A,B,C", "--type", "i32", "--shape", "30x50x52", "--max-steps", "500"]
    assert marked(explain("stale.s", *call))["gather"]["note"] == "ymm14 holds 4 addresses, &B[k+4..k+7][j]"


def test_high_halves_are_idle_but_an_index_that_has_not_moved_yet_is_not(gathered):
    explanation = gathered(2000)
    at = marked(explanation)
    idle = [instruction for instruction in explanation["instructions"] if instruction["idle"]]
    assert idle == [at[name] for name in ("high half", "high product", "high back", "high added")]
    assert (at["row offset"]["result"], at["row offset"]["first"]) == (None, "0")


def test_a_cut_run_claims_only_the_counts_that_it_saw(gathered):
    assert nest(gathered(2000)) == [("i", None, None), ("j", 1, None), ("k", 16, 3), ("k", 1, 4)]
    longer = gathered(9000)
    assert nest(longer) == [("i", 1, None), ("j", 1, 50), ("k", 16, 3), ("k", 1, 4)]
    assert marked(longer)["row offset"]["result"] == "208*i, the byte offset of row i"


def test_two_loops_that_never_came_round_are_given_no_index(gathered):
    explanation = gathered(110)
    assert nest(explanation) == [(None, None, None), (None, None, None), ("k", 16, None)]
    assert marked(explanation)["gather"]["result"] == "B[k+4..k+7][0]"


@pytest.mark.parametrize("order", ["".join(order) for order in itertools.permutations("ijk")])
def test_loops_get_their_indexes_in_any_order(explain_source, order):
    body = " ".join(HEADS[index] for index in order) + " C[i * N + j] += A[i * K + k] * B[k * N + j];"
    # Without optimisation the loops are tested at the top, and every index lives in the stack.
    explanation = explain_source(body, "--shape", "3x4x5", "--cflags", "-O0" if order < "jki" else "-O1")
    assert nest(explanation) == [(index, 1, {"i": 3, "j": 4, "k": 5}[index]) for index in order]
    assert {"A[i][k]*B[k][j]", "C[i][j]{k'=0..k} + C0[i][j]"} <= results(explanation)


def test_a_blocks_sum_starts_where_the_outer_loop_stands(explain_source):
    body = f"""for (int block = 0; block < K; block += 4) {HEADS["i"]} {HEADS["j"]} {{
        float sum = 0;
        for (int k = block; k < K && k < block + 4; k++) sum += A[i * K + k] * B[k * N + j];
        C[i * N + j] += sum;
    }}"""
    explanation = explain_source(body, "--shape", "2x3x10", "--cflags", "-O0")
    assert nest(explanation) == [("k", 4, 3), ("i", 1, 2), ("j", 1, 3), ("k", 1, None)]
    # The last block is short, so no one range is true of the sum that is added to C.
    assert {"C[i][j]{k'=kk..k}", "a partial sum of C[i][j]"} <= results(explanation)


def test_a_called_function_is_labelled_by_its_callers_loops(explain_source):
    dot = f"""__attribute__((noinline)) static float dot(int N, int K, const float *a, const float *b)
        {{ float sum = 0; {HEADS["k"]} sum += a[k] * b[k * N]; return sum; }}"""
    body = f"{HEADS['i']} {HEADS['j']} C[i * N + j] = dot(N, K, &A[i * K], &B[j]);"
    explanation = explain_source(body, "--shape", "2x3x5", "--cflags", "-O1", before=dot)
    assert nest(explanation) == [("i", 1, 2), ("j", 1, 3), ("k", 1, 5)]
    assert {"C[i][j]{k'=0..k}", "C[i][j]{k=0..4}"} <= results(explanation)


def test_an_index_that_wraps_is_not_generalised(explain_source):
    body = f"""{HEADS["i"]} {HEADS["j"]} {{
        float sum = 0;
        {HEADS["k"]} sum += A[i * K + k] * B[k * N + (j + k) % N];
        C[i * N + j] = sum;
    }}"""
    explanation = explain_source(body, "--shape", "2x3x5", "--cflags", "-O0", "--update", "set")
    assert not [result for result in results(explanation) if result and re.search(r"B\[\S*\]\[j", result)]
    assert "an element of B" in results(explanation)


def test_packing_and_outer_products_are_labelled_through_za(explain, need):
    need("sme2")
    call = ["--args", "M,K,N,A,B,scratch,C", "--type", "f32", "--vl", "128", "--shape", "15x14x6"]
    explanation = explain(BAREMETAL / "four_tiles.S", "--function", "matmul_four_tiles", *call)
    packing, multiplying = [("k", 4, 2), ("i", 1, 4), ("k", 1, 4)], [("j", 8, 2), ("k", 1, 6), ("i", 1, 4)]
    assert nest(explanation) == [("i", 8, 2), *packing, *multiplying]
    products = [each for each in explanation["instructions"] if each["asm"].startswith("fmopa")]
    assert [each["result"] for each in products] == [
        f"C[{rows}][{columns}]{{k'=0..k}}"
        for rows in ("i..i+3", "i+4..i+7")
        for columns in ("j..j+3", "j+4..j+7")
    ]
    assert [each["partial"] for each in products] == [False, True, True, True]
    assert {"A[i][k..k+3]", "A[i+4..i+7][k]", "the first 2 to 4 of 4 lanes on"} <= results(explanation)


def test_passes_that_take_foreign_terms_count_against_a_label(explain_source):
    body = f"""{HEADS["i"]} {HEADS["j"]} {{
        float sum = 0;
        {HEADS["k"]} sum += A[i * K + k] * B[(i == 2 ? K - 1 - k : k) * N + j];
        C[i * N + j] = sum;
    }}"""
    explanation = explain_source(body, "--shape", "3x2x4", "--cflags", "-O0", "--update", "set")
    assert not {"B[k][j]", "&B[k][j]", "A[i][k]*B[k][j]"} & results(explanation)
    assert "an element of B" in results(explanation)


GATHER_ROW = """
    .globl mm
    mm:
    mov $7, %eax
    kmovw %eax, %k1
    vpxord %zmm1, %zmm1, %zmm1
    vgatherdps (%rsi,%zmm1,4), %zmm0{%k1}
    vmulss (%rdi), %xmm0, %xmm0
    vmovss %xmm0, (%rdx)
    ret
"""
LOAD_ROW = """
    .globl mm
    mm:
    ptrue p0.s, vl1
    ldr s1, [x0]
    nop
    ld1w {z0.s}, p0/z, [x1]
    fmul s0, s0, s1
    str s0, [x2]
    ret
"""


@pytest.mark.parametrize(
    ("target", "source", "lines"),
    [
        ("avx512", GATHER_ROW, ["k1 before: lanes 0..2 of 16 on", "k1 after: all lanes off"]),
        ("sve", LOAD_ROW, ["before: lane 0 of 16 on"]),
    ],
    ids=["avx512", "sve"],
)
def test_a_mask_is_worded_alike_before_and_after(glassmm, kernel, need, target, source, lines):
    need(target)
    call = ["--target", target, "--args", "A,B,C", "--type", "f32", "--shape", "1x1x1"]
    text = glassmm("explain", kernel(source, "mm.s"), *call, "--line", 6).stdout
    assert [line for line in lines if line not in text] == []
