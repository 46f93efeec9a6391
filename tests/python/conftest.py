"""Installs the Python package with pip and no network, by way of its source archive."""

import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    """The installed module."""
    folder = tmp_path_factory.mktemp("python package")
    source, site = folder / "source", folder / "site"
    # setuptools writes beside the sources.
    shutil.copytree(CHECKOUT, source, ignore=shutil.ignore_patterns(".*", "build", "build-*", "*.egg-info"))
    make_archive = "from setuptools import build_meta; build_meta.build_sdist('..')"
    subprocess.run([sys.executable, "-c", make_archive], cwd=source, check=True)
    (archive,) = folder.glob("*.tar.gz")
    offline = ["--no-index", "--no-build-isolation", "--no-deps", "--no-cache-dir"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "--target", site, archive],
        # Optimising the kernels once more would take most of this suite's time.
        env=os.environ | {"CMAKE_ARGS": "-DCMAKE_BUILD_TYPE=None"},
        check=True,
    )
    sys.path.insert(0, str(site))
    return importlib.import_module("glassmm")


@pytest.fixture
def matmul(package):
    return package.matmul
