"""Read the control that a check names. A judge shares no matcher with the agent that it judges."""

from dataclasses import dataclass

from magnet.device import Element, Screen
from magnet.device.page import Page
from magnet.device.page.lists import are_level
from magnet.device.page.text import clean, fold, mentions, plain
from magnet.device.screen import short_id

STATES = ("checked", "enabled", "selected", "focused")


@dataclass(frozen=True)
class ControlState:
    """`checked` is None for a control that has no switch or box."""

    value: str
    is_field: bool
    states: dict[str, bool | None]


def readings(screen: Screen, name: str, beside: str = "") -> list[ControlState]:
    """Of each control with this label, caption or id, in the row that shows `beside`."""
    page = screen.page
    found = [
        element
        for element in page.elements
        if _is_called(page, element, name) and (not beside or _is_beside(page, element, beside))
    ]
    # A page's title or a field's caption often repeats the name of the control that is meant.
    fields = [element for element in found if element.editable]
    touchable = [e for e in found if e.checkable or page.control(e).holder]
    return [_read(page, element, name) for element in fields or touchable or found]


def _is_called(page: Page, element: Element, name: str) -> bool:
    if name in (element.resource_id, short_id(element.resource_id)):
        return True
    is_nameless = not element.labels and (element.editable or element.checkable)
    return plain(name) in map(plain, [page.name(element)] if is_nameless else element.labels)


def _is_beside(page: Page, element: Element, text: str) -> bool:
    level = (label for e in page.elements if are_level(e, element) for label in e.labels)
    near = (page.caption(element), *page.labels(page.holder(element)), *level)
    return any(mentions(fold(label), fold(text)) for label in near)


def _read(page: Page, element: Element, name: str) -> ControlState:
    switch, holder = page.switch(element), page.holder(element)
    states = {
        "checked": switch.checked if switch else None,
        "enabled": page.control(element).enabled and (switch is None or switch.enabled),
        "selected": element.selected or holder.selected,
        "focused": element.focused or holder.focused,
    }
    return ControlState(_value(page, element, name), element.editable, states)


def _value(page: Page, element: Element, name: str) -> str:
    """A field's contents, a control's own text, or what stands beside or below a caption."""
    if element.editable:
        return element.value
    if own := [label for label in element.labels if plain(label) != plain(name)]:
        return clean(own[0])
    later = [e for e in page.elements if e.index > element.index and (e.label or e.value)]
    mates = [e for e in later if are_level(e, element)]
    mates = mates or [e for e in later if page.caption(e) == element.label]
    return clean(mates[0].value or mates[0].label) if mates else ""
