"""`why` shows the way of an element's terms. A kernel's comments mark the lines that the way must name."""

import json
import re
import subprocess
import textwrap

import pytest

PLAIN = ("--args", "M,N,K,A,B,C")
HEAD = "void mm(int M, int N, int K, const float *A, const float *B, float *C)"

PACKED = f"""
    {HEAD}
    {{
        volatile float column[64];
        for (int j = 0; j < N; j++) {{
            for (int k = 0; k < K; k++)
                column[k] = B[k * N + j]; // pack
            for (int i = 0; i < M; i++) {{
                float sum = 0;
                for (int k = 0; k < K; k++)
                    sum += A[i * K + k] * column[k]; // multiply
                C[i * N + j] = sum; // store
            }}
        }}
    }}
"""


def dot_kernel(body, store="C[i * N + j] = sum;", bound="K"):
    return f"""
        {HEAD}
        {{
            for (int i = 0; i < M; i++)
                for (int j = 0; j < N; j++) {{
                    volatile float sum = 0;
                    for (int k = 0; k < {bound}; k++) {{
                        {body}
                    }}
                    {store}
                }}
        }}
    """


TERM = "sum += A[i * K + k] * B[k * N + j];"


def line_of(source, mark):
    lines = textwrap.dedent(source).lstrip("\n").splitlines()
    (number,) = (n for n, line in enumerate(lines, 1) if line.endswith(f"// {mark}"))
    return number


def by_fate(way):
    found = {}
    for term in way["terms"]:
        if term["k"] is not None:
            found.setdefault(term["fate"], []).append(term["k"])
    return found


def lines(hops, kind):
    return [hop["line"] for hop in hops if hop["kind"] == kind]


@pytest.fixture
def why(glassmm, need):
    def run(*arguments, element="1,2"):
        return json.loads(glassmm("why", *arguments, "--element", element, "--json").stdout)

    need("x86")
    return run


def test_way_has_the_loads_the_packed_copy_the_multiply_and_the_store(why, kernel):
    way = why(kernel(PACKED), *PLAIN, "--shape", "2x3x4")["way"]
    assert by_fate(way) == {"arrived": [0, 1, 2, 3]}
    assert (way["note"], way["skipped_to"]) == (None, None)
    pack, multiply, store = (line_of(PACKED, mark) for mark in ("pack", "multiply", "store"))
    for term in way["terms"]:
        a, b = term["factor_hops"]
        assert lines(a, "load") == [multiply]
        assert (lines(b, "load"), lines(b, "copy")) == ([pack, multiply], [pack])
        assert (lines(term["hops"], "multiply"), lines(term["hops"], "store")) == ([multiply], [store])
        steps = [hop["step"] for hop in b + term["hops"]]
        assert steps == sorted(steps)
    copies = [int(h["address"], 16) for t in way["terms"] for h in t["factor_hops"][1] if h["kind"] == "copy"]
    assert [address - copies[0] for address in copies] == [0, 4, 8, 12]


def test_text_is_no_longer_for_more_terms(glassmm, kernel, need):
    need("x86")
    short, long = (
        glassmm("why", kernel(PACKED), *PLAIN, "--shape", f"2x3x{k}", "--element", "1,2").stdout
        for k in (8, 64)
    )
    assert len(long.splitlines()) == len(short.splitlines()) < 30
    assert re.search(rf"copy B +0\.\.63 +memory from 0x\w+ +\d+\.\.\d+ +{line_of(PACKED, 'pack')} ", long)
    assert "column[k] = B[k * N + j];" in long


def test_dropped_tail_is_never_loaded(why, kernel):
    way = why(kernel(dot_kernel(TERM, bound="K - K % 4")), *PLAIN, "--shape", "2x3x6")["way"]
    assert by_fate(way) == {"arrived": [0, 1, 2, 3], "never-loaded": [4, 5]}
    assert way["terms"][5]["culprit"] == "A[1][5]"


def test_overwritten_sum_is_erased_or_left_out(why, kernel):
    source = dot_kernel(f"if (k == 3)\n{' ' * 28}sum = 0; // erase\n{' ' * 24}{TERM}")
    way = why(kernel(source), *PLAIN, "--shape", "2x3x5")["way"]
    assert by_fate(way) == {"erased": [0, 1, 2], "arrived": [3, 4]}
    assert way["terms"][0]["at"]["line"] == line_of(source, "erase")


def test_term_that_is_added_again_is_repeated(why, kernel):
    source = dot_kernel(TERM, store="C[i * N + j] = sum + A[i * K] * B[j]; // again")
    way = why(kernel(source), *PLAIN, "--shape", "2x3x4")["way"]
    assert by_fate(way) == {"repeated": [0], "arrived": [1, 2, 3]}
    assert way["terms"][0]["at"]["line"] == line_of(source, "again")


