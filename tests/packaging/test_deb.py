"""The .deb holds a whole, working installation and names what it depends on."""

import json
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
    as_make_does = 'umask 022 && cpack --config "$0" -B "$1"'
    run("sh", "-c", as_make_does, BUILD / "CPackConfig.cmake", folder, cwd=folder)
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
        "usr/share/doc/glassmm/docs/install.md",
        "usr/share/doc/glassmm/examples/kernels/lost_tail.c",
        "usr/share/man/man1/glassmm.1.gz",
        "usr/share/bash-completion/completions/glassmm",
    ],
)
def test_holds(root, pattern):
    public = [file for file in root.glob(pattern) if not file.is_relative_to(root / "usr/lib/glassmm")]
    assert [file.is_file() for file in public] == [True]


def test_the_manuals_links_lead_to_installed_files(root):
    docs = root / "usr/share/doc/glassmm/docs"
    pages = "".join(page.read_text() for page in docs.glob("*.md"))
    links = set(re.findall(r"\]\((\.\./[^)#]+|[\w-]+\.(?:md|png))", pages))
    assert "../examples/kernels" in links
    assert {link for link in links if not (docs / link).exists()} == set()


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


def test_tells_other_packages_how_to_depend_on_it(deb):
    assert run("dpkg-deb", "--info", deb, "shlibs").splitlines() == [
        f"{library} 0 glassmm (>= {VERSION})" for library in ("libglassmm", "libglassmm_blas")
    ]
    assert "ldconfig" in run("dpkg-deb", "--info", deb, "triggers")


def test_every_user_can_read_all_of_it(deb):
    modes = {line.split()[0] for line in run("dpkg-deb", "--contents", deb).splitlines()}
    assert {mode[7:] for mode in modes if not mode.startswith("l")} == {"r--", "r-x"}


@pytest.fixture
def installed(root, tmp_path):
    """installed(*arguments) runs the package's command in an empty folder, and returns what it prints."""

    def run_there(*arguments, **environment):
        return run(root / "usr/bin/glassmm", *arguments, cwd=tmp_path, **environment)

    return run_there


@pytest.fixture(scope="module")
def kernels(root):
    return root / "usr/share/doc/glassmm/examples/kernels"


def test_command_finds_its_harness_and_library(installed, kernels):
    for kernel in ([kernels / "plain.c"], ["--builtin", "portable"]):
        assert ": correct on 1 shape" in installed("check", *kernel, "--shape", "2x3x4")


def test_command_carries_its_viewer(installed, kernels):
    page = installed("trace", kernels / "lost_tail.c", "--format", "html")
    for file in (CHECKOUT / "inspect/report/viewer/page").glob("*.css"):
        assert file.read_text() in page
    assert "C[0][0] lacks k = " in page


def test_command_finds_its_arm_files(installed, kernels, need):
    need("sme2")
    qemu = (SUPPORT / "qemu-aarch64").resolve()
    product = ["mul", "--shape", "1x1x2", "--fill", "index", "--type", "i32", "--backend", "sme2"]
    assert installed(*product, GLASSMM_QEMU=qemu) == "5\n"
    trace = installed("trace", kernels / "plain.c", "--target", "neon", "--shape", "1x1x2", GLASSMM_QEMU=qemu)
    assert "C[0][0]{k=0..1}" in trace


def test_command_finds_its_opencl_runner_twin_and_layer(installed, kernels):
    kernel = [kernels / "tiled_printf.cl", "-DSIZE=4", "-DTILE=2"]
    assert "with the kernel compiled for this CPU" in installed("why", *kernel, "--element", "1,1")
    assert installed("capture", *kernel, "--item", "3,2", "--prefix").startswith(
        "launch 1 group 1,1 item 3,2 "
    )


@needs_arm_build
@pytest.mark.parametrize("target", ["neon", "sme2"])
def test_with_debians_qemu_explain_reads_arm_code_and_says_how_to_run_it(
    installed, kernels, tmp_path, need, target
):
    need("neon")
    old = tmp_path / "qemu"
    old.write_text(
        '#!/bin/sh\n[ "$1" = --version ] && exec echo qemu-aarch64 version 7.2.22\n'
        f'exec "{SUPPORT}/qemu-aarch64" "$@"\n'
    )
    old.chmod(0o755)
    report = json.loads(
        installed("explain", kernels / "plain.c", "--target", target, "--json", GLASSMM_QEMU=old)
    )
    assert report["static"]
    assert "qemu-execve-aarch64" in report["static_reason"]
