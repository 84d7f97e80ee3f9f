"""Compare what screens say, allowing for other values and for lists with other rows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from magnet.memory.transitions.transition import MARK, ScreenText
from magnet.policies.lookahead.placeholders import unify

SAME_PAGE = 0.7
_LEAST_ROWS = 3


def by_role(lines: Iterable[ScreenText]) -> dict[str, list[str]]:
    roles = defaultdict(list)
    for role, words in lines:
        roles[role].append(words)
    return dict(roles)


def is_state(role: str) -> bool:
    return role.startswith(("field=", "switch="))


def list_roles(*pages: Sequence[ScreenText]) -> set[str]:
    """Ids that many elements share. A class says too little to tell a list by."""
    return {
        role
        for page in pages
        for role, words in by_role(page).items()
        if role.startswith("#") and len(words) >= _LEAST_ROWS
    }


def likeness(remembered: Sequence[ScreenText], other: Sequence[ScreenText]) -> float:
    """From 0 to 1: are these one page? A list counts once, and fields and switches not at all."""
    lists = list_roles(remembered, other)
    first, second = (
        {
            ScreenText(role, "" if role in lists else words)
            for role, words in page
            if not is_state(role)
        }
        for page in (remembered, other)
    )
    shared, left = len(first & second), second - first
    for line in sorted(first - second):
        fitting = (one for one in sorted(left) if one.role == line.role and _fits(line, one))
        if partner := next(fitting, None):
            shared += 1
            left.remove(partner)
    return shared / (len(first) + len(left)) if first or left else 0.0


def _fits(marked: ScreenText, line: ScreenText) -> bool:
    return bool(MARK.search(marked.words)) and unify(marked.words, line.words, {}) is not None
