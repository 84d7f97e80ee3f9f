"""Show what a recording teaches, let it be corrected, and put it into memory."""

import tempfile
from dataclasses import dataclass

from magnet.device import InputError, Trajectory
from magnet.memory import Memory, Workflow
from magnet.memory.workflows.pattern import Slot, slots_of
from magnet.memory.workflows.workflow import Standing
from magnet.policies.learning import fold, why_not_learnable
from magnet.runner.agent import checked_goal
from magnet.runner.datasets.importing import origin_of
from magnet.runner.recording.recording import Recording
from magnet.runner.reports.memory_words import needs

_NONE = "no function explains these steps"
_LEFT_OUT_PIN = (
    "The keys of a PIN were left out. The app has no field to type it into, so a replay stops "
    "there. Unlock the app before a run."
)


@dataclass(frozen=True)
class Preview:
    """The workflow that would be learned. It has no `source` where nothing would be.

    `needs` say what keeps it from doing its task alone.
    """

    wording: str
    slots: tuple[Slot, ...]
    source: str
    notes: tuple[str, ...]
    needs: tuple[str, ...] = ()


def preview(recording: Recording) -> Preview:
    """Learned into a memory that is thrown away, so that a discarded recording leaves nothing."""
    trajectory = recording.trajectory
    with tempfile.TemporaryDirectory(prefix="magnet-") as folder, Memory(folder) as scratch:
        reason = why_not_learnable(trajectory)
        workflow = None if reason else fold(scratch, "preview", trajectory, (), "vouched")
    if workflow is None:
        return Preview(trajectory.goal, (), "", (f"Nothing can be learned: {reason or _NONE}.",))
    slots = {slot.name: slot for pattern in workflow.patterns[:1] for slot in slots_of(pattern)}
    notes, lacks = _notes(recording, trajectory), needs(workflow, is_stored=False)
    return Preview(workflow.wording, tuple(slots.values()), workflow.source, notes, lacks)


def doubted(recording: Recording) -> list[int]:
    """The numbers of the steps that may have been paired with the wrong screen."""
    return [n for n, step in enumerate(recording.steps, 1) if step in recording.doubted]


def reword(recording: Recording, goal: str) -> None:
    recording.transcript.goal = checked_goal(goal)
    recording.fixed = tuple(words for words in recording.fixed if words in recording.goal)
    recording.save()


def keep_fixed(recording: Recording, name: str) -> None:
    """Make a slot's words part of the goal's wording."""
    slots = {slot.name: slot for slot in preview(recording).slots}
    if (slot := slots.get(name.strip().strip("[]"))) is None:
        raise InputError(f"There is no slot {name}. The slots are: {', '.join(slots) or 'none'}.")
    recording.fixed += (slot.example,)
    recording.save()


def keep(recording: Recording, memory: Memory, standing: Standing = "vouched") -> Workflow:
    trajectory = recording.trajectory
    if reason := why_not_learnable(trajectory):
        raise InputError(f"Nothing can be learned from this recording: {reason}.")
    if standing != "unverified":
        recording.mark_passed()
    origin = origin_of((recording.folder or memory.folder).resolve(), trajectory, standing)
    if workflow := fold(memory, origin, trajectory, (), standing):
        return workflow
    if known := memory.workflows_from(origin):
        return known[0]
    raise InputError(f"Nothing can be learned from this recording: {_NONE}.")


def _notes(recording: Recording, trajectory: Trajectory) -> tuple[str, ...]:
    typed = dict.fromkeys(step.action.secret for step in trajectory.steps if step.action.secret)
    return (
        *(
            f"Step {number} came before the phone's screen could be read, so it may be wrong. "
            "If it is, record again a little more slowly."
            for number in doubted(recording)
        ),
        *[_LEFT_OUT_PIN] * recording.transcript.left_out_pin,
        *(f"To replay it, set the environment variable {name}." for name in typed),
        *(
            f"No step types {{secret:{name}}}. If it went into an ordinary field, it was recorded "
            f"as text: discard this, set {name} and record again."
            for name in recording.transcript.privacy.wanted
            if name not in typed
        ),
    )
