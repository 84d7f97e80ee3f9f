"""An app opens as it was left: in some folder, with rows selected, or with a search in force."""

import re
from collections import Counter
from collections.abc import Collection

from magnet.device import Element, Screen
from magnet.device.page.text import clean, fold, mentions
from magnet.memory import lexicon
from magnet.memory.targets.labels import SYNONYMS, id_words, likeness

ELSEWHERE = "the app is on another page than was shown; finish or leave that page first"
SEARCHING = "(a search)"
"""In a heading, for whatever its search box holds."""

ANY = "*"

_DOCUMENT = 0.3  # The share of the screen above which a field is a document.


def heading(screen: Screen) -> tuple[str, ...]:
    """What the top bar says, whatever its figures. That tells one page of an app from another."""
    bar = screen.page.top_bar
    said = tuple(re.sub(r"\d+", "0", text) for element in bar for text in element.labels)
    return (*said, SEARCHING) if filled_search(screen) else said


def titles(screen: Screen) -> list[str]:
    """The texts that speak of the page as a whole, as a field or a row to tap does not."""
    page = screen.page
    worded = [e for e in page.elements if (e.text or _is_caption(e)) and not e.editable]
    own = (e for e in worded if not (page.lists.is_listed(e) and page.holder(e).clickable))
    return list(dict.fromkeys(re.sub(r"^[^\w+(]+", "", clean(e.label)) for e in own))


def _is_caption(element: Element) -> bool:
    """Flutter gives its texts as descriptions."""
    return bool(element.label) and element.class_name.endswith(".View") and not element.clickable


def is_elsewhere(screen: Screen, shown: tuple[str, ...]) -> bool:
    """Whether this is another page than the one with that heading, and not just reworded."""
    now = Counter(heading(screen))
    then = Counter(line.strip() for said in shown for line in said.split("\n"))
    return screen.page.dialog is not None or any(
        all(likeness(gone, new) < SYNONYMS for gone in then - now) for new in now - then
    )


def top_of(screen: Screen, values: Collection[str] = ()) -> tuple[str, ...]:
    """A page's title, and then the rest of its top bar, with * for words that hold a value."""
    page = screen.page
    said = (page.title, *(() if page.dialog else (t for e in page.top_bar for t in e.labels)))
    own = (ANY if any(mentions(fold(t), fold(v)) for v in values) else t for t in said)
    return tuple(dict.fromkeys(re.sub(r"\d+", "0", text) for text in own))


def is_page(screen: Screen, shown: tuple[str, ...] | None) -> bool:
    """Whether the top bar is the one under which a call was made, or that one reworded.

    Nothing is known of the pages of a workflow that was stored in format 1.
    """
    if shown is None:
        return True
    title, *others = top_of(screen)
    is_titled = shown[0] in (ANY, title) or likeness(shown[0], title) >= SYNONYMS
    new = [text for text in others if not any(likeness(old, text) >= SYNONYMS for old in shown)]
    return is_titled and len(new) <= shown[1:].count(ANY) + sum(map(lexicon.is_command, new))


def filled_search(screen: Screen) -> Element | None:
    return next((e for e in screen.page.elements if e.value and is_search(e)), None)


def holds_entry(screen: Screen) -> bool:
    """Whether Back could lose what someone typed, which in a long form may be out of view.

    An editor saves its document, or asks.
    """
    fields = [e for e in screen.page.elements if e.editable and not is_search(e)]
    small = [field for field in fields if not is_document(screen, field)]
    if any(field.value or screen.page.lists.scroller(field) for field in small):
        return True
    saves = any(lexicon.is_save(element.label) for element in screen.page.elements)
    return saves and not fields and any(element.scrollable for element in screen.page.elements)


def is_document(screen: Screen, field: Element) -> bool:
    return field.bounds.area >= _DOCUMENT * screen.bounds.area


def is_tab(screen: Screen, element: Element) -> bool:
    """Whether it stands beside the one that is selected, in a bar that does not scroll."""
    tab = screen.page.holder(element)
    beside = (
        e for e in screen.page.elements if e.parent == tab.parent and e.bounds.top == tab.bounds.top
    )
    return any(other.selected for other in beside) and not screen.page.lists.scroller(tab)


def is_search(field: Element) -> bool:
    return lexicon.is_search(field.label) or lexicon.is_search(id_words(field.resource_id))
