"""Builds and examines programs that use glassmm from outside the checkout."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GLASSMM_BUILD", CHECKOUT / "build")).resolve()
SUPPORT = BUILD / "lib/glassmm"
EXAMPLE = CHECKOUT / "examples/library"
VERSION = re.search(r"project\(glassmm VERSION (\S+)", (CHECKOUT / "CMakeLists.txt").read_text())[1]

# [1 2 3; 4 5 6] times [7 8; 9 10; 11 12]
EXAMPLE_OUTPUT = "58 64\n139 154\n"

needs_arm_build = pytest.mark.skipif(not (SUPPORT / "aarch64").is_dir(), reason="there is no AArch64 build")


def run(*command, cwd=None, **environment):
    """Returns the output of a command that must succeed."""
    words = [str(word) for word in command]
    result = subprocess.run(
        words, cwd=cwd, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, f"{shlex.join(words)}\n{result.stdout}{result.stderr}"
    return result.stdout


def needed_libraries(binary):
    return set(re.findall(r"^\s*NEEDED\s+(\S+)", run("objdump", "-p", binary), re.MULTILINE))


def files_under(folder):
    """Links count as files, also when they dangle."""
    return {str(file.relative_to(folder)) for file in folder.rglob("*") if not file.is_dir()}


def write_project(folder, language, source, commands):
    """Makes a CMake project of one source file."""
    shutil.copy(source, folder)
    (folder / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.21)\nproject(consumer LANGUAGES {language})\n{commands}"
    )


def build_project(folder, *options):
    """Returns the build folder."""
    build = folder / "build"
    run("cmake", "-S", folder, "-B", build, "-G", "Ninja", *options)
    run("cmake", "--build", build)
    return build
