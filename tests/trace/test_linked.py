"""A linked program is traced from the entry of --function to its return, on its own data."""

import re
import shutil
import subprocess

import pytest


@pytest.fixture
def link(data, tmp_path, need):
    """link(*flags, target="x86") builds linked_main.c, and returns the program's name."""

    def build(*flags, target="x86"):
        need(target)
        compiler = ["cc"] if target == "x86" else ["clang-19", "--target=aarch64-linux-gnu", "-fuse-ld=lld"]
        subprocess.run(
            [*compiler, "-O1", "-g", *flags, data / "linked_main.c", "-o", tmp_path / "program"], check=True
        )
        return "program"

    return build


@pytest.fixture
def firmware(build, need):
    need("sme")
    return build / "aarch64" / "examples" / "baremetal" / "matmul-debug.elf"


def stored_sums(steps, k):
    """The value of each whole sum that was stored, by its label."""
    return {
        label: value
        for step in steps
        for write in step["writes"]
        if write["to"] == "memory"
        for label, value in zip(write["labels"], write["values"], strict=True)
        if label and label.endswith(f"{{k=0..{k - 1}}}")
    }


def product(m, n, k, a, b):
    return {
        f"C[{i}][{j}]{{k=0..{k - 1}}}": sum(a(i, p) * b(p, j) for p in range(k))
        for i in range(m)
        for j in range(n)
    }


@pytest.mark.parametrize(
    ("target", "flags"),
    [("x86", ["-fPIE", "-pie", "-fstack-protector-all"]), ("x86", ["-static"]), ("neon", ["-fPIE", "-pie"])],
)
def test_own_repeating_read_only_data_is_shown_and_labelled(trace, link, target, flags):
    steps, summary = trace(link(*flags, target=target), "--function", "by_rows", "--", "constant", 2, 3, 4)
    assert stored_sums(steps, 4) == product(
        2, 3, 4, lambda i, k: 1 + (i * 4 + k) % 5, lambda k, j: 1 + (k * 3 + j) % 5
    )
    assert (summary["unexplained"], summary["truncated"]) == (0, False)
    assert steps[-1]["asm"].startswith("ret")
    assert steps[0]["file"].endswith("linked_main.c")


@pytest.mark.parametrize(
    ("function", "flags"), [("by_rows", ["-g0"]), ("by_columns", []), ("unusual", ["-g0"]), ("by_tables", [])]
)
def test_convention_is_found_even_on_matrices_of_ones(trace, link, function, flags):
    steps, _ = trace(link(*flags), "--function", function, "--", function, 2, 3, 4, "ones")
    assert stored_sums(steps, 4) == product(2, 3, 4, lambda *_: 1, lambda *_: 1)


def test_a_later_call_can_be_chosen(trace, glassmm, link):
    arguments = [link(), "--function", "by_rows", "--call"]
    steps, _ = trace(*arguments, 3, "--", "by_rows", 3, 2, 4, "ones")
    assert set(stored_sums(steps, 4)) == {"C[0][0]{k=0..3}", "C[0][1]{k=0..3}"}
    assert "ends after call 3" in glassmm("trace", *arguments, 4, "--", "by_rows", 3, 2, 4, status=2).stderr


@pytest.mark.parametrize("function", ["matmul_plain", "matmul_one_tile", "matmul_four_tiles"])
def test_bare_metal_example_needs_only_the_function(trace, firmware, function):
    steps, summary = trace(firmware, "--function", function, "--vl", 128, "--", 5, 3, 6)
    assert stored_sums(steps, 3) == product(5, 6, 3, lambda i, k: 1 + i * 3 + k, lambda k, j: 1 + k * 6 + j)
    assert summary["unexplained"] == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "name the kernel in it with --function"),
        (["--function", "absent"], "has no function absent"),
        (["--function", "by_rows"], "status 3 and never called by_rows; it last said: give a kernel"),
        (["--function", "by_rows", "--fill", "index"], "runs on its own data"),
        (["--function", "by_rows", "--shape", "9x9x9", "--", "by_rows", 2, 3, 4], "calls by_rows at 2x3x4"),
        (["--function", "by_rows", "--target", "sme"], "leave --target out"),
    ],
)
def test_refusal_names_its_cause(glassmm, link, arguments, words):
    assert words in glassmm("trace", link(), *arguments, status=2).stderr


@pytest.fixture
def plain(data, tmp_path):
    shutil.copy(data.parents[2] / "examples" / "kernels" / "plain.c", tmp_path)
    return "plain.c"


def test_index_fill_counts_from_one_by_rows(trace, plain):
    steps, _ = trace(plain, "--shape", "2x3x4", "--fill", "index")
    assert stored_sums(steps, 4) == product(2, 3, 4, lambda i, k: 1 + i * 4 + k, lambda k, j: 1 + k * 3 + j)


def test_matrix_files_give_the_shape_and_the_values(trace, plain, tmp_path):
    (tmp_path / "a.csv").write_text("1,1\n0,-2\n")
    (tmp_path / "b.csv").write_text("3,3,0.5\n3,4,0\n")
    steps, _ = trace(plain, "--matrix-a", "a.csv", "--matrix-b", "b.csv")
    a, b = [[1, 1], [0, -2]], [[3, 3, 0.5], [3, 4, 0]]
    assert stored_sums(steps, 2) == product(2, 3, 2, lambda i, k: a[i][k], lambda k, j: b[k][j])


def test_default_shape_grows_to_hold_the_element(trace, plain):
    steps, _ = trace(plain, "--element", "6,11")
    assert any(
        label and label.startswith("C[6][11]{") for write in steps[-1]["writes"] for label in write["labels"]
    )


@pytest.mark.parametrize(
    ("target", "arguments", "instruction"),
    [
        ("avx2", ["avx2_horizontal_sum_drops_half.c"], r"vfmadd\d+ps ymm"),
        ("avx2", ["avx2_column_major_blas.c"], r"vfmadd\d+pd ymm"),
        ("neon", ["neon_unrolled_index_typo.c"], r"fmla .*\[3\]"),
        ("sme2", ["--builtin", "sme2"], "fmopa"),
    ],
)
def test_default_shape_is_short_yet_reaches_the_main_loop(
    trace, gallery, need, target, arguments, instruction
):
    need(target)
    steps, _ = trace(*[gallery / word if word.endswith(".c") else word for word in arguments])
    assert any(re.match(instruction, step["asm"]) for step in steps)
    assert len(steps) < 3000


def test_failure_leaves_the_output_file_as_it_was(glassmm, kernel, tmp_path):
    (tmp_path / "out.jsonl").write_text("precious")
    glassmm("trace", kernel("this is no C"), "-o", "out.jsonl", status=2)
    assert (tmp_path / "out.jsonl").read_text() == "precious"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mm.c", "out.jsonl"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-o", "./plain.c"], "would replace an input"),
        (["--format", "xml"], "unknown format 'xml'"),
        (["--format", "tarmac", "--line", "3"], "Tarmac holds every instruction"),
        (["--max-steps", "-1"], "bad --max-steps"),
        (["--element", "3"], "bad --element"),
        (["--register", "xmm0,"], "bad --register"),
        (["--shape", "2x2x2", "--shape", "3x3x3"], "give --shape once"),
        (["--matrix-a", "a.csv"], "give both"),
        (["--at", "A=0,B=16,C=32"], "--at is for a Tarmac file"),
        (["--call", "2"], "--call is for a linked program"),
    ],
)
def test_bad_option_is_refused(glassmm, plain, arguments, words):
    assert words in glassmm("trace", plain, *arguments, status=2).stderr
