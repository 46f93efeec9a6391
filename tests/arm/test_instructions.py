"""What the library's instructions show, as they run and as they lie in the archive."""

import os
import re
import subprocess

import pytest
from executed import BUILD, QEMU, Program, count, disassemble, sve_outside_streaming_mode

LIBRARY = BUILD / "lib/glassmm/aarch64/libglassmm.a"

needs_qemu = pytest.mark.skipif(not QEMU.exists(), reason="there is no qemu-aarch64")
needs_sme2 = pytest.mark.skipif(
    os.environ.get("GLASSMM_QEMU_HAS_SME2") == "0", reason="SME2 was skipped: it needs QEMU 10.2"
)
each_backend = pytest.mark.parametrize(
    "backend", [pytest.param("sme", marks=needs_qemu), pytest.param("sme2", marks=needs_sme2)]
)


@pytest.fixture(scope="module")
def multiply():
    return Program("multiply_once")


@pytest.fixture(scope="module")
def library():
    return list(disassemble(LIBRARY))


@needs_sme2
def test_f32_512_cubed_keeps_the_matrix_unit_busy(multiply):
    counts = count(multiply.run(512, "sme2", "f32", 512, 512, 512))
    assert counts.outer_products == 512**3 // 16**2
    assert counts.instructions <= 1.7 * counts.outer_products
    assert counts.loop_outer_products >= 4 * counts.loop_loads > 0
    assert counts.same_tile_twice_in_a_row == 0
    assert counts.streaming_regions == 1


@each_backend
def test_edges_waste_no_outer_product_and_share_the_tiles(multiply, backend):
    """Of 5 x 5 tiles only the corner is alone, and so follows itself."""
    counts = count(multiply.run(512, backend, "f32", 65, 65, 11))
    assert counts.outer_products == 5 * 5 * 11
    assert counts.same_tile_twice_in_a_row == 10


@needs_qemu
@pytest.mark.parametrize("shape", [(16, 16, 16), (1, 200, 200)])
def test_small_and_thin_products_stay_out_of_streaming_mode(multiply, shape):
    assert count(multiply.run(512, "sme", "f32", *shape)).streaming_regions == 0


@each_backend
@pytest.mark.parametrize("element", ["f32", "f64", "i32"])
def test_no_sve_runs_outside_streaming_mode(multiply, backend, element):
    trace = multiply.run(512, backend, element, 33, 33, 33)
    assert count(trace).outer_products
    assert sve_outside_streaming_mode(trace) == []


@needs_qemu
@pytest.mark.parametrize(("backend", "status"), [("neon", 0), ("sme", 2), ("sme2", 2)])
def test_a_core_without_sme_refuses_it_and_runs_neon(multiply, backend, status):
    command = [QEMU, "-cpu", "cortex-a53", multiply.path, backend, "f32", "40", "40", "40"]
    assert subprocess.run(command, check=False).returncode == status


@needs_qemu
def test_stray_sve_is_found():
    assert [i.operands for i in sve_outside_streaming_mode(Program("stray_sve").run(512))] == ["x2"]


def test_only_streaming_functions_hold_sve(library):
    """Covers the paths that no trace takes. `multiply` is the one function of sme.c that is not streaming."""
    holders = {(i.object_file, i.function) for i in library if i.is_sve}
    assert {file for file, _ in holders} == {"sme.c.o"}
    assert {i.function for i in library if i.name == "smstart"} == {"multiply"}
    assert ("sme.c.o", "multiply") not in holders


def test_no_instruction_names_x18(library):
    assert [i for i in library if re.search(r"\b[wx]18\b", i.operands)] == []


def test_library_needs_no_sme_support_routine():
    undefined = subprocess.check_output(["llvm-nm-19", "--undefined-only", LIBRARY], text=True)
    assert "getauxval" in undefined
    assert "__arm_" not in undefined
