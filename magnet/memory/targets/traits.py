"""What an appearance remembers of each control of a page."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from magnet.device.page import Control, Page, Role
from magnet.device.page.text import plain
from magnet.device.page.tree import is_toggle
from magnet.device.screen import Bounds, Element, Screen, short_id
from magnet.memory import lexicon
from magnet.memory.targets.labels import id_words

_NAMING_ID = re.compile(
    r"title|label|name|item|button|btn|action|menu|tab|header|message|^text\d*$"
)
_VALUE_ID = re.compile(r"summary|value|status|subtitle|^text2$")


class Traits(NamedTuple):
    """A control as it is stored.

    `label` is its own or that of its contents. `row` is its caption, where that is what tells it
    from others: for a switch, an icon in a list, a summary. `shows_value` says that the label comes
    and goes with the app's state.
    """

    kind: Role = "box"
    class_name: str = ""
    resource_id: str = ""
    label: str = ""
    row: str = ""
    bounds: Bounds = Bounds(0, 0, 0, 0)
    tappable: bool = False
    listed: bool = False
    shows_value: bool = False

    @property
    def name(self) -> str:
        return self.row or self.label

    @property
    def id(self) -> str:
        return short_id(self.resource_id)


class PageTraits:
    """`of(element)` is worked out on first use."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._known: dict[int, Traits] = {}

    def of(self, element: Element) -> Traits:
        if element.index not in self._known:
            self._known[element.index] = self._describe(self._page.control(element))
        return self._known[element.index]

    @cached_property
    def names(self) -> set[str]:
        return {plain(self.of(control.element).name) for control in self._page.controls} - {""}

    @cached_property
    def _has_hints(self) -> bool:
        screen = self._page.screen
        return ' hint="' in screen.hierarchy or any(
            element.hint for element in screen.page.elements
        )

    def _describe(self, control: Control) -> Traits:
        element, label = control.element, self._label(control)
        row = self._row(control, label) if control.speaker is element else ""
        return Traits(
            kind=control.role,
            class_name=element.class_name,
            resource_id=element.resource_id,
            label=label,
            row=row,
            bounds=element.bounds,
            tappable=control.holder is not None,
            listed=control.repeats,
            shows_value=self._shows_value(control, label, row),
        )

    def _label(self, control: Control) -> str:
        element, label = control.speaker, control.label
        if element.editable and not label and not self._has_hints and not element.password:
            # Older dumps have no hints, and show the placeholder as the text.
            text = element.text.strip()
            placeholder = lexicon.has_common_word(text) and not re.search(r"[\d@_]", text)
            return text if placeholder and len(text.split()) <= 5 else ""
        if is_toggle(element) and "Radio" not in element.class_name:
            return lexicon.without_state(label) or lexicon.without_state(element.description)
        return label

    def _row(self, control: Control, label: str) -> str:
        if not label:
            needs_row = control.repeats or control.role in ("toggle", "field")
        else:
            is_action = control.role == "icon" and lexicon.is_command(label)
            is_vague = self._page.count(label) > 1 or _reads_as_value(control.element, label)
            needs_row = control.repeats and control.role != "field" and (is_action or is_vague)
        row = self._page.caption(control.element) if needs_row else ""
        return "" if plain(row) == plain(label) else row

    def _shows_value(self, control: Control, label: str, row: str) -> bool:
        """A time, a summary, a picker's choice, or any text whose id does not call it a name."""
        element = control.speaker
        if element.editable:
            return not element.label
        if not label or not element.text or is_toggle(element):
            return False
        if row:
            return _reads_as_value(element, label)
        if self._page.control(element).role == "picker":
            return True
        if control.repeats or (lexicon.is_command(label) and not lexicon.is_literal(label)):
            return False
        if _reads_as_value(element, label):
            return True
        words = id_words(element.resource_id)
        is_button = element.class_name.endswith("Button")
        is_named = _NAMING_ID.search(words) or lexicon.concepts(label) <= lexicon.concepts(words)
        return len(words) > 3 and not is_button and not is_named  # shorter ids are obfuscated


@lru_cache(maxsize=8)
def traits_of(page: Page) -> PageTraits:
    return PageTraits(page)


def label_of(screen: Screen, element: Element) -> str:
    """The page's name for an element, less a switch's state and with an old dump's placeholder."""
    traits = traits_of(screen.page).of(element)
    return traits.label or traits.row or screen.page.drawn_words(element)


def _reads_as_value(element: Element, label: str) -> bool:
    return bool(
        lexicon.is_state(label)
        or (re.search(r"\d[:/.-]\d|\d ?%", label) and not re.search(r"[^\W\d]{4}|_", label))
        or _VALUE_ID.search(id_words(element.resource_id))
    )
