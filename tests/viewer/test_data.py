"""The data in the viewer's page, as its own modules unpack it, against JSON lines, check and numpy."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).parent
ONE_TILE = HERE.parents[1] / "examples" / "baremetal" / "one_tile.c"
LOOPS = """
    void mm(int M, int N, int K, const TYPE *A, const TYPE *B, TYPE *C) {
        for (int i = 0; i < M; i++)
            for (int j = 0; j < N; j++) {
                TYPE sum = 0;
                for (int k = 0; k < K; k++) sum += A[AT(i, k, M, K)] * B[AT(k, j, K, N)]; // REMARK
                C[AT(i, j, M, N)] = sum;
            }
    }
"""


def loops(element="float", at="i * n + j", remark=""):
    return f"#define AT(i, j, m, n) {at}\n" + LOOPS.replace("TYPE", element).replace("REMARK", remark)


@pytest.fixture
def unpacked(glassmm, tmp_path):
    def run(*arguments):
        glassmm("trace", *arguments, "-o", "t.html")
        return json.loads(subprocess.check_output(["node", HERE / "unpack.mjs", tmp_path / "t.html"]))

    return run


def assert_agrees_with_json_lines(page, steps):
    for packed, step in zip(page["steps"], steps, strict=True):
        assert [(w["to"], w["labels"]) for w in packed["writes"]] == [
            (w["to"], w["labels"]) for w in step["writes"]
        ]
        for ours, theirs in zip(packed["writes"], step["writes"], strict=True):
            for label, value, expected in zip(ours["labels"], ours["values"], theirs["values"], strict=True):
                if ours["to"].startswith(("p", "za")) or (label and label[0] in "ABC"):
                    assert np.float32(value) == np.float32(expected), (step["step"], label)


def assert_is_the_product(page):
    a, b = np.array(page["A"]), np.array(page["B"])
    assert np.allclose(page["C"], a @ b, rtol=1e-4, atol=1e-4)
    for i, j in np.ndindex(len(a), b.shape[1]):
        assert page["products"][i][j] == sorted(f"A[{i}][{k}]*B[{k}][{j}]" for k in range(len(b)))


@pytest.mark.parametrize(("element", "at"), [("int", "i * n + j"), ("double", "i + j * m")])
def test_sources_lead_from_each_stored_element_to_its_products(unpacked, kernel, element, at):
    page = unpacked(kernel(loops(element, at)), "--shape", "2x3x4", "--fill", "index")
    assert page["A"] == [[1, 2, 3, 4], [5, 6, 7, 8]]
    assert_is_the_product(page)
    assert (page["checked"], page["findings"], page["ending"]) == (True, [], "returned")
    assert sum(step["stores"] for step in page["steps"]) == 6
    assert all("mul" in step["asm"] or "fma" in step["asm"] for step in page["steps"] if step["multiplies"])
    read = {load["label"]["text"] for step in page["steps"] for load in step["loads"] if load["label"]}
    assert read >= {f"B[{k}][{j}]" for k in range(4) for j in range(3)}


def test_listing_has_source_notes_and_loops(unpacked, kernel):
    page = unpacked(kernel(loops()), "--shape", "2x3x9")
    assert sum(entry["executions"] for entry in page["listing"]) == len(page["steps"])
    products = [e for e in page["listing"] if e["executions"] and "multiply" in (e["description"] or "")]
    assert any("sum += A[" in entry["source"] and entry["group"] >= 0 for entry in products)
    assert "k" in {loop["over"] for loop in page["loops"]}


def test_sums_in_za_are_worked_out_to_the_values_of_the_run(trace, unpacked, need):
    need("sme")
    call = (ONE_TILE, "--vl", 128, "--shape", "4x6x40")
    page = unpacked(*call)
    assert_agrees_with_json_lines(page, trace(*call)[0])
    assert_is_the_product(page)
    assert [row[:2] for row in page["tile"]] == [
        [f"C[{i}][{j}]{{k=0..39}}" for j in (4, 5)] for i in range(4)
    ]
    assert any("fmopa" in step["asm"] and step["multiplies"] for step in page["steps"])


def test_unlabelled_tarmac_has_values_and_addresses(glassmm, trace, unpacked, need):
    need("sme")
    glassmm("trace", ONE_TILE, "--vl", 128, "--shape", "4x4x3", "-o", "run.tarmac")
    page = unpacked("run.tarmac")
    assert "A" not in page
    assert_agrees_with_json_lines(page, trace("run.tarmac")[0])
    loads = [load for step in page["steps"] for load in step["loads"] if load["label"]]
    assert any(load["label"]["text"] == f"[{load['address']}]" for load in loads)
    addresses = [int(entry["address"], 16) for entry in page["listing"]]
    assert addresses == sorted(addresses)


def test_faulty_kernel_is_traced_where_check_finds_it_wrong(unpacked, check, kernel):
    name = kernel(loops().replace("k < K", "k < K / 4 * 4"))
    expected = check(name)["findings"][0]
    page = unpacked(name)
    finding = page["findings"][0]
    assert (finding["kind"], finding["message"]) == (expected["kind"], expected["message"])
    assert finding["shape"] == f"{len(page['A'])}x{len(page['B'][0])}x{len(page['B'])}"
    differing = np.argwhere(~np.isclose(page["C"], np.array(page["A"]) @ np.array(page["B"])))
    assert finding["wrong"] == differing.tolist() != []


def test_names_and_source_cannot_end_the_script(unpacked, kernel, tmp_path):
    remark = "</script><!--<script>\u2028"
    page = unpacked(kernel(loops(remark=remark + "."), "<b>.c"), "--shape", "1x1x1")
    assert page["title"].startswith("<b>.c")
    assert any(remark in (entry["source"] or "") for entry in page["listing"])
    assert "<!--<script>" not in (tmp_path / "t.html").read_text()


def test_page_says_when_it_is_cut_short(unpacked, kernel):
    page = unpacked(kernel(loops()), "--shape", "9x9x9", "--max-steps", 50)
    assert (len(page["steps"]), page["ending"]) == (50, "truncated")
    assert any("first 50 steps" in note for note in page["notes"])


def test_filters_are_refused(glassmm, kernel):
    result = glassmm("trace", kernel(loops()), "--format", "html", "--element", "0,0", status=2)
    assert "the page holds every instruction" in result.stderr
