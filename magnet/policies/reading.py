"""Read structure off a screen: controls, rows, switches and dialogs, in nested or flat trees."""

from dataclasses import replace

from magnet.device import Bounds, Element, Screen
from magnet.memory.twins import is_list
from magnet.memory.workflows.pattern import squash

_DIALOG_SHARE = 0.8
_CONTROL_SHARE = 0.25


def without_goal(screen: Screen, goal: str) -> Screen:
    """The screen less plain text that only restates the goal: it is no target, and no source."""
    banner = _banner(screen, goal)
    if not banner:
        return screen

    def moved(index: int) -> int:
        return index - len(banner) if index > banner[0].index else index

    rest = screen.elements[: banner[0].index] + screen.elements[banner[-1].index + 1 :]
    kept = (replace(e, index=moved(e.index), parent=e.parent and moved(e.parent)) for e in rest)
    return replace(screen, elements=tuple(kept))


def illustrates_goal(screen: Screen, goal: str) -> bool:
    """Whether the screen restates the goal with a picture among its words, which then lack it."""
    banner = _banner(screen, goal)
    worded = [part.index for part in banner if part.text]
    pictures = (part.index for part in banner if "Image" in part.class_name)
    return any(min(worded, default=at) < at < max(worded, default=at) for at in pictures)


def _banner(screen: Screen, goal: str) -> list[Element]:
    words = squash(goal)
    for outer in reversed(screen.elements if not dialog_of(screen) else ()):
        parts = [outer, *screen.descendants(outer)]
        if squash("".join(part.text for part in parts)) == words:
            touchable = control_of(screen, outer).clickable or is_listed(screen, outer)
            is_form = any(part.editable or part.checkable for part in parts)
            return [] if touchable or is_form or outer.parent is None else parts
    return []


def texts_of(screen: Screen, element: Element) -> list[str]:
    """Every label on or in an element."""
    inside = (element, *screen.descendants(element))
    return [text for e in inside for text in labels_of(e)]


def labels_of(element: Element) -> list[str]:
    """An element's text and description. What was typed into a field is no label."""
    text = element.hint if element.editable else element.text
    return list(dict.fromkeys(filter(None, (text.strip(), element.description.strip()))))


def control_of(screen: Screen, element: Element) -> Element:
    """The button or row that a touch on this element would reach."""
    for outer in (element, *screen.ancestors(element)):
        if outer.bounds.area > _CONTROL_SHARE * screen.bounds.area:
            break
        if outer.clickable or outer.long_clickable or outer.checkable:
            return outer
    return element


def level_with(element: Element, other: Element) -> bool:
    """Whether two elements stand on one line."""
    small, large = sorted((element.bounds, other.bounds), key=lambda bounds: bounds.height)
    return large.top <= small.centre.y < large.bottom


def switch_of(screen: Screen, element: Element) -> Element | None:
    """The one switch, box or radio button that belongs to this element or its row."""
    if element.checkable:
        return element
    control = control_of(screen, element)
    inside = [e for e in (control, *screen.descendants(control)) if e.checkable]
    if not inside and not control.clickable:
        inside = [e for e in screen.elements if e.checkable and level_with(e, element)]
    return inside[0] if len(inside) == 1 else None


def scroller_of(screen: Screen, element: Element) -> Element | None:
    """The list that holds an element. A flat tree shows it only by its bounds."""
    around = [e for e in screen.elements if e.scrollable and e.bounds.encloses(element.bounds)]
    holding = [e for e in screen.ancestors(element) if e.scrollable]
    childless = [e for e in around if next(screen.descendants(e), None) is None]
    return next(iter(holding + childless), None)


def is_listed(screen: Screen, element: Element) -> bool:
    """Whether the element is part of a list, however short."""
    return any(is_list(outer) for outer in screen.ancestors(element))


def dialog_of(screen: Screen) -> Bounds | None:
    """The window in front, where it is a dialog or menu. Android dumps nothing behind those."""
    windows = [element for element in screen.elements if element.parent is None]
    if not windows:
        return None
    front = max(windows, key=lambda window: window.bounds.area).bounds
    room = screen.width * (screen.keyboard.top if screen.keyboard else screen.height)
    return front if front.area < _DIALOG_SHARE * room else None


def in_reading_order(elements: list[Element]) -> list[Element]:
    return sorted(elements, key=lambda element: (element.bounds.top, element.bounds.left))


def content(screen: Screen) -> tuple[object, ...]:
    """What a screen shows, for telling whether an action changed it."""
    shown = ((e.bounds, e.text, e.description, e.checked, e.selected) for e in screen.elements)
    is_only_drawn = not any(element.label for element in screen.elements)
    return (screen.keyboard, *shown, screen.screenshot if is_only_drawn else None)


def layout(screen: Screen) -> frozenset[str]:
    """A page's identity, wherever it is scrolled to and whatever has focus."""
    return frozenset(text for element in screen.elements for text in labels_of(element))


def is_launcher(screen: Screen) -> bool:
    return "launcher" in screen.package or screen.package.endswith((".home", ".trebuchet"))
