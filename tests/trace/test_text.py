"""The text and JSON lines of `glassmm trace`, and its filters, on kernels whose every step is known."""

import json
import os
import pty
import re
import struct

import pytest

# Each instruction is on the line with its step's number plus 2.
ROW = """
    .globl mm
    mm:
    movups (%rsi), %xmm1
    movups 16(%rsi), %xmm2
    movups (%rdi), %xmm3
    pshufd $0, %xmm3, %xmm4
    pshufd $0x55, %xmm3, %xmm5
    mulps %xmm4, %xmm1
    mulps %xmm5, %xmm2
    addps %xmm2, %xmm1
    mov $7, %eax
    movups %xmm1, (%rdx)
    ret
"""
ROW_OPTIONS = ["--args", "A,B,C", "--type", "f32", "--layout", "row", "--update", "set", "--shape", "1x4x2"]
SME = ["--vl", "128", "--shape", "3x6x2"]


@pytest.fixture
def row(kernel, need):
    """A kernel for 1x4x2 alone, and its options."""
    need("x86")
    return [kernel(ROW.replace("movups (%rdi)", "movq (%rdi)"), "mm.s"), *ROW_OPTIONS]


@pytest.fixture
def sme(gallery, need):
    need("sme2")
    return [gallery / "sme2_packed_scratch.c", *SME]


def changes(text):
    """From the number of each step that is shown to its first line, with single spaces."""
    lines = (
        line.split() for line in text.splitlines() if re.match(r" {0,4}\d+ +(\d+ +)?[a-z]\w*\b(?!,)", line)
    )
    return {int(words[0]): " ".join(words) for words in lines}


def squeezed(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_runs_are_folded_and_bookkeeping_is_left_out(glassmm, row):
    shown = changes(glassmm("trace", *row).stdout)
    assert list(shown) == [1, 2, 3, 4, 5, 6, 7, 8, 10]
    assert shown[2].endswith("xmm2 B[1][0..3]")
    assert shown[3].endswith("xmm3 A[0][0..1]")
    assert shown[5].endswith("xmm5 A[0][1] x4")
    assert shown[7].endswith("xmm2 A[0][1]*B[1][0..3]")
    assert shown[10].startswith("10 12 movups")
    assert shown[10].endswith("C[0][0..3] <- C[0][0..3]{k=0..1}")


def test_all_shows_every_instruction(glassmm, row):
    shown = changes(glassmm("trace", *row, "--all").stdout)
    assert list(shown) == list(range(1, 12))
    assert shown[9].endswith("eax 7")


def test_values_are_shown_only_on_request(glassmm, row):
    product = "= " + ", ".join(str(1 * (1 + j) + 2 * (5 + j)) for j in range(4))
    assert squeezed(glassmm("trace", *row, "--fill", "index").stdout).count(product) == 2
    assert not any(line.startswith("=") for line in squeezed(glassmm("trace", *row).stdout))


def test_json_has_the_fixed_fields(trace, row):
    steps, summary = trace(*row, "--fill", "index")
    assert summary == {"steps": 11, "unexplained": 0, "truncated": False}
    assert [(step["step"], step["line"]) for step in steps] == [(n, n + 2) for n in range(1, 12)]
    assert steps[1]["writes"] == [
        {"to": "xmm2", "values": [5, 6, 7, 8], "labels": [f"B[1][{j}]" for j in range(4)]}
    ]
    assert steps[2]["writes"][0]["labels"] == ["A[0][0]", "A[0][1]", None, None]
    assert int(steps[1]["loads"][0]["address"], 16) == int(steps[0]["loads"][0]["address"], 16) + 16
    assert steps[9]["writes"][0]["to"] == "memory"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--register", "zmm2"], [2, 7]),
        (["--register", "RAX,memory"], [9, 10]),
        (["--line", "4..5"], [2, 3]),
        (["--line", "mm.s:8"], [6]),
        (["--line", "m.s:8"], []),
        (["--steps", "7..8"], [7, 8]),
        (["--steps", "..2"], [1, 2]),
        (["--steps", "3..", "--register", "xmm1"], [6, 8]),
        (["--element", "0,2"], [1, 2, 3, 4, 5, 6, 7, 8, 10]),
    ],
)
def test_a_filter_picks_the_same_steps_in_both_formats(glassmm, trace, row, options, expected):
    assert list(changes(glassmm("trace", *row, *options).stdout)) == expected
    assert [step["step"] for step in trace(*row, *options)[0]] == expected


