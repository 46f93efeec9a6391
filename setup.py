"""Builds the Python package's extension, with libglassmm linked in. The rest is in pyproject.toml."""

import os
import re
import shlex
import shutil
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

LIBRARY_ALONE = [
    f"-DGLASSMM_{part}=OFF" for part in ("BUILD_COMMAND", "BUILD_TESTS", "INSTALL", "OPENCL_INCLUDE_DIR")
]


class BuildWithLibrary(build_ext):
    """Leaves the library to CMake, which knows each kernel's flags."""

    def build_extension(self, extension: Extension) -> None:
        if not shutil.which("cmake"):
            raise SystemExit("glassmm: building the library needs CMake 3.21 or later, and there is no cmake")
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
        options = shlex.split(os.environ.get("CMAKE_ARGS", ""))
        # A new folder each time, so that no option of an earlier install lives on in CMake's cache.
        with tempfile.TemporaryDirectory() as folder:
            self.spawn(["cmake", "-S", ".", "-B", folder, *LIBRARY_ALONE, *options])
            self.spawn(["cmake", "--build", folder, "--target", "glassmm_static", "--parallel", jobs])
            extension.extra_objects = [f"{folder}/libglassmm.a"]
            super().build_extension(extension)


setup(
    version=re.findall(r"project\(glassmm VERSION (\S+)", Path("CMakeLists.txt").read_text())[0],
    ext_modules=[
        Extension(
            "glassmm._native",
            ["python/module.c", "python/stack.c"],
            include_dirs=["include"],
            extra_compile_args=["-fvisibility=hidden"],
            # Another copy of the library in the process must not stand in for part of this one.
            extra_link_args=["-pthread", "-Wl,--exclude-libs,ALL"],
            py_limited_api=True,
        )
    ],
    cmdclass={"build_ext": BuildWithLibrary},
    options={
        # Not build/, which is make's, and has a lib/glassmm of its own.
        "build": {"build_base": "build-python", "force": True},
        "bdist_wheel": {"py_limited_api": "cp311"},
    },
)
