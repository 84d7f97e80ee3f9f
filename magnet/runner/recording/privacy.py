"""Keep passwords out of a recording: their names go in, and nothing that could spell them."""

import os
import re
import string
from xml.etree import ElementTree

from magnet.device import Action, Bounds, Element, Screen
from magnet.device.action import SECRET, secret_reference
from magnet.device.formats.hierarchy import node_bounds, parse_screen, parse_tree
from magnet.device.formats.pictures import blank
from magnet.device.screen import short_id
from magnet.device.secrets import Secrets
from magnet.memory import lexicon
from magnet.runner.recording.fields import FieldId, fields, held

_MASK = "•" * 8  # Whatever the length.
_SHORTEST = 4  # Hiding a shorter value wherever it stands would garble every screen.
_PASSWORD_WORDS = ("PASS", "PWD", "PIN")
_FOUR_DIGITS = re.compile(r"(?<=\D)\d{4}")
_PIN_REACH = 24  # Characters, in which the goal may say that the digits after them are a PIN.
_VAGUE = ("android", "app", "apps", "mobile", "client")


class Privacy:
    """A field that was once seen as a password field stays one, as when its eye icon is tapped."""

    def __init__(self, goal: str) -> None:
        self.wanted: list[str] = list(dict.fromkeys(SECRET.findall(goal)))
        self.known: dict[str, str] = {}  # Names, by value.
        self._goal_spells_pin = _spells_pin(SECRET.sub("", goal))
        self._secrets = Secrets()
        self._fields: dict[FieldId, str | None] = {}
        self._used: set[str] = set()
        for name in self.wanted:
            self.learn(name, os.environ.get(name, ""))

    def learn(self, name: str, value: str) -> None:
        if len(value.strip("•* ")) >= _SHORTEST and "•" not in value:
            self.known[value] = name
            self._secrets.conceal(name, value)

    def notice(self, screen: Screen) -> None:
        for field in fields(screen):
            if field.password:
                self._fields.setdefault(FieldId.of(screen, field), None)

    def secret_fields(self, screen: Screen) -> list[Element]:
        return [f for f in fields(screen) if f.password or FieldId.of(screen, f) in self._fields]

    def is_pin_key(self, screen: Screen, action: Action) -> bool:
        """Whether this touches a digit of a PIN, other than one that the goal gives away."""
        element = screen.at(action.point) if action.point else None
        if element is None or self._goal_spells_pin or not _is_pin_pad(screen):
            return False
        return any(map(_digit, screen.page.labels(screen.page.holder(element))))

    def name_for(self, screen: Screen, field: Element) -> str:
        """One of the goal's references, or else a name that only this app's field would get."""
        id = FieldId.of(screen, field)
        if name := self._fields.get(id):
            return name
        words = _words(field.label) or _words(short_id(field.resource_id)) or ["PASSWORD"]
        if self.wanted:
            name = min(
                self.wanted,
                key=lambda name: (
                    not any(word in name.upper() for word in (*words, *_PASSWORD_WORDS)),
                    name in self._used,
                    -sum(word in name.upper() for word in words),
                ),
            )
        else:
            parts = [part for part in screen.package.split(".") if part not in _VAGUE]
            name = "_".join([*_words("".join(parts[-1:])), *words[-3:]])
        self._fields[id] = name
        self._used.add(name)
        return name

    def hide(self, text: str) -> str:
        for value in sorted(self.known, key=len, reverse=True):
            text = text.replace(value, secret_reference(self.known[value]))
        return text

    def fit_to_keep(self, screen: Screen) -> Screen:
        """The screen as it may be saved. Its dump states its size, in case it has no picture."""
        root, picture = parse_tree(screen.hierarchy), screen.screenshot
        root.attrib |= {"width": str(screen.width), "height": str(screen.height)}
        secret = self.secret_fields(screen)
        filled = [field for field in secret if held(field)]
        for field in filled:
            if name := self._fields.get(FieldId.of(screen, field)):
                self.learn(name, field.text)
        for node in root.iter():
            for field in filled:
                if (node_bounds(node), node.get("text")) == (field.bounds, field.text):
                    node.attrib |= {"text": _MASK, "password": "true"}
                    if field.text in field.description:
                        node.set("content-desc", "")
        is_typing = any(field.focused for field in secret) or (filled and screen.keyboard)
        if is_typing or _is_pin_pad(screen):
            picture = None  # A key may still be lit, or enlarged above the keyboard.
            _blank_keys(root, screen)
        elif picture and filled:
            picture = blank(picture, [field.bounds for field in filled])
        return self._secrets.scrub(parse_screen(ElementTree.tostring(root, "unicode"), picture))


def _is_pin_pad(screen: Screen) -> bool:
    """Apps often draw dots of their own in place of a password field."""
    labels = screen.page.texts
    return set(string.digits) <= set(map(_digit, labels)) and any(map(lexicon.names_secret, labels))


def _digit(label: str) -> str:
    """Of a key, which may also show its letters, as "2 ABC" does."""
    key = re.fullmatch(r"(\d)(?:[\s,]*[A-Z]{3,4})?", label)
    return key[1] if key else ""


def _blank_keys(root: ElementTree.Element, screen: Screen) -> None:
    """Leave of the keyboard only its outline: its previews and its layer tell what was pressed."""
    if screen.keyboard is None:
        return
    apps = {element.package for element in screen.elements}
    root[:] = [window for window in root if window.get("package", "") in apps]
    outline = {"package": "inputmethod", "resource-id": "android:id/inputArea", "clickable": "true"}
    ElementTree.SubElement(root, "node", outline, bounds=_written(screen.keyboard))


def _spells_pin(goal: str) -> bool:
    starts = (digits.start() for digits in _FOUR_DIGITS.finditer(goal))
    return any(lexicon.names_secret(goal[max(0, at - _PIN_REACH) : at]) for at in starts)


def _written(bounds: Bounds) -> str:
    return "[{},{}][{},{}]".format(*bounds)


def _words(text: str) -> list[str]:
    return [word.upper() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", text)]