def test_an_element_is_followed_lane_by_lane(glassmm, trace, row):
    shown = changes(glassmm("trace", *row, "--element", "0,2").stdout)
    assert shown[2].endswith("xmm2[2] B[1][2]")
    assert shown[10].endswith("C[0][2] <- C[0][2]{k=0..1}")
    steps, _ = trace(*row, "--element", "0,2")
    assert [step["writes"][0]["feeds"] for step in steps] == [[2], [2], [0, 1], *[[2]] * 6]


def test_an_element_that_was_not_stored_yet_is_followed_as_far_as_it_got(glassmm, row):
    assert max(changes(glassmm("trace", *row, "--element", "0,2", "--max-steps", "9").stdout)) == 8


def test_reaching_max_steps_is_said(glassmm, trace, row):
    assert "--max-steps 4 was reached" in glassmm("trace", *row, "--max-steps", "4").stdout
    assert "Truncated" not in glassmm("trace", *row).stdout
    assert trace(*row, "--max-steps", "4")[1] == {"steps": 4, "unexplained": 0, "truncated": True}
    assert trace(*row, "--steps", "2..3")[1] == {"steps": 3, "unexplained": 0, "truncated": True}


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--register", "za0"], "'za0' is no register of x86"),
        (["--register", "zmm32"], "'zmm32' is no register"),
        (["--line", "9..3"], "no line or range"),
        (["--line", "mm.s:"], "no line or range"),
        (["--steps", "0"], "count from 1"),
        (["--steps", ".."], "no range of steps"),
        (["--element", "1,0"], "C is 1x4"),
    ],
)
def test_a_bad_filter_is_refused_before_any_output(glassmm, row, options, complaint):
    result = glassmm("trace", *row, *options, status=2)
    assert complaint in result.stderr
    assert not result.stdout


def on_a_terminal(glassmm, *arguments, **env):
    ours, theirs = pty.openpty()
    glassmm(*arguments, stdout=theirs, env={"TERM": "xterm", "NO_COLOR": ""} | env)
    text = os.read(ours, 1 << 16).decode()
    os.close(theirs)
    os.close(ours)
    return text.replace("\r\n", "\n")


def test_colour_is_for_terminals_and_changes_no_text(glassmm, row):
    arguments = ["trace", *row, "--steps", "1..3"]
    plain = glassmm(*arguments).stdout
    coloured = on_a_terminal(glassmm, *arguments)
    assert "\x1b" not in plain
    assert "\x1b[" in coloured
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == plain == on_a_terminal(glassmm, *arguments, NO_COLOR="1")


def test_source_lines_are_quoted_as_text(glassmm, kernel, need):
    need("x86")
    name = kernel(
        """
        void mm(int M, int N, int K, const float *A, const float *B, float *C) {
            for (int i = 0; i < M; i++)
                for (int j = 0; j < N; j++) {
                    float sum = 0;
                    for (int k = 0; k < K; k++)
                        sum += A[i * K + k] * B[k * N + j]; /* \x1b[2J %n */
                    C[i * N + j] = sum;
                }
        }
        """,
        'odd "name".c',
    )
    text = glassmm("trace", name, "--shape", "1x1x2").stdout
    assert f"{name}:6  sum += A[i * K + k] * B[k * N + j]; /* \\x1b[2J %n */" in text
    first = glassmm(
        "trace", name, "--shape", "1x1x2", "--format", "jsonl", "--line", "6"
    ).stdout.splitlines()[0]
    assert json.loads(first)["file"] == name


