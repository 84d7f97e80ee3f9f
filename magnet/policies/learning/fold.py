"""Write what an episode or a demonstration taught into memory, in one transaction."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import count

from magnet.device import Trajectory
from magnet.memory import Memory, Transition, Use, Workflow, Writer
from magnet.memory.store.writer import fingerprint
from magnet.memory.targets.descriptions import verb_of
from magnet.memory.targets.labels import personal
from magnet.memory.targets.traits import label_of
from magnet.memory.workflows.workflow import Standing
from magnet.policies.learning.authoring import Author, authored
from magnet.policies.learning.candidates import Candidate
from magnet.policies.learning.draft import Draft
from magnet.policies.learning.placing import Placement, is_own, place
from magnet.policies.learning.study import Lesson
from magnet.policies.learning.tidy import tidy
from magnet.policies.learning.writing import called
from magnet.policies.protocol import Decision
from magnet.policies.recall.policy import Fitting, fit_of, fitting

_PASSES_ON_TRIAL = 2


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
    author: Author | None = None,
) -> Workflow | None:
    """Returns the workflow that was learned or confirmed, if the steps held anything new.

    With no `standing` the episode failed, and only demotes what it used. An origin counts once.
    """
    if memory.has(origin):
        return None
    goal, today = trajectory.goal, trajectory.now and trajectory.now.date()
    fits = fitting(memory.workflows_fitting(goal), goal, today)
    ran = _replayed(fits, decisions)
    placement, written = None, None
    if standing and not ran and not why_not_learnable(trajectory):
        placement = place(trajectory, standing, memory, is_demo=not decisions)
        if author and standing != "unverified":
            written = _by_model(author, placement, trajectory, memory)
    with memory.writing(origin) as writer:
        if not writer.is_new:
            return None
        if standing in ("checked", "vouched"):
            _note_pass(trajectory, decisions, standing, fits, writer)
        if standing != "unverified":
            uses = (use for decision in decisions for use in decision.uses)
            writer.record_uses(uses, passed=standing is not None)
        if ran and standing in ("checked", "vouched"):
            _credit(ran, trajectory, decisions, standing, memory, writer)
        if placement and standing:
            return _store(placement, written, trajectory, standing, memory, writer)
    return None


def _replayed(fits: Sequence[Fitting], decisions: Sequence[Decision]) -> Fitting | None:
    """The workflow that took every step, along a route that memory already holds."""
    is_recalled = all(decision.by == "recall" for decision in decisions)
    if not decisions or not is_recalled or any(u.stale for d in decisions for u in d.uses):
        return None
    last = decisions[-1].workflow
    return next((one for one in fits if last in (one.workflow.id, None)), None)


def _note_pass(
    trajectory: Trajectory,
    decisions: Sequence[Decision],
    standing: Standing,
    fits: Sequence[Fitting],
    writer: Writer,
) -> None:
    writer.note_goal(trajectory.goal)
    writer.note_values(step.action.text for step in trajectory.steps if step.action.text)
    writer.note_values(text for one in fits for text in one.fit.texts)
    for repair in (decision.repair for decision in decisions if decision.repair):
        writer.repair(repair)
        if standing == "checked":
            writer.unvouch(repair.target)


def _credit(
    ran: Fitting,
    trajectory: Trajectory,
    decisions: Sequence[Decision],
    standing: Standing,
    memory: Memory,
    writer: Writer,
) -> None:
    """A function ends its trial by passing twice with different arguments, if it takes any.

    The controls that it found by name become targets, so that it can follow them in a redesign.
    """
    workflow = memory.workflow(ran.workflow.id) if is_own(ran.workflow, memory) else ran.workflow
    constants = {site.line: site.constants[:1] for site in workflow.function.sites}
    for step, decision in zip(trajectory.steps, decisions, strict=False):
        element = step.screen.at(step.action.point) if step.action.point else None
        name = label_of(step.screen, element) if element else ""
        if (
            element
            and decision.line not in workflow.cues
            and name in constants.get(decision.line or 0, ())
        ):
            writer.add_target(step.screen, element, f"{verb_of(step.action.action_type)} “{name}”")
    update: dict[str, object] = {"standing": standing} if standing == "vouched" else {}
    if workflow.standing == "trial" and not update:
        arguments = _short_hash(repr(ran.fit.texts or len(workflow.passes)))
        update["passes"] = passes = tuple(dict.fromkeys((*workflow.passes, arguments)))
        update["standing"] = "checked" if len(passes) >= _PASSES_ON_TRIAL else "trial"
    if is_own(workflow, memory) and workflow.model_copy(update=update) != workflow:
        writer.put_workflow(workflow.model_copy(update=update))


def _by_model(
    author: Author, placement: Placement, trajectory: Trajectory, memory: Memory
) -> Workflow | None:
    """A model's own function for this goal is revised, and else the synthesiser's is rewritten."""
    if placement.candidate is None:
        return None
    goal, today = trajectory.goal, trajectory.now and trajectory.now.date()
    own = (
        w for w in memory.workflows_fitting(goal) if w.author == "model" and fit_of(w, goal, today)
    )
    draft = next((w for w in own if is_own(w, memory)), None) or placement.candidate.workflow
    old = draft.id or (placement.old.id if placement.old and not placement.corrects else "")
    written = authored(author, draft, [*memory.recordings(old), trajectory], placement.candidate)
    return None if isinstance(written, str) else written


def _store(
    placement: Placement,
    written: Workflow | None,
    trajectory: Trajectory,
    standing: Standing,
    memory: Memory,
    writer: Writer,
) -> Workflow | None:
    lesson, candidate, old = placement.lesson, placement.candidate, placement.old
    writer.note_values((*lesson.values, *_users_rows(lesson)))
    if candidate is None:
        if old and is_own(old, memory):
            is_raised = not old.outranks(standing) and (
                old.standing != "trial" or standing == "vouched"
            )
            writer.put_workflow(
                old := old.model_copy(update={"standing": standing} if is_raised else {})
            )
            _confirm(old, trajectory, standing, writer)
        return old
    if (
        written and written.author == "synthesiser" and not written.id
    ):  # it only named and worded it
        candidate.workflow, written = written, None
    targets = _store_targets(candidate, standing, writer)
    new = candidate.workflow.with_targets(targets)
    if old and old.source == new.source and not old.review:  # the user has approved it
        new = new.model_copy(update={"review": None})
    if placement.corrects and old:
        writer.drop_recordings(old.id)
    kept = _add(new.model_copy(update={"id": old.id if old else ""}), memory, writer)
    _confirm(kept, trajectory, standing if old else None, writer)
    if written is None:
        return kept
    is_revision = bool(written.id) and not memory.workflow(written.id).outranks("trial")
    earlier = memory.recordings(written.id or kept.id) if not is_revision else [trajectory]
    revised = written.with_targets(targets).model_copy(update={"id": written.id * is_revision})
    revised = _add(revised, memory, writer)
    for recording in earlier:
        writer.add_recording(revised.id, recording)
    return kept if kept.is_complete else revised


def _confirm(
    workflow: Workflow, trajectory: Trajectory, standing: Standing | None, writer: Writer
) -> None:
    writer.add_recording(workflow.id, trajectory)
    if standing in ("checked", "vouched"):  # the route works, so it outranks any that replaced it
        writer.record_uses([Use(bank="procedural", id=workflow.id)], passed=True)


def _add(workflow: Workflow, memory: Memory, writer: Writer) -> Workflow:
    """As a new workflow or its next version, unless it runs just as the present one does."""
    if not workflow.id:
        ids = (_short_hash(f"{n}{workflow.source}") for n in count())
        return writer.add_version(
            workflow.model_copy(update={"id": next(i for i in ids if not memory.has_workflow(i))})
        )
    old = memory.workflow(workflow.id)
    if (old.source, old.cues, old.review, old.examples) != (
        workflow.source,
        workflow.cues,
        workflow.review,
        workflow.examples,
    ):
        return writer.add_version(workflow)
    writer.put_workflow(old := old.model_copy(update={"standing": workflow.standing}))
    return old


def _store_targets(candidate: Candidate, standing: Standing, writer: Writer) -> dict[str, str]:
    """The stored id of each of its targets. What each step did is kept as a transition."""
    lesson, title, stored = candidate.lesson, candidate.workflow.title, {}
    for key, draft in candidate.drafts.items():
        verb = "read" if draft.verb in ("read", "rows") else verb_of(draft.shown.action.action_type)
        name = "an item" if draft.holds_value else f"“{called(draft)}”"
        description, target = f"{verb} {name} to do the task: {title}", candidate.targets[key]
        if draft.element and not draft.screen.page.is_blank(draft.element):
            is_verified = standing != "unverified"
            stored[key] = writer.add_target(
                draft.screen, draft.element, description, draft.holds_value, is_verified=is_verified
            )
        else:
            stored[key] = fingerprint(target.variants[0].look)
            variant = target.variants[0].model_copy(update={"id": stored[key]})
            writer.put_target(
                target.model_copy(
                    update={"id": stored[key], "description": description, "variants": (variant,)}
                )
            )
    touched = {
        id(draft.shown): stored[key] for key, draft in candidate.drafts.items() if _acts(draft)
    }
    screens = [draft.shown.before for draft in lesson.calls]
    for at, draft in enumerate(lesson.calls):
        if _acts(draft) and (after := draft.shown.after):
            shown, earlier = draft.shown, screens[:at]
            transition = Transition.of(
                shown.before,
                shown.action,
                after,
                touched.get(id(shown)),
                lesson.values,
                lesson.goal,
                earlier,
            )
            writer.add_transition(transition.model_copy(update={"leads": draft.cue.leads}))
    return stored


def _acts(draft: Draft) -> bool:
    return draft.verb not in ("read", "rows", "expect") and not draft.shown.does("wait")


def _users_rows(lesson: Lesson) -> Iterator[str]:
    """The names of people and files that were picked though the goal does not say them."""
    for draft in lesson.calls:
        element = draft.element
        if element and not element.editable and draft.screen.page.lists.is_listed(element):
            name = label_of(draft.screen, element)
            if name and not draft.picked_by and personal(name) > 0:
                yield name


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
