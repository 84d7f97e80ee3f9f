"""The synthesiser: the function that explains a trajectory, and those of its task before it."""

from collections.abc import Sequence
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
    drawn: dict[str, Target] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        lesson: Lesson,
        trajectory: Trajectory,
        standing: Standing,
        memory: Memory,
        name: str = "",
    ) -> "Candidate":
        """Write the lesson's function. One that fails to replay the trajectory waits for review."""
        candidate = cls(lesson, memory)
        candidate.workflow = workflow = function_of(lesson, standing, candidate._target_for, name)
        verdict = replay(workflow, trajectory, candidate) if workflow.is_complete else None
        if verdict and verdict.rejects:
            review = f"it does not replay its own demonstration, as {verdict.why}"
            candidate.workflow = workflow.model_copy(update={"review": review})
        return candidate

    def target(self, id: str) -> Target:
        draft = self.drafts.get(id)
        if id in self.drawn or draft is None or draft.element is None:
            return self.drawn.get(id) or self.memory.target(id)
        appearance = Appearance.of(draft.screen, draft.element)
        return _target(id, appearance.without_values() if draft.holds_value else appearance)

    def targets_named(self, package: str, name: str) -> list[Target]:
        return self.memory.targets_named(package, name)

    def workflows_named(self, name: str) -> list[Workflow]:
        return self.memory.workflows_named(name)

    def _target_for(self, draft: Draft) -> str | None:
        """An element's appearance is taken only when it is asked for, as hundreds are large."""
        id, point = f"new-{len(self.drafts)}", draft.shown.action.point
        if not draft.element or draft.screen.page.is_blank(draft.element):
            if not point or draft.verb in ("swipe", "expect"):
                return None
            try:
                self.drawn[id] = _target(id, Target.at(draft.screen, *point).variants[0].look)
            except InputError:  # nothing is listed or drawn there, to be found again
                return None
        self.drafts[id] = draft
        return id


def _target(id: str, appearance: Appearance) -> Target:
    return Target(id=id, description=appearance.label, variants=(Variant(id=id, look=appearance),))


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
