"""check on kernels whose verdicts are known: the gallery, the library's own, and an old listing."""

import json
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
CASES = json.loads((HERE / "data" / "gallery" / "cases.json").read_text())
LISTING = HERE.parents[2] / "shared" / "cases" / "knl_listing.s"
CONVENTION = ["function", "args", "type", "layout", "update", "target"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_verdict_convention_and_first_finding(check, need, gallery, case):
    need(case["target"])
    report = check(gallery / case["file"], *case["flags"])
    assert report["verdict"] == case["verdict"], report["findings"]
    assert {key: report["kernel"][key] for key in CONVENTION} == {key: case[key] for key in CONVENTION}
    if case["kinds"]:
        assert report["findings"][0]["kind"] in case["kinds"]
        assert any(abs(report["findings"][0]["line"] - line) <= 2 for line in case["lines"])
    else:
        assert report["findings"] == []


@pytest.mark.parametrize("backend", ["portable", "avx2", "avx512", "neon", "sme", "sme2"])
def test_builtin_back_ends_are_correct(check, need, backend):
    if backend != "portable":
        need(backend)
    report = check("--builtin", backend)
    assert report["findings"] == []
    assert report["shapes_tried"] > 20


@pytest.mark.skipif(not LISTING.exists(), reason="there is no ../shared beside the source root")
def test_old_listing_is_mended_and_correct(check, need):
    need("avx512")
    report = check(LISTING, "--args", "A,B,C", "--type", "i32", "--shape", "1000x1000x1000")
    assert report["findings"] == []
    notes = " ".join(report["notes"])
    assert ".cfi_endproc" in notes
    assert "zmmword" in notes
