"""FetchContent builds the library alone. It clones, so this tests the last commit, not the working tree."""

import json
import re
from pathlib import Path

import pytest
from consumer import CHECKOUT, EXAMPLE, EXAMPLE_OUTPUT, build_project, needed_libraries, run, write_project

pytestmark = pytest.mark.skipif(
    not (CHECKOUT / ".git").exists(), reason="the source tree has no .git to clone"
)


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fetch content")
    commit = run("git", "-C", CHECKOUT, "rev-parse", "HEAD").strip()
    commands = f"""
        include(FetchContent)
        FetchContent_Declare(glassmm GIT_REPOSITORY "{CHECKOUT.as_uri()}" GIT_TAG {commit})
        FetchContent_MakeAvailable(glassmm)
        add_executable(shared multiply.c)
        target_link_libraries(shared PRIVATE glassmm::glassmm)
        add_executable(static multiply.c)
        target_link_libraries(static PRIVATE glassmm::static)
    """
    write_project(folder, "C", EXAMPLE / "multiply.c", commands)
    # CMake may look for libraries, headers and packages only under a folder that has none.
    nothing_to_find = [
        "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON",
        f"-DCMAKE_FIND_ROOT_PATH={tmp_path_factory.mktemp('empty')}",
        *(f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in ("LIBRARY", "INCLUDE", "PACKAGE")),
    ]
    # Optimising the kernels once more would take most of this suite's time.
    return build_project(
        folder, "-DCMAKE_C_FLAGS=-O0", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *nothing_to_find
    )


@pytest.mark.parametrize("program", ["shared", "static"])
def test_consumer_multiplies(build, program):
    assert run(build / program) == EXAMPLE_OUTPUT


def test_library_needs_only_libc_and_pthreads(build):
    (library,) = build.rglob("libglassmm.so")
    others = {name for name in needed_libraries(library) if not name.startswith(("ld-linux", "libpthread."))}
    assert others == {"libc.so.6"}


def test_consumer_keeps_its_own_build_type(build):
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (build / "CMakeCache.txt").read_text()


def test_library_alone_is_optimised_by_default_and_the_consumer_has_the_last_word(build):
    levels = {
        (Path(entry["file"]).is_relative_to(build), *re.findall(r" (-O\w)\b", entry["command"]))
        for entry in json.loads((build / "compile_commands.json").read_text())
    }
    assert levels == {(True, "-O2", "-O0"), (False, "-O0")}


def test_consumer_installs_nothing_of_glassmm(build, tmp_path):
    run("cmake", "--install", build, "--prefix", tmp_path, DESTDIR="")
    assert list(tmp_path.iterdir()) == []
