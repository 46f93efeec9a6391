"""Every test here needs PoCL and Oclgrind, and all share one cache of compiled kernels."""

import os
from pathlib import Path

import pytest

DRIVERS = {
    "pocl-opencl-icd": Path("/etc/OpenCL/vendors/pocl.icd"),
    "oclgrind": Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so"),
}


@pytest.fixture(scope="session", autouse=True)
def _platforms(build):
    missing = [package for package, path in DRIVERS.items() if not path.exists()]
    if missing:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"install {' and '.join(missing)}")
    os.environ["POCL_CACHE_DIR"] = str(build / "pocl-cache")
