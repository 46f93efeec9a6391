"""glassmm mul: products, the choice of type, verification and bad requests, with numpy as the oracle."""

import io
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

DIGITS = Path(__file__).resolve().parents[3] / "shared/cases/digits.csv"


def printed(result):
    return np.loadtxt(io.StringIO(result.stdout), delimiter=",", ndmin=2)


@pytest.fixture
def multiply(glassmm, tmp_path):
    """Gives the product of two arrays, and the notes."""

    def run(a, b, *options):
        np.save(tmp_path / "a.npy", a)
        np.save(tmp_path / "b.npy", b)
        notes = glassmm("mul", "a.npy", "b.npy", "-o", "c.npy", *options).stderr
        return np.load(tmp_path / "c.npy"), notes

    return run


@pytest.mark.parametrize("orders", ["CC", "CF", "FC", "FF"])
@pytest.mark.parametrize("transposed", ["", "a", "b", "ab"])
def test_every_order_and_transpose(multiply, orders, transposed):
    random = np.random.default_rng(1)
    a, b = random.normal(size=(19, 7)), random.normal(size=(7, 33))
    stored_a = np.array(a.T if "a" in transposed else a, order=orders[0])
    stored_b = np.array(b.T if "b" in transposed else b, order=orders[1])
    c, notes = multiply(stored_a, stored_b, "--verify", *(f"--transpose-{name}" for name in transposed))
    np.testing.assert_allclose(c, a @ b, rtol=0, atol=1e-13)
    assert "verified" in notes


@pytest.mark.parametrize(
    ("left", "right"), [((3,), (3, 2)), ((2, 3), (3,)), ((3,), (3,)), ((2, 0), (0, 3)), ((0, 2), (2, 3))]
)
def test_vectors_and_empty_matrices_follow_numpy(multiply, left, right):
    a, b = (np.arange(1.0, np.prod(shape) + 1).reshape(shape) for shape in (left, right))
    c, _ = multiply(a, b, "--verify")
    assert c.shape == (a @ b).shape
    np.testing.assert_array_equal(c, a @ b)


@pytest.mark.parametrize(
    ("value", "dtypes", "chosen", "note"),
    [
        (32767, ("i8", "i8"), "i4", ""),
        (32768, ("i8", "i8"), "f8", "using f64, which holds them exactly"),
        (65535, ("u2", "u2"), "f8", "using f64, which holds them exactly"),
        (2**30, ("i8", "i8"), "f8", "rounds above 2^53"),
        (50000, ("i4", "i4"), "i4", "wraps modulo 2^32"),
        (3, ("f4", "f4"), "f4", ""),
        (3, ("f4", "u1"), "f4", "using f32"),
        (3, ("f4", "i4"), "f8", "using f64"),
        (3, ("f4", "f8"), "f8", "using f64"),
    ],
)
def test_type_never_loses_digits_in_silence(multiply, value, dtypes, chosen, note):
    a, b = (np.full((2, 2), value, dtype) for dtype in dtypes)
    c, notes = multiply(a, b)
    assert c.dtype == chosen
    np.testing.assert_array_equal(c, a.astype(chosen) @ b.astype(chosen))
    assert note in notes if note else notes == ""


@pytest.mark.parametrize("options", [[], ["--type", "f32"], ["--transpose-a", "--transpose-b"]])
def test_index_fill_counts_from_one(glassmm, options):
    result = glassmm("mul", "--shape", "5x3x4", "--fill", "index", *options)
    expected = np.arange(1, 21).reshape(5, 4) @ np.arange(1, 13).reshape(4, 3)
    np.testing.assert_array_equal(printed(result), expected)


@pytest.mark.parametrize("element", ["f32", "f64", "i32"])
@pytest.mark.parametrize(("shape", "method"), [("125x35x70", "full"), ("330x340x350", "checksums")])
def test_generated_products_verify_on_every_backend(glassmm, element, shape, method):
    backends = json.loads(glassmm("info", "--json").stdout)["backends"]
    for name in (backend["name"] for backend in backends if backend["available"]):
        options = ["--shape", shape, "--type", element, "--backend", name, "-o", "c.npy", "--json"]
        report = json.loads(glassmm("mul", *options).stdout)
        assert (report["shape"], report["type"], report["backend"]) == (shape, element, name)
        assert (report["verification"]["verdict"], report["verification"]["method"]) == ("correct", method)


def test_wrong_product_is_reported_and_not_written(build, tmp_path):
    command = [build / "glassmm_faulty", "mul", "--shape", "2x2x2", "--fill", "index", "-o", "c.csv"]
    (tmp_path / "c.csv").write_text("precious")
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert "WRONG: C[0][0] is 1, but should be 7" in result.stderr
    assert (tmp_path / "c.csv").read_text() == "precious"


def test_json_holds_the_values(glassmm, tmp_path):
    (tmp_path / "a.csv").write_text("1.5\nnan\n")
    report = json.loads(glassmm("mul", "a.csv", "a.csv", "--transpose-b", "--json").stdout)
    assert report["values"] == [[2.25, "nan"], ["nan", "nan"]]
    assert report["verification"] is None


def test_standard_input_can_be_both_operands(glassmm):
    assert glassmm("mul", "-", "-", input="1,2\n3,4\n").stdout == "7,10\n15,22\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a.csv a.csv", "cannot multiply a.csv (2x3) by a.csv (2x3): the inner sizes differ"),
        ("a.csv", "needs two files"),
        ("a.csv absent.csv", "No such file"),
        ("a.csv a.csv --transpose-a --type i32", "a.csv: element [1][2] is 6.5, which i32 cannot hold"),
        ("a.csv a.csv --fill index", "--fill needs --shape"),
        ("--shape 2x2", "MxNxK"),
        ("--shape 2x0x2", "N must be"),
        ("--shape 2x2x2 --type f16", "unknown type 'f16'"),
        ("--shape 2x2x2 --backend abacus", "choose from portable"),
        ("--shape 2x2x2 -o c.xlsx", "must end in .npy"),
        ("--shape 2x2x2 -o absent/c.csv", "cannot write absent/c.csv"),
        ("--shape 9000000x9000000x1", "the limit is"),
        ("--shape 1x9000000x9000000", "the limit is"),
    ],
)
def test_bad_request_names_its_cause(glassmm, tmp_path, arguments, cause):
    (tmp_path / "a.csv").write_text("1,2,3\n4,5,6.5\n")
    result = glassmm("mul", *arguments.split(), status=2)
    assert cause in result.stderr
    assert result.stdout == ""


@pytest.mark.skipif(not DIGITS.exists(), reason="needs ../shared/cases/digits.csv")
def test_gram_matrix_of_the_digits(glassmm):
    c = printed(glassmm("mul", "--transpose-a", DIGITS, DIGITS, "--verify"))
    assert (c.shape, c.sum(), c.trace(), c[10, 20]) == ((65, 65), 182821398, 6957998, 131471)
