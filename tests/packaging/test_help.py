"""--help, the man page and bash completion agree with each other, and with what the command accepts."""

import re
import shlex
import subprocess
from functools import cache
from pathlib import Path

import pytest
from consumer import BUILD, CHECKOUT, VERSION, run

COMMAND = BUILD / "glassmm"
SUBCOMMANDS = ["mul", "bench", "check", "why", "trace", "explain", "capture", "info"]
FRAMEWORK = Path("/usr/share/bash-completion/bash_completion")
# What readline does at a tab. It breaks words at = too.
PRESS_TAB = r"""
    source "$1"; source "$2"
    COMP_LINE=$3 COMP_POINT=${#3}
    read -ra COMP_WORDS <<<"${3//=/ = }"
    [[ $3 == *' ' ]] && COMP_WORDS+=('')
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _glassmm
    printf '%s\n' "${COMPREPLY[@]}"
"""


@cache
def help_of(subcommand):
    return run(COMMAND, subcommand, "--help", LC_ALL="C")


def options_of(subcommand):
    """Each long option's placeholder, or "" for a flag."""
    return dict(re.findall(r"^  (?:-\w, )?(--[\w-]+)=?(\S*)", help_of(subcommand), re.MULTILINE))


def examples_of(subcommand):
    return re.findall(r"^  (.+)", help_of(subcommand).partition("\nExamples:\n")[2], re.MULTILINE)


@pytest.fixture(scope="module")
def page():
    options = ["--warnings=w", "--encoding=UTF-8", "--local-file", BUILD / "package-files/glassmm.1.gz"]
    shown = subprocess.run(
        ["man", *options], env={"PATH": "/usr/bin:/bin", "MANWIDTH": "200"}, capture_output=True, check=True
    )
    assert shown.stderr == b""
    return shown.stdout.decode()


@pytest.fixture
def complete(tmp_path):
    """complete(line) is the set that a tab offers after "glassmm " and that line."""
    for name in [
        "k.c",
        "k.S",
        "k.cl",
        "k.lst",
        "k.tarmac",
        "a.npy",
        "a.csv",
        "my k.cpp",
        "peer.so.3",
        "README",
    ]:
        (tmp_path / name).touch()
    (tmp_path / "firmware").touch(0o755)
    (tmp_path / "sub").mkdir()

    def press_tab(line):
        arguments = ["bash", FRAMEWORK, CHECKOUT / "cli/help/glassmm.bash", f"glassmm {line}"]
        offered = run(
            "bash", "-c", PRESS_TAB, *arguments, cwd=tmp_path, PATH=f"{BUILD}:{tmp_path}:/usr/bin:/bin"
        )
        return set(offered.splitlines()) - {""}

    return press_tab


def test_the_overview_lists_every_subcommand(complete):
    assert re.findall(r"^  (\w+)  ", run(COMMAND, "--help"), re.MULTILINE) == SUBCOMMANDS
    assert complete("") == complete("help ") == set(SUBCOMMANDS)


@pytest.mark.parametrize("subcommand", SUBCOMMANDS)
def test_help_has_examples_that_use_real_options(subcommand):
    assert run(COMMAND, "help", subcommand) == help_of(subcommand)
    assert "[OPTION...]" in help_of(subcommand)
    assert len(examples_of(subcommand)) >= 2
    for example in examples_of(subcommand):
        words = shlex.split(example.partition(f"glassmm {subcommand}")[2])
        assert f"glassmm {subcommand}" in example
        assert {word for word in words if re.match(r"--\w", word)} <= set(options_of(subcommand))


@pytest.mark.parametrize("subcommand", SUBCOMMANDS)
def test_man_page_gives_a_subcommand_its_options_and_examples(page, subcommand):
    sections = re.findall(r"^   (\w.*)\n((?:\n|    .*\n)*)", page, re.MULTILINE)
    text = "".join(body for heading, body in sections if subcommand in heading.split(", "))
    documented = re.findall(r"^ {7}(?:-\w, )?(--[\w-]+)", text, re.MULTILINE)
    assert {*documented, "--help"} == set(options_of(subcommand))
    assert [example for example in examples_of(subcommand) if example not in text] == []


def test_man_page_has_the_version_and_every_variable_that_is_read(page):
    sources = "".join(
        file.read_text() for top in ("src", "inspect", "cli") for file in (CHECKOUT / top).rglob("*.c")
    )
    variables = set(re.findall(r'\("(GLASSMM_[A-Z_]+)"', sources))
    assert {"GLASSMM_QEMU", "GLASSMM_VERBOSE"} <= variables <= set(re.findall(r"\w+", page))
    assert f"glassmm {VERSION}" in page


@pytest.mark.parametrize("subcommand", SUBCOMMANDS)
def test_completion_offers_every_option(complete, subcommand):
    assert complete(f"{subcommand} --") == set(options_of(subcommand))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("c", {"check", "capture"}),
        ("check k.c --type ", {"f32", "f64", "i32"}),
        ("bench --type=f", {"f32", "f64"}),
        ("trace --format t", {"text", "tarmac"}),
        ("check --target s", {"sve", "sme", "sme2"}),
        ("why --vl 1", {"128", "1024"}),
        ("mul --backend o", {"opencl"}),
        ("check --builtin o", set()),
        ("check --shape ", set()),
        ("check --function --type k", {"k.c", "k.S", "k.cl"}),
        ("check --json ", {"k.c", "k.S", "k.cl", "my k.cpp", "peer.so.3", "sub"}),
        ("trace ", {"k.c", "k.S", "my k.cpp", "peer.so.3", "k.tarmac", "firmware", "sub"}),
        ("explain k.l", {"k.lst"}),
        ("capture ", {"k.cl", "sub"}),
        ("mul a.npy ", {"a.npy", "a.csv", "sub"}),
        ("why --matrix-a ", {"a.npy", "a.csv", "sub"}),
        ("bench --peer ", {"peer.so.3", "sub"}),
        ("check -I ", {"sub"}),
        ("trace -o R", {"README"}),
        ("check --cc firmw", {"firmware"}),
        ("capture --group=0 -- firmw", {"firmware"}),
        ("nonsense ", set()),
    ],
)
def test_completion_offers(complete, line, expected):
    assert complete(line) == expected


@pytest.mark.parametrize(
    "option", ["--type", "--layout", "--update", "--fill", "--format", "--target", "--vl"]
)
def test_completion_offers_only_values_that_are_accepted(complete, glassmm, option):
    values = complete(f"trace {option} ")
    assert len(values) >= 2
    for value in values:
        assert f"'{value}'" not in glassmm("trace", "missing.c", option, value, status=2).stderr
    assert "'other'" in glassmm("trace", "missing.c", option, "other", status=2).stderr
