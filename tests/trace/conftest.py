"""What the tests of trace share, beyond the fixtures of ../conftest.py."""

import json
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent


@pytest.fixture(scope="session")
def data():
    """The folder of these tests' inputs."""
    return HERE / "data"


@pytest.fixture(scope="session")
def shared():
    """The folder `shared` beside the source. Skips where there is none."""
    folder = HERE.parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip(f"there is no {folder}")
    return folder


@pytest.fixture
def trace(glassmm):
    """trace(*arguments) is the steps and the summary of `glassmm trace --format jsonl`."""

    def run(*arguments, **options):
        result = glassmm("trace", "--format", "jsonl", *arguments, **options)
        *steps, last = map(json.loads, result.stdout.splitlines())
        return steps, last["summary"]

    return run
