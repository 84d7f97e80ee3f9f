"""What lies on top of what, and so what a touch would reach."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from magnet.device.formats.windows import is_system
from magnet.device.page.dialogs import Dialog, DialogFinder
from magnet.device.page.drawn import is_legible
from magnet.device.page.recent import recent_property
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
        elements = self._screen.elements
        return tuple(e for e in elements if e.index not in foreign) if foreign else elements

    def at(self, point: Point) -> Element | None:
        """The smallest element at a point that nothing else there takes the touch from."""
        under = self._under(point)
        takers = [element for element in under if takes_touches(element)]
        for element in sorted(under, key=lambda element: (element.bounds.area, -element.index)):
            if not any(self._shields(taker, element) for taker in takers):
                return element
        return None

    def takers(self, point: Point) -> list[Element]:
        """A touch passes through whatever only shows something, down to a control."""
        tree, under = self._tree, self._under(point)
        holders = dict.fromkeys(filter(None, map(tree.holder, under)))
        blockers = [element for element in under if takes_touches(element)]
        return [
            holder
            for holder in holders
            if not self._is_backdrop(holder)
            and not any(other is not holder and tree.holds(holder, other) for other in holders)
            and not any(self._is_over(other, holder) for other in blockers)
        ]

    def _under(self, point: Point) -> list[Element]:
        window = self._screen.window_at(point)
        behind = self.dialog.behind if self.dialog else ()
        there = self._tree.bands.meeting(Bounds(*point, point.x + 1, point.y + 1))
        front = (e for e in there if window is None or e.index >= window.index)
        return [e for e in front if e.index not in behind]

    @recent_property
    def _shown(self) -> frozenset[int]:
        return frozenset(element.index for element in self.elements)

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
        for other in self._tree.bands.meeting(bounds):
            if other.index in self._shown and (
                self._may_shield(other, element) or self._is_bar_over(other, element)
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
        """The best guess at `_is_over`, for reading a touch that someone else has aimed."""
        told = self._is_over(other, element)
        return other.index > element.index and self._tree.is_small(other) if told is None else told

    def _may_shield(self, other: Element, element: Element) -> bool:
        """In doubt, no touch is aimed where the two overlap."""
        return self._is_over(other, element) is not False

    def _is_over(self, other: Element, element: Element) -> bool | None:
        """Whether `other` is drawn over the element and takes the touches that land on it.

        It is None where nothing tells. A dump's own order does not: a web page lists a fixed
        banner wherever its source has it.
        """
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
        if self._is_backdrop(other) or self._scrolls_under(other, upper, lower):
            return False
        holder = tree.holder(element) or element
        is_ground = is_list(other) or tree.scrolls(other) or self._is_in_list(other, upper)
        if upper.index < lower.index and self._is_laid_on(holder, other):
            return False
        if upper.index < lower.index and is_ground and not self._is_in_list(element, lower):
            return False
        if upper.index > lower.index and self._is_laid_on(other, holder):
            return True
        return self._is_seen_over(other, holder)

    def _is_backdrop(self, element: Element) -> bool:
        return element.bounds.area * 2 > self._screen.bounds.area

    def _is_laid_on(self, button: Element, base: Element) -> bool:
        """Whether it sits on a picture, or is part of a card, as a field's Clear button is."""
        parent = self._tree.branch(button, base).parent
        if parent is None or not base.bounds.contains(button.bounds.centre):
            return False
        box = self._screen.elements[parent]
        is_card = self._tree.is_small(box) or box.bounds.area < 2 * base.bounds.area
        is_picture = base.class_name.endswith("ImageView")
        return (is_card or is_picture) and button.bounds.area <= base.bounds.area

    def _is_seen_over(self, one: Element, other: Element) -> bool | None:
        """By the picture, if it shows the words of just one of the two where they overlap."""
        shared = one.bounds.overlap(other.bounds)
        if shared.area < _LEAST_FREE * min(one.bounds.area, other.bounds.area):
            return None
        ours, theirs = (is_legible(self._tree, element, shared) for element in (one, other))
        return None if ours == theirs else ours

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
        if upper.order < lower.order if upper.order else self._is_in_menu(element):
            return False
        is_worded = any(part.label for part in tree.inside(other))
        return is_worded and self._scrolls_under(element, lower, upper, above=bool(upper.order))

    def _is_in_menu(self, element: Element) -> bool:
        """Whether its list hangs from a button, and so lies on what is around it."""
        for inner, outer in pairwise(self._screen.ancestors(element)):
            if inner.scrollable:
                return False
            if is_list(inner):
                return is_tappable(outer) and self._tree.is_small(outer)
        return False

    def _is_in_list(self, element: Element, branch: Element) -> bool:
        around = (e for e in self._screen.ancestors(element) if self._tree.holds(branch, e))
        return any(outer.scrollable or is_list(outer) for outer in around)

    def _scrolls_under(
        self, element: Element, lower: Element, upper: Element, *, above: bool = False
    ) -> bool:
        """Whether the element moves with a list of `lower`, while `upper` stays. A branch that is
        not known to be `above` must lie within the list's, or it may be a backdrop."""
        moves = self._is_in_list(element, lower)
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
