"""Show what a recording teaches, let it be corrected, and put it into memory."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass

from magnet.device import Fault, InputError, MagnetError, Trajectory
from magnet.memory import Memory, Workflow
from magnet.memory.workflows.pattern import Slot, slots_of
from magnet.memory.workflows.workflow import Standing
from magnet.policies.learning import learn_trajectory, why_not_learnable
from magnet.policies.learning.study import Lesson, study
from magnet.runner.agent import checked_goal
from magnet.runner.datasets.importing import origin_of
from magnet.runner.recording.notes import doubted, is_unsure, notes_on
from magnet.runner.recording.recording import Recording
from magnet.runner.reports.memory_words import authorship, command, needs

__all__ = ["Preview", "doubted", "is_unsure", "keep", "keep_fixed", "preview", "reword"]

_NONE = "no function explains these steps"


@dataclass(frozen=True)
class Preview:
    """The workflow that memory would hold. It has no `source` where nothing would be learned.

    `needs` say what keeps it from doing its task alone, and `effect` how memory would change.
    """

    wording: str
    slots: tuple[Slot, ...]
    source: str
    notes: tuple[str, ...]
    needs: tuple[str, ...] = ()
    effect: str = ""


class _RolledBack(Exception):
    pass


def preview(
    recording: Recording, memory: Memory | None = None, standing: Standing = "vouched"
) -> Preview:
    """Learned in a transaction that is rolled back, so a discarded recording leaves nothing."""
    trajectory, learned, trouble = recording.trajectory, None, tuple[str, ...]()
    if reason := why_not_learnable(trajectory):
        return Preview(trajectory.goal, (), "", (f"Nothing can be learned: {reason}.",))
    try:
        if memory and memory.database.path.exists():
            learned = _tried(memory, trajectory, standing)
    except MagnetError as error:
        trouble = (f"This is what an empty memory would learn. {error}",)
    if learned is None:
        with tempfile.TemporaryDirectory(prefix="magnet-") as folder, Memory(folder) as empty:
            learned = _tried(empty, trajectory, standing)
    workflow, effect = learned
    if workflow is None:
        return Preview(trajectory.goal, (), "", (f"Nothing can be learned: {_NONE}.",))
    lesson = study(trajectory)
    return Preview(
        workflow.wording,
        tuple(_slots(lesson).values()),
        workflow.source,
        (*trouble, *notes_on(recording, lesson)),
        needs(workflow, is_stored=False, memory=memory.folder if memory else None),
        "" if trouble else effect,
    )


def reword(recording: Recording, goal: str) -> None:
    if (goal := checked_goal(goal)) != recording.goal:
        recording.revise("rewording the goal", goal, recording.fixed)


def keep_fixed(recording: Recording, name: str) -> None:
    """Make a slot's words part of the goal's wording."""
    trajectory = recording.trajectory
    slots = {} if why_not_learnable(trajectory) else _slots(study(trajectory))
    if (slot := slots.get(name.strip().strip("[]"))) is None:
        raise InputError(f"There is no slot {name}. The slots are: {', '.join(slots) or 'none'}.")
    fixed = (*recording.fixed, slot.example)
    recording.revise(f"keeping {slot} fixed", recording.transcript.goal, fixed)


def keep(recording: Recording, memory: Memory, standing: Standing = "vouched") -> Workflow:
    """The demo stays `unverified` until memory has it, so that it can be approved later."""
    trajectory = recording.trajectory
    if reason := why_not_learnable(trajectory):
        raise InputError(f"Nothing can be learned from this recording: {reason}.")
    recording.save()
    origin = origin_of((recording.folder or memory.folder).resolve(), trajectory, standing)
    try:
        workflow = learn_trajectory(memory, origin, trajectory, (), standing)
    except (MagnetError, OSError) as error:
        kind = InputError if isinstance(error, InputError) else Fault
        raise kind(f"Nothing was kept. {error}{_way_back(recording, memory)}") from error
    if not (workflow := workflow or next(iter(memory.workflows_from(origin)), None)):
        raise InputError(f"Nothing can be learned from this recording: {_NONE}.")
    if standing != "unverified":
        recording.mark_passed()
    return workflow


def _way_back(recording: Recording, memory: Memory) -> str:
    if recording.folder is None:
        return ""
    approve = command("memory", "approve", recording.folder, memory=memory.folder)
    return f" The demo is safe in {recording.folder}. To learn it later, run `{approve}`."


def _slots(lesson: Lesson) -> dict[str, Slot]:
    return {slot.name: slot for slot in slots_of(lesson.pattern)}


def _tried(
    memory: Memory, trajectory: Trajectory, standing: Standing
) -> tuple[Workflow | None, str]:
    """What this memory would hold, and that change in words."""
    workflow, effect = None, ""
    with suppress(_RolledBack), memory.writing("before the preview"):
        before = {old.id: old for old in memory.workflows_fitting(trajectory.goal)}
        if workflow := learn_trajectory(memory, "preview", trajectory, (), standing):
            ways = len(memory.workflows_named(workflow.name))
            effect = _effect(workflow, before.get(workflow.id), ways)
        raise _RolledBack
    return workflow, effect


def _effect(new: Workflow, old: Workflow | None, ways: int) -> str:
    if old is None and ways > 1:
        return f"Keeping it adds another way to {new.name}. Your memory has {ways - 1} already."
    if old is None:
        return f"Keeping it adds {new.name} to your memory."
    if old.version == new.version:
        return (
            f"Your memory does this already, with {old.name} ({authorship(old)}). "
            "Keeping the recording leaves that function as it is."
        )
    return (
        f"Keeping it replaces version {old.version} of {old.name} with version {new.version}. "
        "The old one can be brought back."
    )
