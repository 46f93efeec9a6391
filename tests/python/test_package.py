"""glassmm.matmul against numpy's. One file, since each file would install the package again."""

import importlib.metadata
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

DTYPES = [np.float32, np.float64, np.int32]
each_dtype = pytest.mark.parametrize("dtype", DTYPES)


@pytest.fixture
def random():
    return np.random.default_rng(8)


def values(random, shape, dtype):
    """Integers of the whole range, and floats whose sums are exact in any order."""
    bound = 2**31 if dtype == np.int32 else 8
    return random.integers(-bound, bound, shape).astype(dtype)


def scattered(random, shape, dtype):
    """An array with its axes in any order, each perhaps padded, stepped or reversed."""
    order = random.permutation(len(shape))
    steps = random.choice([1, 1, 1, 1, 2, -1], len(shape))
    sizes = [shape[axis] for axis in order]
    room = [size * abs(step) + random.integers(2) for size, step in zip(sizes, steps, strict=True)]
    stepped = values(random, room, dtype)[(*(slice(None, None, step) for step in steps), ...)]
    return stepped[(*map(slice, sizes), ...)].transpose(np.argsort(order))


def random_operands(random, dtype):
    m, n, k = random.choice([0, 1, 1, 2, 3, 5, 17, 17, 33], 3)
    stack = random.choice([0, 1, 2, 2, 2, 3, 3, 3], random.integers(4))

    def operand(*matrix):
        own = [size if random.random() < 0.7 else 1 for size in stack[random.integers(2) :]]
        return scattered(random, [k] if random.random() < 0.15 else [*own, *matrix], dtype)

    return operand(m, k), operand(k, n)


def assert_same(found, expected):
    assert type(found) is type(expected)
    np.testing.assert_array_equal(found, expected, strict=True)


def peak_bytes(function):
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_the_install_is_typed_and_exports_nothing_of_the_library(package):
    folder = Path(package.__file__).parent
    assert (folder / "py.typed").is_file() and (folder / "_native.pyi").is_file()
    assert package.__version__ == importlib.metadata.version("glassmm")
    symbols = subprocess.check_output(["nm", "-Dj", "--defined-only", folder / "_native.abi3.so"], text=True)
    assert symbols.split() == ["PyInit__native"]


@each_dtype
def test_any_shapes_and_strides_equal_numpy(matmul, random, dtype):
    for _ in range(500):
        a, b = random_operands(random, dtype)
        assert_same(matmul(a, b), a @ b)


@each_dtype
def test_out_of_any_strides_gets_the_product_and_its_gaps_are_kept(matmul, random, dtype):
    for _ in range(500):
        a, b = random_operands(random, dtype)
        expected = np.asarray(a @ b)
        out = scattered(random, expected.shape, dtype)
        before, whole_before = out.copy(), out.base.copy()
        assert matmul(a, b, out=out) is out
        assert_same(out, expected)
        out[...] = before
        assert_same(out.base, whole_before)


@pytest.mark.parametrize("shapes", [((201, 300), (300, 150)), ((40, 25, 12, 9), (25, 9, 14))])
def test_int32_wraps_as_numpy_does_in_large_products_and_long_stacks(matmul, random, shapes):
    a, b = (values(random, shape, np.int32) for shape in shapes)
    a[..., 0], b[..., 0] = -(2**31), 2**31 - 1
    assert_same(matmul(a, b), a @ b)


@each_dtype
@pytest.mark.parametrize(
    "expression",
    [
        "X, X",
        "X.T, X",
        "X[3:, 5:], X[:, 5:].T",
        "X[::2], X.T[:, ::3]",
        "v[::2], Y",
        "Y.T, Y[:, 0]",
        "S[::-1], S.swapaxes(1, 2)",
        "S.swapaxes(0, 1), np.broadcast_to(X[:, :2], (128, 128, 2))",
    ],
)
def test_what_blas_could_take_is_not_copied(matmul, random, dtype, expression):
    shapes = {"X": (128, 128), "Y": (4096, 2), "S": (3, 128, 128), "v": 8192}
    a, b = eval(expression, {"np": np} | {name: values(random, shapes[name], dtype) for name in shapes})
    expected = a @ b
    for out in np.empty_like(expected, order="C"), np.empty(expected.shape[::-1], dtype).T:
        if out.ndim <= 2 or out.flags.c_contiguous:
            assert peak_bytes(lambda out=out: matmul(a, b, out)) < 8000
            assert_same(out, expected)


def test_other_operands_are_copied_and_a_repeated_one_only_once(matmul, random):
    matrix = values(random, (128, 128), np.float64)[::2, ::2]
    a, b, out = np.broadcast_to(matrix, (20, 64, 64)), np.ones(64), np.empty((20, 64))
    assert matrix.nbytes <= peak_bytes(lambda: matmul(a, b, out)) < 2 * matrix.nbytes
    assert_same(out, a @ b)


