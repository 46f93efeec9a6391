"""What `glassmm explain` chooses to do with its input, and how its report reads."""

import os
import pty
import re
import subprocess

import pytest

ALONG_J = """
    void mm(int M, int N, int K, const float *restrict A, const float *restrict B, float *restrict C)
    {
        for (int i = 0; i < M; i++)
            for (int k = 0; k < K; k++)
                for (int j = 0; j < N; j++)
                    C[i * N + j] += A[i * K + k] * B[k * N + j];
    }
"""
ALONG_K = """
    void mm(int M, int N, int K, const float *A, const float *B, float *C)
    {
        for (int i = 0; i < M; i++)
            for (int j = 0; j < N; j++) {
                float sum = 0;
                for (int k = 0; k < K; k++)
                    sum += A[i * K + k] * B[k * N + j];
                C[i * N + j] = sum;
            }
    }
"""
UNSET_SUM = """
    #include <xmmintrin.h>
    void mm(int M, int N, int K, const float *A, const float *B, float *C)
    {
        for (int i = 0; i < M; i++)
            for (int j = 0; j < N; j += 4) {
                float part[4];
                _mm_storeu_ps(part, _mm_setzero_ps());
                for (int k = 0; k < K; k++)
                    _mm_storeu_ps(part, _mm_loadu_ps(part) + _mm_loadu_ps(B + k * N + j) * A[i * K + k]);
                for (int l = 0; l < 4; l++)
                    C[i * N + j + l] = part[l];
            }
    }
"""
FRAGMENT = """
    1000: mulps xmm1, xmm2
    1003: addps xmm0, xmm1
    1006: dec rcx
    1009: jne 1000
    100b: rdtscp
"""


def mnemonics(lines):
    return [word for word in (line.split()[0] for line in lines) if not re.match("nop|data16|cs$|xchg", word)]


def test_the_code_is_what_the_compiler_gives_unaided(explain, kernel, need, tmp_path):
    need("avx2")
    flags = ["-O3", "-march=x86-64-v3", "-fno-strict-aliasing"]
    subprocess.run(["gcc", *flags, "-c", kernel(UNSET_SUM), "-o", "own.o"], cwd=tmp_path, check=True)
    dump = subprocess.check_output(
        ["objdump", "-dMintel", "--no-show-raw-insn", tmp_path / "own.o"], text=True
    )
    own = mnemonics(re.findall(r"^ +\w+:\t(.*)", dump, re.MULTILINE))
    report = explain("mm.c", "--cflags", " ".join(flags), "--shape", "2x8x3", "--multiple-of", "N=4")
    listed = mnemonics(i["asm"] for i in report["instructions"])
    assert not report["static"]
    assert len(listed) == len(own)
    assert [word for word in listed if word[0] == "v"] == [word for word in own if word[0] == "v"]


def test_the_default_shape_repeats_the_vector_loop_and_runs_its_tails(explain, kernel, need):
    need("avx2")
    report = explain(kernel(ALONG_J), "--cflags", "-O3 -march=x86-64-v3")
    products = [i for i in report["instructions"] if "fmadd" in i["asm"]]
    for kind in ("ps ymm", "ps xmm", "ss xmm"):
        assert any(i["executions"] for i in products if kind in i["asm"]), kind
    hot = report["loops"][report["summary"]["loop"]]
    assert (hot["over"], hot["advance"]) == ("j", 8)
    assert hot["passes_each"] >= 2
    assert not report["run"]["truncated"]


def test_a_run_that_is_cut_short_says_so(glassmm, kernel, need):
    need("x86")
    text = glassmm("explain", kernel(ALONG_K), "--shape", "3x4x50", "--max-steps", 100).stdout
    assert "From a run at 3x4x50: its first 100 instructions" in text
    assert "not reached before the run stopped" in text
    assert re.search(r"\| +[a-z]? +- \w", text)


def test_static_runs_nothing(explain, kernel, need, tmp_path):
    need("x86")
    source = kernel(ALONG_K.replace("float sum = 0;", 'float sum = 0; int creat(); creat("ran", 0600);'))
    report = explain(source, "--static")
    assert (report["static"], report["static_reason"], report["run"]) == (True, "--static was given", None)
    assert max(loop["depth"] for loop in report["loops"]) == 3
    assert not (tmp_path / "ran").exists()