def test_unwritten_element_is_told(glassmm, kernel, need):
    need("x86")
    name = kernel(dot_kernel(TERM, store="if (j != 2) C[i * N + j] = sum;"))
    for shape in ("2x4x3", "40x40x40"):
        text = glassmm("why", name, *PLAIN, "--shape", shape, "--element", "1,2").stdout
        assert "Nothing is ever written to C[1][2]" in text
        assert "never stored" in text
        assert "not followed" not in text


def test_half_that_a_reduction_skips_is_left_out(why, need, gallery):
    need("avx2")
    way = why(gallery / "avx2_horizontal_sum_drops_half.c", "--shape", "2x3x16")["way"]
    assert by_fate(way)["left-out"] == [k for k in range(16) if k % 8 >= 4]
    assert way["terms"][4]["last"]["lane"] == 4


def test_masked_term_names_the_predicate_and_where_it_was_set(why, need, gallery):
    need("sve")
    path = gallery / "sve_tail_merges_wrong_operand.c"
    way = why(path, "--shape", "2x3x6", "--vl", "128")["way"]
    assert by_fate(way) == {"arrived": [0, 1, 4, 5], "masked": [2, 3]}
    term, source = way["terms"][2], path.read_text().splitlines()
    assert "svmad_m" in source[term["at"]["line"] - 1]
    assert "svwhilelt" in source[term["mask_set"]["line"] - 1]
    assert f"{term['mask']}/m" in term["at"]["asm"]


def test_masked_store_names_the_mask(why, need, kernel):
    need("avx2")
    source = f"""
        #include <immintrin.h>
        {HEAD}
        {{
            const __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
            for (int i = 0; i < M; i++)
                for (int j = 0; j < N; j += 8) {{
                    const __m256i in = _mm256_cmpgt_epi32(_mm256_set1_epi32(N - j), lanes);
                    const __m256i out = _mm256_cmpgt_epi32(_mm256_set1_epi32(N - j - 1), lanes); // set
                    __m256 sum = _mm256_setzero_ps();
                    for (int k = 0; k < K; k++)
                        sum += _mm256_set1_ps(A[i * K + k]) * _mm256_maskload_ps(&B[k * N + j], in);
                    _mm256_maskstore_ps(&C[i * N + j], out, sum); // store
                }}
        }}
    """
    way = why(kernel(source), *PLAIN, "--shape", "2x3x2")["way"]
    assert by_fate(way) == {"masked": [0, 1]}
    term = way["terms"][0]
    assert (term["at"]["line"], term["mask_set"]["line"]) == (
        line_of(source, "store"),
        line_of(source, "set"),
    )


def test_za_cell_gathers_foreign_terms_from_an_earlier_tile(why, need, gallery):
    need("sme")
    way = why(gallery / "sme_za_not_cleared.c", "--shape", "2x7x2", "--vl", "128", element="1,6")["way"]
    foreign = [term for term in way["terms"] if term["fate"] == "foreign"]
    assert [term["factors"] for term in foreign] == [["A[1][0]", "B[0][2]"], ["A[1][1]", "B[1][2]"]]
    assert {(term["hops"][0]["to"], term["hops"][0]["lane"]) for term in way["terms"]} == {("za0h.s[1]", 2)}


def nest(order, clears):
    loops = "\n            ".join(f"for (int {x} = 0; {x} < {'MNK'['ijk'.index(x)]}; {x}++)" for x in order)
    return f"""
        {HEAD}
        {{
            for (int x = 0; {int(clears)} && x < M * N; x++)
                C[x] = 0;
            {loops}
                C[i * N + j] += A[i * K + k] * B[k * N + j]; // all
        }}
    """


@pytest.mark.parametrize(
    ("order", "clears", "element"),
    [
        ("ijk", True, "70,41"),
        ("ijk", False, "70,0"),
        ("jik", True, "0,41"),
        ("ikj", True, "70,41"),
        ("kij", True, "0,0"),
        ("kji", False, "79,89"),
    ],
)
def test_long_call_is_run_to_the_element_in_any_loop_order(why, kernel, order, clears, element):
    source = nest(order, clears)
    report = why(kernel(source), *PLAIN, "--shape", "80x90x70", "--max-steps", "20000", element=element)
    way = report["way"]
    assert report["verdict"] == "correct"
    assert way["skipped_to"] is not None
    arrived = by_fate(way)["arrived"]
    assert set(by_fate(way)) <= {"arrived", None}
    assert len(arrived) == 70 or (order[2] != "k" and "too long" in way["note"])
    assert lines(way["terms"][arrived[0]]["hops"], "multiply") == [line_of(source, "all")]


