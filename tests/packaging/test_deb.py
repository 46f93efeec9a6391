"""The .deb holds a whole, working installation and names what it depends on."""

import re
import shutil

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
    needs_arm_build,
    run,
)

pytestmark = pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="building a .deb needs dpkg-dev")


@pytest.fixture(scope="module")
def deb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deb")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder, cwd=folder)
    (package,) = folder.glob(f"glassmm_{VERSION}_*.deb")
    return package


@pytest.fixture(scope="module")
def root(deb):
    run("dpkg-deb", "--extract", deb, deb.parent / "root")
    return deb.parent / "root"


@pytest.mark.parametrize(
    "pattern",
    [
        "usr/bin/glassmm",
        "usr/lib/**/libglassmm.a",
        "usr/lib/**/libglassmm.so",
        "usr/lib/**/libglassmm.so.0",
        "usr/lib/**/libglassmm_blas.so",
        "usr/lib/**/pkgconfig/glassmm.pc",
        "usr/share/doc/glassmm/install.md",
        "usr/share/doc/glassmm/examples/kernels/lost_tail.c",
        "usr/share/man/man1/glassmm.1.gz",
        "usr/share/bash-completion/completions/glassmm",
    ],
)
def test_holds(root, pattern):
    public = [file for file in root.glob(pattern) if not file.is_relative_to(root / "usr/lib/glassmm")]
    assert [file.is_file() for file in public] == [True]


def test_holds_every_public_header(root):
    assert files_under(root / "usr/include") == files_under(CHECKOUT / "include")


def test_names_every_package_that_the_command_asks_for(deb):
    sources = "".join(file.read_text() for file in (CHECKOUT / "inspect").rglob("*.c"))
    asked = set(re.findall(r'(?:\.package = "|command_new\([^()]*, ")([^"]+)"', sources))
    assert {"clang-19", "llvm-19", "binutils", "g++-aarch64-linux-gnu"} <= asked
    asked |= {"qemu-user", "oclgrind", "pocl-opencl-icd", "lld-19", "libc6-dev-arm64-cross"}
    fields = run("dpkg-deb", "--field", deb, "Depends", "Recommends", "Suggests")
    assert asked - set(re.split(r"[\s,]+", fields)) == set()


def test_depends_on_run_time_libraries_alone(deb):
    names = {entry.split()[0] for entry in run("dpkg-deb", "--field", deb, "Depends").split(",")}
    # Later releases of Debian add t64 to some names.
    assert {"libc6", "libcsv3", "libglib2.0-0", "libjansson4"} <= {name.removesuffix("t64") for name in names}
    assert {"libllvm19", "ocl-icd-libopencl1"} <= names
    assert [name for name in names if name.endswith("-dev") or "cmocka" in name] == []


@needs_arm_build
def test_holds_the_arm_files_and_recommends_an_emulator(deb, root):
    assert files_under(root / "usr/lib/glassmm") == files_under(SUPPORT) - {"qemu-aarch64"}
    assert "qemu-user" in run("dpkg-deb", "--field", deb, "Recommends")


def test_stripped_library_serves_a_consumer(root, tmp_path):
    project = shutil.copytree(EXAMPLE, tmp_path / "example", ignore=shutil.ignore_patterns("build"))
    assert run(build_project(project, f"-DCMAKE_PREFIX_PATH={root / 'usr'}") / "multiply") == EXAMPLE_OUTPUT


def test_stripped_command_checks_a_kernel_with_the_recommended_compiler(deb, root):
    assert "gcc" in run("dpkg-deb", "--field", deb, "Recommends")
    kernel = EXAMPLE.parent / "kernels" / "plain.c"
    assert ": correct on 1 shape" in run(root / "usr/bin/glassmm", "check", kernel, "--shape", "2x3x4")


def test_stripped_command_runs(root):
    assert "portable" in run(root / "usr/bin/glassmm", "info")
