"""`why` on OpenCL kernels, and the lines of `check`'s findings: both come from a twin built for this CPU."""

import json
import platform

import pytest

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the twin is for x86-64")

TILED = """
#define T 4
__kernel __attribute__((reqd_work_group_size(T, T, 1)))
void mm(int M, int N, int K, __global const float *A, __global const float *B, __global float *C)
{
    __local float As[T][T], Bs[T][T];
    const int x = get_local_id(0), y = get_local_id(1);
    const int col = get_global_id(0), row = get_global_id(1);
    float acc = 0;
    for (int k0 = 0; k0 < K; k0 += T) {
        As[y][x] = row < M && k0 + x < K ? A[row * K + k0 + x] : 0;
        Bs[y][x] = k0 + y < K && col < N ? B[(k0 + y) * N + col] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < T; k++)
            acc = mad(As[y][k], Bs[k][x], acc);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < M && col < N)
        C[row * N + col] = acc;
}
"""

DOTS = """
float sum_of(float4 a, float4 b) { return dot(a, b); }

__kernel void mm(int M, int N, int K, __global const float *A, __global const float *B, __global float *C,
                 __local float *column)
{
    const int col = get_global_id(0), row = get_global_id(1);
    for (int k = get_local_id(1); k < K; k += get_local_size(1))
        column[k] = B[k * N + col];
    barrier(CLK_LOCAL_MEM_FENCE);
    float acc = 0;
    for (int k = 0; k < K / WIDTH; k++)
        acc += sum_of(vload4(k, A + row * K), vload4(k, column));
    C[row * N + col] = acc;
}
"""


def line_of(source, text):
    return next(n for n, line in enumerate(source.removeprefix("\n").splitlines(), 1) if text in line)


@pytest.fixture
def why(glassmm, kernel):
    def run(source, shape, element, *options):
        name = kernel(source, "mm.cl")
        return json.loads(
            glassmm("why", name, "--shape", shape, "--element", element, "--json", *options).stdout
        )

    return run


def lines(hops):
    return {hop["line"] for hop in hops}


def test_a_term_is_followed_through_other_work_items_and_local_memory(why):
    way = why(TILED, "9x10x7", "6,5")["way"]
    assert way["note"] is None
    assert [(term["k"], term["fate"]) for term in way["terms"]] == [(k, "arrived") for k in range(7)]
    for term in way["terms"]:
        assert [hops[0]["line"] for hops in term["factor_hops"]] == [
            line_of(TILED, "As[y][x] ="),
            line_of(TILED, "Bs[y][x] ="),
        ]
        assert line_of(TILED, "mad(") in lines(term["hops"])
    assert (way["store"]["file"], way["store"]["line"]) == ("mm.cl", line_of(TILED, "C[row"))


def test_other_work_groups_cost_no_steps(why):
    assert why(TILED, "64x64x7", "62,61")["way"]["steps"] == why(TILED, "4x4x7", "2,1")["way"]["steps"]


def test_vectors_helpers_macros_and_a_local_argument(why):
    launch = ["--global", "N,M", "--local", "1,2", "--local-bytes", "4*K", "--multiple-of", "M=2,K=4"]
    way = why(DOTS, "4x3x8", "3,1", "-D", "WIDTH=4", *launch)["way"]
    assert [term["fate"] for term in way["terms"]] == ["arrived"] * 8
    assert all(line_of(DOTS, "dot(a, b)") in lines(term["hops"]) for term in way["terms"])


@pytest.mark.parametrize(
    ("right", "wrong", "kind"),
    [
        ("k0 < K;", "k0 + T <= K;", "missing-terms"),
        ("k < T;", "k < T - 1;", "missing-terms"),
        ("if (row < M && col < N)", "if (row < M - 1 && col < N)", "unwritten"),
    ],
)
def test_check_names_the_line_and_no_instruction_of_the_host(check, kernel, right, wrong, kind):
    source = TILED.replace(right, wrong)
    report = check(kernel(source, "mm.cl"), "--shape", "3x3x6")
    finding = next(f for f in report["findings"] if f["kind"] == kind)
    assert (finding["file"], finding["line"]) == ("mm.cl", line_of(source, wrong))
    assert finding["instruction"] is None


def test_a_tile_that_is_written_crosswise_has_both_lines_named(check, glassmm, kernel):
    name = kernel(TILED.replace("Bs[y][x] =", "Bs[x][y] ="), "mm.cl")
    finding = check(name, "--shape", "3x3x3")["findings"][0]
    assert finding["line"] == line_of(TILED, "mad(")
    assert f"Bs, written at line {line_of(TILED, 'Bs[y][x] =')}" in finding["advice"]
    assert "local Bs" in glassmm("why", name, "--shape", "3x3x3", "--element", "1,2").stdout


@pytest.mark.parametrize(
    ("factor", "reason"),
    [
        ("(int)hypot(1.0f, 0.0f)", "hypot"),
        ('(sizeof(STRING(GMM_BUILTIN)) == sizeof("GMM_BUILTIN"))', "than on the device"),
    ],
)
def test_terms_stand_alone_where_the_twin_fails(why, factor, reason):
    source = "#define QUOTE(...) #__VA_ARGS__\n#define STRING(x) QUOTE(x)" + TILED.replace(
        "= acc;", f"= acc * {factor};"
    )
    report = why(source, "2x2x3", "1,1")
    assert report["way"]["terms"] is None
    assert reason in report["way"]["note"]
    assert [term["status"] for term in report["comparison"]] == ["arrived"] * 3


@pytest.mark.parametrize("subcommand", ["trace", "explain"])
def test_instructions_are_refused_with_what_to_use(glassmm, kernel, subcommand):
    assert "glassmm why" in glassmm(subcommand, kernel(TILED, "mm.cl"), status=2).stderr
