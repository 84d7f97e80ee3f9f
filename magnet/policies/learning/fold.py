"""Write what an episode or a demonstration taught into memory, in one transaction."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, takewhile
from typing import Protocol

from magnet.device import Action, InputError, Screen, Trajectory
from magnet.device.screen import short_id
from magnet.memory import Memory, Target, Transition, Use, Workflow, Writer
from magnet.memory.targets.labels import personal
from magnet.memory.targets.traits import label_of
from magnet.memory.targets.descriptions import describe, verb_of
from magnet.memory.workflows.steps import Act, Loop, Read
from magnet.memory.workflows.workflow import Standing
from magnet.policies.learning.draft import Draft, DraftLoop, slots_in
from magnet.policies.learning.lesson import Lesson, study
from magnet.policies.learning.merge import merge, wording_of
from magnet.policies.learning.tidy import tidy
from magnet.policies.protocol import Decision
from magnet.policies.recall.policy import fitting, replaying

_STANDINGS: tuple[Standing, ...] = ("unverified", "checked", "vouched")
_LONGEST_TITLE = 120
_MOST_SIMILAR = 10


class Namer(Protocol):
    """A model that words titles and descriptions. An empty reply leaves ours in place."""

    def title(self, goal: str, steps: list[str], similar_goals: list[str], /) -> str: ...

    def describe(self, before: Screen, action: Action, after: Screen, /) -> str: ...


@dataclass(frozen=True)
class Names:
    title: str
    descriptions: tuple[str, ...]


def why_not_learnable(trajectory: Trajectory) -> str | None:
    if trajectory.outcome not in ("passed", "unverified"):
        return f"its outcome is {trajectory.outcome}"
    if trajectory.gave_up:
        return "it gave up"
    return None if tidy(trajectory) else "it has no step that did anything"


def fold(
    memory: Memory,
    origin: str,
    trajectory: Trajectory,
    decisions: Sequence[Decision],
    standing: Standing | None,
    namer: Namer | None = None,
) -> Workflow | None:
    """Returns the workflow that was learned or confirmed, if the steps held anything new.

    With no `standing` the episode failed, and only demotes what it used. An origin counts once.
    """
    if memory.has(origin):
        return None
    learns = standing and not why_not_learnable(trajectory)
    goal, today = trajectory.goal, trajectory.now and trajectory.now.date()
    fits = fitting(memory.workflows_fitting(goal), goal, today)
    lesson = study(trajectory) if learns and not (fits and _is_replay(decisions)) else None
    names = _names(lesson, memory, namer) if lesson else None
    known = replaying(fits, trajectory, memory) if lesson or standing == "vouched" else None
    with memory.writing(origin) as writer:
        if not writer.is_new:
            return None
        if standing in ("checked", "vouched"):
            writer.note_goal(trajectory.goal)
            writer.note_values(step.action.text for step in trajectory.steps if step.action.text)
            writer.note_values(text for _, found in fits for text in found.texts)
            for repair in (decision.repair for decision in decisions if decision.repair):
                writer.repair(repair)
                if standing == "checked":
                    writer.unvouch(repair.target)
        if standing != "unverified":
            uses = (use for decision in decisions for use in decision.uses)
            writer.record_uses(uses, passed=standing is not None)
        if lesson and names and standing:
            return _store(lesson, names, standing, known, memory, writer)
        if known and known.standing != "vouched":
            writer.put_workflow(known.model_copy(update={"standing": "vouched"}))
    return None


def _is_replay(decisions: Sequence[Decision]) -> bool:
    """Recall took every step, along a route that memory already holds."""
    recalled = bool(decisions) and all(decision.by == "recall" for decision in decisions)
    return recalled and not any(use.stale for decision in decisions for use in decision.uses)


def _names(lesson: Lesson, memory: Memory, namer: Namer | None) -> Names:
    wording = " ".join("".join(map(str, lesson.pattern)).split())
    title = wording if len(wording) <= _LONGEST_TITLE else wording[: _LONGEST_TITLE - 1] + "…"
    descriptions = [_description(draft, title) for draft in lesson.leaves]
    if namer is None:
        return Names(title, tuple(descriptions))
    for place, draft in enumerate(lesson.leaves):
        shown = draft.shown
        is_touched = isinstance(draft.step, Act) and draft.element  # a read has no action to show
        if is_touched and draft.is_fixed and shown.after and _is_new(draft, memory):
            worded = namer.describe(shown.before, shown.action, shown.after)
            descriptions[place] = worded or descriptions[place]
    named = (d.step.model_copy(update={"target": d.element and _called(d)}) for d in lesson.leaves)
    steps = _nested(lesson, named)
    similar = _cluster_of(lesson.goal, memory)
    return Names(
        namer.title(lesson.goal, describe(steps, str), similar) or title, tuple(descriptions)
    )


def _nested(lesson: Lesson, leaves: Iterable[Act | Read]) -> tuple[Act | Read | Loop, ...]:
    """One step for each of the lesson's leaves, put back into its loops."""
    rest = iter(leaves)
    return tuple(
        draft.loop.model_copy(update={"steps": tuple(next(rest) for _ in draft.body)})
        if isinstance(draft, DraftLoop)
        else next(rest)
        for draft in lesson.drafts
    )


