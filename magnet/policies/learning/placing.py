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
from magnet.policies.learning.checking import fit_of_recording, replay
from magnet.policies.learning.draft import Draft
from magnet.policies.learning.study import Lesson, study
from magnet.policies.learning.versions import is_own, with_names_of
from magnet.policies.learning.writing import MISTAKABLE
from magnet.policies.recall.calls import TOUCHES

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
    """Study the trajectory, and write a function for it unless memory has one that will do."""
    placer = _Placer(study(trajectory), trajectory, standing, memory, is_demo)
    return placer.as_version() or placer.as_known() or placer.as_retake() or placer.as_new()


class _Placer:
    """Each `as_` method gives a placement, or None where its case does not apply.

    `_kin` are the stored workflows that fit the goal or have the lesson's wording, and `_same` are
    those with that wording.
    """

    def __init__(
        self, lesson: Lesson, shown: Trajectory, standing: Standing, memory: Memory, is_demo: bool
    ) -> None:
        self._lesson, self._shown, self._standing = lesson, shown, standing
        self._memory, self._is_demo = memory, is_demo
        self._kin = list(filter(self._is_kin, memory.workflows_fitting(lesson.goal)))[:_MOST_KIN]
        self._same = list(filter(self._has_wording, self._kin))
        self._verdicts = {old.id: replay(old, shown, memory).kind for old in self._kin}

    def as_version(self) -> Placement | None:
        """Joined with the recordings of a workflow that the synthesiser wrote."""
        lesson, standing, memory = self._lesson, self._standing, self._memory
        for old in filter(self._may_rewrite, self._same):
            if old.standing == "unverified" != standing:  # a run nobody checked refutes nothing
                return self._correcting(old)
            if (old.review or "").endswith(MISTAKABLE):  # nor does a guess between equal values
                return self._correcting(old)
            if joint := with_earlier(lesson, memory.recordings(old.id)):
                candidate = self._candidate(joint, old)
                if candidate.workflow.is_complete or not old.is_complete:
                    return Placement(lesson, candidate, old)
                if self._verdicts[old.id] == "replays":
                    return Placement(lesson, old=old)
                if standing == "vouched" and _is_correction(lesson, joint, old, memory):
                    return self._correcting(old)
                if self._is_demo and old.standing == standing:  # they disagree, nobody sees why
                    return Placement(lesson, candidate, old)
        return None

    def as_known(self) -> Placement | None:
        for old in self._kin:
            is_usable = old.is_complete and (old.standing != "unverified" or old in self._same)
            if is_usable and self._verdicts[old.id] == "replays":
                return Placement(self._lesson, old=old)
        return None

    def as_retake(self) -> Placement | None:
        """The user showed the same task anew, and not a case of it that needs other steps."""
        if self._standing != "vouched":
            return None
        for old in filter(self._may_rewrite, self._contradicted()):
            is_refuted = self._verdicts[old.id] == "wrong" or old.standing != "vouched"
            if old.goal == self._lesson.goal or (old in self._same and is_refuted):
                return self._correcting(old)
        return None

    def as_new(self) -> Placement:
        """Nothing is kept of a run that would compete with what is trusted more."""
        candidate = self._candidate(self._lesson, None)
        for old in self._contradicted():
            is_rival = self._verdicts[old.id] == "wrong" or self._takes_route_of(old, candidate)
            if is_rival and old.outranks(self._standing) and not self._is_demo:
                return Placement(self._lesson)
        return Placement(self._lesson, candidate)

    def _is_kin(self, old: Workflow) -> bool:
        is_advice = old.standing == "unverified" and old.author != "synthesiser"
        if is_advice and self._standing != "unverified":
            return False
        return bool(fit_of_recording(old, self._shown)) or self._has_wording(old)

    def _has_wording(self, old: Workflow) -> bool:
        return wording_of(self._lesson.pattern) in map(wording_of, old.patterns)

    def _may_rewrite(self, old: Workflow) -> bool:
        is_synthesised = old.author == "synthesiser" and is_own(old, self._memory)
        return is_synthesised and not old.outranks(self._standing)

    def _contradicted(self) -> list[Workflow]:
        able = (old for old in self._kin if old.is_complete)
        return [old for old in able if self._verdicts[old.id] in ("wrong", "leaves")]

    def _takes_route_of(self, old: Workflow, candidate: Candidate) -> bool:
        """Whether the candidate goes the old one's way, and differs only in what it enters."""
        is_joined = with_earlier(self._lesson, self._memory.recordings(old.id)) is not None
        return is_joined or _controls(old) == _controls(candidate.workflow)

    def _correcting(self, old: Workflow) -> Placement:
        return Placement(self._lesson, self._candidate(self._lesson, old), old, corrects=True)

    def _candidate(self, lesson: Lesson, old: Workflow | None) -> Candidate:
        same_named = old or next(iter(self._same), None)
        name = same_named.name if same_named else _free_name(lesson, self._memory)
        candidate = Candidate.of(lesson, self._shown, self._standing, self._memory, name)
        if same_named:
            candidate.workflow = with_names_of(same_named, candidate.workflow)
        return candidate


def _controls(workflow: Workflow) -> list[tuple[str, tuple[str | None, ...]]]:
    touches = (site for site in workflow.function.sites if site.function in (*TOUCHES, "fill"))
    return [(site.function, site.constants[:1]) for site in touches]


def _is_correction(lesson: Lesson, joint: Lesson, old: Workflow, memory: Memory) -> bool:
    """Whether each step that differs corrects a typo, or was taken on a like screen."""
    earlier = study(memory.recordings(old.id)[-1])

    def said(draft: Draft, values: tuple[str, ...]) -> set[str]:
        return {text for text in draft.screen.page.texts if not any(v in text for v in values)}

    def is_corrected(ours: Draft, theirs: Draft) -> bool:
        new, was = ours.shown.action.text or "", theirs.shown.action.text or ""
        is_typo = not new.isdecimal() and new and SequenceMatcher(None, new, was).ratio() >= _TYPO
        is_worded = bool(new or (ours.element and ours.screen.page.name(ours.element)))
        return bool(is_typo) or (
            is_worded and said(ours, lesson.values) == said(theirs, earlier.values)
        )

    calls = zip(joint.calls, lesson.calls, earlier.calls, strict=False)
    return all(is_corrected(ours, theirs) for both, ours, theirs in calls if both.is_hole)


def _free_name(lesson: Lesson, memory: Memory) -> str:
    taken: set[str] = set()
    while memory.workflows_named(name := function_name(lesson.pattern, taken)):
        taken.add(name)
    return name
