"""glassmm capture as a user meets it. The expected text is computed here, from what each kernel says."""

import json
import re
import shutil
import subprocess
from itertools import product
from pathlib import Path

import numpy as np
import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
TILED = EXAMPLES / "kernels" / "tiled_printf.cl"
SMALL = [TILED, "-DSIZE=8", "-DTILE=4", "--device", "oclgrind"]
ASUB_LINE, BSUB_LINE, BARRIER_LINE, ACC_LINE = 27, 28, 29, 33


def tiled_records(a, b, tile):
    """(group, item, line, text) for each printf of tiled_printf.cl, in the promised order."""
    size = len(a)
    for group_y, group_x, y, x in product(range(size // tile), range(size // tile), range(tile), range(tile)):
        row, column = group_y * tile + y, group_x * tile + x
        who, acc = ((group_x, group_y), (column, row)), 0
        for t in range(size // tile):
            yield *who, ASUB_LINE, f"tile {t}: Asub[{y}][{x}] = {a[row][t * tile + x]}.000000\n"
            yield *who, BSUB_LINE, f"tile {t}: Bsub[{y}][{x}] = {b[t * tile + y][column]}.000000\n"
            for k in range(t * tile + 1, (t + 1) * tile, 2):
                acc += a[row][k - 1] * b[k - 1][column] + a[row][k] * b[k][column]
                yield *who, ACC_LINE, f"[{row}][{column}] k={k} acc = {acc}.000000\n"


def host_matrices(size):
    return [(1 + np.arange(size * size) % modulus).reshape(size, size).tolist() for modulus in (7, 11)]


def host_text(size, tile):
    return "".join(record[-1] for record in tiled_records(*host_matrices(size), tile))


def index_records():
    index = (1 + np.arange(64)).reshape(8, 8).tolist()
    return list(tiled_records(index, index, 4))


def matrix_options(folder, size):
    for name, values in zip("ab", host_matrices(size), strict=True):
        np.save(folder / f"{name}.npy", np.array(values, dtype=np.float32))
    return ["--matrix-a", "a.npy", "--matrix-b", "b.npy"]


def compile_host(folder, old="", new=""):
    """The example's host, with one passage replaced."""
    source = (EXAMPLES / "capture_host" / "host.c").read_text()
    assert old in source
    command = ["cc", "-xc", "-", "-o", folder / "host", "-lOpenCL"]
    subprocess.run(command, input=source.replace(old, new), text=True, check=True)
    return folder / "host"


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    return compile_host(tmp_path_factory.mktemp("host"))


@pytest.fixture
def naive(kernel):
    """naive(statement) gives the options of an int32 kernel that runs it on line 7, for each term."""

    def write(statement):
        source = f"""
            kernel void mm(int M, int N, int K, global const int *A, global const int *B, global int *C)
            {{
                const int j = get_global_id(0), i = get_global_id(1);
                int acc = 0;
                for (int k = 0; k < K; k++) {{
                    const int a = A[i * K + k], b = B[k * N + j]; acc += a * b;
                    {statement}
                }}
                C[i * N + j] = acc;
            }}"""
        return [kernel(source, "mm.cl"), "--global", "N,M", "--local", "1,1", "--device", "oclgrind"]

    return write


def test_a_million_lines_all_arrive_in_order_by_both_ways(glassmm, host, tmp_path):
    expected = host_text(128, 32).encode()
    assert expected.count(b"\n") == 1_179_648
    glassmm("capture", TILED, "--device", "pocl", *matrix_options(tmp_path, 128), "-o", "direct.txt")
    layered = glassmm("capture", "--device", "pocl", "-o", "layered.txt", "--", host, TILED)
    assert layered.stdout == "host: 0 of 16384 elements are wrong\n"
    # Not compared in the assertion, whose diff of 39 MB would never end.
    same = [(tmp_path / name).read_bytes() == expected for name in ("direct.txt", "layered.txt")]
    assert same == [True, True]


@pytest.mark.parametrize("device", ["pocl", "oclgrind"])
def test_both_devices_print_the_same_and_stdout_has_nothing_else(glassmm, host, device):
    result = glassmm("capture", "--device", device, "--", host, TILED, 8, 4)
    assert result.stdout == host_text(8, 4)
    assert result.stderr == "host: 0 of 64 elements are wrong\n"


@pytest.mark.parametrize(
    ("options", "keeps"),
    [
        ([], lambda *_: True),
        (["--group", "1,0", "--line", f"..{BSUB_LINE}"], lambda g, _, line: g == (1, 0) and line != ACC_LINE),
        (["--item", "3..5", "--local-item", "*,2.."], lambda _, i, __: 3 <= i[0] <= 5 and i[1] % 4 >= 2),
    ],
)
def test_prefixes_and_filters(glassmm, options, keeps):
    expected = [
        f"launch 1 group {group[0]},{group[1]} item {item[0]},{item[1]} line {line}: {text}"
        for group, item, line, text in index_records()
        if keeps(group, item, line)
    ]
    assert glassmm("capture", *SMALL, "--fill", "index", "--prefix", *options).stdout == "".join(expected)


def test_a_line_made_of_several_calls_has_one_prefix_and_is_ended(glassmm, naive):
    result = glassmm(
        "capture", *naive('printf(k == 1 ? "%d\\n" : "%d,", k);'), "--shape", "1x1x3", "--prefix"
    )
    assert (
        result.stdout == "launch 1 group 0,0 item 0,0 line 7: 0,1\nlaunch 1 group 0,0 item 0,0 line 7: 2,\n"
    )


def test_a_full_buffer_gives_the_exact_count(glassmm, host):
    result = glassmm(
        "capture", "--device", "oclgrind", "--max-bytes", "4K", "--", host, TILED, 8, 4, status=1
    )
    kept, everything = result.stdout.splitlines(), host_text(8, 4).splitlines()
    assert kept
    assert set(kept) <= set(everything)
    assert f"dropped {len(everything) - len(kept)} records" in result.stderr


def test_labels_name_elements_though_counters_and_other_elements_equal_them(glassmm, naive, tmp_path):
    np.save(tmp_path / "a.npy", np.ones((2, 3), dtype=np.int32))
    np.save(tmp_path / "b.npy", np.ones((3, 2), dtype=np.int32))
    options = naive('printf("%s %d %d %d %d\\n", "k", k, a, b, acc);')
    result = glassmm("capture", *options, "--matrix-a", "a.npy", "--matrix-b", "b.npy", "--labels")
    assert result.stdout.splitlines() == [
        f"k {k} 1 (A[{i}][{k}]) 1 (B[{k}][{j}]) {k + 1}" + (f" (C[{i}][{j}])" if k == 2 else "")
        for i, j, k in product(range(2), range(2), range(3))
    ]


def test_no_label_where_the_data_decides_what_is_printed(glassmm, naive):
    options = naive('if (a != 1) printf("%d\\n", a);')
    result = glassmm("capture", *options, "--shape", "2x1x2", "--fill", "index", "--labels")
    assert result.stdout.splitlines() == ["2", "3 (A[1][0])", "4 (A[1][1])"]


def test_show_draws_a_labelled_tile_for_each_pass(glassmm):
    show = ["--show", f"{BARRIER_LINE}:Bsub:4x4", "--line", BARRIER_LINE, "--group", "1,0"]
    expected = []
    for t in range(2):
        expected.append(
            f"Bsub, launch 1 group 1,0 line {BARRIER_LINE}, pass {t + 1}: B[{4 * t}..{4 * t + 3}][4..7]"
        )
        expected += [f"  [{y}]" + "".join(f"  B[{4 * t + y}][{x}]" for x in range(4, 8)) for y in range(4)]
    assert glassmm("capture", *SMALL, *show).stdout.splitlines() == expected
    valued = glassmm("capture", *SMALL, *show, "--fill", "index").stdout.splitlines()
    assert valued[2].split() == ["[1]", "B[1][4..7]", "=", "13", "14", "15", "16"]


def test_a_wide_tile_folds_and_shows_what_is_no_element(glassmm):
    guarded = Path(__file__).parent / "data" / "gallery" / "opencl_tiled_guarded.cl"
    line = next(n for n, text in enumerate(guarded.read_text().splitlines(), 1) if "barrier(" in text)
    result = glassmm(
        "capture", guarded, "--device", "oclgrind", "--shape", "2x1x5", "--show", f"{line}:As:3x16"
    )
    assert result.stdout.splitlines()[1:] == [
        "  [0]  A[0][0..4]  0 x11",
        "  [1]  A[1][0..4]  0 x11",
        "  [2]  0 x16",
    ]


def test_show_of_a_name_that_is_not_there_fails(glassmm):
    result = glassmm(
        "capture", *SMALL, "--show", f"{BARRIER_LINE}:Csub:4x4", "--line", BARRIER_LINE, status=2
    )
    assert f"cannot show Csub at line {BARRIER_LINE}" in result.stderr


def test_json_has_each_record_with_its_values_and_labels(glassmm):
    options = ["--fill", "index", "--labels", "--show", f"{BARRIER_LINE}:Asub:4x4", "--json"]
    report = json.loads(glassmm("capture", *SMALL, *options).stdout)
    assert (report["complete"], report["dropped"], report["launches"][0]["local"]) == (True, 0, [4, 4])
    lines = [r for r in report["records"] if "text" in r]
    assert [(tuple(r["group"]), tuple(r["item"]), r["line"], r["text"]) for r in lines] == index_records()
    assert (lines[4]["values"], lines[4]["labels"]) == ([1, 0, 0, 5.0], [None, None, None, "A[0][4]"])
    tile = next(r for r in report["records"] if "array" in r)
    assert (tile["values"][1], tile["labels"][1][2]) == ([9, 10, 11, 12], "A[1][2]")


def test_compare_finds_devices_equal(glassmm, host):
    result = glassmm("capture", "--device", "pocl", "--compare", "oclgrind", "--", host, TILED, 8, 4)
    assert "agree on all 512 records" in result.stdout


def test_compare_shows_where_a_missing_barrier_first_tells(glassmm, host, tmp_path):
    source = TILED.read_text().replace("barrier(CLK_LOCAL_MEM_FENCE);\n    }", "\n    }")
    (tmp_path / "racy.cl").write_text(source)
    # The host's own failure would hide the status of the comparison.
    program = ["--", "sh", "-c", '"$0" racy.cl 8 4; true', host]
    runs = [
        json.loads(glassmm("capture", "--json", "--device", device, *program).stdout)["records"]
        for device in ("pocl", "oclgrind")
    ]
    index, pair = next((i, pair) for i, pair in enumerate(zip(*runs, strict=True)) if pair[0] != pair[1])
    both = ["capture", "--device", "pocl", "--compare", "oclgrind"]
    report = json.loads(glassmm(*both, "--json", *program, status=1).stdout)
    assert (report["same"], report["agreeing"], report["difference"]["records"]) == (False, index, list(pair))
    text = glassmm(*both, *program, status=1).stdout
    assert "item {},{} line {}".format(*pair[0]["item"], ACC_LINE) in text
    assert re.findall(r"^    (.*\n)", text, re.MULTILINE) == [record["text"] for record in pair]


def test_groups_that_the_driver_chose_do_not_affect_the_order(glassmm, kernel, tmp_path):
    chooser = compile_host(tmp_path, "global, local, 0", "global, NULL, 0")
    source = """
        __kernel void multiply(__global float *A, __global float *B, __global float *C)
        {
            printf("%d %d\\n", (int)get_global_id(0), (int)get_global_id(1));
        }"""
    program = ["--", chooser, kernel(source, "ids.cl"), 72, 2]
    # The host fails, since C is not computed.
    result = glassmm("capture", "--device", "pocl", "--prefix", *program, status=1)
    expected = [f"launch 1 item {x},{y} line 3: {x} {y}" for y, x in product(range(72), repeat=2)]
    assert result.stdout.splitlines() == expected


def test_a_program_that_came_as_a_binary_is_named(glassmm, tmp_path):
    before = "    cl_kernel kernel = clCreateKernel("
    reload = """
        size_t bytes;
        clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL);
        const unsigned char *binary = malloc(bytes);
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
        program = clCreateProgramWithBinary(context, 1, &device, &bytes, &binary, NULL, &status);
        require(clBuildProgram(program, 1, &device, "", NULL, NULL), "build the binary");
    """
    program = ["--", compile_host(tmp_path, before, reload + before), TILED, 2, 2]
    result = glassmm("capture", "--device", "oclgrind", *program, status=2)
    assert (result.stdout, "the program of multiply came as a binary" in result.stderr) == ("", True)


def test_a_kernel_that_hangs_is_stopped(glassmm, naive):
    options = naive('printf("k\\n"); while (M == 77 && ((volatile __global const int *)A)[0] > 0);')
    result = glassmm("capture", *options, "--shape", "77x1x1", "--timeout", 1, status=2)
    assert "mm did not finish in 1 s" in result.stderr


def test_an_unknown_second_device_is_named(glassmm):
    assert "no OpenCL device 'abacus'" in glassmm("capture", *SMALL, "--compare", "abacus", status=2).stderr


def test_a_program_without_the_layer_fails_and_spares_the_old_output(glassmm, tmp_path):
    (tmp_path / "lines.txt").write_text("earlier")
    result = glassmm("capture", "-o", "lines.txt", "--", "cat", input="its own input", status=2)
    assert "the layer did not load" in result.stderr
    assert (result.stdout, (tmp_path / "lines.txt").read_text()) == ("its own input", "earlier")


@pytest.mark.parametrize(("ending", "status"), [("exit 7", 7), ("kill -INT $PPID; exec sleep 60", 130)])
def test_a_failing_programs_status_is_passed_on_with_its_lines(glassmm, host, ending, status):
    script = f'"$0" "$1" 4 4; {ending}'
    result = glassmm("capture", "--device", "oclgrind", "--", "sh", "-c", script, host, TILED, status=status)
    assert result.stdout == host_text(4, 4)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "needs KERNEL.cl or -- PROGRAM"),
        (["--"], "must be followed by a program"),
        (["mm.c"], "takes an OpenCL kernel"),
        (["mm.cl", "--", "true"], "not both"),
        (["--", "./absent"], "no such program"),
        (["--labels", "--", "true"], "--labels needs KERNEL.cl"),
        (["mm.cl", "--group", "1,,2"], "bad --group"),
        (["mm.cl", "--item", "5..2"], "bad --item"),
        (["mm.cl", "--line", "0"], "bad --line"),
        (["mm.cl", "--max-bytes", "9G"], "bad --max-bytes"),
        (["mm.cl", "-o", "mm.cl"], "would replace an input"),
    ],
)
def test_bad_command_lines_are_named(glassmm, tmp_path, arguments, complaint):
    shutil.copy(TILED, tmp_path / "mm.cl")
    assert complaint in glassmm("capture", *arguments, status=2).stderr


