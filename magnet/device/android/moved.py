"""Whether a touch would still land on what it was aimed at."""

from dataclasses import replace

import regex

from magnet.device.action import Action
from magnet.device.screen import Element, Point, Screen

_FIGURE = regex.compile(r"(?<!\p{Sc} ?[\d.,]*)\d++(?![\d.,]* ?\p{Sc})")  # A price does not tick.
_GAUGE = regex.compile(r"\d:\d\d|\d ?%")


def what_changed(action: Action, chosen_for: Screen, now: Screen) -> str | None:
    """What has happened since an action was aimed, that would make it land on something else."""
    if now.rotation != chosen_for.rotation:
        return "the screen has rotated"
    if now.package != chosen_for.package:
        return f"{now.package} is now in front"
    point = action.point
    if point is None or action.direction:
        return None
    if _is_on_keys(chosen_for, point) != _is_on_keys(now, point):
        return "the keyboard has come or gone at that point"
    if now.elements == chosen_for.elements or _is_on_keys(now, point):
        return None
    is_same = _is_same_control(replace(chosen_for, screenshot=None), now, point)
    return None if is_same else "something else is at that point now"


def _is_on_keys(screen: Screen, point: Point) -> bool:
    return screen.keyboard is not None and screen.keyboard.contains(point)


def _is_same_control(before: Screen, now: Screen, point: Point) -> bool:
    old, new = before.at(point), now.at(point)
    if old is None or new is None:
        return old is new
    old, new = before.page.holder(old), now.page.holder(new)
    if (old.class_name, old.resource_id) != (new.class_name, new.resource_id):
        return False
    labels = before.page.control(old).label, now.page.control(new).label
    if not _is_same_name(before, now, *labels):
        return False
    is_one_of_many = max(_count_alike(before, old), _count_alike(now, new)) > 1
    return not is_one_of_many or _is_same_name(
        before, now, before.page.caption(old), now.page.caption(new)
    )


def _count_alike(screen: Screen, element: Element) -> int:
    """A button that every row has is known by its row."""
    page = screen.page
    label = page.control(element).label
    of_kind = page.of_kind(element.class_name, element.resource_id)
    return sum(page.control(other).label == label for other in of_kind)


def _is_same_name(before: Screen, now: Screen, old: str, new: str) -> bool:
    """A figure may tick, unless it is what tells this control from others, as on a keypad."""
    if old == new:
        return True
    shape = _FIGURE.sub("0", old)
    if shape != _FIGURE.sub("0", new):
        return False
    stays = now.page.count(old) >= max(1, before.page.count(old))
    if stays or before.page.count(new) >= max(1, now.page.count(new)):  # it has only moved
        return False
    alike = [text for text in before.page.texts if _FIGURE.sub("0", text) == shape]
    return len(alike) < 2 or bool(_GAUGE.search(old))
