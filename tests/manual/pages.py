"""The manual's pages, and the examples that stand in them."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]

# One line, or several that a here-document joins.
_COMMAND = r"[^\n]*<<'?END'?\n.*?\nEND|[^\n]+"


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page.relative_to(ROOT).as_posix()}:{self.line}"

    @property
    def commands(self):
        """Each command of a shell block, with the lines that it is shown to print."""
        if self.language == "sh":
            return [(command, []) for command in re.findall(_COMMAND, self.text, re.DOTALL)]
        if self.language != "console":
            return []
        turns = re.split(r"^\$ ", self.text, flags=re.MULTILINE)[1:]
        found = [re.fullmatch(f"({_COMMAND})\n(.*)", turn, re.DOTALL) for turn in turns]
        return [(one[1], one[2].splitlines()) for one in found]


@cache
def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def inline(page, *kinds):
    """The links, code spans or other parts of a page's prose and tables."""
    return [part for token in tokens(page) for part in token.children or () if part.type in kinds]


def blocks(*languages, pages=PAGES):
    return [
        Block(page, token.map[0] + 1, token.info, token.content)
        for page in pages
        for token in tokens(page)
        if token.type == "fence" and (not languages or token.info in languages)
    ]
