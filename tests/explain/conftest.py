"""What the tests of explain share, beyond the fixtures of ../conftest.py."""

import json

import pytest


@pytest.fixture
def explain(glassmm):
    """explain(*arguments) is the JSON of `glassmm explain`."""

    def run(*arguments, **options):
        return json.loads(glassmm("explain", "--json", *arguments, **options).stdout)

    return run
