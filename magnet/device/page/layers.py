"""What lies on top of what, and so what a touch would reach."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from magnet.device.formats.windows import is_system
from magnet.device.page.dialogs import Dialog, DialogFinder
from magnet.device.page.tree import Tree, is_list, is_tappable, takes_touches
from magnet.device.screen import Bounds, Element, Point

_LEAST_FREE = 0.25  # The share of a control that must be clear, where its middle is not.
_MOST_PARTS = 12


class Cover(NamedTuple):
    """Something in the way. `element` is None for the keyboard and the system's bars."""

    bounds: Bounds
    name: str
    element: Element | None = None


class Layers:
    def __init__(self, tree: Tree) -> None:
        self._tree, self._screen = tree, tree.screen

    @cached_property
    def other_apps(self) -> list[Element]:
        """The windows of apps besides the screen's own."""
        own = self._screen.package
        roots = self._screen.windows
        others = [r for r in roots if r.package not in (own, "") and not is_system(r.package)]
        return others if any(root.package == own for root in roots) else []

    @cached_property
    def room(self) -> Bounds:
        """The part of the screen that the app has, where another lies beside it."""
        room, own = self._screen.bounds, self._screen.package
        ours = [root.bounds for root in self._screen.windows if root.package == own]
        for other in self.other_apps:
            if not any(other.bounds.overlap(window).area for window in ours):
                sides = room.around(other.bounds)
                room = max(sides, key=lambda side: side.overlap(ours[0]).area, default=room)
        return room

    @cached_property
    def dialog(self) -> Dialog | None:
        return DialogFinder(self._tree, self._own, self.room).find()

    @cached_property
    def elements(self) -> tuple[Element, ...]:
        shown = self._own if self._screen.alone else self._screen.elements
        behind = self.dialog.behind if self.dialog else ()
        return tuple(e for e in shown if e.index not in behind) if behind else shown

    @cached_property
    def _own(self) -> tuple[Element, ...]:
        foreign = {e.index for root in self.other_apps for e in self._tree.inside(root)}
        return tuple(e for e in self._screen.elements if e.index not in foreign)

    def at(self, point: Point) -> Element | None:
        """The smallest element at a point that nothing else there takes the touch from."""
        window = self._screen.window_at(point)
        behind = self.dialog.behind if self.dialog else ()
        front = self._screen.elements[window.index :] if window else self._screen.elements
        under = [e for e in front if e.bounds.contains(point) and e.index not in behind]
        takers = [element for element in under if takes_touches(element)]
        for element in sorted(under, key=lambda element: (element.bounds.area, -element.index)):
            if not any(self._shields(taker, element) for taker in takers):
                return element
        return None

    def covers(self, element: Element) -> Iterator[Cover]:
        """What hides some of an element, or would take a touch that is meant for it."""
        screen, bounds = self._screen, element.bounds
        fixed = [Cover(bar, "a system bar") for bar in screen.bars]
        fixed += [Cover(screen.keyboard, "the keyboard")] if screen.keyboard else []
        fixed += [
            Cover(root.bounds, "another window", root)
            for root in screen.windows
            if root.index > element.index
        ]
        if self.dialog and element.index in self.dialog.behind:
            fixed.append(Cover(screen.bounds, "a dialog"))
        yield from (cover for cover in fixed if cover.bounds.overlap(bounds).area)
        for other in self.elements:
            if other.bounds.overlap(bounds).area and (
                self._shields(other, element) or self._is_bar_over(other, element)
            ):
                yield Cover(other.bounds, "another control", other)

    def aim(self, element: Element) -> Point | None:
        """Where a touch reaches the element, or else the rest of its control."""
        if self._tree.scrolls(element) and not element.editable:
            return self._aim_at_list(element)
        holder = self._tree.holder(element)
        parts = [element] if holder is None or element.editable else [element, holder]
        for part in parts:
            covers = [cover.bounds for cover in self.covers(part)]
            inner = [
                e.bounds
                for e in (self._tree.inside(part)[1:] if holder else ())
                if is_tappable(e) and not e.bounds.encloses(element.bounds)
            ]
            bounds = part.bounds.overlap(self._screen.bounds)
            point = _clear_point(bounds, covers + inner)
            if point or (inner and not covers and (point := _widest_gap(bounds, inner))):
                return point
        return None

    def _aim_at_list(self, scroller: Element) -> Point | None:
        """If it can be, the point is outside the lists in it, which would move in its place."""
        bounds = scroller.bounds.overlap(self._screen.bounds)
        covers = [cover.bounds for cover in self.covers(scroller)]
        nested = [e.bounds for e in self._tree.inside(scroller)[1:] if e.scrollable]
        ways = (_clear_point(bounds, covers + nested), _widest_gap(bounds, covers + nested))
        return next(filter(None, ways), None) or _clear_point(bounds, covers)

    def _shields(self, other: Element, element: Element) -> bool:
        """Whether `other` is drawn over the element and takes the touches that land on it."""
        tree = self._tree
        if tree.is_flat or not takes_touches(other) or tree.are_related(other, element):
            return False
        upper, lower = tree.branch(other, element), tree.branch(element, other)
        if upper.parent is None or self._is_its_button(other, element):
            return False
        if upper.order and lower.order and upper.order != lower.order:
            return upper.order > lower.order
        if self._scrolls_under(element, lower, upper):
            return True
        is_later = upper.index > lower.index and not self._scrolls_under(other, upper, lower)
        return is_later and tree.is_small(other)

    def _is_its_button(self, other: Element, element: Element) -> bool:
        """A wordless area laid over a label or a row, to take its taps, is that control."""
        tree = self._tree
        if other.parent is None or any(part.text for part in tree.inside(other)):
            return False
        box = self._screen.elements[other.parent]
        fits = tree.is_small(box) and other.bounds.area * 2 > box.bounds.area
        holder = tree.holder(element)
        is_idle = holder is None or tree.holds(holder, other)
        return (
            fits and is_idle and tree.holds(box, element) and other.bounds.encloses(element.bounds)
        )

    def _is_bar_over(self, other: Element, element: Element) -> bool:
        """A bar hides the rows that pass under it, even where it has nothing to tap."""
        tree = self._tree
        if tree.is_flat or not tree.is_small(other) or tree.are_related(other, element):
            return False
        upper, lower = tree.branch(other, element), tree.branch(element, other)
        if upper.order and upper.order < lower.order:
            return False
        is_worded = any(part.label for part in tree.inside(other))
        return is_worded and self._scrolls_under(element, lower, upper, above=bool(upper.order))

    def _scrolls_under(
        self, element: Element, lower: Element, upper: Element, *, above: bool = False
    ) -> bool:
        """Whether the element moves with a list of `lower`, while `upper` stays. A branch that is
        not known to be `above` must lie within the list's, or it may be a backdrop."""
        moves = any(
            (outer.scrollable or is_list(outer)) and self._tree.holds(lower, outer)
            for outer in self._screen.ancestors(element)
        )
        is_within = lower.bounds.area > upper.bounds.area
        return moves and (above or is_within) and upper.parent is not None


def _clear_point(bounds: Bounds, covers: list[Bounds]) -> Point | None:
    if bounds.area and not any(cover.contains(bounds.centre) for cover in covers):
        return bounds.centre
    free = _largest_free(bounds, covers)
    return free.centre if free and free.area > _LEAST_FREE * bounds.area else None


def _widest_gap(bounds: Bounds, buttons: list[Bounds]) -> Point | None:
    """What is crowded with other controls is touched between them."""
    free = _largest_free(bounds, buttons)
    return free.centre if free else None


def _largest_free(bounds: Bounds, covers: list[Bounds]) -> Bounds | None:
    parts = [bounds]
    for cover in covers:
        left = {side for part in parts for side in part.around(cover)}
        parts = sorted(left, key=lambda part: (-part.area, part))[:_MOST_PARTS]
    return parts[0] if parts and parts[0].area else None
