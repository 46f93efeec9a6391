"""LAPACK's own linear-equation tests, from Debian's liblapack-test, with the library preloaded."""

import re

import pytest
from preloading import NETLIB, run_preloaded, shapes_logged

LAPACK = NETLIB.with_name("lapack")
PATH_LINE = re.compile(r"^([SD][A-Z][A-Z0-9])\b.*\n", re.MULTILINE)


def run_lapack(folder, precision, only=None):
    """Runs all paths, or logs the products of one. Each must pass. Returns the paths and stderr."""
    settings = (LAPACK / f"{precision}test.in").read_text()
    if only:
        settings = PATH_LINE.sub(lambda line: line[0] if line[1][1:] == only else "", settings)
    # The reference libraries are named: the system's choice may be one that never calls gemm by name.
    result = run_preloaded(
        [LAPACK / f"xlintst{precision}"],
        after=[NETLIB / "libblas.so.3", LAPACK / "liblapack.so.3"],
        verbose=bool(only),
        input=settings,
        cwd=folder,
    )
    report = result.stdout
    assert "End of tests" in report, report
    assert not re.search(r"\*\*\*|failed|not tested", report, re.IGNORECASE), report
    # The path QP reports as Q3.
    paths = {path.replace("QP", "Q3") for path in PATH_LINE.findall(settings)}
    assert set(re.findall(r"All tests for (\w+) .*passed the threshold", report)) == paths, report
    return paths, result.stderr


@pytest.mark.parametrize("precision", "sd")
def test_every_path_passes(tmp_path, precision):
    paths, _ = run_lapack(tmp_path, precision)
    assert len(paths) > 25


# One path, since a log of all takes longer than the tests.
@pytest.mark.parametrize(("precision", "dtype"), [("s", "f32"), ("d", "f64")])
def test_the_products_of_lu_run_here(tmp_path, precision, dtype):
    _, stderr = run_lapack(tmp_path, precision, only="GE")
    # Factoring the 50x50 matrix in blocks of 20 updates the 30x30 rest, and then the 10x10 one.
    assert {(dtype, 30, 30, 20), (dtype, 10, 10, 20)} <= shapes_logged(stderr)
