"""The ways in which a goal parts the items of a list."""

import re
from collections.abc import Sequence

from magnet.memory.workflows.pattern import squash

_COMMA = r"\s*[,，、]\s*(?:and\s+)?"
_COMMA_OR_AND = r"\s*(?:[,，、]\s*(?:and\b)?|\band\b|和)\s*"
_BULLET = r"\s*\n\s*(?:\d+[.)、]|[-*•](?=\s))\s*"
_QUOTED = rf"[\"'”’」]{_COMMA_OR_AND}[\"'“‘「]"
_QUOTED_ITEM = r'"[^"]+"|“[^“”]+”|「[^「」]+」'
"""Narrower than `tokens.QUOTATION`: between two items, an apostrophe may be either's."""
_STYLES = (_COMMA_OR_AND, _BULLET, _QUOTED)


def common_separator(shown: Sequence[str]) -> str | None:
    """One that stands for all that a demonstration's goal had, if they part a list."""
    if any(all(re.fullmatch(style, text) for text in shown) for style in _STYLES):
        return max(shown, key=lambda text: not re.fullmatch(r"\s*[,，、]\s*", text))
    is_one = len(set(map(squash, shown))) == 1
    return shown[0] if is_one and re.search("[\n;,；，]", shown[0]) else None


def quotations(text: str) -> list[str] | None:
    """The items with their quotes, where each has its own, and so may hold a comma or "and"."""
    is_list = re.fullmatch(rf"(?:{_QUOTED_ITEM})(?:{_COMMA_OR_AND}(?:{_QUOTED_ITEM}))*", text)
    return re.findall(_QUOTED_ITEM, text) if is_list else None


def split(text: str, separator: str, *, picked: bool) -> list[str] | None:
    """The items, or None where the separator is of no known style.

    Where only commas were shown, "and" parts the last two items, unless they are `picked` from
    the screen, where a row may be called "Salt and Pepper".
    """
    if re.fullmatch(r"\s*[,，、]\s*", separator):
        *items, last = re.split(_COMMA, text)
        is_whole = picked or re.search(r",\s*and\s", text)
        return [*items, *([last] if is_whole else re.split(_COMMA_OR_AND, last))]
    style = next((style for style in _STYLES if re.fullmatch(style, separator)), None)
    return re.split(style, text) if style else None
