"""What the tests of trace share, beyond the fixtures of ../conftest.py."""

from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent


@pytest.fixture(scope="session")
def data():
    """The folder of these tests' inputs."""
    return HERE / "data"
