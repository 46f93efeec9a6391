"""What a recording on x86 holds. Expected values are computed here, from `--fill index`."""

import pytest

HEAD = "void mm(int M, int N, int K, const float *A, const float *B, float *C)"
ROWS = """
static void rows(int from, int to, int N, int K, const float *A, const float *B, float *C) {
    for (int i = from; i < to; i++)
        for (int j = 0; j < N; j++) {
            float sum = 0;
            for (int k = 0; k < K; k++)
                sum += A[i * K + k] * B[k * N + j];
            C[i * N + j] = sum;
        }
}
"""
CONVENTION = ("--function", "mm", "--args", "M,N,K,A,B,C", "--layout", "row", "--update", "set")


@pytest.fixture(autouse=True)
def _on_x86(need):
    need("x86")


def source(body, headers="", before=""):
    includes = "".join(f"#include <{name}>\n" for name in headers.split())
    return f"{includes}{ROWS}{before}\n{HEAD} {{\n{body}\n}}\n"


def line_of(text, fragment):
    return next(number for number, line in enumerate(text.lstrip("\n").splitlines(), 1) if fragment in line)


def writes(steps, mnemonic="", to=""):
    return [
        write
        for step in steps
        if step["asm"].startswith(mnemonic)
        for write in step["writes"]
        if write["to"].startswith(to)
    ]


def stored(steps):
    return {
        label: value
        for write in writes(steps, to="memory")
        for label, value in zip(write["labels"], write["values"], strict=True)
    }


def product(m, n, k):
    return {
        f"C[{i}][{j}]{{k=0..{k - 1}}}": sum((1 + i * k + p) * (1 + p * n + j) for p in range(k))
        for i in range(m)
        for j in range(n)
    }


@pytest.fixture
def whole(trace):
    """whole(*arguments) traces at 3x5x4, requires every element to be stored right, and gives the steps."""

    def run(*arguments):
        steps, summary = trace(*arguments, "--shape", "3x5x4", "--fill", "index")
        assert (summary["unexplained"], summary["truncated"]) == (0, False)
        assert product(3, 5, 4).items() <= stored(steps).items()
        return steps

    return run


AS_USERS_WRITE = {
    "alloca.c": source(
        "float *a = alloca(sizeof *a * M * K); memcpy(a, A, sizeof *a * M * K); rows(0, M, N, K, a, B, C);",
        "alloca.h string.h",
    ),
    "vector.cpp": source(
        "std::vector<float> b(B, B + K * N), c(M * N + 1000);\n"
        "rows(0, M, N, K, A, b.data(), c.data()); std::copy_n(c.begin(), M * N, C);",
        "algorithm vector",
    ),
    "openmp.c": source(
        "#pragma omp parallel for num_threads(3) schedule(dynamic)\n"
        "for (int i = 0; i < M; i++) rows(i, i + 1, N, K, A, B, C);"
    ),
    "threads.cpp": source(
        "std::vector<std::thread> all;\n"
        "for (int i = 0; i < M; i++) all.emplace_back(rows, i, i + 1, N, K, A, B, C);\n"
        "for (auto &t : all) t.join();",
        "thread vector",
    ),
    "thread_exits.c": source(
        "pthread_t t; void *result; struct job j = {M, N, K, A, B, C};\n"
        "pthread_create(&t, 0, work, &j); pthread_join(t, &result);\n"
        "if (result == &j) rows(1, M, N, K, A, B, C);",
        "pthread.h",
        "struct job { int M, N, K; const float *A, *B; float *C; };\n"
        "static void *work(void *p) {\n"
        "struct job *j = p; rows(0, 1, j->N, j->K, j->A, j->B, j->C); pthread_exit(p); }",
    ),
    "prints.c": source('printf("%g\\n", A[0]); rows(0, M, N, K, A, B, C); printf("%f", C[0]);', "stdio.h"),
    "streams.cpp": source("std::cout << B[0] << std::endl; rows(0, M, N, K, A, B, C);", "iostream"),
}


@pytest.mark.parametrize("name", AS_USERS_WRITE)
def test_kernels_that_use_libraries_are_traced_to_the_end(whole, kernel, name):
    whole(kernel(AS_USERS_WRITE[name], name), *CONVENTION)


@pytest.mark.parametrize("backend", ["portable", "avx2", "avx512"])
def test_built_in_back_ends_store_the_product(whole, need, backend):
    need({"portable": "x86"}.get(backend, backend))
    whole("--builtin", backend)


def test_a_copy_by_memcpy_has_the_line_of_its_call(whole, kernel):
    text = source(
        "float *b = malloc(sizeof *b * K * N);\nmemcpy(b, B, sizeof *b * K * N);\n"
        "rows(0, M, N, K, A, b, C); free(b);",
        "stdlib.h string.h",
    )
    steps = whole(kernel(text), *CONVENTION, "--cflags=-fno-builtin")
    lines = {step["line"] for step in steps if "B[3][4]" in stored([step])}
    assert lines == {line_of(text, "memcpy(")}


def test_rep_movsb_moves_whole_elements(whole, kernel):
    text = source(
        "float b[K * N], *to = b; long bytes = sizeof b;\n"
        '__asm__ volatile("rep movsb" : "+D"(to), "+S"(B), "+c"(bytes) :: "memory");\n'
        "rows(0, M, N, K, A, b, C);"
    )
    copies = [step for step in whole(kernel(text), *CONVENTION) if step["asm"].startswith("rep movsb")]
    assert stored(copies) == {f"B[{k}][{j}]": 1 + 5 * k + j for k in range(4) for j in range(5)}