PRINTING = """
    kernel __attribute__((reqd_work_group_size(1, 1, 1)))
    void mm(int M, int N, int K, global const float *A, global const float *B, global float *C)
    {
        int j = get_global_id(0), i = get_global_id(1);
        float sum = 0;
        for (int k = 0; k < K; k++)
            sum += A[i * K + k] * B[k * N + j];
        C[i * N + j] = sum;
        PRINT;
    }
"""


def test_open_lines_are_ended_by_their_work_item_however_long_it_prints(glassmm, kernel):
    """Far more records and bytes than one thread formats at a time, with long runs that print nothing."""
    printing = 'for (int n = 0; n < 20000; n++) if (n < 9000 * i) printf("%200d", n); else printf("%s", "")'
    source = PRINTING.replace("PRINT", f"if (M == 3 && N == 2) {printing}")
    result = glassmm("capture", kernel(source, "mm.cl"), "--shape", "3x2x1", "--device", "pocl")
    lines = ["".join(f"{n:200}" for n in range(9000 * i)) for i in (1, 1, 2, 2)]
    assert result.stdout.split("\n") == [*lines, ""]


def test_more_work_items_than_one_pass_of_the_sort_takes_are_in_order(glassmm, kernel):
    source = PRINTING.replace("PRINT", 'printf("%d", i); printf(",%d", j)')
    result = glassmm("capture", kernel(source, "mm.cl"), "--shape", "300x300x1", "--device", "pocl")
    assert result.stdout.splitlines() == [f"{i},{j}" for i, j in product(range(300), repeat=2)]
