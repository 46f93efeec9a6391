"""Each shared library exports its interface and nothing else."""

import re
from pathlib import Path

from preloading import BUILD, LIBRARY, output_of

HEADERS = Path(__file__).parents[2] / "include" / "glassmm"


def exports(library):
    names = {line.split()[-1] for line in output_of("nm", "-D", "--defined-only", library).splitlines()}
    # The linker adds these to a library that clang has sanitised.
    return names - {"__start_asan_globals", "__stop_asan_globals"}


def test_libglassmm_exports_exactly_what_its_headers_declare():
    # baremetal.h belongs to libglassmm_bare.a.
    text = "".join(header.read_text() for header in HEADERS.glob("*.h") if header.name != "baremetal.h")
    declared = set(re.findall(r"^GLASS_API [^(]*\b(glass_\w+)\(", text, re.MULTILINE))
    assert "glass_gemm_f32" in declared
    assert exports(BUILD / "libglassmm.so") == declared


def test_the_blas_library_exports_only_its_twelve_names():
    routines = [precision + name for precision in "sd" for name in ("gemm", "gemv", "syrk")]
    assert exports(LIBRARY) == {f"cblas_{name}" for name in routines} | {f"{name}_" for name in routines}


def test_the_blas_library_needs_no_other_file_of_ours():
    needed = re.findall(r"NEEDED.*\[(.*)\]", output_of("readelf", "-d", LIBRARY))
    assert needed
    assert not [name for name in needed if "glassmm" in name or "blas" in name]
