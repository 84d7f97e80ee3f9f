"""An app opens where it was left: in some folder, or with rows selected. Go back from there."""

import re

from magnet.device import Screen
from magnet.device.windows import SYSTEM_UI
from magnet.memory.labels import RELATED, likeness
from magnet.policies.reading import dialog_of, is_listed, labels_of

ELSEWHERE = "the app is on another page than was shown; finish or leave that page first"

_BAR = 0.12  # The share of the screen's longer side in which the top bar's middle lies.
_DOCUMENT = 0.3  # The share of the screen above which a field is a document.
_SEARCH = re.compile(r"search|搜索", re.IGNORECASE)


def heading(screen: Screen) -> tuple[str, ...]:
    """What the top bar says, whatever its figures. That tells one page of an app from another."""
    reach = _BAR * max(screen.width, screen.height)
    bar = (
        element
        for element in screen.elements
        if element.bounds.centre.y < reach and element.package != SYSTEM_UI
        if not is_listed(screen, element)
    )
    return tuple(dict.fromkeys(re.sub(r"\d+", "0", text) for e in bar for text in labels_of(e)))


def is_elsewhere(screen: Screen, shown: tuple[str, ...]) -> bool:
    """Whether this is another page than the one with the heading that was `shown`."""
    new = (text for text in heading(screen) if text not in shown)
    return dialog_of(screen) is not None or any(
        all(likeness(old, text) < RELATED for old in shown) for text in new
    )


def holds_entry(screen: Screen) -> bool:
    """Whether Back could lose what someone typed. An editor saves its document, or asks."""
    return any(
        element.value
        and element.bounds.area < _DOCUMENT * screen.bounds.area
        and not _SEARCH.search(f"{element.label} {element.resource_id}")
        for element in screen.elements
    )
