"""What trace tells the user beside the steps is true of that run."""

import json

import pytest

LONG_DOUBLE = """
void mm(int M, int N, int K, const T *A, const T *B, T *C) {
    for (int i = 0; i < M; i++)
        for (int j = 0; j < N; j++) {
            long double sum = 0;
            for (int k = 0; k < K; k++)
                sum += (long double)A[i * K + k] * B[k * N + j];
            C[i * N + j] = sum;
        }
}
"""


@pytest.mark.parametrize(("element", "level"), [("float", "-O2"), ("double", "-O0"), ("int", "-O2")])
def test_sums_made_on_the_x87_count_as_unexplained(trace, need, kernel, element, level):
    need("x86")
    steps, summary = trace(kernel(LONG_DOUBLE), f"-DT={element}", f"--cflags={level}", "--shape", "2x3x2")
    stores = [write for step in steps for write in step["writes"] if write["to"] == "memory"]
    assert sum("?" in write["labels"] for write in stores) >= 2 * 3
    assert summary["unexplained"] >= 2 * 3


def test_the_wrapper_of_a_built_in_back_end_has_no_place(trace, need):
    need("x86")
    steps, _ = trace("--builtin", "portable", "--max-steps", 3)
    assert [step["file"] for step in steps] == [None] * 3


@pytest.mark.parametrize("shape", ["32x32x32", "32x32x31", "8x64x64", "7x70x70"])
def test_the_note_on_neon_comes_just_when_no_outer_product_runs(glassmm, need, shape):
    need("sme2")
    result = glassmm("trace", "--builtin", "sme2", "--shape", shape, "--format", "jsonl", "--steps", "..4000")
    steps = map(json.loads, result.stdout.splitlines())
    streams = any(step.get("asm", "").startswith("smstart") for step in steps)
    assert (f"multiplies {shape} with NEON" in result.stderr) != streams


@pytest.mark.parametrize(
    ("kind", "shape", "noted"),
    [("i32", "64x128x80", True), ("i32", "63x128x80", False), ("f32", "64x128x80", False)],
)
def test_integer_arithmetic_beyond_the_labels_is_announced(glassmm, need, kind, shape, noted):
    need("avx2")
    result = glassmm("trace", "--builtin", "avx2", "--type", kind, "--shape", shape, "--max-steps", 3)
    assert ("labels cannot follow" in result.stderr) == noted


@pytest.mark.parametrize("option", ["--at=A=0,B=40,C=80", "--cpu=cpu0", "--call=2"])
def test_a_missing_file_is_blamed_and_not_its_options(glassmm, option):
    result = glassmm("trace", "mistyped", "--shape", "2x2x2", option, status=2)
    assert "cannot read mistyped: No such file" in result.stderr


def test_an_address_that_is_never_reached_is_named_once(glassmm, kernel):
    name = kernel("1 clk IT (1) 00001000 d503201f O EL0t_n : NOP\n", "run.tarmac")
    assert "never reaches 0x12: " in glassmm("trace", name, "--function", "0x12", status=2).stderr


LOAD = """
1 clk IT (1) 00001000 bd400000 O EL0t_n : LDR s0,[x0]
1 clk MR4 00008004:000000008004 3f800000
1 clk R q0 0000000000000000000000003f800000
"""


@pytest.mark.parametrize(("address", "is_noted"), [("8000", False), ("8008", True), ("7ff4", True)])
def test_addresses_that_nothing_touches_are_noted(glassmm, kernel, address, is_noted):
    at = f"A={address},B=9000,C=a000"
    result = glassmm("trace", kernel(LOAD, "run.tarmac"), "--shape", "2x2x2", "--at", at)
    assert ("check their addresses" in result.stderr) == is_noted


def test_steps_past_the_end_are_said_to_be(glassmm, kernel):
    assert "ends before step 2." in glassmm("trace", kernel(LOAD, "run.tarmac"), "--steps", "2..").stdout


@pytest.mark.parametrize("options", [[], ["--vl", 256]])
def test_a_vector_length_for_x86_code_is_said_to_be_ignored(glassmm, kernel, need, options):
    need("x86")
    result = glassmm("trace", kernel(LONG_DOUBLE), "-DT=float", "--shape", "1x1x1", *options)
    assert result.stderr.count("--vl is ignored") == bool(options)


@pytest.mark.parametrize(
    ("at", "culprit"),
    [
        ("A=8000,B=9000,C=800c", "A (0x8000..0x800f) overlaps C (0x800c..0x801b)"),
        ("A=8000,B=900c,C=9000", "B (0x900c..0x901b) overlaps C (0x9000..0x900f)"),
        ("A=8000,B=9000,C=800c,lda=4,ldc=4", "A (0x8000..0x8017) overlaps C (0x800c..0x8023)"),
        ("A=8000,B=8000,C=8010", None),
        ("A=8000,B=9000,C=8008,lda=4,ldc=4", None),  # two blocks of one wider matrix
    ],
)
def test_an_input_may_share_no_element_with_c(glassmm, kernel, at, culprit):
    name = kernel(LOAD, "run.tarmac")
    result = glassmm("trace", name, "--shape", "2x2x2", "--at", at, status=2 if culprit else 0)
    assert culprit in result.stderr if culprit else "A[0][1]" in result.stdout or "B[0][1]" in result.stdout