def test_a_masked_store_names_its_cells_and_the_lanes_that_are_off(glassmm, gallery, need):
    need("avx2")
    text = glassmm(
        "trace", gallery / "avx2_column_major_blas.c", "--shape", "6x1x2", "--register", "memory"
    ).stdout
    assert re.search(
        r"C\[4\.\.5\]\[0\] <- +C\[4\.\.5\]\[0\]\{k=0\.\.1\} +lanes 2\.\.3 are off \(ymm\d+\)", text
    )


def test_a_k_register_is_shown_as_lanes(glassmm, kernel, need):
    need("avx512")
    source = """
        .globl mm
        mm:
        mov $7, %eax
        kmovw %eax, %k1
        vmovups (%rsi), %zmm0{%k1}{z}
        vmulps (%rdi){1to16}, %zmm0, %zmm0
        vmovups %zmm0, (%rdx){%k1}
        ret
    """
    shown = changes(glassmm("trace", kernel(source, "mm.s"), *ROW_OPTIONS[:-1], "1x3x1").stdout)
    assert shown[2].endswith("k1 11100000 00000000 lanes 0..2 of 16 are on")
    assert shown[3].endswith("zmm0 B[0][0..2] lanes 3..15 are off (k1)")
    assert shown[5].endswith("C[0][0..2] <- A[0][0]*B[0][0..2] lanes 3..15 are off (k1)")


def test_predicates_and_tiles_say_what_is_off(glassmm, sme):
    text = "\n".join(squeezed(glassmm("trace", *sme).stdout))
    assert re.search(r"p\d\.s 1110 lanes 0\.\.2 of 4 are on", text)
    assert re.search(r"pn\d+\.s 11111100 lanes 0\.\.5 of 8 are on", text)
    assert re.search(
        r"za1\.s C\[0\.\.2\]\[4\.\.5\]\{k=0\.\.1\}\srow 3 is off \(p\d\), columns 2\.\.3 are off", text
    )
    assert "A[0..2][1] from scratch[4..6]" in text
    assert "[4] [5]\n+-" in text
    assert "2 C[2] | k=0..1 k=0..1\nzero: row 3 and columns 2..3" in text


@pytest.mark.parametrize(("chosen", "shown"), [("za0", "za0.s"), ("za1", "za1.s"), ("za1.d", "za[1,9]")])
def test_zeroing_all_of_za_shows_the_chosen_tile(glassmm, sme, chosen, shown):
    lines = squeezed(glassmm("trace", *sme, "--register", chosen).stdout)
    assert {line.partition("{za} ")[2] for line in lines if "zero {za}" in line} == {f"{shown} 0"}


def test_a_grid_of_values_is_headed_by_the_factors(glassmm, sme):
    lines = squeezed(glassmm("trace", *sme, "--register", "za1", "--fill", "index").stdout)
    assert "B[1][4] B[1][5]" in lines
    assert not any("za0.s" in line for line in lines)
    for i in range(3):
        sums = [sum((1 + 2 * i + k) * (1 + 6 * k + j) for k in range(2)) for j in (4, 5)]
        assert f"{i} A[{i}][1] {2 + 2 * i} | {sums[0]} {sums[1]}" in lines


def test_tarmac_without_matrices_ties_cells_to_addresses(glassmm, shared):
    path = shared / "cases" / "fvp_excerpt.tarmac"
    lines = squeezed(glassmm("trace", path).stdout)
    assert "[0x81000780] [0x81000784]" in lines
    records = re.findall(r"ZA0H_S_(\d+) \w*_(\w{8})_(\w{8})$", path.read_text(), re.MULTILINE)
    assert len(records) == 16
    for index, second, first in records:  # lane 0 is rightmost
        head = f"{index} [{0x81000868 + 4 * int(index):#x}] {2 + 2 * int(index)} |"
        (line,) = (line for line in lines if line.startswith(head))
        cells = [float(cell) for cell in line.removeprefix(head).split()]
        assert cells == pytest.approx(struct.unpack(">2f", bytes.fromhex(first + second)), abs=0.01)
