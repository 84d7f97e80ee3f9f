"""A screen's tree: what holds what, and what is drawn over what."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import chain

from magnet.device.page.bands import Bands
from magnet.device.page.recent import recent_property
from magnet.device.screen import Element, Screen

# A row or a button covers less of the screen than this. Anything larger is a pane.
MAX_CONTROL_SHARE = 0.2

_LISTS = ("RecyclerView", "ListView", "GridView")
_TOGGLES = re.compile("Switch|CheckBox|RadioButton|ToggleButton")


def is_list(element: Element) -> bool:
    """Whether its class says that its children are rows."""
    return element.class_name.endswith(_LISTS)


def is_toggle(element: Element) -> bool:
    return element.checkable or _TOGGLES.search(element.class_name) is not None


def is_option(element: Element) -> bool:
    """Whether it is one of several, of which one is chosen."""
    return element.class_name.endswith(("RadioButton", "CheckedTextView"))


def is_slider(element: Element) -> bool:
    return element.class_name.endswith(("SeekBar", "Slider", "RatingBar"))


def is_tappable(element: Element) -> bool:
    return element.clickable or element.long_clickable


def takes_touches(element: Element) -> bool:
    """Whether a touch on it goes no deeper."""
    return is_tappable(element) or element.editable or element.scrollable or is_list(element)


class Tree:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self._small = MAX_CONTROL_SHARE * screen.bounds.area

    @recent_property
    def _children(self) -> dict[int | None, list[Element]]:
        children = defaultdict(list)
        for element in self.screen.elements:
            children[element.parent].append(element)
        return children

    @recent_property
    def _last(self) -> list[int]:
        """The index of each element's last descendant."""
        last = list(range(len(self.screen.elements)))
        for element in reversed(self.screen.elements):
            if element.parent is not None and last[element.parent] < last[element.index]:
                last[element.parent] = last[element.index]
        return last

    @cached_property
    def is_flat(self) -> bool:
        """Some recordings keep only the leaves, in an order that says nothing."""
        elements = self.screen.elements
        return not any(
            e.order or (e.parent is not None and elements[e.parent].parent is not None)
            for e in elements
        )

    @recent_property
    def drawn(self) -> list[Element]:
        """Every element from back to front: by drawing order, or else as the dump lists them."""
        drawn, pending = [], self._children[None][::-1]
        while pending:
            drawn.append(element := pending.pop())
            children = self.children(element)
            is_told = len(children) > 1 and all(child.order for child in children)
            pending += (sorted(children, key=lambda e: e.order) if is_told else children)[::-1]
        return drawn

    @recent_property
    def turn(self) -> dict[int, int]:
        """Each element's place in `drawn`, by its index."""
        return {element.index: turn for turn, element in enumerate(self.drawn)}

    @recent_property
    def bands(self) -> Bands:
        return Bands(self.screen.elements, self.screen.height)

    def children(self, element: Element) -> list[Element]:
        return self._children.get(element.index, [])

    def siblings(self, element: Element) -> list[Element]:
        """With the element itself."""
        return self._children[element.parent]

    def inside(self, element: Element) -> tuple[Element, ...]:
        """The element and its descendants."""
        return self.screen.elements[element.index : self._last[element.index] + 1]

    def holds(self, outer: Element, inner: Element) -> bool:
        return outer.index <= inner.index <= self._last[outer.index]

    def are_related(self, one: Element, other: Element) -> bool:
        return self.holds(one, other) or self.holds(other, one)

    def branch(self, element: Element, apart_from: Element) -> Element:
        """The outermost ancestor, or the element itself, that does not hold the other."""
        for outer in self.screen.ancestors(element):
            if self.holds(outer, apart_from):
                break
            element = outer
        return element

    def is_in_a_list(self, element: Element) -> bool:
        """Whether an ancestor's class says so."""
        return element.parent in self._lists_and_contents

    def is_picker(self, element: Element) -> bool:
        """Whether it is a spinner, or part of one."""
        return element.index in self._pickers_and_contents

    @recent_property
    def _lists_and_contents(self) -> set[int]:
        return self._with_contents(filter(is_list, self.screen.elements))

    @recent_property
    def _pickers_and_contents(self) -> set[int]:
        return self._with_contents(
            e for e in self.screen.elements if e.class_name.endswith("Spinner")
        )

    def _with_contents(self, outers: Iterable[Element]) -> set[int]:
        indexes: set[int] = set()
        for outer in outers:
            if outer.index not in indexes:
                indexes.update(range(outer.index, self._last[outer.index] + 1))
        return indexes

    def scrolls(self, element: Element) -> bool:
        """Flutter calls a row scrollable if its text is, and a field scrolls its own lines."""
        is_control = element.editable or (element.clickable and not self.children(element))
        return element.scrollable and not (is_control and self.is_small(element))

    def is_small(self, element: Element) -> bool:
        return element.bounds.area <= self._small

    def holder(self, element: Element) -> Element | None:
        """What a tap on the element goes to: itself, a clickable parent or a row of a list."""
        inner = None
        for outer in chain([element], self.screen.ancestors(element)):
            if is_list(outer):
                return inner
            if inner is not None and not self.is_small(outer) and not self._is_card(outer):
                return None
            if is_tappable(outer):
                return outer
            inner = outer
        return None

    def _is_card(self, element: Element) -> bool:
        """Something large is still one control where it has fellows, or scrolls by."""
        fellows = (e for e in self.siblings(element) if e is not element and is_tappable(e))
        parent = self.screen.elements[element.parent] if element.parent is not None else None
        if parent is None or element.bounds.area * 2 > self.screen.bounds.area:
            return False
        width = element.bounds.width
        return is_tappable(element) and (
            parent.scrollable
            or any(e.bounds.width == width and not self.is_small(e) for e in fellows)
        )
