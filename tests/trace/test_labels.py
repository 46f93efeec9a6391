"""Labels are held to what the labeller did not produce: the lanes' values, and the addresses of loads.

LABEL_SWEEP=full tries every compiler, level and type on the plain loops, which takes some minutes.
"""

import itertools
import os
import re
import shutil
from collections import Counter

import pytest

ALPHA, BETA = 3, 5
SCALARS = ("--alpha", ALPHA, "--beta", BETA)
CELL = re.compile(r"(A|B|C0)\[(\d+)\]\[(\d+)\]")
OWN_SUM = re.compile(r"C\[(\d+)\]\[(\d+)\]\{k=(.*)\}")


def ks(text):
    for part in text.split(","):
        first, last, step = re.fullmatch(r"(\d+)(?:\.\.(\d+))?(?::(\d+))?", part).groups()
        yield from range(int(first), int(last or first) + 1, int(step or 1))


def terms(label):
    """From each product, as its sorted factors, to how often the label has it."""
    found = Counter()
    for part in label.replace(" - ", " + -").split(" + "):
        count, factors = -1 if part[0] == "-" else 1, part.removeprefix("-").split("*")
        if factors[0].isdigit():
            count *= int(factors.pop(0))
        if own := OWN_SUM.fullmatch(factors[-1]):
            for k in ks(own[3]):
                found[tuple(sorted([*factors[:-1], f"A[{own[1]}][{k}]", f"B[{k}][{own[2]}]"]))] += count
        else:
            found[tuple(sorted(factors))] += count
    return found


def value(label, shape):
    """What the label comes to under --fill index; None if it speaks of padding, an address or a part."""
    _, n, k = shape
    total = 0
    for factors, count in terms(label).items():
        product = count
        for factor in factors:
            if cell := CELL.fullmatch(factor):
                product *= 1 + int(cell[2]) * (k if cell[1] == "A" else n) + int(cell[3])
            elif factor in ("alpha", "beta"):
                product *= ALPHA if factor == "alpha" else BETA
            else:
                return None
        total += product
    return total


def expected_terms(i, j, depth, update):
    scale = ("alpha",) if update == "blas" else ()
    products = [(f"A[{i}][{k}]", f"B[{k}][{j}]", *scale) for k in range(depth)]
    old = {"set": [], "add": [(f"C0[{i}][{j}]",)], "blas": [(f"C0[{i}][{j}]", "beta")]}[update]
    return Counter(products + old)


def stores(steps):
    """The last label that was stored at each address."""
    last = {}
    for write in (w for step in steps for w in step["writes"] if w["to"] == "memory"):
        for lane, (address, label) in enumerate(zip(lane_addresses(write), write["labels"], strict=True)):
            if lane not in write.get("off", ()):
                for inside in range(address + 1, address + write["lane_bytes"]):
                    last.pop(inside, None)
                last[address] = label
    return last


def lane_addresses(place):
    start = int(place["address"], 16)
    dense = [start + lane * place["lane_bytes"] for lane in range(place["lanes"])]
    return [int(address, 16) for address in place["addresses"]] if "addresses" in place else dense


def labelled_lanes(steps):
    for step in steps:
        for write in step["writes"]:
            for number, label in zip(write["values"], write["labels"], strict=True):
                if label:
                    yield step, number, label


@pytest.fixture
def verify(trace):
    """verify(shape, *arguments) traces a right kernel, checks each label, and returns the steps."""

    def run(shape, *arguments, update="set", by_columns=False):
        m, n, k = shape
        scalars = SCALARS if update == "blas" else ()
        steps, summary = trace(*arguments, *scalars, "--shape", f"{m}x{n}x{k}", "--fill", "index")
        assert [step["asm"] for step, _, label in labelled_lanes(steps) if label == "?"][:5] == []
        assert (summary["unexplained"], summary["truncated"]) == (0, False)
        for step, number, label in labelled_lanes(steps):
            if not label.startswith(("&", "part(")):
                assert value(label, shape) in (None, number), (step["step"], step["asm"], label)

        stored = stores(steps)
        cells = itertools.product(range(m), range(n))
        in_order = sorted(cells, key=lambda cell: cell[::-1] if by_columns else cell)
        wanted = [expected_terms(i, j, k, update) for i, j in in_order]
        found = [stored[address] for address in sorted(stored)]
        found = [terms(label) if label and not label.startswith("part(") else None for label in found]
        starts = [i for i, each in enumerate(found) if each == wanted[0]]
        assert any(found[i : i + len(wanted)] == wanted for i in starts)
        return steps

    return run


