"""All that matching, learning, recall, checks and prompts see of a screen."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, KeysView
from dataclasses import replace
from functools import cached_property

from magnet.device.formats.windows import SYSTEM_UI
from magnet.device.page.controls import Control, Controls
from magnet.device.page.drawn import drawn_name
from magnet.device.page.layers import Cover, Layers
from magnet.device.page.lists import Lists, are_level
from magnet.device.page.recent import recent_property
from magnet.device.page.tree import Tree, is_tappable
from magnet.device.page.words import Words
from magnet.device.screen import Bounds, Element, Point, Screen, short_id

_TOP_BAR = 0.12  # The share of the screen's longer side in which the top bar's middle lies.
# Home screens are built on Android's own, or are a system's, under one of these last names.
_HOME_IDS = {"workspace", "hotseat", "apps_view", "apps_list_view"}
_HOME_PACKAGE = re.compile(r".*\.((nexus)?launcher\d*|home|trebuchet|lawnchair)")


class Page:
    """Everything is worked out on first use. `lists` has the rows, columns and options."""

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.tree = Tree(screen)
        self._layers = Layers(self.tree)

    @recent_property
    def lists(self) -> Lists:
        return Lists(self.tree)

    # Layers

    @property
    def elements(self) -> tuple[Element, ...]:
        """All but what a dialog shuts off and, on a screen that is `alone`, other apps."""
        return self._layers.elements

    @property
    def dialog(self) -> Bounds | None:
        """The dialog, sheet, menu or drawer that is in front."""
        return self._layers.dialog.bounds if self._layers.dialog else None

    def at(self, point: Point) -> Element | None:
        """The element that a touch at a point is meant for, on whichever layer is on top there."""
        return self._layers.at(point)

    def takers(self, point: Point) -> list[Element]:
        """The controls that may get a touch: several, where nothing tells which is on top."""
        return self._layers.takers(point)

    def aim(self, element: Element) -> Point | None:
        """A point at which a touch reaches the element, or None where it is covered."""
        return self._layers.aim(element)

    def cover(self, element: Element) -> Cover | None:
        """What hides most of the element."""
        covers = self._layers.covers(element)
        return max(covers, key=lambda c: c.bounds.overlap(element.bounds).area, default=None)

    def of_app(self, packages: Iterable[str]) -> Screen:
        """Where several apps are in view, the screen of the first of these that is among them."""
        shown = {self.screen.package, *(root.package for root in self._layers.other_apps)}
        package = next((name for name in packages if name in shown), None)
        if package is None or len(shown) == 1:
            return self.screen
        return replace(self.screen, package=package, alone=True)

    @cached_property
    def is_home(self) -> bool:
        """Whether this is the phone's home screen, or its list of apps."""
        package = self.screen.package
        if _HOME_PACKAGE.fullmatch(package):
            return True
        return "launcher" in package and not _HOME_IDS.isdisjoint(self.short_ids)

    # Controls

    @recent_property
    def controls(self) -> list[Control]:
        """One for each thing to read or touch, in reading order."""
        spoken = (c for c in map(self.control, self.elements) if c.speaker is c.element)
        chosen = [
            c
            for c in spoken
            if c.label or c.role != "box" or (c.element.clickable and self.tree.is_small(c.element))
        ]
        return sorted(chosen, key=lambda c: (c.element.bounds.centre.y, c.element.bounds.left))

    def control(self, element: Element) -> Control:
        return self._controls.of(element)

    def holder(self, element: Element) -> Element:
        """The button or row that a tap on the element goes to, or else the element itself."""
        return self.tree.holder(element) or element

    def caption(self, element: Element) -> str:
        """The words beside or above an element, or the title of its row."""
        return self._controls.caption(element)

    def drawn_words(self, element: Element) -> str:
        """What the picture calls a field or button that the tree has no words for.

        A field's caption may be drawn in it, on its left or above it.
        """
        control, bounds = self.control(element), element.bounds
        if control.label or element.password or not self.screen.screenshot:
            return ""
        if element.editable:
            is_named_there = not self.caption(element)
        else:
            is_named_there = control.holder is not None and bounds.width > 1.5 * bounds.height
        is_read = is_named_there and self.tree.is_small(element)
        return drawn_name(self.tree, element) if is_read else ""

    def name(self, element: Element) -> str:
        """What to call an element: by its label, by what is drawn on it, or else by its caption."""
        return self.control(element).label or self.drawn_words(element) or self.caption(element)

    def labels(self, element: Element) -> list[str]:
        """Every label on or in an element."""
        return [label for part in self.tree.inside(element) for label in part.labels]

    def switch(self, element: Element) -> Element | None:
        """The one switch, box or radio button that belongs to this element or its row."""
        if element.checkable:
            return element
        holder = self.holder(element)
        inside = [e for e in self.tree.inside(holder) if e.checkable]
        if not inside and not holder.clickable:
            inside = [e for e in self.elements if e.checkable and are_level(e, element)]
        return inside[0] if len(inside) == 1 else None

    def of_kind(self, class_name: str, resource_id: str) -> list[Element]:
        return self._controls.of_kind(class_name, resource_id)

    def count(self, label: str) -> int:
        """How many elements bear this label."""
        return self._controls.count(label)

    def is_blank(self, element: Element) -> bool:
        """Whether this is a pane that the tree says nothing more about, such as a game's canvas."""
        if element.editable or self.tree.is_small(element):
            return False
        near = self.tree.bands.meeting(element.bounds)
        inside = (e for e in near if element.bounds.encloses(e.bounds))
        return not any(map(self.tree.is_small, inside))

    @cached_property
    def has_blank_pane(self) -> bool:
        return not self.elements or any(map(self.is_blank, self.elements))

    @cached_property
    def has_flags(self) -> bool:
        """Some recordings do not say what can be tapped."""
        return any(self.tree.holder(element) for element in self.elements)

    @recent_property
    def ids(self) -> Counter[str]:
        return Counter(element.resource_id for element in self.elements)

    @recent_property
    def short_ids(self) -> set[str]:
        return set(map(short_id, self.ids)) - {""}

    @cached_property
    def packages(self) -> set[str]:
        return {self.screen.package, *(element.package for element in self.elements)} - {""}

    @recent_property
    def _controls(self) -> Controls:
        return Controls(self.tree, self.lists, self.elements)

    # Words

    @recent_property
    def texts(self) -> KeysView[str]:
        """Every label once. They stay the same wherever the focus is, and whatever was typed."""
        return dict.fromkeys(label for element in self.elements for label in element.labels).keys()

    @recent_property
    def top_bar(self) -> list[Element]:
        """The elements that head the page."""
        reach = self._layers.room.top + _TOP_BAR * max(self.screen.width, self.screen.height)
        high = (e for e in self.elements if e.bounds.centre.y < reach and e.package != SYSTEM_UI)
        return [element for element in high if not self.lists.is_listed(element)]

    @property
    def title(self) -> str:
        """The first words of the dialog or the top bar that are no button's."""
        heading = self.elements if self.dialog else self.top_bar
        idle = (e for e in heading if not e.editable and not is_tappable(self.holder(e)))
        return next((label for element in idle for label in element.labels), "")

    def showing(self, text: str) -> list[str]:
        """The page's words that hold a text, in any case. Without a tree, the picture's do.

        What a field holds is not among them, even where a part or wrapper of the field repeats it.
        """
        return self._words.showing(text)

    def fields_holding(self, text: str) -> list[Element]:
        return self._words.fields_holding(text)

    @recent_property
    def _words(self) -> Words:
        return Words(self.tree, self.elements)

    @recent_property
    def content(self) -> tuple[object, ...]:
        """What is shown, for telling whether an action changed it."""
        shown = ((e.bounds, e.text, e.description, e.checked, e.selected) for e in self.elements)
        is_only_drawn = not any(element.label for element in self.elements)
        return (self.screen.keyboard, *shown, self.screen.screenshot if is_only_drawn else None)
