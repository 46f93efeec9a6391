"""Reads the README and docs/: their commands, the output that they show, their links and their headings."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MARK = re.compile(r"<!-- (not run|needs|given): (.+?) -->", re.DOTALL)
PROMPT = "$ "


@dataclass
class Command:
    text: str
    line: int
    shown: list[str] | None  # None in a block that shows no output


@dataclass
class Block:
    commands: list[Command]
    marks: dict[str, str] = field(default_factory=dict)


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text())


def spans(page):
    return [span for token in tokens(page) for span in token.children or []]


def is_transcript(fence):
    return fence.content.startswith(PROMPT)


def holds_commands(token):
    return token.type == "fence" and (
        is_transcript(token) or token.info in ("sh", "bash", "shell", "console")
    )


def commands_of(fence):
    commands = []
    transcript = is_transcript(fence)
    for number, line in enumerate(fence.content.splitlines(), fence.map[0] + 2):
        if commands and not commands[-1].shown and commands[-1].text.endswith(("\\", "|")):
            commands[-1].text += "\n" + line
        elif transcript and line.startswith(PROMPT):
            commands.append(Command(line.removeprefix(PROMPT), number, []))
        elif transcript:
            commands[-1].shown.append(line)
        elif line.strip():
            commands.append(Command(line, number, None))
    return commands


def blocks(page):
    """The page's blocks of commands, each with the marks in the comments just above it."""
    found, marks = [], {}
    for token in tokens(page):
        if token.type == "html_block":
            marks |= dict(MARK.findall(token.content))
        elif holds_commands(token):
            found.append(Block(commands_of(token), marks))
            marks = {}
        else:
            assert not marks, f"{page.name}: no block of commands follows the marks {marks}"
    return found


def links(page):
    return [
        span.attrs.get("href") or span.attrs["src"]
        for span in spans(page)
        if span.type in ("link_open", "image")
    ]


def anchors(page):
    """The names that GitHub gives to the page's headings."""
    parts = tokens(page)
    headings = [parts[i + 1].content for i, token in enumerate(parts) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def shows(shown, output):
    """Whether `shown` is `output`. `...` cuts any lines if it stands alone, and otherwise part of one."""
    pattern = "".join(
        r"(?:.*\n)*?"
        if line.strip() == "..."
        else ".*".join(map(re.escape, line.rstrip().split("..."))) + r"\n"
        for line in shown
    )
    return re.fullmatch(pattern, "".join(line.rstrip() + "\n" for line in output.splitlines())) is not None