def test_a_listing_is_static_and_marks_what_it_cannot_describe(glassmm, explain, kernel):
    name = kernel(FRAGMENT.replace("rdtscp", "frobnicate xmm0"), "part.lst")
    report = explain(name)
    assert report["static"]
    assert [i["line"] for i in report["instructions"] if not i["description"]] == [5]
    assert report["undescribed"] == 1
    text = glassmm("explain", name).stdout
    assert "Static: a listing cannot be run" in text
    assert re.search(r"^5 +\? frobnicate +xmm0 +\(no description\)$", text, re.MULTILINE)


def test_assembly_that_cannot_be_called_is_read(explain, kernel, need):
    need("x86")
    name = kernel(".L3:\n  mulps %xmm2, %xmm1\n  addps %xmm1, %xmm0\n  decq %rcx\n  jne .L3\n", "part.s")
    report = explain(name)
    assert report["static"]
    assert [i["line"] for i in report["instructions"]] == [2, 3, 4, 5]
    assert [(loop["first"], loop["last"]) for loop in report["loops"]] == [(2, 5)]


def test_a_position_independent_program_is_run_on_its_own_data(explain, kernel, need, tmp_path):
    need("x86")
    main = """
    float a[10], b[15], c[6];
    int main(void)
    {
        for (int i = 0; i < 15; i++)
            a[i % 10] = b[i] = i + 1;
        mm(2, 3, 5, a, b, c);
    }
    """
    subprocess.run(
        ["cc", "-O1", "-fno-inline", "-g", "-fPIE", "-pie", kernel(ALONG_K + main)], cwd=tmp_path, check=True
    )
    report = explain("a.out", "--function", "mm")
    assert report["run"]["shape"] == "2x3x5"
    assert [i["executions"] for i in report["instructions"] if "mulss" in i["asm"]] == [2 * 3 * 5]


def test_line_counts_instructions_and_with_a_file_source_lines(glassmm, explain, kernel, need):
    need("x86")
    arguments = [kernel(ALONG_K), "--shape", "2x3x5"]
    of_source = explain(*arguments, "--line", "mm.c:7")["instructions"]
    assert {i["source_line"] for i in of_source} == {7}
    (multiply,) = (i for i in of_source if "mulss" in i["asm"])
    text = glassmm("explain", *arguments, "--line", multiply["line"]).stdout
    assert re.findall(r"^line \d+  (\w+)", text, re.MULTILINE) == ["mulss"]
    for words in ("A[i][k]*B[k][j]", "30 times", "sum += A[i * K + k] * B[k * N + j];", "over k", "addss"):
        assert words in text


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["part.lst", "--line", "x"], "bad --line 'x'"),
        (["part.lst", "--line", "4..2"], "bad --line '4..2'"),
        (["part.lst", "--line", "40"], "the nearest that has is 5"),
        (["part.lst", "--line", "other.c:1"], "no instruction comes from a file named other.c"),
        (["part.lst", "mm.c"], "a listing is read alone"),
        (["mm.c", "--static", "--line", "999"], "--line FILE:N names a source line"),
        (["mm.c", "--args", "A,B,C"], "--static explains the code without running it"),
        (["broken.c"], "broken.c does not compile"),
        (["absent.c"], "cannot read absent.c"),
    ],
)
def test_bad_input_is_refused_with_its_cause(glassmm, kernel, need, arguments, words):
    need("x86")
    kernel(ALONG_K)
    kernel(FRAGMENT, "part.lst")
    kernel("void mm(", "broken.c")
    result = glassmm("explain", *arguments, status=2)
    assert words in result.stderr
    assert not result.stdout


def test_the_report_fits_120_columns_and_users_text_stays_text(glassmm, kernel, need):
    need("x86")
    source = ALONG_K.replace("B[k * N + j];", "B[k * N + j]; /* \x1b[2J " + "word " * 40 + "*/")
    text = glassmm("explain", kernel(source), "--shape", "2x3x5").stdout
    assert "\\x1b[2J" in text
    assert "\x1b" not in text
    assert max(map(len, text.splitlines())) <= 120
    assert not re.search(" $", text, re.MULTILINE)


def test_a_terminal_gets_the_same_words_in_colour(glassmm, kernel):
    name = kernel(FRAGMENT, "part.lst")
    leader, follower = pty.openpty()
    glassmm("explain", name, "--line", 1, stdout=follower, env={"TERM": "xterm", "NO_COLOR": ""})
    shown = os.read(leader, 1 << 16).decode().replace("\r", "")
    os.close(leader)
    os.close(follower)
    assert "\x1b[1m" in shown
    assert re.sub("\x1b\\[[0-9;]*m", "", shown) == glassmm("explain", name, "--line", 1).stdout
