"""The device header under an offline compiler, and the example that uses it."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = f"-I{ROOT / 'include'}"
KERNELS = Path(__file__).parent / "data" / "records.cl"


def compile_offline(source, *options):
    command = ["clang-19", "-target", "spir64", "-Wall", "-Wextra", "-Werror", INCLUDE, *options]
    return subprocess.check_output([*command, "-O0", "-S", "-emit-llvm", "-o-", source], text=True)


@pytest.mark.parametrize("version", ["1.1", "1.2", "2.0", "3.0"])
def test_the_header_compiles_without_warnings(version):
    code = compile_offline(KERNELS, f"-cl-std=CL{version}")
    assert "atomic_add" in code
    assert "@printf" not in code


def test_the_header_needs_neither_double_nor_half():
    code = compile_offline(KERNELS, "-cl-std=CL1.2", "-Xclang", "-cl-ext=-cl_khr_fp64,-cl_khr_fp16")
    assert not re.search(r"\b(double|half)\b", code)


def test_a_single_work_item_kernel_gets_no_atomics_and_no_ids():
    code = compile_offline(ROOT / "examples/offline/sums.cl", "-cl-std=CL1.2")
    assert "glass_begin" in code
    assert not re.search(r"atom|get_(global|local|group|num|work)_", code)


def test_the_example_grows_its_buffer_and_prints_every_line(build):
    command = [build / "example_offline_host", ROOT / "examples/offline/sums.cl", INCLUDE]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "did not fit" in result.stderr
    assert result.stdout.splitlines() == [
        f"k = {k} ({['even', 'odd'][k % 2]}): sum = {k * (k + 1) / 4:.1f}" for k in range(1, 101)
    ]
