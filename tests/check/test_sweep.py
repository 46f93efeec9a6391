"""When a kernel fails: the cases that check tries, the causes it tells apart, and the rules it states."""

import pytest

ROLES = ["--args", "M,N,K,A,B,C", "--layout", "row", "--update", "set"]
BLAS_ROLES = ["--args", "M,N,K,alpha,A,lda,B,ldb,beta,C,ldc", "--layout", "row", "--update", "blas"]


def dense(rows="M", columns="N", terms="K", before="", after="", element="float"):
    return f"""
        #include <stdlib.h>
        void mm(int M, int N, int K, {element} *A, {element} *B, {element} *C)
        {{
            {before}
            for (int i = 0; i < ({rows}); i++)
                for (int j = 0; j < ({columns}); j++) {{
                    {element} sum = 0;
                    for (int k = 0; k < ({terms}); k++)
                        sum += A[i * K + k] * B[k * N + j];
                    C[i * N + j] = sum;
                }}
            {after}
        }}
    """


def blas(b_stride="ldb", alpha="alpha", kept="beta == 0 ? 0 : beta * *c", after_row=""):
    return f"""
        void mm(int M, int N, int K, float alpha, const float *A, int lda, const float *B, int ldb,
                float beta, float *C, int ldc)
        {{
            for (int i = 0; i < M; i++) {{
                for (int j = 0; j < N; j++) {{
                    float sum = 0, *c = &C[i * ldc + j];
                    for (int k = 0; k < K; k++)
                        sum += A[i * lda + k] * B[k * {b_stride} + j];
                    *c = {alpha} * sum + ({kept});
                }}
                {after_row}
            }}
        }}
    """


def kinds(report):
    return [finding["kind"] for finding in report["findings"]]


@pytest.mark.parametrize(
    ("source", "rule", "shape"),
    [
        (dense(terms="K < 300 ? K : 300"), "K <= 300", "2x2x301"),
        (dense(columns="N < 1024 ? N : 1024"), "N <= 1024", "2x1025x2"),
        (dense(terms="K - (K % 8 == 7)"), "K % 8 != 7", "2x2x7"),
    ],
    ids=["odd limit", "cache block", "one remainder"],
)
def test_rule_and_smallest_shape(check, kernel, source, rule, shape):
    report = check(kernel(source), *ROLES)
    assert report["correct_when"] == rule
    assert [finding["shape"] for finding in report["findings"]] == [shape]


@pytest.mark.parametrize(
    ("source", "kind", "rule"),
    [
        (blas(b_stride="lda"), "foreign-terms", "lda == ldb"),
        (blas(kept="beta * *c"), "reads-output", "beta != 0"),
        (blas(after_row="if (i + 1 < M && ldc > N) C[i * ldc + N] = 0;"), "out-of-bounds-write", "ldc == N"),
    ],
    ids=["stride", "beta", "padding"],
)
def test_rule_about_strides_and_scalars(check, kernel, source, kind, rule):
    report = check(kernel(source), *BLAS_ROLES)
    assert kinds(report) == [kind]
    assert report["correct_when"].split(" or ")[0] == rule


def test_whole_tiles_are_one_finding_and_the_advice_works(check, glassmm, kernel):
    file = kernel(dense(rows="(M + 3) / 4 * 4", columns="(N + 7) / 8 * 8"))
    report = check(file, *ROLES)
    assert kinds(report) == ["out-of-bounds-write"]
    assert report["correct_when"] == "M % 4 == 0 and N % 8 == 0"
    assert "--multiple-of M=4,N=8" in report["findings"][0]["advice"]
    assert check(file, *ROLES, "--multiple-of", "M=4,N=8")["verdict"] == "correct"


def test_independent_causes_are_separate_findings(check, kernel):
    report = check(kernel(dense(rows="M / 2 * 2", terms="K / 6 * 6")), *ROLES)
    assert sorted(kinds(report)) == ["missing-terms", "unwritten"]
    assert report["correct_when"] == "M % 2 == 0 and K % 6 == 0"


def test_given_shapes_are_the_only_ones(check, kernel):
    file = kernel(dense(terms="K / 4 * 4"))
    assert check(file, *ROLES, "--shape", "5x7x8")["verdict"] == "correct"
    report = check(file, *ROLES, "--shape", "5x7x8", "--shape", "5x7x9")
    assert [finding["shape"] for finding in report["findings"]] == ["5x7x9"]


def test_fault_that_needs_every_size_large(check, kernel):
    report = check(kernel(dense(terms="K - (M > 128 && N > 128 && K > 128)")), *ROLES)
    assert [finding["shape"] for finding in report["findings"]] == ["129x129x129"]


def test_changed_input(check, kernel):
    report = check(kernel(dense(after="B[K * N - 1] = 99;")), *ROLES)
    assert kinds(report) == ["modifies-input"]
    assert "B[0][0]" in report["findings"][0]["message"]
    assert report["correct_when"] is None


def test_results_that_vary_between_identical_calls(check, kernel):
    stale = dense(before="static float total;", after="C[0] += total; total += A[0] * A[0];")
    assert kinds(check(kernel(stale), *ROLES)) == ["uninitialised"]
    lost_updates = dense(before="static int calls; int lost = ++calls % 2;", terms="K - lost")
    assert kinds(check(kernel(lost_updates), *ROLES)) == ["race"]


def test_winograd_inner_product_is_not_a_loss_of_precision(check, kernel):
    source = """
        void mm(int M, int N, int K, const float *A, const float *B, float *C)
        {
            for (int i = 0; i < M; i++)
                for (int j = 0; j < N; j++) {
                    const float *a = A + i * K, *b = B + j;
                    float sum = K % 2 ? a[K - 1] * b[(K - 1) * N] : 0;
                    for (int k = 0; k + 1 < K; k += 2) {
                        float b0 = b[k * N], b1 = b[(k + 1) * N];
                        sum += (a[k] + b1) * (a[k + 1] + b0) - a[k] * a[k + 1] - b0 * b1;
                    }
                    C[i * N + j] = sum;
                }
        }
    """
    assert check(kernel(source), *ROLES)["verdict"] == "correct"


def test_integers_use_their_whole_range(check, kernel):
    source = dense(element="int").replace("A[i * K + k]", "(short)A[i * K + k]")
    assert check(kernel(source), *ROLES)["verdict"] == "wrong"


def test_rule_names_the_alignment_that_a_load_needs(check, need, gallery):
    need("avx2")
    report = check(gallery / "avx2_aligned_load.c", *ROLES)
    assert "N % 8 == 0 and the matrices are 32-byte aligned" in report["correct_when"]
    assert "--multiple-of N=8 --align 32" in report["findings"][0]["advice"]
