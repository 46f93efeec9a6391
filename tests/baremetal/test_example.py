"""The bare-metal example and libglassmm_bare.a, under QEMU's system and user modes."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["GLASSMM_BUILD"])
LIBRARY = BUILD / "lib/glassmm/aarch64/libglassmm_bare.a"
EXAMPLE = BUILD / "aarch64/examples/baremetal"
MATMUL = EXAMPLE / "matmul.elf"
PROGRAMS = BUILD / "aarch64/tests/baremetal"
HAS_SME2 = os.environ.get("GLASSMM_QEMU_HAS_SME2") == "1"

MACHINES = {1: "virt", 2: "virt,virtualization=on", 3: "virt,secure=on"}
RIGHT, WRONG, REFUSED, TRAPPED = range(4)


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


def output_of(*command):
    result = run(*command)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def require(condition, what):
    if not condition:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")


def boot(program, arguments="", level=1, cpu="max,sme_fa64=off", cores=1):
    require(shutil.which("qemu-system-aarch64"), "qemu-system-aarch64")
    board = ["-M", MACHINES[level], "-cpu", cpu, "-smp", str(cores), "-nic", "none", "-display", "none"]
    return run("qemu-system-aarch64", *board, "-semihosting", "-kernel", program, "-append", arguments)


def run_as_user(program, *arguments, bits=512, options=()):
    qemu = BUILD / "lib/glassmm/qemu-aarch64"
    require(qemu.exists(), "qemu-aarch64")
    cpu = f"max,sme_fa64=off,sme-default-vector-length={bits // 8}"
    return run(qemu, "-cpu", cpu, *options, program, *arguments)


def right_kernels(result):
    assert result.returncode == RIGHT, result.stdout + result.stderr
    assert result.stdout.endswith("\nPASS\n")
    return set(re.findall(r"^(?:library, )?(.+): right$", result.stdout, re.MULTILINE))


WITHOUT_SME = {"portable", "neon"}
WITH_SME = WITHOUT_SME | {"one tile", "four tiles", "sme"}


@pytest.mark.parametrize("level", MACHINES)
def test_boots_at_each_exception_level(level):
    result = boot(MATMUL, level=level, cores=2)
    assert right_kernels(result) >= WITH_SME
    assert result.stdout.startswith(f"CPU: EL{level}, SME ")
    assert "M = 125, K = 70, N = 35;" in result.stdout


@pytest.mark.parametrize("bits", [128, 512, 2048])
def test_runs_sme2_in_user_mode(bits):
    require(HAS_SME2, "QEMU 10.2, for SME2")
    result = run_as_user(MATMUL, "67", "40", "69", bits=bits)
    assert right_kernels(result) == WITH_SME | {"sme2"}
    assert re.match(f"CPU: EL0, SME SME2 .*F64F64.* of {bits} bits\nM = 67, K = 40, N = 69;", result.stdout)


def test_default_sizes_reach_the_librarys_fmopa():
    """The SME back ends hand small products to NEON, which would be right too."""
    log = run_as_user(MATMUL, options=("-d", "in_asm")).stderr
    blocks = [block.partition("\n") for block in log.split("IN: ")]
    functions = {name for name, _, code in blocks if re.search(r":  80[89][0-9a-f]{5} ", code)}
    assert functions > {"matmul_one_tile", "matmul_four_tiles"}


def test_skips_sme_on_a_cpu_without_it():
    result = boot(MATMUL, "9 8 7", cpu="cortex-a53")
    assert right_kernels(result) == WITHOUT_SME
    assert "no SME" in result.stdout
    assert "four tiles: skipped" in result.stdout


def test_debug_build_fills_with_the_index():
    result = run_as_user(EXAMPLE / "matmul-debug.elf", "2", "3", "4")
    assert "C[0][0] = 38\n" in result.stdout  # 1 * 1 + 2 * 5 + 3 * 9
    assert right_kernels(result) >= WITH_SME


def test_debug_build_allows_for_rounding():
    assert right_kernels(run_as_user(EXAMPLE / "matmul-debug.elf", "3", "5000", "3")) >= WITH_SME


@pytest.mark.parametrize(
    "arguments", ["4 4", "4 4 4 4", "4 0 4", "4 -1 4", "4 4 4x", "1 1 18446744073709551617"]
)
def test_refuses_bad_sizes(arguments):
    result = run_as_user(MATMUL, *arguments.split())
    assert result.returncode == REFUSED
    assert (
        result.stderr == f"matmul: cannot use '{arguments}': give M K N, each from 1 to 65536, or nothing\n"
    )


def test_refuses_what_does_not_fit():
    result = run_as_user(MATMUL, "65536", "65536", "65536")
    assert result.returncode == REFUSED
    assert "do not fit in memory" in result.stderr


@pytest.mark.parametrize(
    ("fault", "report"),
    [(1, "WRONG in 1 of 3 elements: C[0][2] is "), (2, "WRONG in 6 of 6 elements: C[0][0] is nan, not ")],
)
def test_wrong_result_fails(fault, report):
    result = boot(PROGRAMS / "faulty.elf", f"{fault} 5 3")
    assert result.returncode == WRONG
    assert f"one tile: right\nfour tiles: {report}" in result.stdout
    assert result.stdout.endswith("\nFAIL\n")


@pytest.mark.parametrize(
    ("fault", "level", "cause"),
    [
        (3, 1, "this CPU has no such instruction"),
        (4, 1, "a bad write at 0x1234"),
        (4, 2, "a bad write at 0x1234"),
        (5, 3, "this instruction is illegal in streaming mode"),
        (6, 1, "this instruction needs ZA to be on"),
        (7, 3, "a bad read at 0x10"),
    ],
)
def test_trap_is_reported(fault, level, cause):
    result = boot(PROGRAMS / "faulty.elf", f"{fault} 1 1", level=level)
    assert result.returncode == TRAPPED
    pc = re.match(f"trap at pc (0x[0-9a-f]+): {cause}", result.stderr)
    assert pc, result.stderr
    assert "faulty.c" in output_of("llvm-addr2line-19", "-e", PROGRAMS / "faulty.elf", pc[1])


@pytest.mark.parametrize("bits", [128, 256, 512, 1024, 2048])
def test_teaching_kernels_keep_to_the_abi_and_their_buffers(bits):
    result = run_as_user(PROGRAMS / "manners.elf", bits=bits)
    assert (result.returncode, result.stderr) == (RIGHT, "")


def test_library_takes_any_workspace():
    result = run_as_user(PROGRAMS / "workspaces.elf")
    assert (result.returncode, result.stderr) == (RIGHT, "")
    assert set(result.stdout.split()) >= WITHOUT_SME | {"sme"}


def test_library_needs_no_other_library():
    def symbols(option):
        return set(output_of("llvm-nm-19", "--extern-only", "--just-symbol-name", option, LIBRARY).split())

    defined = symbols("--defined-only")
    assert {"glass_gemm_f32", "glass_set_workspace"} <= defined
    assert symbols("--undefined-only") - defined == set()


@pytest.mark.parametrize(
    ("kernel", "source", "fmopa"),
    [("plain", "sum += A", 0), ("one_tile", "svmopa_za32", 1), ("four_tiles", "psel    p4", 4)],
)
def test_listing_has_source_and_instructions(kernel, source, fmopa):
    listing = (EXAMPLE / f"{kernel}.lst").read_text()
    assert source in listing
    assert len(set(re.findall(r"\tfmopa\t(za\d)", listing))) == fmopa


def test_copy_builds_by_itself(tmp_path):
    prefix, copy = tmp_path / "prefix", tmp_path / "my copy"
    prefix.mkdir()
    (prefix / "include").symlink_to(ROOT / "include")
    (prefix / "lib").symlink_to(BUILD / "lib")
    shutil.copytree(ROOT / "examples/baremetal", copy)
    output_of("cmake", "-G", "Ninja", "-S", copy, "-B", copy / "build", f"-DGLASSMM={prefix}")
    output_of("cmake", "--build", copy / "build", "--target", "listings")
    result = boot(copy / "build/matmul.elf", "5 6 7")
    assert right_kernels(result) >= WITH_SME
    assert "M = 5, K = 6, N = 7;" in result.stdout
