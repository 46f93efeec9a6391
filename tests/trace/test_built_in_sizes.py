"""A size that is built into a kernel is not taken for a parameter, even if a probe happens to have it."""

import subprocess

import pytest

BODY = """{
    for (int i = 0; i < S * S; i++) {
        C[i] = 0;
        for (int k = 0; k < K; k++)
            C[i] += A[i / S * K + k] * B[k * S + i % S];
    }
}
"""


def heading(glassmm, *arguments):
    return glassmm("trace", *arguments, "--max-steps", 1).stdout.splitlines()[0]


@pytest.mark.parametrize("size", [2, 3, 4, 7, 16])
def test_assembly_that_takes_no_size_is_given_none(glassmm, need, kernel, tmp_path, size):
    need("x86")
    name = kernel("void mm(const float *A, const float *B, float *C)" + BODY)
    subprocess.run(["cc", "-O1", "-S", f"-DS={size}", f"-DK={size}", name], cwd=tmp_path, check=True)
    line = heading(glassmm, "mm.s")
    assert "mm(A, B, C)," in line
    assert line.endswith(f"at {size}x{size}x{size}")


@pytest.mark.parametrize("size", [3, 4, 8, 16])
def test_the_one_size_of_a_square_micro_kernel_is_k(glassmm, need, kernel, size):
    need("x86")
    name = kernel("void mm(const float *A, const float *B, float *C, int K)" + BODY)
    line = heading(glassmm, name, f"-DS={size}")
    assert "mm(A, B, C, K)," in line
    assert f"at {size}x{size}x" in line
