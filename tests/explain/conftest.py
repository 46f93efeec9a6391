"""What the tests of explain share, beyond the fixtures of ../conftest.py."""

import json
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent


@pytest.fixture(scope="session")
def shared():
    """The folder `shared` beside the source. Skips where there is none."""
    folder = HERE.parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip(f"there is no {folder}")
    return folder


@pytest.fixture
def explain(glassmm):
    """explain(*arguments) is the JSON of `glassmm explain`."""

    def run(*arguments, **options):
        return json.loads(glassmm("explain", "--json", *arguments, **options).stdout)

    return run
