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


CAUSES = [
    ("tail_dropped", "missing-terms", "2x2x17", "lacks k = 16. In every failing shape the last K % 16 terms are"),
    ("tail_twice", "repeated-terms", "2x2x5", "the last K % 4 terms are added twice"),
    ("blocks_overwrite", "missing-terms", "2x2x65", "only the last block of 64 k survives"),
    ("row_typo", "foreign-terms", "4x2x2", "A[i-1][k] where A[i][k] belongs, in the rows with i % 4 == 3"),
    ("c_transposed", "foreign-terms", "2x2x2", "C is stored transposed"),
    ("sum_not_cleared", "foreign-terms", "2x2x2", "C[i][j] also holds the sum of C[i][j-1]"),
    ("edges_skipped", "unwritten", "5x9x2", "the last M % 4 rows and the last N % 8 columns are never written"),
    ("tail_adds", "reads-output", "2x5x2", "adds to C in the last N % 4 columns, while it overwrites the rest"),
    ("alpha_ignored", "foreign-terms", "5x2x2", "alpha is ignored, in the last M % 4 rows"),
    ("beta_per_block", "missing-terms", "2x2x33", "beta is applied once per block of 32 k"),
    ("lda_ignored", "foreign-terms", "2x2x2", "A is walked with stride M where lda belongs"),
    ("packing_short", "uninitialised", "2x2x2", "A[0][0]*scratch[0]"),
    ("narrows_inputs", "precision", "2x2x2", "inputs are rounded to float"),
    ("skips_negatives", None, "2x2x2", "belongs"),
]


@pytest.mark.parametrize(("function", "kind", "shape", "words"), CAUSES, ids=[cause[0] for cause in CAUSES])
def test_the_cause_is_named(check, faults, function, kind, shape, words):
    finding = check(faults, "--function", function)["findings"][0]
    assert (finding["kind"], finding["shape"]) == (kind, shape)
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
    question = ["--shape", f"3x5x{K}", "--element", "1,2", "--json"]
    report = json.loads(glassmm("why", faults, "--function", function, *convention, *question).stdout)
    found = Counter({"*".join(term["factors"]): term["coefficient"] for term in report["comparison"]})
    assert +found == Counter(TERMS[function])
    assert report["calls"] < 100
