"""Procedural memory: a goal pattern and the steps that reach it."""

from collections.abc import Callable, Iterator, Mapping
from typing import Literal, Self

from magnet.memory.store.record import Record
from magnet.memory.workflows.narration import describe
from magnet.memory.workflows.pattern import Pattern, Slot, slots_of, squash, without_examples
from magnet.memory.workflows.steps import Act, Every, Loop, Read, WorkflowStep
from magnet.memory.workflows.values import Ref, Secret, has_fixed_text

__all__ = ["Standing", "Workflow", "squash"]

Standing = Literal["unverified", "checked", "vouched"]
"""`checked` by a judge or check; `vouched` for by this user, who showed or approved it."""


class Workflow(Record):
    """One route to a task. The planner reads it as text and recall runs it."""

    id: str
    title: str
    goal: str
    pattern: Pattern
    steps: tuple[WorkflowStep, ...]
    standing: Standing

    @property
    def wording(self) -> str:
        """The pattern with [placeholders]."""
        return "".join(map(str, self.pattern))

    def anchors(self) -> tuple[str, ...]:
        """Squashed words that every goal which fits must hold."""
        fixed = (squash(part).strip(".") for part in self.pattern if isinstance(part, str))
        return tuple(filter(None, fixed))

    def leaves(self) -> Iterator[Act | Read]:
        for step in self.steps:
            yield from step.steps if isinstance(step, Loop) else (step,)

    def target_ids(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(step.target for step in self.leaves() if step.target))

    def describe(self, name_of_target: Callable[[str], str]) -> list[str]:
        """The steps in plain words."""
        return describe(self.steps, name_of_target)

    def with_leaves(self, change: Callable[[Act | Read], Act | Read]) -> Self:
        steps = tuple(
            step.model_copy(update={"steps": tuple(map(change, step.steps))})
            if isinstance(step, Loop)
            else change(step)
            for step in self.steps
        )
        return self.model_copy(update={"steps": steps})

    def with_targets(self, renamed: Mapping[str, str]) -> Self:
        return self.with_leaves(
            lambda step: (
                step.model_copy(update={"target": renamed[step.target]})
                if step.target and step.target in renamed
                else step
            )
        )

    def asking_for_secrets(self) -> Self:
        """A copy that types no secret but those that the goal names, for each of which it asks."""
        slots: dict[str, Slot] = {}

        def asked(part: str | Ref | Secret) -> str | Ref:
            if not isinstance(part, Secret):
                return part
            slots[part.secret] = Slot(name=part.secret)
            return Ref(slot=part.secret)

        def change(step: Act | Read) -> Act | Read:
            if not isinstance(step, Act) or not step.texts:
                return step
            return step.model_copy(
                update={"texts": tuple(tuple(map(asked, t)) for t in step.texts)}
            )

        changed, pattern = self.with_leaves(change), list(self.pattern)
        for slot in slots.values():
            words = pattern.pop() if pattern and isinstance(pattern[-1], str) else ""
            pattern += [f"{words} Use ", slot, "."]
        return changed.model_copy(update={"pattern": tuple(pattern)})

    def without_values(self) -> Self:
        """A copy to share. Where fixed text was typed, recall of the copy stops at that step."""
        title = self.title
        for slot in slots_of(self.pattern):
            title = title.replace(slot.example, str(slot)) if slot.example else title
        update = {"title": title, "goal": self.wording, "pattern": without_examples(self.pattern)}
        return self.with_leaves(_without_values).model_copy(update=update)


def _without_values(step: Act | Read) -> Act | Read:
    choices = tuple(
        choice.model_copy(update={"spared": ()}) if isinstance(choice, Every) else choice
        for choice in step.choices
    )
    update: dict[str, object] = {"choices": choices}
    if isinstance(step, Act) and any(map(has_fixed_text, step.needs)):
        update |= {"choices": (), "needs": ()}
    if isinstance(step, Act) and step.texts and step.action_type != "open_app":
        update["texts"] = tuple(text for text in step.texts if not has_fixed_text(text))
    return step.model_copy(update=update)
