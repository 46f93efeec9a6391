"""Netlib's own test programs, from Debian's libblas-test, with the library preloaded."""

import re

import pytest
from preloading import NETLIB, products_logged, run_preloaded

ROUTINE_LINE = re.compile(r"^(\S+)( +)T( PUT F FOR NO TEST)", re.MULTILINE)
LEVELS = {"gemv": 2, "gemm": 3, "syrk": 3}


def run_netlib(folder, interface, precision, level, wanted):
    """Returns the report and stderr of one program, run on the routines that `wanted` accepts."""
    if interface == "fortran":
        program, settings = f"xblat{level}{precision}", f"{precision}blat{level}.in"
    else:
        program, settings = f"x{precision}cblat{level}", f"{precision}in{level}"
    text = ROUTINE_LINE.sub(
        lambda line: line[1] + line[2] + ("T" if wanted(line[1].lower()) else "F") + line[3],
        (NETLIB / settings).read_text(),
    )
    # The CBLAS programs need variables that only the reference library has.
    result = run_preloaded(
        [NETLIB / program], after=[NETLIB / "libblas.so.3"], verbose=True, input=text, cwd=folder
    )
    report = result.stdout + "".join(path.read_text() for path in folder.glob("*.out"))
    assert "END OF TESTS" in report, report
    assert not re.search(r"\*\*\*|FAIL|SUSPECT|FATAL", report), report
    return report, result.stderr


@pytest.mark.parametrize("interface", ["fortran", "cblas"])
@pytest.mark.parametrize("precision", "sd")
@pytest.mark.parametrize("routine", LEVELS)
def test_our_routine_runs_and_passes(tmp_path, interface, precision, routine):
    report, stderr = run_netlib(
        tmp_path, interface, precision, LEVELS[routine], lambda name: name.endswith(routine)
    )
    passed = re.findall(rf"{precision}{routine} +PASSED THE (.*)", report, re.IGNORECASE)
    assert sum("ERROR-EXITS" in line for line in passed) == 1, report
    assert sum("COMPUTATIONAL" in line for line in passed) == (1 if interface == "fortran" else 2), report
    assert products_logged(stderr) > 100


@pytest.mark.parametrize("interface", ["fortran", "cblas"])
@pytest.mark.parametrize("level", [2, 3])
def test_the_system_blas_keeps_its_other_routines_and_their_errors(tmp_path, interface, level):
    report, stderr = run_netlib(
        tmp_path, interface, "d", level, lambda name: not name.endswith(tuple(LEVELS))
    )
    assert report.count("PASSED THE TESTS OF ERROR-EXITS") >= 4, report
    assert products_logged(stderr) == 0