GALLERY = [
    ("avx2_column_major_blas.c", "avx2", (7, 3, 5), {"update": "blas", "by_columns": True}),
    ("avx512_split_sums_add.c", "avx512", (2, 19, 7), {"update": "add"}),
    ("sme2_packed_scratch.c", "sme2", (19, 35, 5), {}),
]


@pytest.mark.parametrize(("name", "target", "shape", "how"), GALLERY, ids=[row[0] for row in GALLERY])
def test_right_kernels_store_exactly_their_terms(verify, gallery, need, name, target, shape, how):
    need(target)
    verify(shape, gallery / name, **how)


FULL = os.environ.get("LABEL_SWEEP") == "full"
BUILTIN_SHAPES = [(7, 19, 5), (1, 9, 21), (18, 1, 19), (35, 34, 9)]


@pytest.mark.parametrize("shape", BUILTIN_SHAPES if FULL else BUILTIN_SHAPES[:1], ids=str)
@pytest.mark.parametrize("kind", ["f32", "f64"] if FULL else ["f32"])
@pytest.mark.parametrize("backend", ["portable", "avx2", "avx512", "neon", "sme", "sme2"])
def test_builtin_back_ends_store_exactly_their_terms(verify, need, backend, kind, shape):
    need({"portable": "x86"}.get(backend, backend))
    verify(shape, "--builtin", backend, "--type", kind, update="blas")


LOOPS = {
    "dots": ((1, 2, 43), "set", "M,N,K,A,B,C"),
    "rows": ((1, 43, 2), "set", "M,N,K,A,B,C"),
    "scaled_dots": ((1, 2, 75), "blas", "M,N,K,alpha,A,B,beta,C"),
    "scaled_rows": ((1, 43, 3), "blas", "M,N,K,alpha,A,B,beta,C"),
    "fixed": ((3, 7, 6), "set", "A,B,C"),
}
C_TYPES = {"f32": "float", "f64": "double", "i32": "int"}
TARGET_FLAGS = {
    "x86": "",
    "avx2": "-mavx2 -mfma",
    "avx512": "-march=skylake-avx512 -mprefer-vector-width=512",
}
TARGET_FLAGS |= {"neon": "", "sve": "-march=armv8.2-a+sve"}
LEVELS = [f"-O{level}{fast}" for level in range(4) for fast in ("", " -ffast-math")]
EVERY_BUILD = [
    build
    for build in itertools.product(TARGET_FLAGS, ["gcc", "clang"], LEVELS, C_TYPES, LOOPS)
    if not (build[3] == "i32" and "fast" in build[2])
]
# Each is here for an idiom: pmuludq, spills, shuffled sums, gathers, faddp, addv, fadda, faddv.
TELLING_BUILDS = [
    ("x86", "gcc", "-O3", "i32", "scaled_dots"),
    ("x86", "clang", "-O3", "i32", "rows"),
    ("x86", "gcc", "-O0", "f64", "scaled_rows"),
    ("x86", "clang", "-O3 -ffast-math", "f32", "fixed"),
    ("avx2", "gcc", "-O3 -ffast-math", "f32", "scaled_dots"),
    ("avx512", "clang", "-O3 -ffast-math", "f32", "dots"),
    ("neon", "clang", "-O3 -ffast-math", "f32", "scaled_dots"),
    ("neon", "gcc", "-O3", "i32", "scaled_dots"),
    ("sve", "gcc", "-O3", "f64", "scaled_dots"),
    ("sve", "gcc", "-O3 -ffast-math", "f32", "dots"),
]


def compiler_for(target, family):
    names = ["clang-19", "clang"] if family == "clang" else ["gcc"]
    if family == "gcc" and target in ("neon", "sve"):
        names = ["aarch64-linux-gnu-gcc"]
    return next(filter(shutil.which, names), None) or pytest.skip(f"there is no {names[0]}")


@pytest.mark.parametrize("how", EVERY_BUILD if FULL else TELLING_BUILDS, ids="_".join)
def test_compiled_loops_store_exactly_their_terms(verify, need, data, how):
    target, family, level, kind, function = how
    need(target)
    shape, update, roles = LOOPS[function]
    arguments = [
        data / "loops.c",
        "--function",
        function,
        "--args",
        roles,
        "--type",
        kind,
        "--target",
        target,
    ]
    arguments += ["--cc", compiler_for(target, family), f"--cflags={level} {TARGET_FLAGS[target]}"]
    arguments += [f"-DT={C_TYPES[kind]}", "--layout", "row", "--update", update]
    verify(shape, *arguments, *["--transpose-b"] * (function == "scaled_dots"), update=update)


