"""What the pages name without running it exists: links, headings, files and options."""

import re

import pytest
from pages import PAGES, ROOT, anchors, blocks, holds_commands, links, spans, tokens

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def quotations(page):
    return [span.content for span in spans(page) if span.type == "code_inline"]


@each_page
def test_links_resolve(page):
    for link in links(page):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_the_readme_leads_to_every_page():
    readme, *docs = PAGES
    assert {f"docs/{page.name}" for page in docs} <= set(links(readme))


@each_page
def test_named_files_exist(page):
    paths = [
        text
        for text in quotations(page)
        if re.fullmatch(r"(examples|tests|scripts|cmake|cli)/[a-z\d_./-]*", text)
    ]
    assert [path for path in paths if not (ROOT / path).exists()] == []


@each_page
def test_no_command_hides_in_a_block_that_is_not_read(page):
    for token in tokens(page):
        if token.type in ("fence", "code_block") and not token.info and not holds_commands(token):
            assert not re.search(r"^(\$|make|sudo|cmake|(build/)?glassmm) ", token.content, re.MULTILINE)


@each_page
def test_quoted_options_are_in_the_subcommands_help(page, glassmm):
    for text in quotations(page) + [command.text for block in blocks(page) for command in block.commands]:
        if call := re.match(r"(?:build/)?glassmm ([a-z]+)(.*?)(?: -- | [#|]|$)", text, re.DOTALL):
            known = re.findall(r"--[a-z-]+", glassmm(call[1], "--help").stdout)
            assert set(re.findall(r"(?<= )--[a-z-]+", call[2])) <= {*known, "--help"}, text
