"""Runs a program with libglassmm_blas.so preloaded."""

import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

BUILD = Path(os.environ["GLASSMM_BUILD"])
LIBRARY = BUILD / "libglassmm_blas.so"
NETLIB = Path("/usr/lib") / sysconfig.get_config_var("MULTIARCH") / "blas"


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def sanitizer_runtimes():
    """A sanitizer's runtime must be loaded before the library that it instruments."""
    runtimes = re.findall(r"=> (\S+/lib[at]san\.so\S*)", output_of("ldd", LIBRARY))
    if not runtimes and re.search(r"__[at]san_init", output_of("nm", "-D", LIBRARY)):
        pytest.skip("the sanitizer's runtime is static, so it cannot be preloaded")
    return runtimes


def run_preloaded(command, *, after=(), verbose=False, **options):
    """Requires success. `after` lists libraries to load behind ours."""
    environment = {
        **os.environ,
        "LD_PRELOAD": ":".join(map(str, [*sanitizer_runtimes(), LIBRARY, *after])),
        "ASAN_OPTIONS": "detect_leaks=0",
        "GLASSMM_VERBOSE": "1" if verbose else "0",
    }
    result = subprocess.run(command, env=environment, check=False, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr[-2000:]
    return result


def products_logged(stderr):
    return sum(line.startswith("glassmm:") for line in stderr.splitlines())


def shapes_logged(stderr):
    """The distinct (type, m, n, k) of the products that ran here."""
    found = set(re.findall(r"^glassmm: (\w+) (\d+)x(\d+)x(\d+) ", stderr, re.MULTILINE))
    return {(dtype, *map(int, sizes)) for dtype, *sizes in found}
