"""A screen's tree: what holds what, and what is drawn over what."""

from collections import defaultdict
from functools import cached_property

from magnet.device.page.bands import Bands
from magnet.device.screen import Element, Screen

# A row or a button covers less of the screen than this. Anything larger is a pane.
MAX_CONTROL_SHARE = 0.2

_LISTS = ("RecyclerView", "ListView", "GridView")
_TOGGLES = ("Switch", "CheckBox", "RadioButton", "ToggleButton")


def is_list(element: Element) -> bool:
    """Whether its class says that its children are rows."""
    return element.class_name.endswith(_LISTS)


def is_toggle(element: Element) -> bool:
    return element.checkable or any(name in element.class_name for name in _TOGGLES)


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
        self._children: dict[int | None, list[Element]] = defaultdict(list)
        self._last = list(range(len(screen.elements)))  # The index of each one's last descendant.
        for element in screen.elements:
            self._children[element.parent].append(element)
        for element in reversed(screen.elements):
            if element.parent is not None:
                self._last[element.parent] = max(
                    self._last[element.parent], self._last[element.index]
                )

    @cached_property
    def is_flat(self) -> bool:
        """Some recordings keep only the leaves, in an order that says nothing."""
        elements = self.screen.elements
        return not any(
            e.order or (e.parent is not None and elements[e.parent].parent is not None)
            for e in elements
        )

    @cached_property
    def drawn(self) -> list[Element]:
        """Every element from back to front: by drawing order, or else as the dump lists them."""
        drawn, pending = [], self._children[None][::-1]
        while pending:
            drawn.append(element := pending.pop())
            children = self.children(element)
            is_told = all(child.order for child in children)
            pending += (sorted(children, key=lambda e: e.order) if is_told else children)[::-1]
        return drawn

    @cached_property
    def turn(self) -> dict[int, int]:
        """Each element's place in `drawn`, by its index."""
        return {element.index: turn for turn, element in enumerate(self.drawn)}

    @cached_property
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

    def scrolls(self, element: Element) -> bool:
        """Flutter calls a row scrollable if its text is, and a field scrolls its own lines."""
        is_control = element.editable or (element.clickable and not self.children(element))
        return element.scrollable and not (is_control and self.is_small(element))

    def is_small(self, element: Element) -> bool:
        return element.bounds.area <= MAX_CONTROL_SHARE * self.screen.bounds.area

    def holder(self, element: Element) -> Element | None:
        """What a tap on the element goes to: itself, a clickable parent or a row of a list."""
        inner = None
        for outer in (element, *self.screen.ancestors(element)):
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
