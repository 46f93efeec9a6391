"""Matrix files as people and programs save them: the same matrix, or a message with file, line and cause."""

import io
import json

import numpy as np
import pytest

MATRIX = [[1.5, -2, 1000], [4, 0.25, 6]]
BANNER = "%%MatrixMarket matrix "


def npy(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


@pytest.fixture
def load(glassmm, tmp_path):
    """Multiplies the file by an identity, and so prints it."""

    def run(name, contents, *options, columns=3, status=0):
        (tmp_path / name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        np.save(tmp_path / "one.npy", np.eye(columns))
        return glassmm("mul", name, "one.npy", "--json", *options, status=status)

    return run


def values(result):
    return json.loads(result.stdout)["values"]


TABLES = {
    "crlf": "1.5,-2,1000\r\n4,0.25,6\r\n",
    "cr": "1.5,-2,1000\r4,0.25,6",
    "bom": "\ufeff1.5,-2,1000\n4,0.25,6\n",
    "header": "x1,x2,x3\n1.5,-2,1000\n4,0.25,6\n",
    "latin-1 header": b"H\xf6he,Breite,L\xe4nge\n1.5,-2,1000\n4,0.25,6\n",
    "quoted header": '"a, b","c\nd",e\n"1.5","-2","1000"\n4,0.25,6\n',
    "titles": "Weights; run 3\n\nx,y,z\n1.5,-2,1000\n4,0.25,6\n",
    "comments": "# saved by numpy\n1.5,-2,1000\n4,0.25,6\n",
    "decimal commas": "x;y;z\n1,5;-2;1000\n4;0,25;6\n",
    "blank last lines": "1.5,-2,1000\n4,0.25,6\n,,\n\n  \n",
    "trailing delimiters": "1.5,-2,1000,\n4,0.25,6,\n",
    "spellings": "+1.5, \u22122, 1e3\n4., .25, 0.6D+01\n",
    "tabs": "1.5\t-2\t1000\n4\t0.25\t6\n",
    "aligned": "  1.5    -2  1000\n    4  0.25     6\n",
    "pandas index": ",0,1,2\n0,1.5,-2,1000\n1,4,0.25,6\n",
    "row names": '"","V1","V2","V3"\n"a",1.5,-2,1000\n"b",4,0.25,6\n',
}


@pytest.mark.parametrize("form", TABLES)
def test_table_as_people_save_it(load, form):
    assert values(load("a.csv", TABLES[form])) == MATRIX


@pytest.mark.parametrize(
    ("contents", "options"),
    [
        ('1.5,-2,"1,000"\n4,0.25,6\n', "--decimal point"),
        ("1,5;-2;1.000\n4;0,25;6\n", "--decimal comma"),
        ("1,5 -2 1000\n4 0,25 6\n", "--decimal comma"),
        ("2001,2002,2003\n1.5,-2,1000\n4,0.25,6\n", "--skip-rows 1"),
        ("a,1.5,-2,1000\nb,4,0.25,6\n", "--skip-columns 1"),
    ],
)
def test_options_settle_an_ambiguous_table(load, contents, options):
    assert values(load("a.csv", contents, *options.split())) == MATRIX


@pytest.mark.parametrize(
    ("contents", "note"),
    [
        ("x,y,z\n1,2,3\n", "a.csv: skipped the heading, which ends on line 1"),
        ("w,x,y,z\n1,2,3,\n", "a.csv:1: the heading has 4 fields, but the rows have 3"),
        ("0,1,2\n3,4,5\n", "a.csv:1: read 0, 1, 2... as data"),
    ],
)
def test_assumptions_are_stated(load, contents, note):
    assert note in load("a.csv", contents).stderr


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "a.csv: the file is empty"),
        ("x,y,z\n", "a.csv: no line is a row of numbers"),
        ("1,2,3\r\n4,5\r\n", "a.csv:2: row has 2 values, but the rows above have 3"),
        ("1,2,3\n4,,6\n", "a.csv:2: column 2 is empty"),
        ("1,2,3\n,,\n4,5,6\n", "a.csv:2: every cell of the row is empty"),
        ("1,2O,3\n4,5,6\n", "a.csv:1: column 2: '2O' is not a number"),
        ("1,2,3\n#N/A,5,6\n", "a.csv:2: column 1: '#N/A' is not a number: write 0 or nan"),
        ("1,2,3\n4,(5),6\n", "a.csv:2: column 2: '(5)' is not a number: write a negative"),
        ("1;2;3\n4;5\u00a0000;6\n", "without thousands separators"),
        ("1,2,3\n4,1e999,6\n", "a.csv:2: column 2: '1e999' is too large for f64"),
        ('1,2,"3,000"\n', "a.csv:1: '3,000' could be a fraction or have a thousands separator"),
        ("1,5;2;3\n4.5;5;6\n", "a.csv:2: '4.5' and '1,5' on line 1 use different marks"),
        ("0,1,2\n3.5,4,5\n", "a.csv:1: the row 0, 1, 2... could be data or the names"),
        ("1,2,3\n".encode("utf-16"), "UTF-16"),
    ],
)
def test_bad_table_names_line_and_cause(load, contents, message):
    assert message in load("a.csv", contents, status=2).stderr


