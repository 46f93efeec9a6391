"""glassmm info, and what the command does before it reaches a subcommand."""

import json
import platform

import pytest


def test_text_and_json_agree(glassmm):
    info = json.loads(glassmm("info", "--json").stdout)
    lines = glassmm("info").stdout.splitlines()
    assert info["cpu"]["architecture"] == platform.machine()
    assert glassmm("--version").stdout == f"glassmm {info['version']}\n"
    assert [line.split()[-3] for line in lines if line.endswith("in use")] == [info["backend"]]
    assert lines[-1].split() == ["threads", str(info["threads"])]


def test_fastest_available_backend_is_the_default(glassmm):
    info = json.loads(glassmm("info", "--json").stdout)
    available = [backend["name"] for backend in info["backends"] if backend["available"]]
    assert (available[0], available[-1]) == ("portable", info["backend"])


def test_environment_shows(glassmm):
    settings = {"GLASSMM_BACKEND": "portable", "GLASSMM_NUM_THREADS": "1"}
    info = json.loads(glassmm("info", "--json", env=settings).stdout)
    assert (info["backend"], info["threads"]) == ("portable", 1)


def test_unusable_backend_setting_is_pointed_out(glassmm):
    assert "GLASSMM_BACKEND=abacus has no effect" in glassmm("info", env={"GLASSMM_BACKEND": "abacus"}).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "Usage:"), (["mull"], "unknown command 'mull'"), (["info", "x"], "unexpected argument 'x'")],
)
def test_bad_command_line_is_refused(glassmm, arguments, cause):
    result = glassmm(*arguments, status=2)
    assert cause in result.stderr
    assert result.stdout == ""