@each_dtype
def test_unusual_storage(matmul, random, dtype):
    plain = values(random, (6, 6), dtype)
    records = np.zeros((6, 6), [("flag", "u1"), ("value", dtype)])
    records["value"] = plain
    for x in (
        records["value"],
        np.frombuffer(b"\0" + plain.tobytes(), dtype, offset=1).reshape(6, 6),
        plain.astype(plain.dtype.newbyteorder()),
        np.ctypeslib.as_array(np.ctypeslib.as_ctypes(plain)),
        np.broadcast_to(plain[0], (6, 6)),
        np.lib.stride_tricks.sliding_window_view(plain.ravel()[:11], 6),
    ):
        assert_same(matmul(x, x), x.astype(dtype) @ x.astype(dtype))


@pytest.mark.parametrize("pair", ["f4 f8", "i4 f4", "i4 u1", "? i4", "f2 f4", "i8 f8", "i2 u2"])
def test_mixed_dtypes_promote_as_in_numpy(matmul, random, pair):
    a, b = (random.integers(0, 9, (4, 4)).astype(dtype) for dtype in pair.split())
    assert_same(matmul(a, b), a @ b)


def test_lists_are_operands(matmul):
    assert matmul([[1.0, 2.0]], [[3], [4]]).tolist() == [[11.0]]


def test_infinities_and_nans_spread_but_not_from_out(matmul):
    a, b = np.array([[np.inf, 1], [np.nan, 1], [2, 3]]), np.array([[1.0, 0], [1, 1]])
    expected = np.array([[np.inf, np.nan], [np.nan, np.nan], [5, 3]])
    assert_same(matmul(a, b, np.full((3, 2), np.nan)), expected)


def test_out_may_overlap_an_operand(matmul, random):
    for view in "X[:90]", "X[90:]", "X[45:135].T":
        whole = values(random, (180, 90), np.int32)
        a, b = whole[:90], whole[90:]
        expected = a @ b
        assert_same(matmul(a, b, eval(view, {"X": whole})), expected)


def test_out_may_be_another_block_of_the_same_matrix_at_no_cost(matmul, random):
    whole = values(random, (64, 192), np.float64)
    a, b, out = np.hsplit(whole, 3)
    assert peak_bytes(lambda: matmul(a, b, out)) < 8000
    assert_same(out, a @ b)


def test_out_of_another_dtype_gets_the_product_after_it_has_wrapped(matmul, random):
    a = values(random, (5, 5), np.int32)
    assert_same(matmul(a, a, np.empty((5, 5), np.int64)), np.matmul(a, a, np.empty((5, 5), np.int64)))


SQUARE = np.ones((2, 2))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((np.ones((3, 4)), np.ones((5, 2))), ValueError, r"\(3, 4\) and \(5, 2\): the inner sizes 4 and 5"),
        ((np.ones(3), np.ones(1)), ValueError, "the inner sizes 3 and 1 differ"),
        ((np.ones((2, 1, 1)), np.ones((3, 1, 1))), ValueError, r"stacks \(2,\) and \(3,\) do not broadcast"),
        ((2.0, SQUARE), ValueError, "an operand is a scalar"),
        ((SQUARE.astype("i8"), SQUARE.astype("i4")), TypeError, "cannot multiply int64 by int32"),
        ((SQUARE * 1j, SQUARE), TypeError, "complex128 by float64: the product must be float32, float64 or"),
        ((None, SQUARE), TypeError, "cannot multiply object by float64"),
        ((SQUARE, SQUARE, [0]), TypeError, "out must be a numpy array, not list"),
        ((SQUARE, SQUARE, np.ones(4)), ValueError, r"out has shape \(4,\), but the product .* \(2, 2\)"),
        ((SQUARE, SQUARE, np.broadcast_to(SQUARE, (2, 2))), ValueError, "out is read-only"),
        ((SQUARE, SQUARE, SQUARE.astype("i4")), TypeError, "int32, which cannot hold a float64 product"),
    ],
)
def test_errors_name_the_cause(matmul, arguments, error, message):
    with pytest.raises(error, match=message):
        matmul(*arguments)


@pytest.mark.parametrize("b", [np.ones((3, 2)), np.ones((2, 2), "f4"), np.ones((2, 2, 2)), np.ones(2)])
def test_the_extension_checks_for_itself(package, b):
    with pytest.raises(ValueError, match="do not make a product"):
        package._native.multiply(SQUARE, b, np.empty((2, 2)))


def test_another_thread_runs_during_a_product(package, random):
    a = values(random, (200, 200), np.float32)
    out, go, ran = np.empty_like(a), threading.Event(), []
    other = threading.Thread(target=lambda: go.wait() and ran.append(True))
    interval = sys.getswitchinterval()
    # From here on, the GIL changes hands only when it is given up. numpy does that too, so it is kept out.
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        for _ in range(5000):
            package._native.multiply(a, a, out)
            if ran:
                break
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()