@pytest.mark.parametrize(
    "dtype",
    ["?", "i1", "u1", "i2", ">i2", "u2", "i4", ">i4", "u4", "i8", ">u8", "f2", "f4", ">f4", "f8", ">f8"],
)
@pytest.mark.parametrize("order", "CF")
def test_npy_dtypes(load, dtype, order):
    source = [[0, 1, 200], [3, 4, 5]] if "u" in dtype else [[0, -1.5, 100], [6e-8, 4, -128]]
    array = np.array(source).astype(dtype, order=order)
    assert values(load("a.npy", npy(array))) == array.astype(float).tolist()


@pytest.mark.parametrize("version", [(2, 0), (3, 0)])
def test_npy_versions(load, version):
    assert values(load("a.npy", npy(np.array(MATRIX), version))) == MATRIX


BAD_NPY = {
    "cut short": npy(np.ones((2, 3)))[:-1],
    "ends inside its header": npy(np.ones((2, 3)))[:40],
    "several arrays": npy(np.ones((2, 3))) * 2,
    "more than two axes": npy(np.ones((2, 3, 3))),
    "dtype '<c16' is not supported": npy(np.ones((2, 3), complex)),
    "dtype '|O' is not supported": npy(np.ones((2, 3), object)),
    "the limit is": npy(np.ones((2, 3))).replace(b"(2, 3), }" + b" " * 16, b"(999999999, 999999999), }"),
    "lacks the signature": b"1,2,3\n",
}


@pytest.mark.parametrize("cause", BAD_NPY)
def test_bad_npy_names_its_cause(load, cause):
    message = load("a.npy", BAD_NPY[cause], status=2).stderr
    assert message.startswith("glassmm: a.npy: ")
    assert cause in message


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        ("array real general\r\n% note\r\n2 2\r\n1.5\r\n2\r\n3\r\n4e0\r\n\r\n", [[1.5, 3], [2, 4]]),
        ("array integer symmetric\n2 2\n1\n2\n3\n", [[1, 2], [2, 3]]),
        ("array real skew-symmetric\n2 2\n5\n", [[0, -5], [5, 0]]),
        ("coordinate real general\n3 2 3\n3 1 7\n1 2 1\n1 2 2\n", [[0, 3], [0, 0], [7, 0]]),
        ("coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n", [[1, 1], [1, 0]]),
    ],
)
def test_matrix_market_forms(load, contents, expected):
    assert values(load("a.mtx", BANNER + contents, columns=2)) == expected


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("array complex general\n1 1\n1 0\n", "a.mtx:1: 'complex' is not supported"),
        ("array real general\n2 2\n1\n", "a.mtx:3: the file ends after 1 of its 4 entries"),
        ("array real general\n1 1\n1\n2\n", "a.mtx:4: more than the 1 entries"),
        ("array integer general\n1 1\n1.5\n", "a.mtx:3: '1.5' is not an integer"),
        ("coordinate real general\n2 2 1\n0 1 5\n", "a.mtx:3: the row is '0', but the limit is 1 to 2"),
        ("coordinate real symmetric\n2 2 2\n1 2 5\n2 1 5\n", "a.mtx:4: a symmetric file must list one"),
        ("coordinate real general\n9000000 9000000 0\n", "a.mtx:2: a 9000000x9000000 matrix of f64 is too"),
    ],
)
def test_bad_matrix_market_names_line_and_cause(load, contents, message):
    assert message in load("a.mtx", BANNER + contents, status=2).stderr


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("a.npy", npy(np.array(MATRIX))),
        ("a.csv", TABLES["quoted header"].encode()),
        ("a.mtx", (BANNER + "coordinate real symmetric\n3 3 2\n1 1 5\n3 2 7\n").encode()),
    ],
)
def test_damage_never_crashes_a_reader(glassmm, tmp_path, name, contents):
    random = np.random.default_rng(3)
    for _ in range(40):
        damaged = bytearray(contents)
        start = random.integers(len(damaged))
        damaged[start : start + random.integers(3)] = bytes([random.choice(list(b'09-,;"\n (\xff'))])
        (tmp_path / name).write_bytes(damaged)
        # Nothing fits a missing B, so the status is 2 whether or not A was read.
        message = glassmm("mul", name, "absent.csv", status=2, errors="replace").stderr
        assert name in message or "absent.csv" in message
