"""A page as the map knows it: its title and its controls, without that day's values."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Literal, NamedTuple, Self

from magnet.device import Element, Screen
from magnet.device.page.text import plain
from magnet.device.page.tree import is_slider
from magnet.memory import lexicon
from magnet.memory.record import Record
from magnet.memory.targets.labels import id_words

ANY_TITLE = "*"
MAX_CONTROLS = 60

_LONGEST_NAME = 60
_SAME_PAGE = 0.5  # The share of controls that two sights of a page with one title have in common.
_SAME_UNTITLED = 0.75
_BARE = 2  # A page with no more controls than Back and a menu is known by its rows.

IsValue = Callable[[str], bool]


class Spot(NamedTuple):
    """A control, by a name that `tap` or `fill` takes. A row may be the user's data."""

    name: str
    kind: Literal["button", "field", "switch", "slider", "row"]


class Layout(Record):
    """The title has 0 for a figure, and is * where it held a value."""

    title: str = ""
    is_dialog: bool = False
    controls: tuple[Spot, ...] = ()

    @classmethod
    def of(cls, screen: Screen, is_value: IsValue = lambda _: False) -> Self:
        page = screen.page
        first: dict[Element | None, Element] = {}  # A row goes by its title alone.
        for control in page.controls:
            element = control.element
            is_text = control.role == "text" and control.holder is not None
            first.setdefault(control.holder if is_text else element, element)
        spots = (spot_of(screen, element, is_value) for element in first.values())
        is_particular = is_value(page.title) or _is_address(page.title)
        return cls(
            title=ANY_TITLE if is_particular else _without_figures(page.title),
            is_dialog=page.dialog is not None,
            controls=tuple(dict.fromkeys(filter(None, spots)))[:MAX_CONTROLS],
        )

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(plain(spot.name) for spot in self.controls)

    @cached_property
    def fixed(self) -> frozenset[str]:
        """The names of the controls that stand in no list."""
        return frozenset(plain(spot.name) for spot in self.controls if spot.kind != "row")

    def likeness(self, other: "Layout") -> float:
        """0 unless they are two sights of one page, and the higher the surer."""
        titles = {self.title, other.title}
        if self.is_dialog != other.is_dialog or len(titles - {ANY_TITLE}) > 1:
            return 0
        fixed, all_ = _shared(self.fixed, other.fixed), _shared(self.names, other.names)
        if titles.isdisjoint(("", ANY_TITLE)):
            return 1 + fixed + all_ if fixed >= _SAME_PAGE else 0
        is_bare = len(self.fixed | other.fixed) <= _BARE
        is_same = fixed >= _SAME_UNTITLED and (all_ >= _SAME_PAGE or not is_bare)
        return fixed + all_ if is_same else 0

    def joined(self, other: "Layout") -> "Layout":
        """With the controls of another sight of it, as after scrolling."""
        controls = tuple(dict.fromkeys((*self.controls, *other.controls)))
        return Layout(title=self.title, is_dialog=self.is_dialog, controls=controls[:MAX_CONTROLS])


def spot_of(screen: Screen, element: Element, is_value: IsValue) -> Spot | None:
    """One that shows a value, such as a date, goes by its id. None where it has no lasting name."""
    page = screen.page
    control, is_row = page.control(element), page.lists.is_listed(element)
    is_input = element.editable or element.checkable or is_slider(element)
    if not (control.holder or is_input) or element.package not in ("", screen.package):
        return None
    name = control.label or (page.caption(element) if is_input else "")
    is_particular = is_value(name) or _is_address(name) or re.search(r"\d", name)
    if not name or len(name) > _LONGEST_NAME or is_particular:
        is_only = page.ids[element.resource_id] == 1 and not is_row
        name = id_words(element.resource_id) if is_only else ""
    if not name:
        return None
    if element.editable or is_slider(element):
        return Spot(name, "field" if element.editable else "slider")
    if page.switch(element):
        return Spot(name, "row" if is_row else "switch")
    return Spot(name, "row" if is_row else "button")


def _is_address(text: str) -> bool:
    """Or a file's name. Either is the user's, whether or not a goal gave it."""
    return bool(re.search("[@./]", text)) and lexicon.is_literal(re.sub(r"\d", "x", text))


def _without_figures(title: str) -> str:
    return re.sub(r"\d+", "0", title)[:_LONGEST_NAME]


def _shared(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 1.0
