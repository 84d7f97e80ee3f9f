"""A step on its way into a workflow, still tied to the screen that it was shown on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from pydantic import BaseModel

from magnet.device import Element, Screen
from magnet.memory.workflows.steps import Act, Day, Fixed, Loop, Only, Read
from magnet.memory.workflows.values import Ref
from magnet.policies.learning.tidy import Shown
from magnet.policies.recall.locate import role

T = TypeVar("T")


@dataclass(frozen=True)
class Draft:
    """`step` has no target yet: `element` on `screen` will become that."""

    step: Act | Read
    screen: Screen
    element: Element | None
    shown: Shown

    def changing(self, **changes: object) -> "Draft":
        return replace(self, step=self.step.model_copy(update=changes))

    @property
    def is_fixed(self) -> bool:
        return Fixed() in self.step.choices

    @property
    def holds_value(self) -> bool:
        """Whether the element was chosen for the user's data on it."""
        first = self.step.choices[:1]
        is_field = self.element is not None and self.element.editable
        return not self.is_fixed and not (is_field and first == (Only(),))

    @property
    def role(self) -> tuple[str, str] | None:
        return role(self.element) if self.element else None


@dataclass(frozen=True)
class DraftLoop:
    """`loop` holds the settings, and `body` the first round."""

    loop: Loop
    body: tuple[Draft, ...]


def draft_loop(body: list[Draft], **settings: Any) -> DraftLoop:
    return DraftLoop(Loop(steps=tuple(draft.step for draft in body), **settings), tuple(body))


def refs_in(thing: object) -> Iterator[Ref]:
    """What a step, choice or value refers to, in order."""
    if isinstance(thing, Ref | Day):
        yield thing if isinstance(thing, Ref) else Ref(slot=thing.slot)
    elif isinstance(thing, BaseModel | tuple):
        parts = thing if isinstance(thing, tuple) else vars(thing).values()
        yield from (ref for part in parts for ref in refs_in(part))


def slots_in(thing: object) -> list[str]:
    return [name for ref in refs_in(thing) for name in (ref.slot, ref.plus) if name]


def rewriting(thing: T, change: Callable[[Ref], Ref]) -> T:
    """A copy with every reference to a slot changed."""
    result: Any = thing
    if isinstance(thing, Ref):
        result = change(thing)
    elif isinstance(thing, Day):
        result = thing.model_copy(update={"slot": change(Ref(slot=thing.slot)).slot})
    elif isinstance(thing, tuple):
        result = tuple(rewriting(part, change) for part in thing)
    elif isinstance(thing, BaseModel):
        result = thing.model_copy(update={k: rewriting(v, change) for k, v in vars(thing).items()})
    return result  # type: ignore[no-any-return]


def renaming(thing: T, rename: Callable[[str], str]) -> T:
    return rewriting(
        thing,
        lambda ref: Ref(slot=rename(ref.slot), form=ref.form, plus=ref.plus and rename(ref.plus)),
    )