GATHERS = {
    "avx2": (8, "_mm256_storeu_ps(b, _mm256_i32gather_ps(B, _mm256_loadu_si256((void *)at), 4));"),
    "avx512": (16, "_mm512_storeu_ps(b, _mm512_i32gather_ps(_mm512_loadu_si512(at), B, 4));"),
}


@pytest.mark.parametrize("target", GATHERS)
def test_a_gather_from_untouched_pages_is_one_step(trace, kernel, need, target):
    need(target)
    lanes, gather = GATHERS[target]
    text = source(
        "int at[16]; float b[16];\nfor (int k = 0; k < 16; k++) at[k] = k % K * N;\n"
        f"{gather}\nrows(0, M, 1, K < 8 ? K : 8, A, b, C);",
        "immintrin.h",
    )
    steps, _ = trace(kernel(text), *CONVENTION, "--shape", "1x20000x16", "--fill", "index")
    first, *others = [step for step in steps if step["asm"].startswith("vgatherdps")]
    assert not others
    assert [1 + 20000 * k for k in range(lanes)] in [write["values"] for write in first["writes"]]


def test_high_registers_and_masked_scatters_are_recorded(trace, kernel, need):
    need("avx512")
    text = source(
        "int at[16]; float b[16];\nfor (int i = 0; i < 16; i++) at[i] = 15 - i;\n"
        '__asm__ volatile("kmovw %3, %%k7; vmovups (%0), %%zmm31; vmovups (%1), %%zmm17;"\n'
        '"vscatterdps %%zmm31, (%2,%%zmm17,4)%{%%k7%}" :: "r"(B), "r"(at), "r"(b), "r"(0x8003) : "memory");\n'
        "rows(0, M, N, K, A, B, C);"
    )
    steps, _ = trace(kernel(text), *CONVENTION, "--target", "avx512", "--shape", "1x16x1", "--fill", "index")
    assert writes(steps, "vmovups", "zmm31")[0]["values"] == list(range(1, 17))
    scatters = [step for step in steps if step["asm"].startswith("vscatterdps")]
    elements = {label: value for label, value in stored(scatters).items() if label}
    assert elements == {"B[0][0]": 1, "B[0][1]": 2, "B[0][15]": 16}


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("C[1L << 28] = 1;", "writes"),
        ("assert(A[0] > 1e30f);", "A[0] > 1e30f"),
        ("exit(7);", "7"),
        ("for (volatile int i = 0;; i += 0) {}", "return"),
    ],
)
def test_a_call_that_does_not_return_is_traced_up_to_its_line(glassmm, kernel, statement, words):
    text = source(
        f"rows(0, M, N, K, A, B, C);\nif (M == 1 && N == 13 && K == 2) {statement}", "assert.h stdlib.h"
    )
    result = glassmm("trace", kernel(text), *CONVENTION, "--shape", "1x13x2", "--timeout", "0.3")
    assert "{k=0..1}" in result.stdout
    [note] = [line for line in result.stderr.splitlines() if f"mm.c:{line_of(text, statement)}:" in line]
    assert words in note


def test_a_branch_on_the_values_is_named(glassmm, kernel):
    text = source(
        "volatile int positive = 0;\nfor (int k = 0; k < K; k++) if (A[k] > 0) positive++;\n"
        "rows(0, M, N, K, A, B, C);"
    )
    notes = glassmm("trace", kernel(text), *CONVENTION, "--shape", "1x1x32").stderr
    assert f"mm.c:{line_of(text, 'A[k] > 0')} depends on values" in notes


def test_a_branch_that_only_the_shown_values_take_is_told_apart(glassmm, kernel):
    text = source("volatile int threes = 0;\nif (K > 2 && A[2] == 3) threes++;\nrows(0, M, N, K, A, B, C);")
    notes = glassmm("trace", kernel(text), *CONVENTION, "--shape", "1x1x3", "--fill", "index").stderr
    assert f"mm.c:{line_of(text, 'A[2] == 3')} is not the same for the values shown" in notes


def test_threads_that_wait_for_each_other_are_refused(glassmm, kernel):
    text = source(
        "pthread_t t; pthread_barrier_init(&both, 0, 2); pthread_create(&t, 0, meet, 0);\n"
        "meet(0); pthread_join(t, 0); rows(0, M, N, K, A, B, C);",
        "pthread.h",
        "static pthread_barrier_t both;\n"
        "static void *meet(void *p) { pthread_barrier_wait(&both); return p; }",
    )
    assert "follows only one" in glassmm("trace", kernel(text), *CONVENTION, status=2).stderr


@pytest.mark.parametrize("element", ["float", "unsigned"])
def test_every_partial_sum_of_a_long_product_has_its_own_label(trace, kernel, element):
    text = source("rows(0, M, N, K, A, B, C);").replace("float", element)
    steps, summary = trace(kernel(text), *CONVENTION, "--shape", "1x1x1500", "--cflags=-O1")
    labels = {label for write in writes(steps) for label in write["labels"]}
    assert summary["unexplained"] == 0
    assert {f"C[0][0]{{k=0..{last}}}" for last in range(1, 1500)} <= labels
