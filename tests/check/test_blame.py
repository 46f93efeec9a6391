"""A finding names the source line where the fault first takes effect, or none."""

import ctypes
import re
import struct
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


def forbid_ptrace():
    """Gives this process a seccomp filter like a container's: x86-64's call 101 fails with EPERM."""
    load_number, jump_if_equal, answer, eperm, allow = 0x20, 0x15, 0x06, 0x50001, 0x7FFF0000
    rules = [(load_number, 0, 0, 0), (jump_if_equal, 0, 1, 101), (answer, 0, 0, eperm), (answer, 0, 0, allow)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *rule) for rule in rules))
    no_new_privileges, set_seccomp, filter_mode = 38, 22, 2
    prctl = ctypes.CDLL(None).prctl
    assert prctl(no_new_privileges, *map(ctypes.c_ulong, (1, 0, 0, 0))) == 0
    assert prctl(set_seccomp, filter_mode, struct.pack("HP", len(rules), ctypes.addressof(code))) == 0


def test_without_ptrace_a_note_says_why_there_is_no_line(glassmm, kernel, need):
    need("x86")
    name = kernel("""
        void mm(int M, int N, int K, const float *A, const float *B, float *C) {
            for (int i = 0; i < M * N; i++) {
                C[i] = 0;
                for (int k = 0; k < K - 1; k++)
                    C[i] += A[i / N * K + k] * B[k * N + i % N];
            }
        }
    """)
    text = glassmm("check", name, "--shape", "2x3x4", status=1, preexec_fn=forbid_ptrace).stdout
    assert "missing terms" in text
    assert " ".join(text.split()).count("lacks its line: cannot trace: ptrace is forbidden here") == 1
