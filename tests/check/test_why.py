"""why: the terms of one element, against what the kernel's source plainly computes."""

import json

import pytest

LOOPS = """
    void mm(int M, int N, int K, const float *A, const float *B, float *C)
    {
        for (int i = 0; i < M; i++)
            for (int j = 0; j < N; j++) {
                float sum = 0;
                for (int k = 0; k < K; k++)
                    sum += A[i * K + k] * B[k * N + j];
                C[i * N + j] = sum;
            }
    }
"""
DECLARED = ["--args", "M,N,K,A,B,C", "--layout", "row", "--update", "set"]


def products(i, j, ks):
    return [[f"A[{i}][{k}]", f"B[{k}][{j}]"] for k in ks]


@pytest.fixture
def why(glassmm):
    return lambda *arguments: json.loads(glassmm("why", "--json", "--terms-only", *arguments).stdout)


def test_default_shape_is_small_and_holds_the_element(why, kernel):
    report = why(kernel(LOOPS), "--element", "6,1")
    assert (report["verdict"], report["shape"]) == ("correct", "7x4x5")
    assert report["terms"] == products(6, 1, range(5))


def test_default_shape_shows_the_fault(why, kernel):
    name = kernel(LOOPS.replace("k < K", "k < (N % 8 == 3 && j == N - 1 ? K - 1 : K)"))
    report = why(name, "--element", "2,10")
    depth = int(report["shape"].split("x")[2])
    assert report["verdict"] == "wrong"
    assert report["terms"] == products(2, 10, range(depth - 1))


def test_fault_elsewhere_is_mentioned(glassmm, kernel):
    result = glassmm("why", kernel(LOOPS.replace("k < K", "k < K - (i == 5)")), "--element", "0,0")
    assert "the right terms" in result.stdout
    assert "--element 5," in result.stderr


def test_text_folds_each_fate_into_runs(glassmm, kernel):
    body = "sum += (k < 8 ? 1 : k < 10 ? 2 : 0) * A[i * K + k] * B[k * N + j] + A[k] * B[(K - 1 - k) * N];"
    name = kernel(LOOPS.replace("sum += A[i * K + k] * B[k * N + j];", body))
    text = glassmm("why", name, *DECLARED, "--shape", "2x3x12", "--element", "1,2", "--terms-only").stdout
    assert text.splitlines()[2:] == [
        "C[1][2] at 2x3x12: WRONG terms",
        "  arrived      8   A[1][k]*B[k][2] for k = 0..7",
        "  missing      2   A[1][k]*B[k][2] for k = 10..11",
        "  repeated     2   2*A[1][k]*B[k][2] for k = 8..9   (the factor should be 1)",
        "  foreign     12   A[0][0..11]*B[11..0][0]",
    ]


def test_repeated_product_is_listed_twice(why, kernel):
    name = kernel(LOOPS.replace("sum = 0", "sum = A[i * K] * B[j]"))
    report = why(name, *DECLARED, "--shape", "2x3x3", "--element", "1,2")
    assert report["terms"] == products(1, 2, [0, 0, 1, 2])


def test_what_is_no_product_gives_no_verdict(why, kernel):
    name = kernel(LOOPS.replace("= sum;", "= sum * sum;"))
    assert why(name, *DECLARED, "--shape", "2x3x4", "--element", "0,0")["verdict"] is None


def test_alpha_beta_and_padding_reach_the_kernel(why, gallery):
    options = ["--shape", "2x3x2", "--padding", "1,2,3", "--alpha", "-2", "--beta", "3", "--element", "1,2"]
    report = why(gallery / "plain_beta_zero_reads_c.c", *options)
    assert [(term["factors"], term["coefficient"]) for term in report["comparison"]] == [
        *((factors, -2) for factors in products(1, 2, [0, 1])),
        (["C0[1][2]"], 3),
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "needs --element"),
        (["--element", "1"], "bad --element"),
        (["--element", "-1,0"], "bad --element"),
        (["--element", "2,0", "--shape", "2x3x4"], "outside C, which is 2x3"),
        (["--element", "0,0", "--shape", "2x3x4", "--shape", "1x1x1"], "once"),
        (["--element", "0,0", "--padding", "1"], "bad --padding"),
        (["--element", "0,0", "--alpha", "two"], "bad --alpha"),
        (["--element", "0,0", "--beta", "2"], "takes no beta"),
    ],
)
def test_bad_questions_get_one_line_and_status_2(glassmm, kernel, arguments, cause):
    message = glassmm("why", kernel(LOOPS), *arguments, status=2).stderr
    assert len(message.splitlines()) == 1
    assert cause in message