ANYWHERE = ["in_doubles", "byte_by_byte", "in_general_registers", "negated_twice"]
IDIOMS = [("avx2", name) for name in [*ANYWHERE, "by_dpps", "gathered"]]
IDIOMS += [("neon", name) for name in ["in_doubles", "in_general_registers", "permuted"]]


def idiom(data, target, name):
    return [data / "idioms.c", "--function", name, "--args", "A,B,C", "--target", target, "--layout", "row"]


@pytest.mark.parametrize(("target", "name"), IDIOMS)
def test_labels_survive_unusual_ways(verify, need, data, target, name):
    need(target)
    verify((2, 2, 4), *idiom(data, target, name), "--update", "set")


def test_sme2_vector_groups_pair_with_their_rows_of_za(verify, need, kernel):
    need("sme2")
    source = kernel("""
        #include <arm_sme.h>
        __arm_new("za") __arm_locally_streaming void mm(const float *A, const float *B, float *C)
        {
            svcount_t all = svptrue_c32();
            svfloat32_t a = svld1rq(svptrue_b32(), A);
            svmla_lane_za32_vg1x2(0, svld1_x2(all, B), a, 0);
            svmla_lane_za32_vg1x2(0, svld1_x2(all, B + 16), a, 1);
            svmla_za32_vg1x2(1, svld1_x2(all, B + 32), svdup_f32(A[2]));
            svadd_za32_vg1x2(0, svread_za32_f32_vg1x2(1));
            svst1(all, C, svread_za32_f32_vg1x2(0));
        }""")
    verify((1, 16, 3), source, "--args", "A,B,C", "--vl", 256, "--layout", "row", "--update", "set")


def test_gather_labels_match_addresses(verify, need, data):
    need("avx2")
    steps = verify((2, 2, 4), *idiom(data, "avx2", "gathered"), "--update", "set")
    gathers = [step for step in steps if "gather" in step["asm"]]
    addresses = [lane_addresses(step["loads"][0]) for step in gathers]
    start = min(map(min, addresses))
    assert len(gathers) >= 2
    for step, lanes in zip(gathers, addresses, strict=True):
        cells = [divmod((address - start) // 4, 2) for address in lanes]
        assert step["writes"][0]["labels"] == [f"B[{row}][{column}]" for row, column in cells]


def test_what_is_no_sum_of_products_is_unexplained(trace, kernel):
    source = kernel("void mm(const float *A, const float *B, float *C) { C[0] = A[0] / B[0]; }")
    steps, summary = trace(
        source, "--args", "A,B,C", "--shape", "1x1x1", "--layout", "row", "--update", "set"
    )
    assert list(stores(steps).values())[-1] == "?"
    assert summary["unexplained"] == [label for _, _, label in labelled_lanes(steps)].count("?")


@pytest.mark.parametrize(("name", "cell"), [("permuted", 1), ("sme2_packed_scratch.c", 0)])
def test_one_run_of_equal_values_gets_the_same_labels(
    glassmm, trace, need, data, gallery, tmp_path, name, cell
):
    """With every element alike, values say nothing about which went where."""
    is_sme = name.endswith(".c")
    need("sme2" if is_sme else "neon")
    m, n, k = (5, 6, 3) if is_sme else (2, 2, 4)
    for file, rows, columns in (("a.csv", m, k), ("b.csv", k, n)):
        (tmp_path / file).write_text((",".join([str(cell)] * columns) + "\n") * rows)
    arguments = [gallery / name, "--vl", 128] if is_sme else [*idiom(data, "neon", name), "--update", "set"]
    arguments += ["--matrix-a", "a.csv", "--matrix-b", "b.csv"]
    live, _ = trace(*arguments)
    advice = glassmm("trace", *arguments, "-o", "run.tarmac").stderr
    read, summary = trace("run.tarmac", *advice.split("run.tarmac'")[-1].split())

    def labels(steps):
        return [(step["step"], label) for step, _, label in labelled_lanes(steps)]

    assert summary["unexplained"] == 0
    assert labels(read) == labels(live)
    assert f"C[{m - 1}][{n - 1}]{{k=0..{k - 1}}}" in stores(read).values()


def test_one_run_labels_what_a_load_takes_from_past_the_end(glassmm, trace, need, gallery):
    need("neon")
    arguments = [gallery / "neon_harmless_over_read.c", "--shape", "1x2x1", "-o", "run.tarmac"]
    advice = glassmm("trace", *arguments).stderr
    steps, summary = trace("run.tarmac", *advice.split("run.tarmac'")[-1].split())
    loaded = [write["labels"] for step in steps if "loads" in step for write in step["writes"]]
    assert ["B[0][0]", "B[0][1]", "pad(B)", "pad(B)"] in loaded
    assert summary["unexplained"] == 0
