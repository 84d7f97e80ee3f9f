"""Notice which fields take a password, name them, and remember what went into them.

A field whose name is Password or PIN counts as one, even if it shows its text. Its secret takes the
name that the goal gives, or else that of the app and the field, such as SETTINGS_PASSWORD. The keys
of a PIN pad that has no field are left out too, unless the goal spells the PIN, so a replay stops
at that pad.
"""

import os
import re
import string
from collections.abc import Mapping

from magnet.device import Action, Element, Screen
from magnet.device.action import SECRET
from magnet.device.screen import short_id
from magnet.memory import lexicon
from magnet.runner.recording.fields import FieldId, fields, held

_PASSWORD_WORDS = ("PASS", "PWD", "PIN")
_FOUR_DIGITS = re.compile(r"(?<=\D)\d{4}")
_PIN_REACH = 24  # Characters, in which the goal may say that the digits after them are a PIN.
_LONGEST_NAME = 4  # Words. A longer hint that speaks of a password does not ask for one.
_VAGUE = ("android", "app", "apps", "mobile", "client")


class Privacy:
    """A field that was once seen as a password field stays one, as when its eye icon is tapped.

    What is known here stays in this process.
    """

    def __init__(self, goal: str) -> None:
        self.wanted: list[str] = []
        self.unsent: dict[str, str] = {}  # A password that is still being typed on the page.
        self._learned: dict[str, str] = {}
        self.lengths: set[int] = set()  # Of the passwords whose value never came to be known.
        self._goal_spells_pin = _spells_pin(SECRET.sub("", goal))
        self._fields: dict[FieldId, str | None] = {}
        self._revealed: set[tuple[int, FieldId]] = set()
        self._used: set[str] = set()
        self.want(goal)

    @property
    def known(self) -> dict[str, str]:
        """Names, by value."""
        return self.unsent | self._learned

    def want(self, goal: str) -> None:
        self.wanted = list(dict.fromkeys(SECRET.findall(goal)))
        for name in self.wanted:
            self.learn(name, os.environ.get(name, ""))

    def rename(self, names: Mapping[str, str]) -> None:
        self._learned = {value: names.get(its, its) for value, its in self._learned.items()}
        self._fields = {id: its and names.get(its, its) for id, its in self._fields.items()}
        self._used = {names.get(name, name) for name in self._used}

    def learn(self, name: str, value: str) -> None:
        """A value that has grown takes the place of its beginning."""
        if "•" in value or not value.strip("* "):
            return
        own = (old for old, its in self._learned.items() if its == name)
        begun = {old for old in own if value.startswith(old) and old != os.environ.get(name)}
        self._learned = {v: n for v, n in self._learned.items() if v not in begun} | {value: name}

    def clear_if_replaced(self, value: str) -> None:
        """It was no password after all, as when a user name first went into the wrong field."""
        name = self._learned.get(value)
        latest = next((old for old, its in reversed(self._learned.items()) if its == name), value)
        if name and value not in (latest, os.environ.get(name)):
            self._learned = {old: its for old, its in self._learned.items() if old != value}

    def notice(self, screen: Screen) -> None:
        """Also learn what an eye icon shows."""
        for field in fields(screen):
            id, shown = FieldId.of(screen, field), held(field)
            if field.password or self._asks_for_one(field):
                self._fields.setdefault(id, None)
            if id in self._fields and not field.password:
                self._revealed.add((hash(screen.hierarchy), id))
                if shown and not any(value.startswith(shown) for value in self.known):
                    self.learn(self.name_for(screen, field), shown)

    def secret_fields(self, screen: Screen) -> list[Element]:
        return [f for f in fields(screen) if f.password or FieldId.of(screen, f) in self._fields]

    def certain_fields(self, screen: Screen) -> list[Element]:
        """Of an earlier screen. A field with no name may only stand where a later one did."""
        return [
            field
            for field in self.secret_fields(screen)
            if field.password
            or field.resource_id
            or field.hint
            or (hash(screen.hierarchy), FieldId.of(screen, field)) in self._revealed
        ]

    def is_pin_key(self, screen: Screen, action: Action) -> bool:
        """Whether this touches a digit of a PIN, other than one that the goal gives away."""
        element = screen.at(action.point) if action.point else None
        if element is None or self._goal_spells_pin or not is_pin_pad(screen):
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

    def _asks_for_one(self, field: Element) -> bool:
        """An app may show the text from the start. A PIN that the goal spells is no secret."""
        is_name = 0 < len(field.label.split()) <= _LONGEST_NAME
        return is_name and not self._goal_spells_pin and lexicon.names_secret(field.label)


def is_pin_pad(screen: Screen) -> bool:
    """Apps often draw dots of their own in place of a password field."""
    labels = screen.page.texts
    return set(string.digits) <= set(map(_digit, labels)) and any(map(lexicon.names_secret, labels))


def _digit(label: str) -> str:
    """Of a key, which may also show its letters, as "2 ABC" does."""
    key = re.fullmatch(r"(\d)(?:[\s,]*[A-Z]{3,4})?", label)
    return key[1] if key else ""


def _spells_pin(goal: str) -> bool:
    starts = (digits.start() for digits in _FOUR_DIGITS.finditer(goal))
    return any(lexicon.names_secret(goal[max(0, at - _PIN_REACH) : at]) for at in starts)


def _words(text: str) -> list[str]:
    return [word.upper() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", text)]
