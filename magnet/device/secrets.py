"""Secrets reach the phone and nothing else: once typed, they are taken out of every screen.

A value is also known in capitals, grouped like a card number, or without a file's ending. Hiding
begins with the first screen of a run whose goal names the secret, and otherwise once it is typed.
"""

import os
import re
from functools import lru_cache
from xml.etree import ElementTree

from magnet.device.action import secret_reference
from magnet.device.errors import InputError
from magnet.device.formats.hierarchy import node_bounds, parse_screen, parse_tree
from magnet.device.formats.pictures import blank
from magnet.device.screen import Screen

_TEXT_ATTRIBUTES = ("text", "content-desc", "hint")
_DOT = "•"
_SEPARATORS = r"[\s().\-]"
_STEM = re.compile(r"(?:.*/)?([^/@]{4,})\.[A-Za-z][A-Za-z0-9]{0,3}")


class Secrets:
    def __init__(self) -> None:
        self._names: dict[str, str] = {}  # By value.
        self._words: set[str] = set()  # The values that count only as whole words.

    def __bool__(self) -> bool:
        return bool(self._names)

    def resolve(self, name: str) -> str:
        """The value of an environment variable, which is hidden from then on."""
        value = os.environ.get(name)
        if not value:
            raise InputError(
                f"The secret {name} has no value. Set the environment variable {name}."
            )
        self.conceal(name, value)
        return value

    def conceal(self, name: str, value: str, *, as_word: bool = False) -> None:
        """An app shows a file's name without its ending too, so that is hidden as well."""
        if not value.strip():
            return
        if not as_word:
            self._words.discard(value)
        elif value not in self._names:
            self._words.add(value)
        self._names[value] = name
        if (stem := _STEM.fullmatch(value.strip())) and stem[1] not in self._names:
            self.conceal(name, stem[1], as_word=True)

    def hide(self, text: str) -> str:
        """The text with `{secret:NAME}` in place of each value."""
        values = sorted(self._names, key=len, reverse=True)
        forms = (_pattern(value, value in self._words) for value in values)

        def placeholder(match: re.Match[str]) -> str:
            number = match.lastindex
            return secret_reference(self._names[values[number - 1]]) if number else match[0]

        placed = (re.escape(secret_reference(name)) for name in set(self._names.values()))
        return re.sub("|".join((*placed, *forms)), placeholder, text) if text and values else text

    def scrub(self, screen: Screen) -> Screen:
        """The screen with `{secret:NAME}` in place of each value, and those places blanked."""
        if not self._names and not any(e.password and _is_peeking(e.text) for e in screen.elements):
            return screen
        root = parse_tree(screen.hierarchy)
        areas = []
        for node in root.iter():
            shown = node.get("text", "")
            exposed = node.get("password") == "true" and _is_peeking(shown)
            if exposed:
                node.set("text", _DOT * len(shown))
            for attribute in _TEXT_ATTRIBUTES:
                said = node.get(attribute, "")
                if (text := self.hide(said)) != said:
                    node.set(attribute, text)
                    exposed = True
            if exposed:
                areas.append(node_bounds(node))
        if not areas:
            return screen
        if screen.keyboard:  # Its suggestions echo the field.
            areas.append(screen.keyboard)
        picture = screen.screenshot and blank(screen.screenshot, [a for a in areas if a.area])
        hierarchy = ElementTree.tostring(root, encoding="unicode")
        return parse_screen(hierarchy, picture, (screen.width, screen.height))


def _is_peeking(shown: str) -> bool:
    """A password field shows its last character for a moment."""
    return _DOT in shown and bool(shown.strip(_DOT))


@lru_cache(maxsize=256)
def _pattern(value: str, as_word: bool) -> str:
    forms = f"({_as_shown(value)}|{_as_shown(value.upper())})"
    return f"(?<![A-Za-z0-9]){forms}(?![A-Za-z0-9])" if as_word else forms


def _as_shown(value: str) -> str:
    """A pattern for a value as apps show it: trimmed, grouped like a card number, or dotted."""
    characters = []
    for character in value.strip():
        if character.isspace():
            characters.append(r"[\s.]")
        elif character.isprintable() and ord(character) <= 0xFFFF:
            characters.append(re.escape(character))
        else:  # uiautomator2 writes a dot for each half of an emoji.
            characters.append(f"(?:{re.escape(character)}|[.?\ufffd]{{1,2}})")
    return f"{_SEPARATORS}{{0,2}}".join(characters) if value.isdecimal() else "".join(characters)
