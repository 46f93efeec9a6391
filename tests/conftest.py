"""Runs the built command as a user would: in a scratch folder, with none of the caller's settings."""

import json
import os
import platform
import subprocess
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
X86_FLAGS = {"x86": set(), "avx2": {"avx2", "fma"}, "avx512": {"avx512f", "avx512bw", "avx512dq", "avx512vl"}}


@pytest.fixture(scope="session")
def build():
    """The build folder."""
    return Path(os.environ.get("GLASSMM_BUILD", ROOT / "build")).resolve()


@pytest.fixture
def glassmm(build, tmp_path):
    """glassmm(*arguments, status=0, env={}) runs in tmp_path and checks the exit status.

    A tuple allows several statuses. Other keywords go to subprocess.run, whose result is returned.
    """
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GLASSMM_") and name != "OMP_NUM_THREADS"
    }

    def run(*arguments, status=0, env=None, **options):
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "timeout": 300}
        result = subprocess.run(
            [build / "glassmm", *map(str, arguments)],
            cwd=tmp_path,
            env=inherited | (env or {}),
            check=False,
            **(defaults | options),
        )
        assert result.returncode in (status if isinstance(status, tuple) else (status,)), result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def gallery():
    """The folder of the gallery's kernels."""
    return ROOT / "tests" / "check" / "data" / "gallery"


@pytest.fixture(scope="session")
def shared():
    """The folder `shared` beside the source. Skips where there is none."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip(f"there is no {folder}")
    return folder


@pytest.fixture
def kernel(tmp_path):
    """kernel(source, name="mm.c") writes a file where `glassmm` runs, and returns its name.

    The source is dedented, and a leading newline is dropped.
    """

    def write(source, name="mm.c"):
        (tmp_path / name).write_text(textwrap.dedent(source).removeprefix("\n"))
        return name

    return write


@pytest.fixture
def check(glassmm):
    """check(*arguments) is the JSON of `glassmm check`, whose exit status must agree with the verdict."""

    def run(*arguments, **options):
        result = glassmm("check", "--json", *arguments, status=(0, 1), **options)
        report = json.loads(result.stdout)
        assert report["verdict"] == ["correct", "wrong"][result.returncode]
        return report

    return run


@pytest.fixture
def trace(glassmm):
    """trace(*arguments) is the steps and the summary of `glassmm trace --format jsonl`."""

    def run(*arguments, **options):
        result = glassmm("trace", "--format", "jsonl", *arguments, **options)
        *steps, last = map(json.loads, result.stdout.splitlines())
        return steps, last["summary"]

    return run


@pytest.fixture(scope="session")
def need(build):
    """need(target) skips where kernels for that target cannot run. CI must have the Arm tools."""
    info = subprocess.run([build / "glassmm", "info", "--json"], capture_output=True, check=True)
    emulation = json.loads(info.stdout)["emulation"]
    cpu_flags = set(Path("/proc/cpuinfo").read_text().split())

    def require(target):
        if target in X86_FLAGS:
            if platform.machine() != "x86_64" or not X86_FLAGS[target] <= cpu_flags:
                pytest.skip(f"this CPU lacks {target}")
        elif {"sve": "sme"}.get(target, target) not in emulation["backends"]:
            give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            give_up(f"{target} cannot run here: {emulation['remedy']}")

    return require
