"""mul and bench with --backend opencl, and the shared library in a program that links no OpenCL."""

import json
import subprocess
import sys

import numpy as np
import pytest

ON_OPENCL = ("--backend", "opencl")
BRIEFLY = ("--rounds", 1, "--threads", 1, "--json")


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int32])
def test_mul_agrees_with_numpy(glassmm, tmp_path, dtype):
    random = np.random.default_rng(1)
    a, b = (random.integers(-9, 9, size).astype(dtype) for size in [(37, 21), (37, 70)])
    np.save(tmp_path / "a.npy", a)
    np.save(tmp_path / "b.npy", np.asfortranarray(b))
    options = ("--transpose-a", *ON_OPENCL, "--device", "pocl", "--json")
    report = json.loads(glassmm("mul", "a.npy", "b.npy", "-o", "c.npy", *options).stdout)
    assert np.array_equal(np.load(tmp_path / "c.npy"), a.T @ b)
    assert report["backend"] == "opencl"
    assert report["device"]


@pytest.mark.parametrize(("m", "n", "k"), [(0, 3, 2), (3, 2, 0)])
def test_mul_takes_empty_matrices(glassmm, tmp_path, m, n, k):
    np.save(tmp_path / "a.npy", np.ones((m, k), np.float32))
    np.save(tmp_path / "b.npy", np.ones((k, n), np.float32))
    glassmm("mul", "a.npy", "b.npy", "-o", "c.npy", *ON_OPENCL, "--device", "pocl")
    assert np.array_equal(np.load(tmp_path / "c.npy"), np.zeros((m, n)))


def test_parameters_need_not_be_powers_of_two(glassmm):
    tuning = "gpu,rows=3,vectors=3,width=2,tiles_down=2,tiles_across=5,depth=7"
    env = {"GLASSMM_OPENCL_TUNING": tuning, "GLASSMM_VERBOSE": "1", "OCLGRIND_DATA_RACES": "1"}
    result = glassmm("mul", "--shape", "8x33x9", *ON_OPENCL, "--device", "oclgrind", env=env)
    building, summary, verdict = result.stderr.splitlines()
    assert "-DTILES_ACROSS=5 -DDEPTH=7" in building
    assert "on opencl (Oclgrind Simulator)" in summary
    assert "verified" in verdict


@pytest.mark.parametrize("command", ["mul", "bench"])
def test_a_device_that_cannot_be_had_is_explained(glassmm, tmp_path, command):
    def refusal(*options, **env):
        return glassmm(command, "--shape", "2x2x2", *options, status=2, env=env).stderr

    assert "use it with --backend opencl" in refusal("--device", "pocl")
    assert "no OpenCL device 'abacus'" in refusal(*ON_OPENCL, "--device", "abacus")
    assert "pocl-opencl-icd" in refusal(*ON_OPENCL, OCL_ICD_VENDORS=str(tmp_path))


@pytest.mark.parametrize(("command", "status"), [("mul", 2), ("bench", 1)])
def test_the_back_ends_failure_reaches_the_user(glassmm, command, status):
    env = {"GLASSMM_OPENCL_TUNING": "rows=0"}
    result = glassmm(command, "--shape", "2x2x2", *ON_OPENCL, status=status, env=env)
    assert "bad GLASSMM_OPENCL_TUNING 'rows=0'" in result.stderr


def test_bench_times_and_checks_clblast_on_the_same_device(glassmm):
    peer = ("--peer", "libclblast.so.1", "--shape", "3x5x4", "--transpose-b")
    assert "add --backend opencl" in glassmm("bench", *peer, status=2).stderr

    # PoCL would spend ten seconds on building CLBlast's kernels.
    options = (*ON_OPENCL, "--device", "oclgrind", "--type", "f32", "--type", "i32", *BRIEFLY)
    report = json.loads(glassmm("bench", *peer, *options, env={"GLASSMM_OPENCL_TUNING": "cpu"}).stdout)
    assert report["backend"] == "opencl"
    assert all(each["description"].endswith("on Oclgrind Simulator") for each in report["libraries"])
    (floats,), (integers,) = (series["rows"] for series in report["series"])
    assert floats["peers"]["clblast"]["ratio"] > 0
    assert floats["peak_gops"] is None
    assert integers["gops"] > 0
    assert integers["peers"] == {}


def test_the_shared_library_loads_opencl_only_when_called(build):
    script = """
import ctypes, sys
loaded = lambda: "libOpenCL" in open("/proc/self/maps").read()
library = ctypes.CDLL(sys.argv[1])
library.glass_opencl_failure_text.restype = ctypes.c_char_p
library.glass_opencl_release(None)
before = loaded()
library.glass_opencl_gemm_i32(None, 101, 111, 111, *[None] * 17)
print(before, loaded(), library.glass_opencl_failure_text().decode())
"""
    output = subprocess.check_output([sys.executable, "-c", script, build / "libglassmm.so"], text=True)
    assert output == "False True the queue is null\n"
