"""A suite's checks: their format, and why one does not hold."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial
from typing import Annotated, Self

import regex
from pydantic import Field, model_validator

from magnet.device import Device, InputError, Screen
from magnet.device.action import SECRET, secret_reference
from magnet.device.formats.masks import masked
from magnet.device.page.text import fold, words
from magnet.device.secrets import Secrets
from magnet.tasks.protocol import Miss
from magnet.tasks.yaml.commands import difference, run
from magnet.tasks.yaml.controls import STATES, ControlState, readings
from magnet.tasks.yaml.fields import Placed, Several, Text, keyed
from magnet.tasks.yaml.templates import Values, fill_command, fill_pattern, fill_text

_NEAREST_SHOWN = 3
_MATCHING_SECONDS = 5


class Check(Placed):
    """One thing that must hold. `within` is the seconds that it may take to come true."""

    screen: Text | None = None
    not_on_screen: Text | None = None
    control: Text | None = None
    answer: Text | None = None
    shell: Text | None = None
    unchanged: Text | None = None
    equals: str | None = None
    contains: Text | None = None
    lacks: Text | None = None
    matches: Text | None = None
    beside: Text | None = None
    checked: bool | None = None
    enabled: bool | None = None
    selected: bool | None = None
    focused: bool | None = None
    apart_from: Several[Text] = ()
    within: Annotated[float, Field(ge=0, le=3600)] = 0

    @model_validator(mode="before")
    @classmethod
    def _keyed(cls, value: object) -> object:
        return keyed(value, "screen")

    @model_validator(mode="after")
    def _sound(self) -> Self:
        has_text = self.shell or self.control
        kinds = ("screen", "not_on_screen", "control", "answer", "shell", "unchanged")
        self._one_of(*kinds, *(() if has_text else ("matches",)), is_listed=True)
        if not has_text and (self.equals, self.contains, self.lacks) != (None, None, None):
            raise ValueError("equals, contains and lacks go with shell or control")
        if self.control is None and (self.states or self.beside):
            raise ValueError(f"beside, {', '.join(STATES)} go with control")
        if self.unchanged is None and self.apart_from:
            raise ValueError("apart_from goes with unchanged")
        return self

    @property
    def states(self) -> dict[str, bool]:
        return {key: wanted for key in STATES if (wanted := getattr(self, key)) is not None}

    @property
    def command(self) -> str | None:
        return self.shell or self.unchanged

    @property
    def texts(self) -> Iterator[str]:
        shown = (self.screen, self.not_on_screen, self.control, self.beside, self.answer)
        compared = (self.equals, self.contains, self.lacks, self.matches)
        return filter(None, (*shown, *compared, *self.apart_from))


class PhoneState:
    """The phone at one moment. Its screen is read once, and only if a check needs it."""

    def __init__(self, device: Device, answer: str | None, before: Mapping[str, str]) -> None:
        """`before` is what each `unchanged` command printed after set-up."""
        self.device, self.answer, self._before = device, answer, before
        self._screen: Screen | None = None

    @property
    def screen(self) -> Screen:
        self._screen = self._screen or self.device.observe()
        return self._screen

    def changed(self, command: str) -> list[str]:
        return difference(self._before[command], run(self.device, command).output)


@dataclass(frozen=True)
class Posed:
    """A check with the values that its placeholders stand for."""

    check: Check
    values: Values

    @property
    def commands(self) -> list[str]:
        return fill_command(self.check.command, self.values) if self.check.command else []

    def secrets(self) -> dict[str, str]:
        """The names of those that it speaks of, by value. Raises for one that has none."""
        texts = map(self._text, self.check.texts)
        return {Secrets().resolve(name): name for text in texts for name in SECRET.findall(text)}

    def misses(self, sight: PhoneState) -> Iterator[Miss]:
        check = self.check
        if check.screen:
            yield from unless_shown(sight.screen, self._text(check.screen))
        elif check.not_on_screen:
            text = self._text(check.not_on_screen)
            for shown in showing(sight.screen, text):
                yield Miss("expected no {expected} on the screen, found {found}", text, shown)
        elif check.control:
            yield from self._control_misses(sight.screen, self._text(check.control))
        elif check.answer:
            text, answer = self._text(check.answer), sight.answer or ""
            if fold(answer) != fold(text):
                yield Miss("expected the answer {expected}, found {found}", text, answer)
        elif check.shell:
            for command in self.commands:
                yield from self._shell_misses(sight.device, command)
        elif check.matches and not any(self._matching(sight.screen)):
            wording = "expected a match of {expected} on the screen, found {found}"
            yield Miss(wording, self._pattern(), " | ".join(sight.screen.page.texts))
        elif check.unchanged and (lines := self.unwanted(sight)):
            wording = "expected no change in the output of {command}, found {found}"
            yield Miss(wording, found="\n".join(lines), command=self.commands[0])

    def unwanted(self, sight: PhoneState) -> list[str]:
        """The changes that an `unchanged` check does not allow."""
        allowed = [self._text(text) for text in self.check.apart_from]
        return [
            line
            for command in (self.commands if self.check.unchanged else ())
            for line in sight.changed(command)
            if not any(text in line for text in allowed)
        ]

    def resting_on(self, sight: PhoneState) -> list[str] | None:
        """The contents of the fields by which it holds, or None if it has better evidence."""
        check = self.check
        if check.not_on_screen or check.unchanged:
            return []
        if check.screen:
            return only_held(sight.screen, self._text(check.screen))
        if check.control:
            found = self._readings(sight.screen)
            rests = (self._reading_rests_on(one, sight.screen) for one in found)
            return None if check.states else _together(rests)
        if check.matches and not check.shell:
            labels, contents = self._matching(sight.screen)
            matched = (found[0] for found in map(self._search, labels) if found)
            echoed = _together(_echoed(sight.screen, text) for text in matched)
            return None if echoed is None else echoed + contents
        return None

    def _reading_rests_on(self, reading: ControlState, screen: Screen) -> list[str] | None:
        if reading.is_field:
            return [reading.value]
        matched = self._search(reading.value)
        sought = self._text(self.check.equals or self.check.contains or "")
        return _echoed(screen, sought or (matched[0] if matched else ""))

    def _shell_misses(self, device: Device, command: str) -> Iterator[Miss]:
        result = run(device, command, strict=True)
        output = result.output.strip()
        if not result.succeeded:
            wording = f"expected {{command}} to exit with 0, found status {result.status}"
            yield Miss(wording + " and {found}" * bool(output), found=output, command=command)
        yield from self._text_misses(self._as_named(result.output), command, "print", "the output")

    def _as_named(self, output: str) -> str:
        """With `{secret:NAME}` for a value, as on a screen. `lacks` finds it encoded too."""
        secrets = self.secrets()
        for value in sorted(secrets, key=len, reverse=True):
            output = output.replace(value, secret_reference(secrets[value]))
        unwanted = SECRET.findall(self._text(self.check.lacks or ""))
        return masked(output, {value: name for value, name in secrets.items() if name in unwanted})

    def _control_misses(self, screen: Screen, name: str) -> Iterator[Miss]:
        found = self._readings(screen)
        if not found:
            wording = "expected a control called {expected}, and the nearest there is {found}"
            wanted = " beside ".join(filter(None, (name, self._text(self.check.beside or ""))))
            yield Miss(wording, wanted, _nearest(screen, name))
            return
        verdicts = [next(self._reading_misses(one, name), None) for one in found]
        if any(verdicts) and not all(verdicts):
            wording = "{command} names several controls, which differ. Say which with `beside`"
            yield Miss(wording, command=name)
        yield from filter(None, verdicts)

    def _reading_misses(self, reading: ControlState, name: str) -> Iterator[Miss]:
        for state, wanted in self.check.states.items():
            if (found := reading.states[state]) != wanted:
                instead = {None: "it has no switch or box", True: "it is", False: "it is not"}
                wording = f"expected {{command}} {'to' if wanted else 'not to'} be {state}"
                yield Miss(f"{wording}, and {instead[found]}", command=name)
        yield from self._text_misses(reading.value, name, "show", "the value")

    def _text_misses(self, whole: str, source: str, verb: str, noun: str) -> Iterator[Miss]:
        check, found = self.check, whole.strip()
        miss, rest = partial(Miss, found=found, command=source), "{command}, found {found}"
        if check.equals is not None and (text := self._text(check.equals).strip()) != found:
            yield miss(f"expected {{command}} to {verb} {{expected}}, found {{found}}", text)
        if check.contains and (text := self._text(check.contains)) not in whole:
            yield miss(f"expected {{expected}} in {noun} of {rest}", text)
        if check.lacks and (text := self._text(check.lacks)) in whole:
            line = next((line for line in found.split("\n") if text in line), found)
            yield miss(f"expected no {{expected}} in {noun} of {rest}", text, found=line)
        if check.matches and not self._search(found):
            yield miss(f"expected a match of {{expected}} in {noun} of {rest}", self._pattern())

    def _readings(self, screen: Screen) -> list[ControlState]:
        name, beside = self.check.control or "", self.check.beside or ""
        return readings(screen, self._text(name), self._text(beside))

    def _matching(self, screen: Screen) -> tuple[list[str], list[str]]:
        """The labels and the contents of fields that have the pattern in them."""
        search, page = self._search, screen.page
        contents = (element.value for element in page.elements if element.value)
        return list(filter(search, page.texts)), list(filter(search, contents))

    def _search(self, text: str) -> regex.Match[str] | None:
        try:
            return regex.search(self._pattern(), text, timeout=_MATCHING_SECONDS)
        except TimeoutError:
            raise InputError(
                f"{self.check.place}: the pattern {self.check.matches!r} takes too long to match. "
                "Write it without a repetition of what repeats or overlaps, such as (a+)+."
            ) from None

    def _pattern(self) -> str:
        return fill_pattern(self.check.matches or "", self.values)

    def _text(self, template: str) -> str:
        return fill_text(template, self.values)


def showing(screen: Screen, text: str) -> list[str]:
    """The labels and the contents of fields that hold this in whole words, in any case."""
    return screen.page.showing(text) or [field.value for field in screen.page.fields_holding(text)]


def only_held(screen: Screen, text: str) -> list[str] | None:
    """What the fields hold that show the text, or None where the app says it of its own accord."""
    page = screen.page
    if page.showing(text):
        return _echoed(screen, text)
    return [field.value for field in page.fields_holding(text)]


def _echoed(screen: Screen, text: str) -> list[str] | None:
    """The contents of fields that hold all the words of a label's text, as of a live preview."""
    said = set(words(text))
    values = (element.value for element in screen.page.elements if not element.password)
    held = [value for value in values if said.intersection(words(value))]
    return held if said and said <= {word for value in held for word in words(value)} else None


def _together(rests: Iterable[list[str] | None]) -> list[str] | None:
    """All the contents, or None if any one has better evidence."""
    found = list(rests)
    return None if None in found else [value for one in found for value in one or ()]


def unless_shown(screen: Screen, text: str) -> Iterator[Miss]:
    if not showing(screen, text):
        wording = "expected {expected} on the screen, and the nearest there is {found}"
        yield Miss(wording, text, _nearest(screen, text))


def _nearest(screen: Screen, text: str) -> str:
    def distance(shown: str) -> float:
        return -SequenceMatcher(None, fold(shown), fold(text)).ratio()

    return " | ".join(sorted(screen.page.texts, key=distance)[:_NEAREST_SHOWN])
