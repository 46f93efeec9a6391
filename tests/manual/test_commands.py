"""Types each page's commands into a shell, as its reader would, and compares the output that it shows."""

import os
import re
import shlex
import shutil
import subprocess

import pytest
from pages import PAGES, ROOT, Block, Command, blocks, shows

SEPARATOR = "\x1e"
# Ends a command's output with its status and folder, and leaves $? as it was for the next command.
REPORT = r"""report() { local status=$?; printf '\036%s\036%s\036' $status "$PWD"; return $status; }"""


def evened(shown, output):
    """On a busy machine, check tries fewer shapes and says so. Its counts then cannot be compared."""
    output, hurried = re.subn(r".*planned cases were not tried, because the kernel is slow.*\n", "", output)
    return [
        re.sub(r"(\d+ of )?\d+ shapes", "... shapes", line) if hurried else line for line in shown
    ], output


def first_untruth(shown, output):
    if shows(shown, output):
        return None
    for count, line in enumerate(shown, 1):
        if not shows([*shown[:count], "..."], output):
            return f"This line is not printed there:\n{line}"
    return "More is printed than is shown."


class Reader:
    """Has a built checkout, and glassmm on PATH. Files and the folder last from block to block."""

    def __init__(self, home, build):
        self.folder = home / "glassmm"
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        (self.folder / "build").symlink_to(build)
        for name in ("include", "tests"):
            (self.folder / name).symlink_to(ROOT / name)
        self.environment = {
            "HOME": str(home),
            "PATH": f"{build}:{os.environ['PATH']}",
            "LC_ALL": "C.UTF-8",
            "GLASSMM_BUILD": str(build),
            "POCL_CACHE_DIR": str(build / "pocl-cache"),
            "PYTHONDONTWRITEBYTECODE": "1",
        }

    def type(self, commands):
        """Returns each command's output, with stderr in it, and status."""
        script = [
            REPORT,
            f"cd {shlex.quote(str(self.folder))}",
            *(f"{command}\nreport" for command in commands),
        ]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        shell = subprocess.run(
            ["bash", "-c", "\n".join(script)],
            env=self.environment,
            text=True,
            timeout=280,
            check=False,
            **streams,
        )
        *fields, rest = shell.stdout.split(SEPARATOR)
        assert len(fields) == 3 * len(commands), f"the shell stopped early: {rest}"
        self.folder = fields[-1]
        return list(zip(fields[0::3], map(int, fields[1::3]), strict=True))

    def faults(self, block):
        """What is untrue in the block, as (command, account)."""
        if "given" in block.marks:
            [(output, status)] = self.type([block.marks["given"]])
            assert status == 0, output
        results = self.type([command.text for command in block.commands])
        for command, (output, status) in zip(block.commands, results, strict=True):
            if not command.shown and status != 0:
                yield command, f"exit status {status}\n{output}"
            elif command.shown is not None and (untruth := first_untruth(*evened(command.shown, output))):
                yield command, f"{untruth}\nThe output is:\n{output}"


def blocks_to_run(page):
    return [block for block in blocks(page) if "not run" not in block.marks]


@pytest.mark.parametrize("page", filter(blocks_to_run, PAGES), ids=lambda page: page.stem)
def test_commands_do_what_the_page_shows(page, build, need, tmp_path):
    reader = Reader(tmp_path, build)
    faults, skipped = [], None
    for block in blocks_to_run(page):
        try:
            for target in block.marks.get("needs", "").split():
                need(target)
        except pytest.skip.Exception as reason:
            skipped = reason
        else:
            faults += [
                f"{page.name}:{each.line}: {each.text}\n{account}" for each, account in reader.faults(block)
            ]
    if faults:
        pytest.fail("\n\n".join(faults), pytrace=False)
    if skipped:
        pytest.skip(f"only part of {page.name} was run: {skipped}")


@pytest.mark.parametrize(
    ("text", "shown", "true"),
    [
        ("seq 8 11", ["8", "...", "1..."], True),
        ("seq 8 11", ["8", "9", "10"], False),
        ("seq 8 11", ["9", "..."], False),
        ("seq 8 11", ["8...11"], False),
        ("seq 8 11", ["...", "10", "...", "9", "..."], False),
        ("seq 8 11", [], False),
        ("seq 8 11", None, True),
        ("echo 1x5", ["1.5"], False),
        ("echo note >&2; false", ["note"], True),
        ("echo correct on 9 shapes", ["correct on 10 shapes"], False),
        ("false", [], False),
        ("false", None, False),
    ],
)
def test_a_stale_block_is_noticed(text, shown, true, build, tmp_path):
    faults = list(Reader(tmp_path, build).faults(Block([Command(text, 1, shown)])))
    assert (not faults) == true
