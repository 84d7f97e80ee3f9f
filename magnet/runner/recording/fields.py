"""Follow a text field from screen to screen, and work out what was typed into it."""

import re
from typing import NamedTuple, Self

from magnet.device import Element, Point, Screen

_PHONE_NUMBER = re.compile(r"\+?(?:[\s().-]*\d){7,}")


class FieldId(NamedTuple):
    """What a field keeps while it is typed into, and while the keyboard moves it."""

    package: str
    resource_id: str
    hint: str
    place: int

    @classmethod
    def of(cls, screen: Screen, field: Element) -> Self:
        names = _names(field)
        return cls(*names, sum(_names(e) == names for e in fields(screen) if e.index < field.index))

    def find(self, screen: Screen) -> Element | None:
        alike = [field for field in fields(screen) if _names(field) == self[:3]]
        return alike[self.place] if self.place < len(alike) else None


def fields(screen: Screen) -> list[Element]:
    return [element for element in screen.elements if element.editable or element.password]


def field_at(screen: Screen, point: Point | None) -> Element | None:
    """The field under a point, unless a button lies on it there. With no point, the focused one."""
    if point is None:
        return screen.focused_field
    top = screen.at(point)
    under = [field for field in fields(screen) if field.bounds.contains(point)]
    return under[-1] if under and top and (top == under[-1] or not top.clickable) else None


def held(field: Element) -> str:
    return "" if field.text == field.hint else field.text


def as_meant(text: str, meant: str) -> str:
    """The text as `meant` spells it, where the phone has changed what was typed.

    Keyboards add a capital and a space, fields group phone numbers, and dumps show emoji as dots.
    """
    core = text.strip()
    if text in meant or not core:
        return text
    if _PHONE_NUMBER.fullmatch(core):
        pattern = r"\(?" + r"[\s().-]*".join(map(re.escape, re.findall(r"[+\d]", core)))
    else:
        pattern = re.escape(core).replace(r"\.\.", r"(?:\.\.|[\U00010000-\U0010ffff])")
        if core[0].isupper():
            pattern = f"(?i:{core[0]}){pattern[1:]}"
    found = re.search(rf"(?<![A-Za-z0-9]){pattern}(?![A-Za-z0-9])", meant)
    return found[0] if found else text


def _names(field: Element) -> tuple[str, str, str]:
    return field.package, field.resource_id, field.hint
