"""The synthesiser: the function that explains a trajectory, and those of its task before it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from magnet.device import InputError, Trajectory
from magnet.memory import Appearance, Memory, Target, Variant, Workflow
from magnet.memory.workflows.workflow import Standing
from magnet.policies.learning.checking import replay
from magnet.policies.learning.draft import Draft
from magnet.policies.learning.study import Lesson, study, together
from magnet.policies.learning.writing import function_of


@dataclass
class Candidate:
    """A function that is not stored yet, with the targets that it needs. It is a `Knowledge`."""

    lesson: Lesson
    memory: Memory
    workflow: Workflow = field(init=False)
    drafts: dict[str, Draft] = field(default_factory=dict)
    targets: dict[str, Target] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        lesson: Lesson,
        trajectory: Trajectory,
        standing: Standing,
        memory: Memory,
        name: str = "",
    ) -> "Candidate":
        """One that does not replay its own trajectory waits for review, and says why."""
        candidate = cls(lesson, memory)
        candidate.workflow = workflow = function_of(lesson, standing, candidate._target_for, name)
        verdict = replay(workflow, trajectory, candidate) if workflow.is_complete else None
        if verdict and verdict.rejects:
            review = f"it does not replay its own demonstration, as {verdict.why}"
            candidate.workflow = workflow.model_copy(update={"review": review})
        return candidate

    def target(self, id: str) -> Target:
        return self.targets.get(id) or self.memory.target(id)

    def targets_named(self, package: str, name: str) -> list[Target]:
        return self.memory.targets_named(package, name)

    def workflows_named(self, name: str) -> list[Workflow]:
        return self.memory.workflows_named(name)

    def _target_for(self, draft: Draft) -> str | None:
        element, point, appearance = draft.element, draft.shown.action.point, None
        if element and not draft.screen.page.is_blank(element):
            appearance = Appearance.of(draft.screen, element)
            appearance = appearance.without_values() if draft.holds_value else appearance
        elif point and draft.verb not in ("swipe", "expect"):
            with suppress(InputError):  # nothing is listed or drawn there, to be found again
                appearance = Target.at(draft.screen, *point).variants[0].look
        if appearance is None:
            return None
        id = f"new-{len(self.targets)}"
        self.targets[id] = Target(
            id=id, description=appearance.label, variants=(Variant(id=id, look=appearance),)
        )
        self.drafts[id] = draft
        return id


def with_earlier(lesson: Lesson, recordings: Sequence[Trajectory]) -> Lesson | None:
    """None unless the first of the recordings shows this task, by this route or against it."""
    for number, recording in enumerate(recordings):
        joint = together(lesson, _studied(recording))
        if joint is None and number == 0:
            return None
        lesson = joint or lesson
    return lesson if recordings else None


@lru_cache(maxsize=16)
def _studied(recording: Trajectory) -> Lesson:
    return study(recording)
