"""A .cl file as a subject: its parameters, its launch, and what goes wrong on the way."""

import json
from pathlib import Path

import pytest

DATA = Path(__file__).parent / "data" / "launch"
# These tests are about the launch, and the simulator is slow.
ONE_DEVICE = {"GLASSMM_OCLGRIND": ""}
NAIVE = """
    __kernel void mm(int M, int N, int K, __global const float *A, __global const float *B, __global float *C)
    {
        int j = get_global_id(0), i = get_global_id(1);
        float sum = 0;
        for (int k = 0; k < K; k++)
            sum += A[i * K + k] * B[k * N + j];
        STORE;
    }
"""
STORE = "-DSTORE=C[i * N + j] = sum"


@pytest.mark.parametrize(
    ("function", "shape", "args", "launch"),
    [
        ("flat_required", "9x11x7", "M,N,K,A,B,C", "up(M*N,64) by 64"),
        ("row_per_item", "3x5x7", "M,N,K,A,B,C", "M by 1"),
        ("single_item", "3x5x7", "M,N,K,A,B,C", "1 by 1"),
        ("block_per_item", "3x5x7", "M,N,K,A,B,C", "up(N,4)/4,up(M,2)/2 by 1,1"),
        ("group_per_element", "3x5x40", "M,N,K,A,B,C", "N*32,M by 32,1"),
        ("local_arguments", "17x5x19", "M,N,K,A,B,C,local,local", "up(N,16),up(M,16) by 16,16"),
        ("work_per_item", "24x48x7", "M,N,K,A,B,C", "up(M,24),up(N,24)/4 by 24,6"),
        ("widths_only", "16x16x5", "C,A,B,K,n", "up(N,8),up(M,8) by 8,8"),
    ],
)
def test_launch_is_worked_out(check, function, shape, args, launch):
    report = check(DATA / "styles.cl", "--function", function, "--shape", shape, env=ONE_DEVICE)
    found = report["kernel"]
    assert (found["args"], "{global} by {local}".format(**found["launch"])) == (args, launch)
    assert report["verdict"] == "correct"


def test_built_in_sizes_are_found_despite_vendor_attributes(glassmm):
    result = glassmm("check", DATA / "fixed.cl", env=ONE_DEVICE)
    assert "M = 128, N = 128, K = 128" in result.stderr
    assert "(global up(M,32),up(N,32), local 32,32): correct" in result.stdout


def test_global_that_does_not_round_up_limits_the_shapes(glassmm, kernel):
    result = glassmm(
        "check", kernel(NAIVE, "mm.cl"), STORE, "--global", "N,M", "--local", "8,4", env=ONE_DEVICE
    )
    assert "multiples of M=4,N=8" in result.stderr


@pytest.mark.parametrize(
    ("store", "kind", "words"),
    [
        ("C[i * N + j] = C[M * N] = sum", "out-of-bounds-write", "past the end of C"),
        ("C[i * N + j + 100000000 * (K == 9)] = sum", "crash", "past the end of C"),
        ("do *(volatile __global float *)&C[i * N + j] = sum; while (K == 9)", "hang", "has not returned"),
    ],
)
def test_stray_or_endless_kernel_is_a_finding(check, kernel, store, kind, words):
    options = ["--shape", "2x2x9", "--timeout", "0.5"]
    report = check(kernel(NAIVE, "mm.cl"), f"-DSTORE={store}", *options, env=ONE_DEVICE)
    assert any(finding["kind"] == kind and words in finding["message"] for finding in report["findings"]), (
        report
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["-DSTORE=oops"], "mm.cl:7:5"),
        (["-DSTORE=oops = 1", "--device", "oclgrind"], "mm.cl:7:5"),
        (["-DSTORE=C[i * N + j + 1] = sum"], "give --global"),
        ([STORE, "--function", "other"], "it has mm"),
        ([STORE, "--device", "abacus"], "no OpenCL device 'abacus'"),
        ([STORE, "--local", "16"], "two sizes in --local"),
        ([STORE, "--local", "4096,4096"], "16777216 work-items"),
        ([STORE, "--global", "N,M", "--local", "2,2", "--shape", "2x3x2"], "must be a multiple"),
        ([STORE, "--local-bytes", "64"], "takes no __local pointer"),
        ([STORE, "--cflags", "-bogus"], "refuses an option (CL_INVALID_BUILD_OPTIONS)"),
    ],
)
def test_refusal_names_its_cause(glassmm, kernel, options, words):
    assert words in glassmm("check", kernel(NAIVE, "mm.cl"), *options, status=2).stderr


def test_header_is_found_in_a_folder_with_a_space(glassmm, kernel, tmp_path):
    (tmp_path / "my kernels").mkdir()
    kernel("#error reached\n", "my kernels/tile.h")
    result = glassmm("check", kernel('#include "tile.h"\n', "my kernels/mm.cl"), status=2)
    assert "tile.h:1:2: reached" in result.stderr


def test_launch_options_are_not_for_cpu_kernels(glassmm, kernel):
    assert "is for OpenCL kernels" in glassmm("check", kernel(""), "--local", "8,8", status=2).stderr


def test_info_lists_the_simulator_last(glassmm):
    devices = json.loads(glassmm("info", "--json").stdout)["opencl"]["devices"]
    assert [device["kind"] for device in devices][-2:] == ["cpu", "simulator"]


def test_no_platform_says_what_to_install(glassmm, kernel, tmp_path):
    (tmp_path / "none").mkdir()
    bare = {"OCL_ICD_VENDORS": str(tmp_path / "none")}
    assert "pocl-opencl-icd" in glassmm("info", env=bare).stdout
    assert "pocl-opencl-icd" in glassmm("check", kernel(NAIVE, "mm.cl"), status=2, env=bare).stderr
