"""check works out how a kernel is called, whatever its style and whether or not it is right."""

import json

import pytest

POINTERS = "const float *A, const float *B, float *C"
PLAIN = f"int M, int N, int K, {POINTERS}"
STRIDED = "int M, int N, int K, const float *A, int lda, const float *B, int ldb, float *C, int ldc"
ANONYMOUS = "float *x, float *y, float *z, long i1, long i2, long i3, long i4, long i5, long i6"


def loops(parameters, a="A[i*K+k]", b="B[k*N+j]", store="C[i*N+j] = s", **parts):
    """A triple loop, any part of which can be replaced."""
    m, n, k = parts.get("sizes", "M N K").split()
    return f"""
        #include <stdlib.h>
        #include <string.h>
        void mm({parameters}) {{
            {parts.get("first", "")};
            double s = 0;
            for (long i = 0; i < {m}; i++)
                for (long j = 0; j < {n}; j++) {{
                    {parts.get("clear", "s = 0")};
                    for (long k = 0; k < {k}; k++)
                        s += {a} * {b};
                    {store};
                }}
        }}
    """


def strided(parameters=STRIDED, **parts):
    return loops(parameters, **{"a": "A[i*lda+k]", "b": "B[k*ldb+j]", "store": "C[i*ldc+j] = s", **parts})


COLUMNS = {"a": "A[k*M+i]", "b": "B[j*K+k]", "store": "C[j*M+i] = s"}
BLAS = "C[i*ldc+j] = alpha * s + (beta ? beta * C[i*ldc+j] : 0)"
FLAGGED = f"int order, int transA, int transB, {STRIDED}, float beta, float alpha"

# Each is (source, "ARGS [layout] [update] [type]"), where row, set and f32 go without saying.
STYLES = {
    "output_first": (
        loops("float *z, float *x, float *y, int K, int M, int N", "x[i*K+k]", "y[k*N+j]", "z[i*N+j] += s"),
        "C,A,B,K,M,N add",
    ),
    "inner_size_named_n": (
        loops(PLAIN, "A[i*N+k]", "B[k*K+j]", "C[i*K+j] = s", sizes="M K N"),
        "M,K,N,A,B,C",
    ),
    "b_before_a": (loops("const float *B, int N, const float *A, int M, float *C, int K"), "B,N,A,M,C,K"),
    "one_size_by_columns": (loops(f"int M, {POINTERS}", first="int K = M, N = M", **COLUMNS), "n,A,B,C col"),
    "each_operand_has_sizes": (
        loops(
            "const float *A, int rowsA, int colsA, const float *B, int rowsB, int colsB, float *C",
            first="if (colsA != rowsB) abort(); int M = rowsA, K = colsA, N = colsB",
        ),
        "A,M,K,B,K,N,C",
    ),
    "anonymous_strides": (
        loops(ANONYMOUS, "x[i*i6+k]", "y[k*i1+j]", "z[i*i3+j] = s", sizes="i5 i2 i4"),
        "A,B,C,ldb,N,ldc,K,M,lda",
    ),
    "one_stride": (loops(f"{PLAIN}, int p", store="C[i*p+j] = s"), "M,N,K,A,B,C,ldc"),
    "integer_factors": (
        strided(
            STRIDED.replace("float", "int") + ", int v, int u", first="int alpha = u, beta = v", store=BLAS
        ),
        "M,N,K,A,lda,B,ldb,C,ldc,beta,alpha blas i32",
    ),
    "shared_stride": (
        loops(f"int n, int ld, {POINTERS}", "A[i*ld+k]", "B[k*ld+j]", "C[i*ld+j] = s", sizes="n n n"),
        "n,ld,A,B,C",
    ),
    "unused_integer": (loops(f"{PLAIN}, int unroll"), "M,N,K,A,B,C,16"),
    "alpha_alone": (loops(f"{PLAIN}, float f", store="C[i*N+j] += f * s"), "M,N,K,A,B,C,alpha add"),
    "cblas_flags": (
        strided(FLAGGED, first="if (order != 101 || transA != 111 || transB != 111) abort()", store=BLAS),
        "101,111,111,M,N,K,A,lda,B,ldb,C,ldc,beta,alpha blas",
    ),
    "truth_flags": (loops(f"int ta, {PLAIN}", "(ta ? A[k*M+i] : A[i*K+k])"), "0,M,N,K,A,B,C"),
    "scratch_before_c": (
        loops(
            "int M, int N, int K, const float *A, const float *B, float *w, float *C",
            "w[i*K+k]",
            first="memcpy(w, A, 4L * M * K)",
        ),
        "M,N,K,A,B,scratch,C",
    ),
    "row_tables": (
        loops("double **A, double **B, double **C, int M, int K, int N", "A[i][k]", "B[k][j]", "C[i][j] = s"),
        "A,B,C,M,K,N f64",
    ),
    "untyped_pointers": (
        loops("int M, int N, int K, void *x, void *y, void *z", first="double *A = x, *B = y, *C = z"),
        "M,N,K,A,B,C f64",
    ),
    "roomy_arrays": (
        loops(
            "int n, int A[][40], int B[][40], int C[][40]", "A[i][k]", "B[k][j]", "C[i][j] = s", sizes="n n n"
        ),
        "n,A,B,C i32",
    ),
    "block_size": (loops(f"{PLAIN}, int block_size", first="if (block_size < 1) abort()"), "M,N,K,A,B,C,16"),
    "dropped_term": (loops(PLAIN, sizes="M N K-1", **COLUMNS), "M,N,K,A,B,C col"),
    "b_transposed": (loops(PLAIN, b="B[j*K+k]"), "M,N,K,A,B,C"),
    "a_transposed": (loops(PLAIN, a="A[k*M+i]", store="C[i*N+j] += s"), "M,N,K,A,B,C add"),
    "c_transposed": (loops(PLAIN, store="C[j*M+i] = s"), "M,N,K,A,B,C"),
    "never_cleared": (loops(PLAIN, clear="", **COLUMNS), "M,N,K,A,B,C col"),
    "wrong_bound": (loops(PLAIN, sizes="M N N"), "M,N,K,A,B,C"),
    "wrong_sign": (
        loops(f"int a, int b, int c, {POINTERS}", first="int K = a, N = b, M = c", store="C[i*N+j] = -s"),
        "K,N,M,A,B,C",
    ),
    "ldc_ignored": (strided(store="C[i*N+j] = s"), "M,N,K,A,lda,B,ldb,C,ldc"),
    "partly_cleared": (loops(PLAIN, first="memset(C, 0, M * N)", store="C[i*N+j] += s"), "M,N,K,A,B,C"),
    "only_multiples_of_64": (
        loops(
            PLAIN,
            "A[i*N+k]",
            "B[k*K+j]",
            "C[i*K+j] += s",
            sizes="M K N",
            first="if ((M | N | K) % 64) abort()",
        ),
        "M,K,N,A,B,C add",
    ),
    "hangs_on_tails": (
        loops(PLAIN, first="for (volatile int t = N; t % 8;) {}", **COLUMNS),
        "M,N,K,A,B,C col",
    ),
    "always_crashes": (loops(PLAIN, first="abort()"), "M,N,K,A,B,C"),
}

