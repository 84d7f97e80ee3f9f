"""Every link of the manual, and every mention of one of its pages, leads somewhere."""

import re
from itertools import pairwise

import pytest

from tests.manual.pages import PAGES, ROOT, inline, tokens

MENTIONING = ("*.md", "magnet/**/*.py", "benchmarks/*.py", "examples/**/*.*", ".github/**/*.yml")


def anchors(page):
    """As GitHub makes them of the headings."""
    titles = [b.content for a, b in pairwise(tokens(page)) if a.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    found = [
        part.attrs.get("href") or part.attrs["src"] for part in inline(page, "link_open", "image")
    ]
    return [link for link in found if not link.startswith("https://")]


@pytest.mark.parametrize("page", sorted({*PAGES, *ROOT.glob("*.md")}), ids=lambda page: page.name)
def test_each_link_has_its_file_and_its_heading(page):
    for link in links(page):
        name, _, anchor = link.partition("#")
        target = (page.parent / name).resolve() if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_links_to_every_page():
    linked = {ROOT / link.partition("#")[0] for link in links(ROOT / "README.md")}
    assert set(PAGES) - linked == {ROOT / "README.md"}


def test_the_code_mentions_only_pages_that_exist():
    mentioned = {
        (path.name, page)
        for pattern in MENTIONING
        for path in ROOT.glob(pattern)
        for page in re.findall(r"\bdocs/[\w/-]+\.md", path.read_text("utf-8", "replace"))
    }
    assert mentioned
    assert [(name, page) for name, page in mentioned if not (ROOT / page).is_file()] == []