def test_long_call_is_run_to_the_first_column_of_a_block(why, kernel):
    source = f"""
        {HEAD}
        {{
            for (int block = 0; block < N; block += 24)
                for (int i = 0; i < M; i++)
                    for (int j = block; j < N && j < block + 24; j++) {{
                        float sum = 0;
                        for (int k = 0; k < K; k++)
                            {TERM}
                        C[i * N + j] = sum;
                    }}
        }}
    """
    for element, before in (("30,24", [29, 47]), ("0,48", [59, 47])):
        way = why(kernel(source), *PLAIN, "--shape", "60x80x20", element=element)["way"]
        assert (way["skipped_to"], by_fate(way)) == (before, {"arrived": list(range(20))})


def test_long_call_tells_of_a_dropped_tail(why, kernel):
    way = why(kernel(dot_kernel(TERM, bound="K - K % 4")), *PLAIN, "--shape", "40x40x42", element="30,20")[
        "way"
    ]
    assert way["skipped_to"] == [30, 19]
    assert by_fate(way) == {"arrived": list(range(40)), "never-loaded": [40, 41]}


def test_copy_from_before_the_recording_has_no_step(why, kernel):
    way = why(kernel(PACKED), *PLAIN, "--shape", "50x50x50", element="30,20")["way"]
    assert by_fate(way) == {"arrived": list(range(50))}
    first = way["terms"][7]["factor_hops"][1][0]
    assert (first["kind"], first["step"]) == ("copy", None)


def test_terms_are_given_where_the_way_is_not(why, kernel):
    report = why(kernel(PACKED), *PLAIN, "--shape", "2x3x4", "--max-steps", "5")
    assert len(report["terms"]) == 4
    assert "--max-steps" in report["way"]["note"]
    assert by_fate(report["way"]) == {None: [0, 1, 2, 3]}
    assert why(kernel(PACKED), *PLAIN, "--shape", "2x3x4", "--terms-only")["way"] is None


def test_probing_stops_at_the_time_limit(glassmm, kernel):
    name = kernel(dot_kernel(TERM, bound="K - 1"))
    text = glassmm("why", name, *PLAIN, "--shape", "2x3x4", "--element", "0,0", "--time-limit", "1e-6").stdout
    assert "ran out of time" in text
    assert "missing" not in text


def test_linked_program_is_followed_on_its_own_data(why, kernel, tmp_path):
    source = textwrap.dedent(dot_kernel(TERM, bound="K - 1")) + textwrap.dedent("""
        int main(void)
        {
            float a[8], b[12], c[6];
            for (int i = 0; i < 12; i++)
                a[i % 8] = 1.5f + i, b[i] = 20.25f + i;
            mm(2, 3, 4, a, b, c);
        }
    """)
    subprocess.run(["cc", "-g", kernel(source), "-o", "program"], cwd=tmp_path, check=True)
    report = why("program", "--function", "mm", *PLAIN)
    assert report["terms"] == [[f"A[1][{k}]", f"B[{k}][2]"] for k in range(3)]
    assert report["verdict"] == "wrong"
    assert by_fate(report["way"]) == {"arrived": [0, 1, 2], "never-loaded": [3]}


def test_tarmac_gives_the_way_of_the_run_that_wrote_it(why, glassmm, need, gallery, tmp_path):
    need("sme")
    call = (gallery / "sme_za_not_cleared.c", "--shape", "2x7x2", "--vl", "128")
    hint = glassmm("trace", *call, "-o", "run.tarmac").stderr
    options = hint.split("run.tarmac'")[1].split()
    live, read = why(*call, element="1,6"), why("run.tarmac", *options, element="1,6")
    assert sorted(read["terms"]) == sorted(live["terms"])
    assert read["verdict"] == "wrong"
    assert read["way"]["store"]["step"] == live["way"]["store"]["step"]
    records = (tmp_path / "run.tarmac").read_text().splitlines(keepends=True)
    (tmp_path / "cut.tarmac").write_text("".join(records[: len(records) // 2]))
    cut = why("cut.tarmac", *options, element="1,6")
    assert (cut["verdict"], by_fate(cut["way"])) == (None, {None: [0, 1]})
    refusal = glassmm("why", "run.tarmac", "--element", "0,0", status=2).stderr
    assert "--at" in refusal


@pytest.mark.parametrize("layout", ["row", "col"])
@pytest.mark.parametrize("depth", [416, 412], ids=["right", "faulty"])
def test_large_fixed_kernel_has_its_layout_found(glassmm, kernel, need, layout, depth):
    need("x86")
    left, right = "AB" if layout == "row" else "BA"
    source = f"""
        void mm(const float *restrict A, const float *restrict B, float *restrict C)
        {{
            for (int i = 0; i < 416; i++)
                for (int k = 0; k < {depth}; k++)
                    for (int j = 0; j < 416; j++)
                        C[i * 416 + j] += {left}[i * 416 + k] * {right}[k * 416 + j];
        }}
    """
    call = ("--args", "A,B,C", "--shape", "416x416x416", "--max-steps", "1")
    heading = glassmm("trace", kernel(source), *call).stdout.splitlines()[0]
    assert {"row": "row-major", "col": "column-major"}[layout] + ", C += A*B" in heading
