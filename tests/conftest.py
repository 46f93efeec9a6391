"""Runs the built command as a user would: in a scratch folder, with none of the caller's settings."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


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
