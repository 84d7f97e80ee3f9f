"""Take the courtesies off both ends of a goal: "Could you please …, thanks!"."""

import re
from functools import cache
from typing import NamedTuple

from magnet.memory.lexicon.grammar import Grammar

DECORATION = r"[:;]-?[)D]|[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]"
"""An emoticon or an emoji."""

_LONGEST_TAIL = 120


class Bare(NamedTuple):
    """`tail` is what stood after the goal. It `asks` a question if no request explains a "?"."""

    goal: str
    tail: str = ""
    asks: bool = False


def bare(goal: str, grammar: Grammar) -> Bare:
    opener, closer, requests = _patterns(grammar)
    lead = opener.match(goal)
    rest = goal[lead.end() :] if lead else goal
    found = closer.search(rest, max(1, len(rest) - _LONGEST_TAIL))
    tail = found[0] if found and found[0].strip(" .。") else ""
    is_request = requests.search(f"{lead[0] if lead else ''}\n{tail}")
    asks = re.search(f"[?？]|{grammar.any('particles')}", tail) and not is_request
    return Bare(rest[: len(rest) - len(tail)], tail, bool(asks))


@cache
def _patterns(grammar: Grammar) -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    """With no mark before it, a closer is in lower case: "Please" may end a title."""
    marks, ends = r"[\s,;.!?，；。！？–—-]", rf"(?:[\s.!?。！？]|{DECORATION})"
    opener = rf"[¡¿]?(?:{grammar.any('openers', 'requests')}[\s,!:，！：]*+(?=\S))++"
    marked = rf"(?:\s*+[,;.!?，；。！？–—(]|\s++-){marks}*+(?i:{grammar.any('closers', 'tags')})\)?"
    unspaced = rf"(?![a-z]){grammar.any('tags', 'particles')}"
    closer = rf"(?:{marked}|\s*+(?:{unspaced}|{grammar.any('closers')}))*+{ends}*+$"
    requests = grammar.any("requests", "tags")
    return re.compile(opener, re.I), re.compile(closer), re.compile(requests, re.I)
