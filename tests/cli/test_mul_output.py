"""Where the product of glassmm mul goes: files of each format, links, pipes and terminals."""

import os
import resource
import signal

import numpy as np
import pytest

SMALL = ["mul", "--shape", "2x2x2", "--fill", "index"]
SMALL_CSV = "7,10\n15,22\n"


@pytest.mark.parametrize("dtype", ["f4", "f8", "i4"])
@pytest.mark.parametrize("extension", ["csv", "tsv", "txt", "mtx"])
def test_text_keeps_every_bit(glassmm, tmp_path, dtype, extension):
    random = np.random.default_rng(2)
    exponents = 8 if dtype == "i4" else random.integers(-20, 20, (9, 5))
    a = (random.normal(size=(9, 5)) * 10.0**exponents).astype(dtype)
    np.save(tmp_path / "a.npy", a)
    np.save(tmp_path / "one.npy", np.eye(5, dtype=dtype))
    glassmm("mul", "a.npy", "one.npy", "-o", f"c.{extension}")
    path = tmp_path / f"c.{extension}"
    if extension == "mtx":
        c = np.loadtxt(path, dtype, skiprows=2).reshape(a.shape, order="F")
    else:
        c = np.loadtxt(path, dtype, delimiter={"csv": ",", "tsv": "\t", "txt": " "}[extension])
    np.testing.assert_array_equal(c, a)


def limit_file_size():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))


@pytest.mark.parametrize("arguments", [["absent.csv", "absent.csv"], ["--shape", "90x90x2"]])
def test_failed_run_leaves_the_old_output(glassmm, tmp_path, arguments):
    (tmp_path / "c.csv").write_text("precious")
    glassmm("mul", *arguments, "-o", "c.csv", status=2, preexec_fn=limit_file_size)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"c.csv": "precious"}


def test_output_may_be_an_input(glassmm, tmp_path):
    (tmp_path / "a.csv").write_text("1,2\n3,4\n")
    glassmm("mul", "a.csv", "a.csv", "-o", "a.csv")
    assert (tmp_path / "a.csv").read_text() == SMALL_CSV


def test_link_and_permissions_survive(glassmm, tmp_path):
    target, link = tmp_path / "target.csv", tmp_path / "link.csv"
    target.touch(mode=0o600)
    link.symlink_to(target.name)
    glassmm(*SMALL, "-o", link.name)
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == (SMALL_CSV, 0o600)


def test_dash_is_standard_output(glassmm):
    assert glassmm(*SMALL, "-o", "-").stdout == SMALL_CSV
    assert "both write to standard output" in glassmm(*SMALL, "-o", "-", "--json", status=2).stderr


def test_failed_write_to_standard_output_is_an_error(glassmm, tmp_path):
    with open(tmp_path / "c.csv", "w") as file:
        result = glassmm("mul", "--shape", "90x90x2", status=2, stdout=file, preexec_fn=limit_file_size)
    assert "cannot write to standard output" in result.stderr


def test_terminal_gets_the_corners(glassmm):
    screen, terminal = os.openpty()
    with open(screen, errors="replace") as reader, open(terminal, "w") as writer:
        glassmm("mul", "--shape", "100x200x1", "--fill", "index", stdout=writer)
        print("END", file=writer, flush=True)
        lines = list(iter(reader.readline, "END\n"))
    assert len(lines) < 20
    assert max(map(len, lines)) <= 101
    assert (lines[0].split()[0], lines[-2].split()[-1]) == ("1", "20000")
    assert "100x200, abridged" in lines[-1]
