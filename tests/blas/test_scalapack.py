"""examples/scalapack: pdgemm on two Open MPI ranks."""

import math
import os
import subprocess
from pathlib import Path

import pytest
from preloading import BUILD, sanitizer_runtimes

EXAMPLE = Path(__file__).parents[2] / "examples/scalapack/run"


def run_example(*options, **settings):
    return subprocess.run(
        [EXAMPLE, *options],
        env=os.environ | {"GLASSMM_BUILD": str(BUILD), "RANKS": "2"} | settings,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )


def multiply_adds(log):
    lines = [line.split() for line in log.read_text().splitlines() if line.startswith("glassmm: f64 ")]
    return sum(math.prod(map(int, words[2].split("x"))) for words in lines)


def test_the_product_is_right_and_all_of_it_runs_here(tmp_path):
    if sanitizer_runtimes():
        pytest.skip("the example preloads no sanitizer's runtime")
    result = run_example("--output-filename", tmp_path, GLASSMM_VERBOSE="1")
    assert result.returncode == 0, result.stderr
    assert result.stdout == "500x400x300 on 1x2 ranks: 200000 of 200000 elements are right\n"
    work = [multiply_adds(log) for log in tmp_path.glob("*/rank.*/stderr")]
    assert len(work) == 2 and all(work)
    assert sum(work) == 500 * 400 * 300


def test_a_missing_library_is_an_error_and_not_a_run_on_another_blas(tmp_path):
    result = run_example(GLASSMM_BUILD=str(tmp_path))
    assert result.returncode == 2
    assert "libglassmm_blas.so is missing" in result.stderr
