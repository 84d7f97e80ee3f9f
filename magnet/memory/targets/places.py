"""Where a control stands, and how to choose among controls that the tree cannot tell apart."""

from __future__ import annotations

import math
from collections.abc import Sequence

from magnet.device.page.text import plain
from magnet.device.screen import Bounds, Element, Screen
from magnet.memory.targets.appearance import Appearance
from magnet.memory.targets.names import called_alike, widget
from magnet.memory.targets.traits import Traits, traits_of

SAME_PLACE = 0.85


def nearness(old: Bounds, size: tuple[int, int], new: Bounds, screen: Screen) -> float:
    """1 for the same place on a screen of any size, falling to 0 a fifth of a screen away."""
    x, y = screen.width / size[0], screen.height / size[1]
    then, now = old.centre, new.centre
    across = min(
        abs(old.left * x - new.left), abs(old.right * x - new.right), abs(then.x * x - now.x)
    )
    distance = math.hypot(across, then.y * y - now.y)
    return max(0.0, 1 - 5 * distance / max(1, min(screen.width, screen.height)))


def is_in_place(appearance: Appearance, screen: Screen, element: Element) -> bool:
    return nearness(appearance.bounds, appearance.size, element.bounds, screen) >= SAME_PLACE


def choose(
    appearance: Appearance, screen: Screen, similar: Sequence[Element], *, redrawn: bool = False
) -> Element | None:
    """Which of some similar controls is the appearance's, by what is drawn in it or else by its
    place.

    A place counts only while the screen has not shifted, and has gained or lost none of them.
    `redrawn` lets an icon in its old place have a new picture, if no other has the old one.
    """
    drawn = {one: _shows_patch(appearance, screen, one) for one in similar}
    agreeing = [one for one in similar if drawn[one]]
    before = _similar_then(appearance)
    if _stand_as_before(appearance, screen, before, similar):
        there = max(
            similar,
            key=lambda one: nearness(appearance.bounds, appearance.size, one.bounds, screen),
        )
        if drawn[there] is not False or (redrawn and appearance.kind == "icon" and not agreeing):
            return there
    if len(agreeing) != 1:
        return None
    # An empty field looks like any other, so being the last one empty proves nothing.
    now = sorted((one.bounds for one in similar), key=_reading_order)
    keeps_rank = len(now) == len(before) and now.index(agreeing[0].bounds) == before.index(
        appearance.bounds
    )
    return agreeing[0] if keeps_rank or False in drawn.values() else None


def _shows_patch(appearance: Appearance, screen: Screen, element: Element) -> bool | None:
    """None where the picture cannot say, since it shows a state, a value or the keyboard."""
    if appearance.drawn and (words := screen.page.drawn_words(element)):
        return plain(words) == plain(appearance.drawn)
    is_covered = screen.keyboard is not None and screen.keyboard.overlap(element.bounds).area > 0
    if appearance.patch is None or screen.image is None or appearance.kind not in ("field", "icon"):
        return None
    if is_covered or element.value or (element.editable and element.focused):
        return None
    from magnet.memory.targets import patches

    return patches.shows(appearance.patch, screen.image, element.bounds)


def _similar_then(appearance: Appearance) -> list[Bounds]:
    own = appearance.traits
    others = [
        other.bounds
        for other in appearance.neighbours
        if (widget(other), other.id) == (widget(own), own.id) and called_alike(own, other)
    ]
    return sorted([appearance.bounds, *others], key=_reading_order)


def _stand_as_before(
    appearance: Appearance, screen: Screen, before: Sequence[Bounds], similar: Sequence[Element]
) -> bool:
    def is_kept(old: Bounds, now: Sequence[Element | Traits]) -> bool:
        return any(nearness(old, appearance.size, one.bounds, screen) >= SAME_PLACE for one in now)

    controls = [traits_of(screen.page).of(control.element) for control in screen.page.controls]
    floor = (
        screen.keyboard.top * appearance.size[1] / screen.height if screen.keyboard else math.inf
    )
    in_view = [old for old in before if old.top < floor]
    if len(similar) > max(len(before), appearance.equals + 1) or not is_kept(
        appearance.bounds, similar
    ):
        return False
    # Rows that scroll by their own height keep their places, but the words among them do not.
    named = [
        o for o in appearance.neighbours if o.name and not o.shows_value and o.bounds.top < floor
    ]
    landmarks = (
        is_kept(other.bounds, now)
        for other in sorted(
            named, key=lambda o: abs(o.bounds.centre.y - appearance.bounds.centre.y)
        )
        if (now := [one for one in controls if one.name == other.name])
    )
    return all(is_kept(old, similar) for old in in_view) and next(landmarks, True)


def _reading_order(bounds: Bounds) -> tuple[int, int]:
    return bounds.centre.y, bounds.left
