"""Every link and path in the docs leads somewhere."""

import re

import pytest

from tests.site import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose_of(page):
    """The page without its code blocks, whose comments would pass for headings."""
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def resolves(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@each_page
def test_every_relative_link_and_anchor_resolves(page):
    links = re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose_of(page))
    assert [link for link in links if not resolves(link, page)] == []


@each_page
def test_every_path_in_backticks_exists(page):
    paths = re.findall(r"`((?:games|config|templates|tests)/[^`\s]*)`", prose_of(page))
    patterns = [re.sub(r"<\w+>", "*", path) for path in paths]  # as in locale/<language>/
    assert [pattern for pattern in patterns if not any(ROOT.glob(pattern))] == []
