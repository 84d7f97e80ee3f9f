"""Compare what two pages say, as memory stores it, allowing for other values and for lists with
other rows."""

from collections.abc import Sequence

from magnet.memory.transitions.screen_text import ScreenText, by_role, is_state
from magnet.memory.transitions.transition import PLACEHOLDER
from magnet.policies.lookahead.placeholders import unify

SAME_PAGE = 0.7
_LEAST_ROWS = 3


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


def _fits(template: ScreenText, line: ScreenText) -> bool:
    return (
        bool(PLACEHOLDER.search(template.words))
        and unify(template.words, line.words, {}) is not None
    )
