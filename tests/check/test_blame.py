"""A finding names the source line where the fault first takes effect, or none."""

import re
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parent / "data" / "blamed.c"


def marked_lines():
    marked = {}
    for number, line in enumerate(SOURCE.read_text().splitlines(), 1):
        if start := re.match(r"(?:PLAIN\(|void )(\w+)", line):
            lines = marked[start[1]] = []
        if "/* here */" in line:
            lines.append(number)
    return marked


MARKED = marked_lines()


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    """data/blamed.c, compiled once."""
    built = tmp_path_factory.mktemp("blamed") / "blamed.o"
    subprocess.run(["cc", "-g", "-O2", "-c", SOURCE, "-o", built], check=True)
    return built


@pytest.mark.parametrize("function", MARKED)
def test_the_line_is_the_marked_one(check, need, faults, function):
    need("x86")
    shapes = ["--shape=3x5x7", "--shape=2x3x11"] if not function.startswith(("square", "fixed")) else []
    finding = check(faults, "--function", function, *shapes)["findings"][0]
    assert finding["line"] in MARKED[function], finding
    assert Path(finding["file"]).name == SOURCE.name


def test_the_report_quotes_the_line_and_says_what_it_does(glassmm, need, gallery):
    need("x86")
    text = glassmm("check", gallery / "x86_asm_last_row_unwritten.s", status=1).stdout
    assert re.search(r"unwritten\.s:9 +jl +\.Ldone\n +instruction: jl \w+, which leaves the loop", text)


def test_a_call_too_long_to_trace_keeps_its_finding(check, faults):
    finding = check(faults, "--function", "starts_at_one", "--shape", "150x150x150")["findings"][0]
    assert (finding["kind"], finding["line"]) == ("missing-terms", None)


def test_a_kernel_that_cannot_be_traced_keeps_its_finding(check, kernel):
    source = kernel("""
        #include <pthread.h>
        static pthread_barrier_t both;
        static void *meet(void *nothing) { pthread_barrier_wait(&both); return nothing; }
        void mm(int M, int N, int K, const float *A, const float *B, float *C)
        {
            pthread_t thread;
            pthread_barrier_init(&both, 0, 2);
            pthread_create(&thread, 0, meet, 0);
            meet(0);
            pthread_join(thread, 0);
            for (int i = 0; i < M * N; i++) {
                C[i] = 0;
                for (int k = 1; k < K; k++)
                    C[i] += A[i / N * K + k] * B[k * N + i % N];
            }
        }
    """)
    finding = check(source, "--shape", "3x4x5")["findings"][0]
    assert (finding["kind"], finding["line"]) == ("missing-terms", None)


def test_a_register_that_is_not_restored_is_placed_at_its_first_write(check, need, kernel, gallery):
    need("x86")
    source = (gallery / "x86_asm_last_row_unwritten.s").read_text().replace("popq    %rbx", "popq    %rax")
    finding = check(kernel(source, "mm.s"), "--shape", "2x3x4")["findings"][0]
    assert finding["kind"] == "abi"
    assert source.splitlines()[finding["line"] - 1].split() == ["movq", "%rdx,", "%rbx"]
