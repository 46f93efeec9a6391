"""Calls that do not return, or that break the ABI: the kind, the line, and the words."""

import pytest

TEMPLATE = """#include <stdlib.h>
{includes}
void mm(int M, int N, int K, const float *A, const float *B, float *C{scratch})
{{
    for (int i = 0; i < M; i++)
        for (int j = 0; j < N; j++) {{
            float sum = 0;
            for (int k = 0; k < K; k++)
                sum += A[i * K + k] * B[k * N + j];
            C[i * N + j] = sum;
        }}
    {statement}
}}
"""
LINE = 12


@pytest.fixture
def finding_of(kernel, check):
    """The first finding of a right 5x13x7 product that goes on to run one statement."""

    def run(statement, *options, includes="", scratch=""):
        source = TEMPLATE.format(includes=includes, scratch=scratch, statement=statement)
        roles = "M,N,K,A,B,C" + (",scratch" if scratch else "")
        convention = ["--args", roles, "--layout", "row", "--update", "set", "--shape", "5x13x7"]
        return check(kernel(source), *convention, *options)["findings"][0]

    return run


@pytest.mark.parametrize(
    ("statement", "kind", "words"),
    [
        (
            '__asm__ volatile("movups (%0), %%xmm0" :: "r"(B + K * N - 1) : "xmm0");',
            "out-of-bounds-read",
            "reads 12 bytes past the end of B, as B[6][13..15]",
        ),
        (
            "(void)((volatile float *)A)[-1];",
            "out-of-bounds-read",
            "4 bytes before the start of A, as A[0][-1]",
        ),
        (
            '__asm__ volatile("movaps (%0), %%xmm0" :: "r"(B + N) : "xmm0");',
            "misaligned",
            "reads B[1][0..3] with movaps, which needs 16-byte alignment, but the address is 4 bytes past",
        ),
        ("volatile float *volatile p = 0; p[4] = 1;", "crash", "writes address 0x10, through a null pointer"),
        ("((volatile float *)C)[1L << 55] = 1;", "crash", "not near any of the matrices"),
        ("volatile int d = 0; C[0] = M / d;", "crash", "divides an integer by zero"),
        ("if (M) abort();", "crash", "aborts"),
    ],
    ids=["past-end", "before-start", "misaligned", "null", "wild", "division", "abort"],
)
def test_x86_faults_are_named_with_their_line(need, finding_of, statement, kind, words):
    need("x86")
    found = finding_of(statement)
    assert (found["kind"], found["line"]) == (kind, LINE)
    assert words in found["message"]


def test_a_large_frame_overflows_the_stack(finding_of):
    found = finding_of("volatile char big[M << 27]; big[0] = 1;")
    assert "overflows the stack" in found["message"]


def test_an_exit_gives_its_status(finding_of):
    assert "status 3" in finding_of("if (M) exit(3);")["message"]


def test_overrun_scratch_suggests_its_option(finding_of):
    found = finding_of("((volatile float *)work)[64] = 1;", "--scratch-bytes", "256", scratch=", void *work")
    assert found["kind"] == "out-of-bounds-write"
    assert "past the end of scratch" in found["message"]
    assert "--scratch-bytes" in found["advice"]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("smstart sm; fadd v0.4s, v0.4s, v0.4s", "fadd, a NEON instruction, in streaming mode"),
        (
            "smstart za; fmopa za0.s, p0/m, p0/m, z0.s, z0.s",
            "fmopa, an SME instruction, outside streaming mode",
        ),
        ("smstart sm; zero {za}", "zero, an SME instruction, with ZA off"),
    ],
    ids=["neon", "not-streaming", "za-off"],
)
def test_a_refused_arm_instruction_names_the_mode(need, finding_of, code, words):
    need("sme")
    found = finding_of(
        f'__asm__ volatile("{code}" ::);'.replace("{za}", "%{za%}"), "--target", "sme", "--vl", "512"
    )
    assert (found["kind"], found["line"]) == ("crash", LINE)
    assert words in found["message"]


def test_a_column_major_overrun_runs_down_the_last_column(need, kernel, check):
    need("x86")
    source = """
        void mm(int M, int N, int K, const float *A, const float *B, float *C)
        {
            __asm__ volatile("movups (%0), %%xmm0" :: "r"(A + M * K - 2) : "xmm0");
            for (int i = 0; i < M; i++)
                for (int j = 0; j < N; j++)
                    for (int k = 0; k < K; k++)
                        C[i + j * M] += A[i + k * M] * B[k + j * K];
        }
    """
    found = check(kernel(source), "--shape", "5x13x7")["findings"][0]
    assert "reads 8 bytes past the end of A, as A[5..6][6]" in found["message"]
