"""An app opens as it was left: in some folder, with rows selected, or with a search in force."""

import re
from collections import Counter

from magnet.device import Element, Screen
from magnet.device.formats.windows import SYSTEM_UI
from magnet.memory.targets.labels import SYNONYMS, likeness

ELSEWHERE = "the app is on another page than was shown; finish or leave that page first"
SEARCHING = "(a search)"
"""In a heading, for whatever its search box holds."""

_BAR = 0.12  # The share of the screen's longer side in which the top bar's middle lies.
_DOCUMENT = 0.3  # The share of the screen above which a field is a document.
_SEARCH = re.compile(r"search|搜索", re.IGNORECASE)
_SAVE = re.compile(r"save|保存", re.IGNORECASE)


def heading(screen: Screen) -> tuple[str, ...]:
    """What the top bar says, whatever its figures. That tells one page of an app from another."""
    reach = _BAR * max(screen.width, screen.height)
    bar = (
        element
        for element in screen.page.elements
        if element.bounds.centre.y < reach and element.package != SYSTEM_UI
        if not screen.page.lists.is_listed(element)
    )
    said = tuple(re.sub(r"\d+", "0", text) for element in bar for text in element.labels)
    return (*said, SEARCHING) if filled_search(screen) else said


def titles(screen: Screen) -> list[str]:
    """The texts that speak of the page as a whole, as a field or a row to tap does not."""
    worded = [e for e in screen.page.elements if e.text and not e.editable]
    own = (
        e
        for e in worded
        if not (screen.page.lists.is_listed(e) and screen.page.holder(e).clickable)
    )
    return list(dict.fromkeys(re.sub(r"^[^\w+(]+", "", e.text).strip() for e in own))


def is_elsewhere(screen: Screen, shown: tuple[str, ...]) -> bool:
    """Whether this is another page than the one with that heading, and not just reworded."""
    now, then = Counter(heading(screen)), Counter(shown)
    return screen.page.dialog is not None or any(
        all(likeness(gone, new) < SYNONYMS for gone in then - now) for new in now - then
    )


def filled_search(screen: Screen) -> Element | None:
    return next((e for e in screen.page.elements if e.value and _is_search(e)), None)


def holds_entry(screen: Screen) -> bool:
    """Whether Back could lose what someone typed, which in a long form may be out of view.

    An editor saves its document, or asks.
    """
    fields = [e for e in screen.page.elements if e.editable and not _is_search(e)]
    small = [field for field in fields if field.bounds.area < _DOCUMENT * screen.bounds.area]
    if any(field.value or screen.page.lists.scroller(field) for field in small):
        return True
    saves = any(_SAVE.fullmatch(element.label) for element in screen.page.elements)
    return saves and not fields and any(element.scrollable for element in screen.page.elements)


def is_tab(screen: Screen, element: Element) -> bool:
    """Whether it stands beside the one that is selected, in a bar that does not scroll."""
    tab = screen.page.holder(element)
    beside = (
        e for e in screen.page.elements if e.parent == tab.parent and e.bounds.top == tab.bounds.top
    )
    return any(other.selected for other in beside) and not screen.page.lists.scroller(tab)


def _is_search(field: Element) -> bool:
    return bool(_SEARCH.search(f"{field.label} {field.resource_id}"))
