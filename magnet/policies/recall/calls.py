"""A workflow's call to the phone, with its arguments checked and its cue beside it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Literal, NamedTuple

from magnet.device import Direction
from magnet.device.action import secret_reference
from magnet.memory import Workflow, lexicon
from magnet.memory.workflows.cues import Cue, Effect, Pick
from magnet.memory.workflows.sandbox import PhoneRequest, SecretName
from magnet.memory.workflows.source import SourceError
from magnet.policies.recall.pins import Pin

Wanted = Literal["control", "field", "switch", "text", "key", "dial", "box", "option"]

TOUCHES = ("tap", "long_press", "set_switch")
_WANTED: dict[str, Wanted] = {"fill": "field", "set_switch": "switch", "read": "text"}
_TEXTS = ("name", "field", "subgoal", "showing", "direction")
_WORDS = {
    "tap": "Tap {}",
    "long_press": "Long-press {}",
    "open_app": "Open {}",
    "enter": "Press Enter",
    "back": "Go back",
    "home": "Go home",
    "swipe": "Swipe {direction} {}",
    "answer": "Answer",
}


class Row(NamedTuple):
    """As a workflow sees it. It was number `place` of `alike` rows with these very texts, and of
    `same_named` with this name. `target` is the one whose similar controls it was found by."""

    name: str
    texts: tuple[str, ...]
    checked: bool = False
    is_folder: bool = False
    place: int = 0
    alike: int = 1
    same_named: int = 1
    target: str = ""


@dataclass(frozen=True)
class Aim:
    """How a call names its control. With no `pick`, nothing is remembered of it.

    `row` is the row itself or, with a `name`, the one that holds the control. A `pin` is the
    very element, which someone pointed at.
    """

    name: str = ""
    pick: Pick | None = None
    wanted: Wanted = "control"
    beside: tuple[str, ...] = ()
    nth: int | None = None
    row: Row | None = None
    day: date | None = None
    today: date | None = None
    pin: Pin | None = None

    @property
    def is_fixed(self) -> bool:
        """Whether it is the same control on every run, whatever the arguments."""
        is_narrowed = self.beside or self.nth or self.row or self.day
        return not is_narrowed and self.pick is not None and self.pick.by == "fixed"

    @property
    def is_by_value(self) -> bool:
        """Whether a text picks it out of a list."""
        by_label = self.wanted == "control" and (self.pick is None or self.pick.by == "label")
        is_named = by_label or bool(self.beside) or self.wanted == "switch"
        return is_named and not (self.is_fixed or self.row or self.nth or self.day)


@dataclass(frozen=True)
class Call:
    """`value` is what it types, sets or looks for. `keys` are all that a keypad must now show."""

    verb: str
    workflow: Workflow
    line: int
    cue: Cue
    aim: Aim | None = None
    value: Any = None
    secret: str | None = None
    optional: bool = False
    appends: bool = False
    twice: bool = False
    direction: Direction | None = None
    between: tuple[str, str] = ("", "")
    keys: str = ""
    is_remembered: bool = True

    @property
    def irreversible(self) -> str | None:
        is_named = self.verb == "tap" and self.aim and self.aim.pick is None
        return (
            lexicon.irreversible(self.aim.name) if is_named and self.aim else self.cue.irreversible
        )

    @property
    def sets(self) -> bool | None:
        return bool(self.value) if self.verb == "set_switch" else None

    @property
    def typed(self) -> str | None:
        return secret_reference(self.secret) if self.secret else self.value

    @property
    def is_literal(self) -> bool:
        """Whether its control's name stands in the source, and so is no one's data."""
        sites = (site for site in self.workflow.function.sites if site.line == self.line)
        return self.aim is not None and any(self.aim.name in site.constants[:1] for site in sites)

    @property
    def has_visible_effect(self) -> bool:
        return self.cue.effect.changes_screen or self.cue.effect.echoes_text

    def aiming(self, **changes: Any) -> "Call":
        return replace(self, aim=replace(self.aim or Aim(), **changes))

    def in_words(self, name: str) -> str:
        control = f"“{name}”" if name else ""
        if self.verb == "fill":
            field = control or "the focused field"
            return f"Type “{self.typed}” into {field}" if self.typed else f"Clear {field}"
        if self.sets is not None:
            return f"Set {control} to {'on' if self.sets else 'off'}"
        if self.verb == "set_value":
            return f"Set {control or 'it'} to {self.value}"
        words = _WORDS[self.verb].format(control or self.value or "", direction=self.direction)
        return words.strip()


def call_of(request: PhoneRequest, secrets: Collection[str]) -> Call:
    """Raises `SourceError` for an argument of the wrong kind, or a secret that nobody offered."""
    verb, given, workflow, line = request
    control = given.get("control", given.get("field", given.get("name", "")))
    value = next(
        (given[k] for k in ("text", "value", "on", "subgoal", "showing") if k in given), None
    )
    secret = value.name if verb == "fill" and isinstance(value, SecretName) else None
    if problem := _misuse(request, secret, (*secrets, *workflow.secrets)):
        raise SourceError(line, problem)
    cue = workflow.cues.get(line)
    first = ("", control, value, given.get("direction"))
    cue = cue if cue and cue.verb == verb and cue.name in first else None
    has_control = verb in (*TOUCHES, "set_value", "read", "rows") or control or "nth" in given
    is_aimed = verb != "open_app" and (has_control or "beside" in given)
    return Call(
        verb=verb,
        workflow=workflow,
        line=line,
        cue=cue or Cue(verb=verb, effect=Effect(raises_no_error=True, echoes_text=verb == "fill")),
        aim=_aim(request, control, cue) if is_aimed else None,
        value=control if verb == "open_app" else None if secret else value,
        secret=secret,
        optional=bool(given.get("optional")),
        appends=bool(given.get("append")),
        twice=given.get("times") == 2,
        direction=given.get("direction"),
        between=tuple(given.get("between", ("", ""))),
        is_remembered=cue is not None,
    )


def _aim(request: PhoneRequest, control: Any, cue: Cue | None) -> Aim:
    beside = request.arguments.get("beside", ())
    row = next((Row(*one) for one in (control, beside) if _is_row(one)), None)
    return Aim(
        name="" if _is_row(control) else control,
        pick=cue.pick if cue and cue.target else None,
        wanted=_WANTED.get(request.verb, "control"),
        beside=() if _is_row(beside) else (beside,) if isinstance(beside, str) else tuple(beside),
        nth=request.arguments.get("nth"),
        row=row,
    )


def _is_row(value: object) -> bool:
    return getattr(value, "_fields", None) == Row._fields


def _misuse(request: PhoneRequest, secret: str | None, offered: Collection[str]) -> str | None:
    if secret and secret not in offered:
        return f"it may not type a secret that the goal does not name: {secret_reference(secret)}"
    for name, value in request.arguments.items():
        if isinstance(value, SecretName) and not (secret and name == "text"):
            return "a secret can only be typed, with fill"
        is_text = isinstance(value, str) or (name == "text" and secret)
        is_texts = isinstance(value, tuple | list) and all(isinstance(v, str) for v in value)
        fits = {
            "control": is_text or _is_row(value),
            "beside": is_text or is_texts or _is_row(value),
            "between": is_texts and len(value) == 2,
            "nth": isinstance(value, int) and value != 0,
            "direction": value in ("up", "down", "left", "right"),
            "on": isinstance(value, bool),
        }.get(name, is_text or name not in (*_TEXTS, "text"))
        if not fits:
            return f"{request.verb} cannot take {value!r} as its {name}"
    return None
