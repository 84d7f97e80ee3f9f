"""What a page says, in the form that transitions store and look-ahead compares."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from magnet.device import Action, Element, Screen
from magnet.device.screen import short_id
from magnet.memory.targets.traits import label_of

MAX_LABELS = 80
MAX_LINES = 160
MAX_LABEL_LENGTH = 200


class ScreenText(NamedTuple):
    """One thing that a screen says, and the role of the element that says it.

    The role is "#" and the element's id, or else its class. The content of a field and the state
    of a switch have a role of their own, which ends in "=" and that control's name.
    """

    role: str
    words: str


def lines(screen: Screen) -> tuple[ScreenText, ...]:
    """What a screen says, in its order, without passwords."""
    said = (line for element in screen.page.elements for line in lines_of(screen, element))
    return tuple(islice(said, MAX_LINES))


def lines_of(screen: Screen, element: Element) -> list[ScreenText]:
    said = [ScreenText(_role(element), label)] if (label := element.label) else []
    if element.editable and not element.password:
        said.append(ScreenText(field_role(element), element.value))
    elif element.checkable:
        state = "on" if element.checked else "off"
        said.append(ScreenText(f"switch={label_of(screen, element)}", state))
    return [ScreenText(role, words[:MAX_LABEL_LENGTH]) for role, words in said if words]


def field_role(field: Element) -> str:
    return f"field={field.label or _role(field).removeprefix('#')}"


def held_by_fields(screens: Iterable[Screen]) -> tuple[ScreenText, ...]:
    """What each field held when it was last seen, except passwords."""
    return _filled(_field_values(screens))


class Earlier:
    """An episode's screens so far, with what their fields last held."""

    def __init__(self, screens: Iterable[Screen] = ()) -> None:
        self.screens = list(screens)
        self._held = _field_values(self.screens)

    def append(self, screen: Screen) -> None:
        self.screens.append(screen)
        self._held |= _field_values([screen])

    def held_with(self, screen: Screen) -> tuple[ScreenText, ...]:
        return _filled(self._held | _field_values([screen]))


def _field_values(screens: Iterable[Screen]) -> dict[str, str]:
    fields = (
        e for screen in screens for e in screen.page.elements if e.editable and not e.password
    )
    return {field_role(field): field.value[:MAX_LABEL_LENGTH] for field in fields}


def _filled(values: dict[str, str]) -> tuple[ScreenText, ...]:
    latest = (ScreenText(role, words) for role, words in reversed(values.items()) if words)
    return tuple(islice(latest, MAX_LABELS))[::-1]


def touched_element(screen: Screen, action: Action) -> Element | None:
    """The element that speaks for the control which an action is aimed at."""
    point = action.point
    if action.action_type == "input_text":
        fields = (element for element in screen.page.elements if element.editable)
        under = (field for field in fields if point and field.bounds.contains(point))
        if field := next(under, None) if point else screen.focused_field:
            return field
    element = screen.at(point) if point and action.action_type != "scroll" else None
    return element and screen.page.control(element).speaker


def touched(screen: Screen, action: Action) -> ScreenText | None:
    """The role and name of that control."""
    element = touched_element(screen, action)
    if element is None:
        return None
    name = element.label if element.editable else label_of(screen, element)
    return ScreenText(_role(element), name[:MAX_LABEL_LENGTH])


def _role(element: Element) -> str:
    id = short_id(element.resource_id)
    return f"#{id}" if id else element.class_name.rpartition(".")[2]


def is_state(role: str) -> bool:
    return role.startswith(("field=", "switch="))


def by_role(lines: Iterable[ScreenText]) -> dict[str, list[str]]:
    roles = defaultdict(list)
    for role, words in lines:
        roles[role].append(words)
    return dict(roles)