def _is_new(draft: Draft, memory: Memory) -> bool:
    near = memory.targets_near(_called(draft), k=3, package=draft.screen.package)
    matches = (target.find(draft.screen) for target in near)
    return not any(match and match.certain and match.element == draft.element for match in matches)


def _cluster_of(goal: str, memory: Memory) -> list[str]:
    """The goals of the clique that this one lies nearest to, for a title that covers them all.

    Only its neighbours are clustered, so neither the work nor the prompt grows with the memory.
    """
    near = memory.workflows_near(goal, k=_MOST_SIMILAR)
    cliques = (clique for clique in memory.clusters(near) if near[0] in clique)
    return [workflow.goal for workflow in next(iter(cliques), ())]


def _called(draft: Draft) -> str:
    if draft.element is None or draft.holds_value:
        return "an item"
    is_read = isinstance(draft.step, Read)  # its text is that day's value, and no name
    label = "" if is_read else label_of(draft.screen, draft.element)
    name = " ".join(short_id(draft.element.resource_id).replace("_", " ").split())
    return f"“{label}”" if label else name or draft.element.class_name.rpartition(".")[2]


def _description(draft: Draft, title: str) -> str:
    verb = verb_of(draft.step.action_type) if isinstance(draft.step, Act) else "read"
    return f"{verb} {_called(draft)} to do the task: {title}"


def _store(
    lesson: Lesson,
    names: Names,
    standing: Standing,
    known: Workflow | None,
    memory: Memory,
    writer: Writer,
) -> Workflow:
    """A `known` workflow takes these very steps, so they may sharpen it but are no new route.

    On their own they could teach less: a name of one word fills one field of two.
    """
    writer.note_values((*lesson.values, *_users_rows(lesson)))
    leaves = [
        _store_step(draft, description, lesson, writer)
        for draft, description in zip(lesson.leaves, names.descriptions, strict=True)
    ]
    new = Workflow(
        id="",
        title=names.title,
        goal=lesson.goal,
        pattern=lesson.pattern,
        steps=_nested(lesson, leaves),
        standing=standing,
    )
    wording = wording_of(new.pattern)
    olds = [w for w in memory.workflows_fitting(lesson.goal) if wording_of(w.pattern) == wording]
    if known and all(merge(old, new, lesson.leaves, memory).new for old in olds):
        best = max(known.standing, standing, key=_STANDINGS.index)
        writer.put_workflow(known := known.model_copy(update={"standing": best}))
        return known
    for old in olds:
        merged = merge(old, new, lesson.leaves, memory)
        is_equal = (old.standing == "unverified") == (standing == "unverified")
        if merged.new is None:
            kept = merged.old if is_equal else old if standing == "unverified" else new
            best = max(old.standing, standing, key=_STANDINGS.index)
            kept = kept.model_copy(update={"id": old.id, "standing": best})
            writer.put_workflow(kept)
            if standing != "unverified":  # the route works, so it outranks any that replaced it
                writer.record_uses([Use(bank="procedural", id=old.id)], passed=True)
            return kept
        if is_equal:  # a run that nothing checked refutes nothing
            new = merged.new
            if merged.old != old:
                writer.put_workflow(merged.old)
    new = new.model_copy(update={"id": _id_for(new, memory)})
    writer.put_workflow(new)
    return new


def _users_rows(lesson: Lesson) -> Iterator[str]:
    """The names of people and files that were picked though the goal does not say them."""
    for draft in lesson.leaves:
        if (
            draft.element
            and draft.screen.page.lists.is_listed(draft.element)
            and not draft.element.editable
        ):
            name = label_of(draft.screen, draft.element)
            if name and not slots_in(draft.step.choices) and personal(name) > 0:
                yield name


def _id_for(workflow: Workflow, memory: Memory) -> str:
    """From its content, but not from its values, which a pack's reader could guess from a hash."""
    body = workflow.without_values().model_dump_json()
    ids = (hashlib.sha256(f"{n}{body}".encode()).hexdigest()[:12] for n in count())
    return next(id for id in ids if not memory.has_workflow(id))


def _store_step(draft: Draft, description: str, lesson: Lesson, writer: Writer) -> Act | Read:
    shown, element, point = draft.shown, draft.element, draft.shown.action.point
    target = None
    if element and not draft.screen.page.is_blank(element):
        target = writer.add_target(draft.screen, element, description, draft.holds_value)
    elif point and not shown.does("scroll", "swipe"):
        try:
            drawn = Target.at(draft.screen, *point)
        except InputError:  # nothing is listed or drawn there, so there is nothing to find again
            return draft.step.model_copy(update={"choices": ()})
        writer.put_target(drawn.model_copy(update={"description": description}))
        target = drawn.id
    step = draft.step.model_copy(update={"target": target})
    if isinstance(step, Act) and shown.after:
        earlier = [d.shown.before for d in takewhile(lambda d: d is not draft, lesson.leaves)]
        transition = Transition.of(
            shown.before, shown.action, shown.after, target, lesson.values, lesson.goal, earlier
        )
        writer.add_transition(transition.model_copy(update={"leads": step.leads}))
    return step
