"""Write what an episode or a demonstration taught into memory, in one transaction."""

from collections.abc import Sequence
from dataclasses import replace

from magnet.device import InputError, Trajectory
from magnet.device.trajectory import overlong_text
from magnet.memory import Memory, Use, Workflow, Writer
from magnet.memory.workflows.workflow import Standing
from magnet.policies.goals.by_name import is_call
from magnet.policies.goals.context import Context
from magnet.policies.goals.tasks import Tasks, tasks_of
from magnet.policies.goals.workflows import fitting
from magnet.policies.learning import credit
from magnet.policies.learning.authoring import Author, Written, for_placement
from magnet.policies.learning.controls import store_controls, users_rows
from magnet.policies.learning.placing import Placement, place
from magnet.policies.learning.tidy import tidy
from magnet.policies.learning.versions import add_version, is_own, with_wordings_of
from magnet.policies.protocol import Decision


def why_not_learnable(trajectory: Trajectory) -> str | None:
    if trajectory.outcome not in ("passed", "unverified"):
        return f"its outcome is {trajectory.outcome}"
    if trajectory.gave_up:
        return "it gave up"
    if problem := overlong_text(step.action for step in trajectory.steps):
        return problem
    return None if tidy(trajectory) else "it has no step that did anything"


def learn_trajectory(
    memory: Memory,
    origin: str,
    trajectory: Trajectory,
    decisions: Sequence[Decision],
    standing: Standing | None,
    author: Author | None = None,
) -> Workflow | None:
    """Returns the workflow that was learned or confirmed, if the steps held anything new.

    A demo has no `decisions`. With no `standing` the episode failed, and only demotes what it used.
    An `author` is a model that may name or rewrite the function. An origin counts once.
    """
    if memory.has(origin):
        return None
    if standing and (problem := overlong_text(step.action for step in trajectory.steps)):
        raise InputError(f"The demo cannot be learned: {problem}.")
    goal, (tasks, trajectory) = trajectory.goal, _understood(trajectory, decisions, memory)
    fits = [one for ways in tasks for one in ways]
    ran = credit.followed(fits, trajectory, decisions, memory) if len(tasks) == 1 else None
    is_recalled = bool(decisions) and all(decision.by == "recall" for decision in decisions)
    placement, written = None, None
    is_known = ran or credit.kept_to_a_file(decisions) or (is_recalled and len(tasks) > 1)
    is_known = is_known or is_call(trajectory.goal)  # It has no wording to be learned under.
    if standing and not is_known and not why_not_learnable(trajectory):
        placement = place(trajectory, standing, memory, is_demo=not decisions)
        is_corrected = _as_new_route(placement, [one.workflow for one in fits], decisions)
        if author and standing != "unverified" and not (is_recalled or is_corrected):
            written = for_placement(author, placement, trajectory, memory)
    with memory.writing(origin) as writer:
        if not writer.is_new:
            return None
        if standing in ("checked", "vouched"):
            credit.note_pass(replace(trajectory, goal=goal), decisions, standing, fits, writer)
        if standing != "unverified":
            uses = (use for decision in decisions for use in decision.uses)
            writer.record_uses(uses, passed=standing is not None)
        if ran and standing in ("checked", "vouched"):
            credit.name_controls(ran.workflow, trajectory, decisions, writer)
            credit.promote(ran, trajectory, standing, memory, writer)
        if ran and author and standing is None and trajectory.outcome == "failed":
            credit.hold_for_revision(ran.workflow, memory, writer)
        if placement and standing:
            return _store(placement, written, trajectory, standing, memory, writer)
    return None


def _understood(
    trajectory: Trajectory, decisions: Sequence[Decision], memory: Memory
) -> tuple[Tasks, Trajectory]:
    """The known tasks that the goal asks for, and the trajectory to learn from.

    A run's paraphrased goal is restated in the wording that it matched. A demo keeps its own goal.
    """
    goal, first = trajectory.goal, trajectory.steps[0].screen if trajectory.steps else None
    context = Context.of(goal, trajectory.now, first)
    if (exact := fitting(memory.workflows_fitting(goal), goal, context)) or not decisions:
        return (exact,), trajectory
    try:
        tasks = tasks_of(memory, goal, context)
    except InputError:  # it names a function of the user's folder, which is not at hand here
        return (), trajectory
    followed = {decision.workflow for decision in decisions}
    ways = (one for one in tasks[0] if one.workflow.id in followed) if len(tasks) == 1 else ()
    restated = next((one.restated(context) for one in ways), None)
    return tasks, replace(trajectory, goal=restated or goal)


def _store(
    placement: Placement,
    written: Written | None,
    trajectory: Trajectory,
    standing: Standing,
    memory: Memory,
    writer: Writer,
) -> Workflow | None:
    lesson, candidate, old = placement.lesson, placement.candidate, placement.old
    writer.note_values((*lesson.values, *users_rows(lesson)))
    if candidate is None:
        return old and _confirmed(old, trajectory, standing, memory, writer)
    if written and written.workflow.author == "synthesiser":  # the model only named and worded it
        candidate.workflow, written = written.workflow, None
    targets = store_controls(candidate, standing, writer)
    new = candidate.workflow.with_targets(targets)
    if old:
        new = with_wordings_of(old, new)
        is_approved = old.source == new.source and not old.review
        new = new.model_copy(update={"id": old.id, "review": None if is_approved else new.review})
        if placement.corrects:
            writer.drop_recordings(old.id)
    kept = add_version(new, memory, writer)
    writer.add_recording(kept.id, trajectory)
    if old:
        _note_use(kept, standing, writer)
    if written is None:
        return kept
    revised = written.store(targets, memory, writer)
    return kept if kept.is_complete else revised


def _as_new_route(
    placement: Placement, known: Sequence[Workflow], decisions: Sequence[Decision]
) -> bool:
    """Whether the run only found a new way for a function that recall began, with the same
    parameters. It takes over that one's wordings, so a model would have nothing to add."""
    begun = {decision.workflow for decision in decisions if decision.by == "recall"}
    old, new = next((w for w in known if w.id in begun), None), placement.candidate
    if not (old and new and old.is_complete and new.workflow.is_complete):
        return False
    if (
        old.name != new.workflow.name
        or old.function.types.keys() != new.workflow.function.types.keys()
    ):
        return False
    new.workflow = with_wordings_of(old, new.workflow)
    return True


def _confirmed(
    old: Workflow, trajectory: Trajectory, standing: Standing, memory: Memory, writer: Writer
) -> Workflow:
    """Credit `old` with a trajectory that it replays already, and raise its standing to match.

    One on trial stays so: only its own runs can end a trial.
    """
    if not is_own(old, memory) or (standing == "unverified" and old.outranks(standing)):
        return old
    if not old.outranks(standing) and old.standing != "trial":
        old = old.model_copy(update={"standing": standing})
    writer.put_workflow(old)
    writer.add_recording(old.id, trajectory)
    _note_use(old, standing, writer)
    return old


def _note_use(workflow: Workflow, standing: Standing, writer: Writer) -> None:
    """The route works, so it outranks any that replaced it."""
    if standing != "unverified":
        writer.record_uses([Use(bank="procedural", id=workflow.id)], passed=True)
