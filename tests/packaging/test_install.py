"""What `cmake --install` leaves serves pkg-config, find_package and the shell."""

import shlex
import shutil
from pathlib import Path

import pytest
from consumer import (
    BUILD,
    CHECKOUT,
    EXAMPLE,
    EXAMPLE_OUTPUT,
    SUPPORT,
    VERSION,
    build_project,
    files_under,
    needed_libraries,
    needs_arm_build,
    run,
    write_project,
)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has since been moved, to a path with a space."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first", DESTDIR="")
    return (folder / "first").rename(folder / "moved prefix")


@pytest.fixture(scope="module")
def libdir(prefix):
    (library,) = prefix.rglob("libglassmm.so")
    return library.parent


def pkg_config(libdir, *options):
    return shlex.split(run("pkg-config", *options, "glassmm", PKG_CONFIG_PATH=libdir / "pkgconfig"))


def test_pkg_config_links_the_shared_library(libdir, tmp_path):
    run("cc", EXAMPLE / "multiply.c", *pkg_config(libdir, "--cflags", "--libs"), cwd=tmp_path)
    assert "libglassmm.so.0" in needed_libraries(tmp_path / "a.out")
    assert run(tmp_path / "a.out", LD_LIBRARY_PATH=libdir) == EXAMPLE_OUTPUT


def test_pkg_config_links_a_static_program(libdir, tmp_path):
    flags = pkg_config(libdir, "--static", "--cflags", "--libs")
    run("cc", "-static", EXAMPLE / "multiply.c", *flags, cwd=tmp_path)
    assert run(tmp_path / "a.out") == EXAMPLE_OUTPUT


def test_pkg_config_knows_the_version(libdir):
    assert pkg_config(libdir, "--modversion") == [VERSION]


def test_find_package_links_the_shared_library(prefix, tmp_path):
    project = shutil.copytree(EXAMPLE, tmp_path / "example", ignore=shutil.ignore_patterns("build"))
    program = build_project(project, f"-DCMAKE_PREFIX_PATH={prefix}") / "multiply"
    assert "libglassmm.so.0" in needed_libraries(program)
    assert run(program) == EXAMPLE_OUTPUT


def test_find_package_links_the_static_library_into_cpp(prefix, tmp_path):
    commands = """
        find_package(glassmm REQUIRED)
        add_executable(multiply multiply.cpp)
        target_compile_options(multiply PRIVATE -std=c++11 -pedantic-errors -Wall -Wextra -Werror)
        # Warnings in a system header would be hidden.
        set_target_properties(multiply PROPERTIES NO_SYSTEM_FROM_IMPORTED ON)
        target_link_libraries(multiply PRIVATE glassmm::static)
    """
    write_project(tmp_path, "CXX", Path(__file__).with_name("multiply.cpp"), commands)
    program = build_project(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}") / "multiply"
    assert "libglassmm.so.0" not in needed_libraries(program)
    assert run(program) == EXAMPLE_OUTPUT


def test_command_runs(prefix, tmp_path):
    (tmp_path / "a.csv").write_text("1,2,3\n4,5,6\n")
    (tmp_path / "b.csv").write_text("7,8\n9,10\n11,12\n")
    assert run(prefix / "bin/glassmm", "mul", "a.csv", "b.csv", cwd=tmp_path) == "58,64\n139,154\n"


@needs_arm_build
def test_arm_files_are_installed(prefix):
    assert "libglassmm.a" in files_under(prefix / "lib/glassmm/aarch64")
    assert files_under(prefix / "lib/glassmm/aarch64") == files_under(SUPPORT / "aarch64")


def test_emulator_of_the_checkout_is_copied_whole(prefix):
    built, installed = SUPPORT / "qemu-aarch64", prefix / "lib/glassmm/qemu-aarch64"
    if not (built.is_symlink() and built.readlink().is_relative_to(CHECKOUT)):
        pytest.skip("the build uses no emulator of its own")
    assert installed.resolve().is_relative_to(prefix)
    assert run(installed, "--version") == run(built, "--version")
    assert "/.tools/" not in run("ldd", installed.resolve())


def test_blas_library_loads_with_no_search_path(libdir):
    assert "not found" not in run("ldd", libdir / "libglassmm_blas.so", LD_LIBRARY_PATH="")


def test_nothing_points_back_at_the_checkout(prefix, libdir):
    texts = [file.read_text() for file in [*libdir.rglob("*.cmake"), libdir / "pkgconfig/glassmm.pc"]]
    for binary in [prefix / "bin/glassmm", *libdir.glob("*.so")]:
        texts += [line for line in run("objdump", "-p", binary).splitlines() if "PATH " in line]
    assert [text for text in texts if f"{CHECKOUT}/" in text or str(BUILD) in text] == []