FIXED = {
    "flat": (loops(POINTERS, first="enum { M = 9, N = 20, K = 13 }"), "A,B,C", "M = 9, N = 20, K = 13"),
    "flat_by_columns": (
        loops("float *C, float *A, float *B", first="enum { M = 300, N = 2, K = 290 }", **COLUMNS),
        "C,A,B col",
        "M = 300, N = 2, K = 290",
    ),
    "faulty_arrays": (
        loops(
            "float A[5][7], float B[7][6], float C[5][6]", "A[i][k]", "B[k][j]", "C[i][j] = s", sizes="5 5 4"
        ),
        "A,B,C",
        "M = 5, N = 6, K = 7",
    ),
    "micro_kernel": (
        loops(f"int K, {POINTERS}", store="C[i*N+j] += s", first="enum { M = 4, N = 8 }"),
        "K,A,B,C add",
        "M = 4, N = 8",
    ),
}

# One shape spares the sweep, which is not under test.
QUICK = ("--shape", "8x8x8")


def described(report):
    kernel = report["kernel"]
    words = [kernel[key] for key in ("args", "layout", "update", "type")]
    return " ".join(word for word in words if word not in ("row", "set", "f32"))


@pytest.mark.parametrize("style", STYLES)
def test_convention_is_found(check, kernel, style):
    source, expected = STYLES[style]
    assert described(check(kernel(source), *QUICK)) == expected


@pytest.mark.parametrize("style", FIXED)
def test_fixed_sizes_are_measured(glassmm, kernel, style):
    source, expected, sizes = FIXED[style]
    result = glassmm("check", "--json", kernel(source), status=(0, 1))
    assert described(json.loads(result.stdout)) == expected
    assert f"built for {sizes}," in result.stdout + result.stderr


def test_whole_blocks_without_edges_are_no_fixed_size(check, kernel):
    source = kernel("""
        void mm(int n, const float *A, const float *B, float *C)
        {
            for (int i0 = 0; i0 < n; i0 += 32)
                for (int j0 = 0; j0 < n; j0 += 32)
                    for (int i = i0; i < i0 + 32; i++)
                        for (int k = 0; k < n; k++)
                            for (int j = j0; j < j0 + 32; j++)
                                C[i * n + j] += A[i * n + k] * B[k * n + j];
        }
    """)
    report = check(source)
    assert (described(report), report["correct_when"]) == ("n,A,B,C add", "n % 32 == 0")


def test_assembly_needs_no_options(check, gallery, need):
    need("x86")
    assert described(check(gallery / "x86_asm_last_row_unwritten.s", *QUICK)) == "M,N,K,A,B,C"


def test_declared_transpose_is_correct(check, glassmm, kernel):
    name = kernel(loops("int M, int N, int K, float *A, float *Bt, float *C", b="Bt[j*K+k]"))
    assert check(name, "--transpose-b", *QUICK)["verdict"] == "correct"
    result = glassmm("check", name, *QUICK, status=1)
    assert "the name Bt suggests" in result.stdout + result.stderr


def test_equal_readings_are_refused(glassmm, kernel):
    twice = loops(
        "int M, int N, int K, const float *A, const float *B, float *u, float *v",
        store="u[i*N+j] = v[i*N+j] = s",
    )
    assert "equally: give one of them as --args" in glassmm("check", kernel(twice), status=2).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--args M,N,A,B,C", "names 5 parameters, but mm takes 6"),
        ("--args A,B,C,M,N,K", "parameter 1 of mm is an integer"),
        ("--args M,N,K,A,A,C", "must name A once"),
        ("--args M,N,Q,A,B,C", "'Q' is no role"),
        ("--type f64", "takes A as f32"),
        ("--update blas", "needs a beta"),
        ("--shape 100000x100000x1", "1 GiB"),
    ],
)
def test_options_must_suit_the_kernel(glassmm, kernel, options, message):
    assert message in glassmm("check", kernel(loops(PLAIN)), *options.split(), status=2).stderr
