"""Wrong values get the right cause, and `why` recovers the very terms that a kernel adds."""

import json
import subprocess
from collections import Counter
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    """data/wrong_values.c, compiled once."""
    built = tmp_path_factory.mktemp("faults") / "faults.o"
    source = Path(__file__).parent / "data" / "wrong_values.c"
    subprocess.run(["cc", "-g", "-O1", "-c", source, "-o", built], check=True)
    return built


def test_the_shape_shown_is_the_smallest_that_shows_the_pattern(check, faults):
    finding = check(faults, "--function", "tail_dropped")["findings"][0]
    assert (finding["kind"], finding["shape"], finding["element"]) == ("missing-terms", "2x2x17", [0, 0])
    assert (
        finding["message"]
        == "C[0][0] lacks k = 16. In every failing shape the last K % 16 terms are missing."
    )


SHAPES = [f"--shape={shape}" for shape in ("5x9x17", "7x14x70", "15x23x47", "6x10x127", "3x5x200")]
CAUSES = {
    "tail_twice": ("repeated-terms", "the last K % 4 terms are added twice"),
    "first_term_skipped": ("missing-terms", "the first term is missing"),
    "blocks_overwrite": ("missing-terms", "only the last block of 64 k survives"),
    "row_typo": ("foreign-terms", "A[i-1][k] where A[i][k] belongs, in the rows with i % 4 == 3"),
    "panel_offset_lost": ("foreign-terms", "B[k][j % 8] where B[k][j] belongs"),
    "b_transposed": ("foreign-terms", "B is read transposed"),
    "c_transposed": ("foreign-terms", "C is stored transposed"),
    "sum_not_cleared": ("foreign-terms", "C[i][j] also holds the sum of C[i][j-1]"),
    "tile_not_cleared": ("foreign-terms", "tile (0,1) also holds tile (0,0)'s terms"),
    "edges_skipped": ("unwritten", "the last M % 4 rows and the last N % 8 columns are never written"),
    "tail_adds": ("reads-output", "adds to C in the last N % 4 columns, while it overwrites the rest"),
    "alpha_ignored": ("foreign-terms", "alpha is ignored, in the last M % 4 rows"),
    "beta_per_block": ("missing-terms", "beta is applied once per block of 32 k"),
    "lda_ignored": ("foreign-terms", "A is walked with stride M where lda belongs"),
    "packing_short": ("uninitialised", "A[0][16]*scratch[16]"),
    "stack_tile_unset": ("uninitialised", "C[0][0]"),
    "narrows_inputs": ("precision", "inputs are rounded to float"),
    "narrows_to_short": ("precision", "fewer than 32 bits"),
    "skips_negatives": (None, "on inputs that are small whole numbers"),
}


@pytest.mark.parametrize("function", CAUSES)
def test_the_cause_is_named(check, faults, function):
    kind, words = CAUSES[function]
    finding = check(faults, "--function", function, *SHAPES)["findings"][0]
    assert finding["kind"] == kind
    assert words in finding["message"]


def product(i, k, row, j):
    return f"A[{i}][{k}]*B[{row}][{j}]"


K = 1003
TERMS = {
    "tail_dropped": [product(1, k, k, 2) for k in range(992)],
    "lanes_dropped": [product(1, k, k, 2) for k in range(K) if k % 8 < 4 or k >= 1000],
    "tail_twice": [product(1, k, k, 2) for k in [*range(K), 1000, 1001, 1002]],
    "unroll_typo": [product(1, k, k - (k % 4 == 3), 2) for k in range(K)],
    "b_transposed": [product(1, k, *divmod(2 * K + k, 5)) for k in range(K)],
    "a_transposed": [product(*divmod(3 * k + 1, K), k, 2) for k in range(K)],
    "sum_not_cleared": [product(1, k, k, j) for k in range(K) for j in range(3)],
    "squares_a": [product(1, k, k, 2) for k in range(K) if k != 2] + ["A[1][2]*A[1][2]"],
    "adds_for_multiplying": [product(1, k, k, 2) for k in range(K) if k != 1] + ["A[1][1]", "B[1][2]"],
}


@pytest.mark.parametrize("function", TERMS)
def test_a_long_sum_is_recovered_in_few_calls(glassmm, faults, function):
    convention = ["--args", "M,N,K,A,B,C", "--layout", "row", "--update", "set"]
    question = ["--shape", f"3x5x{K}", "--element", "1,2", "--terms-only", "--json"]
    report = json.loads(glassmm("why", faults, "--function", function, *convention, *question).stdout)
    found = Counter({"*".join(term["factors"]): term["coefficient"] for term in report["comparison"]})
    assert +found == Counter(TERMS[function])
    assert report["calls"] < 100
