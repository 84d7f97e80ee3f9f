"""A workflow as format 1 stored it."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from magnet.device import ActionType, Direction
from magnet.memory.record import Record
from magnet.memory.workflows.cues import Effect, Share
from magnet.memory.workflows.pattern import Slot
from magnet.memory.workflows.values import AS_GIVEN


class OldRef(Record):
    slot: str
    form: str = AS_GIVEN
    plus: str | None = None


class OldSecret(Record):
    secret: str


OldValue = tuple[str | OldRef | OldSecret, ...]


class Choice(Record):
    """How a step chose its element. Each way used a few of these fields."""

    by: Literal["fixed", "label", "row", "only", "place", "day", "every", "unproved"] = "fixed"
    value: OldValue = ()
    before: str = ""
    after: str = ""
    any_case: bool = False
    line: int | None = None
    beside: tuple[OldValue, ...] = ()
    column: str = ""
    slot: str = ""
    week_start: int | None = Field(default=None, ge=0, le=6)
    marks: tuple[str, ...] = ()
    spared: tuple[str, ...] = ()
    named: OldValue = ()


class _Step(Record):
    package: str = ""
    target: str | None = None
    choices: tuple[Choice, ...] = (Choice(),)
    scrolls: Direction | None = None

    @property
    def choice(self) -> Choice:
        """Of all that fitted the demonstrations, only the first was ever used."""
        return self.choices[0] if self.choices else Choice(by="unproved")


class Act(_Step):
    kind: Literal["act"] = "act"
    action_type: ActionType
    texts: tuple[OldValue, ...] | None = None
    appends: bool = False
    sets: bool | None = None
    direction: Direction | None = None
    start: Share | None = None
    end: Share | None = None
    needs: tuple[OldValue, ...] = ()
    effect: Effect = Effect()
    irreversible: str | None = Field(None, alias="harm")
    leads: bool = False
    optional: bool = False
    heading: tuple[str, ...] | None = None
    subjects: tuple[str, ...] = ()


class Read(_Step):
    kind: Literal["read"] = "read"
    name: str
    before: str = ""
    after: str = ""
    separator: str = ", "


class Loop(Record):
    kind: Literal["loop"] = "loop"
    over: Literal["items", "characters", "rows"]
    steps: tuple[Act | Read, ...] = Field(min_length=1)
    value: OldValue = ()
    selects: bool = False
    consumes: bool = False


class OldItems(Record):
    item: tuple[str | Slot, ...]
    separator: str


class OldWorkflow(Record):
    id: str
    title: str
    goal: str
    pattern: tuple[str | Slot | OldItems, ...]
    steps: tuple[Annotated[Act | Read | Loop, Field(discriminator="kind")], ...]
    standing: Literal["unverified", "checked", "vouched"]

    def leaves(self) -> Iterator[Act | Read]:
        for step in self.steps:
            yield from step.steps if isinstance(step, Loop) else (step,)

    def slots(self) -> Iterator[Slot]:
        for part in self.pattern:
            inner = part.item if isinstance(part, OldItems) else (part,)
            yield from (slot for slot in inner if isinstance(slot, Slot))

    def values(self) -> Iterator[OldValue]:
        """All that its steps typed, picked by or looked for."""
        yield from (step.value for step in self.steps if isinstance(step, Loop))
        for step in self.leaves():
            choice = step.choice
            yield from (choice.value, choice.named, *choice.beside)
            if choice.by == "day":
                yield (OldRef(slot=choice.slot, form="day"),)
            if isinstance(step, Act):
                yield from (*(step.texts or ())[:1], *step.needs)

    def refs(self) -> list[OldRef]:
        return [part for value in self.values() for part in value if isinstance(part, OldRef)]
