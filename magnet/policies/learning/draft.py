"""A call on its way into a function, still tied to the screen that it was shown on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, NamedTuple

from magnet.device import Element, Screen
from magnet.memory.workflows.cues import Cue, Pick, Widget
from magnet.memory.workflows.values import Ref, Value, evaluate, refs_in
from magnet.policies.learning.tidy import Shown
from magnet.policies.recall.calls import Aim
from magnet.policies.recall.similar import role


class PickRule(NamedTuple):
    """One way to say which element was meant. `name` is a label that a value gives, or what its
    `widget` is set to. A `row` is the one that the loop has come to, or the control `in_row`."""

    pick: Pick = Pick()
    name: Value = ()
    beside: tuple[Value, ...] = ()
    nth: Value = ()
    widget: Widget | None = None
    row: bool = False
    in_row: bool = False

    @property
    def values(self) -> tuple[Value, ...]:
        return (self.name, *self.beside, self.nth)

    def aim(self, values: Mapping[str, object], called: str, today: date | None) -> Aim:
        def text(value: Value) -> str:
            return evaluate(value, values) or "\0"

        day = values.get(refs_in(self.name)[0].slot) if self.widget == "calendar" else None
        return Aim(
            name=text(self.name) if self.name else called,
            pick=self.pick,
            wanted="option" if self.widget == "options" else "control",
            beside=tuple(map(text, self.beside)),
            nth=int(text(self.nth)) if self.nth else None,
            day=day if isinstance(day, date) else None,
            today=today,
        )


FIXED = PickRule()
ONLY = PickRule(Pick(by="role"))
FIRST = PickRule(Pick(by="role"), nth=("1",))


@dataclass(frozen=True)
class Draft:
    """`element` on `screen` will become the cue's target.

    `readings` and `texts` hold all that fit the demonstrations so far, likeliest first, and none
    makes the call a hole. They are `unproved` until a second demonstration agrees. `guards` must
    show before it. A read goes `into` a variable, and a read of every row has a `separator`.
    """

    verb: str
    cue: Cue
    screen: Screen
    element: Element | None
    shown: Shown
    readings: tuple[PickRule, ...] = (FIXED,)
    texts: tuple[Value, ...] | None = None
    unproved: bool = False
    optional: bool = False
    appends: bool = False
    guards: tuple[Value, ...] = ()
    into: str = ""
    between: tuple[str, str] = ("", "")
    separator: str | None = None

    def cued(self, **changes: Any) -> "Draft":
        return replace(self, cue=self.cue.model_copy(update=changes))

    @property
    def reading(self) -> PickRule | None:
        return self.readings[0] if self.readings else None

    @property
    def is_fixed(self) -> bool:
        return self.reading == FIXED

    @property
    def is_hole(self) -> bool:
        return self.unproved or not self.readings or self.texts == ()

    @property
    def holds_value(self) -> bool:
        """Whether the element was chosen for the user's data on it."""
        is_field = self.element is not None and self.element.editable and self.reading == ONLY
        is_widget = self.reading is not None and self.reading.widget in ("wheel", "slider")
        return not (self.is_fixed or is_field or is_widget)

    @property
    def role(self) -> tuple[str, str] | None:
        return role(self.element) if self.element else None

    @property
    def picked_by(self) -> list[str]:
        """The parameters that choose its element."""
        return _slots(self.reading.values if self.reading else ())

    @property
    def slots(self) -> list[str]:
        """The parameters of its likeliest reading and text."""
        return self.picked_by + _slots((self.texts or ())[:1])

    def rewritten(self, change: Callable[[Ref], Ref]) -> "Draft":
        def each(values: Sequence[Value]) -> tuple[Value, ...]:
            return tuple(tuple(change(p) if isinstance(p, Ref) else p for p in v) for v in values)

        readings = tuple(
            r._replace(name=each([r.name])[0], beside=each(r.beside), nth=each([r.nth])[0])
            for r in self.readings
        )
        texts = None if self.texts is None else each(self.texts)
        return replace(self, readings=readings, texts=texts, guards=each(self.guards))


@dataclass(frozen=True)
class Loop:
    """Calls for each item of the goal's list or, with a `head`, for each row like the head's.

    With `selects`, the first round begins with a long press and the others with a tap. Rows count
    if they show the head's `texts` and, with `spares_folders`, are no folders.
    """

    body: tuple[Draft, ...]
    head: Draft | None = None
    selects: bool = False
    spares_folders: bool = False

    def changing(self, change: Callable[[Draft], Draft]) -> "Loop":
        return replace(
            self, head=self.head and change(self.head), body=tuple(map(change, self.body))
        )


Drafts = list[Draft | Loop]


def leaves(drafts: Sequence[Draft | Loop]) -> Iterator[Draft]:
    for draft in drafts:
        yield from filter(None, (draft.head, *draft.body)) if isinstance(draft, Loop) else (draft,)


def mapped(drafts: Sequence[Draft | Loop], change: Callable[[Draft], Draft]) -> Drafts:
    return [d.changing(change) if isinstance(d, Loop) else change(d) for d in drafts]


def renaming(names: Mapping[str, str]) -> Callable[[Draft], Draft]:
    def rename(ref: Ref) -> Ref:
        return Ref(
            names.get(ref.slot, ref.slot), ref.form, ref.plus and names.get(ref.plus, ref.plus)
        )

    return lambda draft: draft.rewritten(rename)


def _slots(values: Sequence[Value]) -> list[str]:
    return [
        name for value in values for ref in refs_in(value) for name in (ref.slot, ref.plus) if name
    ]
