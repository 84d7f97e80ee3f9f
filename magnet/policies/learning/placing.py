"""Decide where a new function goes: a workflow's next version, another route, or nowhere.

A lower standing never displaces a higher one, a run never makes a workflow do less than it did,
and the user's latest recording of a wording displaces their earlier ones.
"""

from dataclasses import dataclass
from difflib import SequenceMatcher

from magnet.device import Trajectory
from magnet.memory import Memory, Workflow
from magnet.memory.workflows.lines import function_name
from magnet.memory.workflows.workflow import Standing
from magnet.policies.learning.agreement import wording_of
from magnet.policies.learning.candidates import Candidate, with_earlier
from magnet.policies.learning.checking import replay
from magnet.policies.learning.draft import Draft
from magnet.policies.learning.study import Lesson, study
from magnet.policies.recall.policy import fit_of

_MOST_KIN = 8
_TYPO = 0.7  # The least share of spelling that a text has with its correction.


@dataclass(frozen=True)
class Placement:
    """With no `candidate`, the trajectory only confirms `old`; with no `old`, it is a new workflow.

    One that `corrects` need not replay the old one's recordings. With neither, nothing is kept.
    """

    lesson: Lesson
    candidate: Candidate | None = None
    old: Workflow | None = None
    corrects: bool = False


def place(
    trajectory: Trajectory, standing: Standing, memory: Memory, *, is_demo: bool
) -> Placement:
    lesson, today = study(trajectory), trajectory.now and trajectory.now.date()
    wording = wording_of(lesson.pattern)
    kin = [
        workflow
        for workflow in memory.workflows_fitting(lesson.goal)
        if (
            workflow.standing != "unverified"
            or standing == "unverified"
            or workflow.author == "synthesiser"
        )
        if fit_of(workflow, lesson.goal, today) or wording in map(wording_of, workflow.patterns)
    ][:_MOST_KIN]
    same = [workflow for workflow in kin if wording in map(wording_of, workflow.patterns)]

    def written(lesson: Lesson, old: Workflow | None) -> Candidate:
        name = old.name if old else same[0].name if same else _free_name(lesson, memory)
        return Candidate.of(lesson, trajectory, standing, memory, name)

    verdicts = {w.id: replay(w, trajectory, memory).kind for w in kin}
    for old in same:
        if old.author != "synthesiser" or old.outranks(standing) or not is_own(old, memory):
            continue
        if old.standing == "unverified" != standing:  # a run that nothing checked refutes nothing
            return Placement(lesson, written(lesson, old), old, corrects=True)
        if joint := with_earlier(lesson, memory.recordings(old.id)):
            candidate = written(joint, old)
            if candidate.workflow.is_complete or not old.is_complete:
                return Placement(lesson, candidate, old)
            if verdicts[old.id] == "replays":
                return Placement(lesson, old=old)
            if standing == "vouched" and _is_correction(lesson, joint, old, memory):
                return Placement(lesson, written(lesson, old), old, corrects=True)
            if is_demo and old.standing == standing:  # they disagree, for some unseen reason
                return Placement(lesson, candidate, old)
    for old in kin:
        if (
            verdicts[old.id] == "replays"
            and old.is_complete
            and (old.standing != "unverified" or old in same)
        ):
            return Placement(lesson, old=old)
    contradicted = [w for w in kin if verdicts[w.id] in ("wrong", "leaves") and w.is_complete]
    own = [
        w
        for w in contradicted
        if (w in same or w.goal == lesson.goal) and w.author == "synthesiser"
    ]
    if (
        standing == "vouched"
        and own
        and is_own(own[0], memory)
        and _is_retaken(lesson, own[0], trajectory, memory)
    ):
        return Placement(lesson, written(lesson, own[0]), own[0], corrects=True)
    if not is_demo and any(
        verdicts[w.id] == "wrong" and w.outranks(standing) for w in contradicted
    ):
        return Placement(lesson)
    return Placement(lesson, written(lesson, None))


def is_own(workflow: Workflow, memory: Memory) -> bool:
    """Whether it is stored, and not read from the user's folder at each start."""
    return bool(memory.versions(workflow.id))


def _is_retaken(lesson: Lesson, old: Workflow, trajectory: Trajectory, memory: Memory) -> bool:
    """Whether the same task was shown anew, and not a case of it that needs other steps."""
    verdict = replay(old, trajectory, memory)
    return verdict.kind == "wrong" or old.goal == lesson.goal or old.standing != "vouched"


def _is_correction(lesson: Lesson, joint: Lesson, old: Workflow, memory: Memory) -> bool:
    """Whether the user did otherwise where nothing else was otherwise, or mended a typo."""
    earlier = study(memory.recordings(old.id)[-1])

    def said(draft: Draft, values: tuple[str, ...]) -> set[str]:
        return {text for text in draft.screen.page.texts if not any(v in text for v in values)}

    def is_mended(ours: Draft, theirs: Draft) -> bool:
        new, was = ours.shown.action.text or "", theirs.shown.action.text or ""
        is_typo = not new.isdecimal() and new and SequenceMatcher(None, new, was).ratio() >= _TYPO
        is_worded = bool(new or (ours.element and ours.screen.page.name(ours.element)))
        return bool(is_typo) or (
            is_worded and said(ours, lesson.values) == said(theirs, earlier.values)
        )

    calls = zip(joint.calls, lesson.calls, earlier.calls, strict=False)
    return all(is_mended(ours, theirs) for both, ours, theirs in calls if both.is_hole)


def _free_name(lesson: Lesson, memory: Memory) -> str:
    taken: set[str] = set()
    while memory.workflows_named(name := function_name(lesson.pattern, taken)):
        taken.add(name)
    return name
