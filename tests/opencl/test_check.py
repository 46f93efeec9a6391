"""check on OpenCL kernels: the gallery, and the faults that only Oclgrind shows."""

import json
import os
from pathlib import Path

import pytest

GALLERY = Path(__file__).resolve().parent / "data" / "gallery"
CASES = json.loads((GALLERY / "cases.json").read_text())
CONVENTION = ["function", "args", "type", "layout", "update", "target"]
MESSAGES = {
    "opencl_missing_barrier.cl": "race on As: written at line 15, read at line 20, no barrier between",
    "opencl_uninitialised_local.cl": "As and Bs are read at line 23 in cells that no work-item wrote",
}
RULES = {
    "opencl_missing_barrier.cl": "K <= 16",
    "opencl_uninitialised_local.cl": "K % 16 == 0",
    "opencl_k_not_multiple_of_tile.cl": "K % 16 == 0",
}

TILED = """
kernel void mm(int M, int N, int K, global const float *A, global const float *B, global float *C,
               local float *left, local float *right)
{
    int x = get_local_id(0), y = get_local_id(1), j = get_global_id(0), i = get_global_id(1);
    float sum = 0;
    for (int t = 0; t < K; t += 2) {
        left[2 * y + x] = i < M && t + x < K ? A[i * K + t + x] : 0;
        right[2 * y + x] = t + y < K && j < N ? B[(t + y) * N + j] : 0;
        barrier(CLK_LOCAL_MEM_FENCE); // filled
        for (int k = 0; k < 2; k++)
            sum += left[2 * y + k] * right[2 * k + x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < M && j < N)
        C[i * N + j] = sum;
}
"""
SMALL = ["--device", "pocl", "--args", "M,N,K,A,B,C,local,local", "--layout", "row", "--update", "set"]
SMALL += ["--global", "up(N,2),up(M,2)", "--local", "2,2", "--local-bytes", "16", "--shape", "3x3x3"]
FILLED = "barrier(CLK_LOCAL_MEM_FENCE); // filled"
FAULTS = {
    "first barrier": (FILLED, "", "race", 7, "race on left: written at line 7, read at line 11"),
    "wrong fence": (
        FILLED,
        "barrier(CLK_GLOBAL_MEM_FENCE);",
        "race",
        7,
        "line 9 does not order local memory",
    ),
    "early return": (
        "sum = 0;",
        "sum = 0; if (j >= N) return;",
        "race",
        9,
        "only 2 of a group's 4 work-items",
    ),
    "unset sum": ("sum = 0;", "sum, spare;", "uninitialised", 11, "sum is read at line 11 before being set"),
    "past the tile": ("[2 * k + x]", "[2 * k + x + 1]", "out-of-bounds-read", 11, "4 bytes outside right"),
    "shared element": ("C[i * N + j] =", "C[i * N] =", "race", 15, "race on C: two work-items write"),
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_verdict_convention_and_first_finding(check, case):
    report = check(GALLERY / case["file"], "--device", "pocl")
    assert report["verdict"] == case["verdict"], report["findings"]
    assert {key: report["kernel"][key] for key in CONVENTION} == {key: case[key] for key in CONVENTION}
    if not case["kinds"]:
        assert any("Oclgrind found no race" in note for note in report["notes"])
        return
    (finding,) = report["findings"]
    assert finding["kind"] in case["kinds"]
    assert finding["line"] in case["lines"]
    assert MESSAGES.get(case["file"], "") in finding["message"]
    if case["file"] in RULES:
        assert report["correct_when"] == RULES[case["file"]]


@pytest.mark.parametrize("name", FAULTS)
def test_a_flood_of_reports_is_one_finding_in_the_kernels_names(check, kernel, name):
    old, new, kind, line, words = FAULTS[name]
    (finding,) = check(kernel(TILED.replace(old, new), "mm.cl"), *SMALL)["findings"]
    assert (finding["kind"], finding["file"], finding["line"]) == (kind, "mm.cl", line)
    assert words in f"{finding['message']} {finding['advice']}"


def test_unset_cells_that_never_reach_c_are_no_fault(check, kernel):
    source = TILED.replace("left[2 * y + x] = i < M &&", "if (i < M) left[2 * y + x] =")
    assert check(kernel(source, "mm.cl"), *SMALL)["findings"] == []


def test_quotient_beside_remainder_does_not_stop_oclgrind(check, kernel):
    """An optimiser makes a `freeze` instruction of the pair, on which Oclgrind's unset check aborts."""
    flat = "at = get_global_id(1) * get_global_size(0) + get_global_id(0), d = (N + 1) / 2 * 2, "
    source = TILED.replace("j = get_global_id(0), i = get_global_id(1)", flat + "j = at % d, i = at / d")
    report = check(kernel(source, "mm.cl"), *SMALL)
    assert report["verdict"] == "correct"
    assert any("Oclgrind found no race" in note for note in report["notes"])
    (finding,) = check(kernel(source.replace(FILLED, ""), "mm.cl"), *SMALL)["findings"]
    assert "race on left: written at line 7" in finding["message"]


@pytest.mark.parametrize("device", ["pocl", "oclgrind"])
def test_unset_sum_does_not_hide_the_built_in_sizes(check, kernel, device):
    source = """
        #define N 8
        kernel void mm(global const float *A, global const float *B, global float *C)
        {
            int i = get_global_id(1), j = get_global_id(0);
            float sum;
            for (int k = 0; k < N; k++)
                sum += A[i * N + k] * B[k * N + j];
            C[i * N + j] = sum;
        }
    """
    (finding,) = check(kernel(source, "mm.cl"), "--device", device)["findings"]
    assert "sum is read at line 7 before being set" in finding["message"]


def test_finding_names_the_file_as_it_was_given(check, tmp_path):
    path = os.path.relpath(GALLERY / "opencl_b_transposed.cl", tmp_path)
    (finding,) = check(path, "--shape", "2x2x2", env={"GLASSMM_OCLGRIND": ""})["findings"]
    assert (finding["file"], finding["line"]) == (path, 13)


def test_without_oclgrind_a_note_says_that_races_were_not_looked_for(check):
    report = check(GALLERY / "opencl_missing_barrier.cl", "--shape", "2x2x17", env={"GLASSMM_OCLGRIND": ""})
    assert any("GLASSMM_OCLGRIND is set" in note for note in report["notes"])
    assert any("races and unset values were not looked for" in note for note in report["notes"])
