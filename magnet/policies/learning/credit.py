"""What a run earns the workflow that took its steps: repairs, standing, or a revision."""

from collections.abc import Sequence

from magnet.device import Trajectory
from magnet.memory import Memory, Workflow, Writer
from magnet.memory.store.written import PREFIX
from magnet.memory.targets.descriptions import verb_of
from magnet.memory.targets.traits import label_of
from magnet.memory.workflows.workflow import Standing
from magnet.policies.goals.workflows import Fitting
from magnet.policies.learning.checking import replay
from magnet.policies.learning.versions import is_own, short_hash
from magnet.policies.protocol import Decision

_PASSES_ON_TRIAL = 2
_FAILED = "its last run on trial failed"


def followed(
    fits: Sequence[Fitting], trajectory: Trajectory, decisions: Sequence[Decision], memory: Memory
) -> Fitting | None:
    """The workflow that the run kept to, along a route that memory already holds.

    Others may have filled the holes that its author left on purpose, or confirmed the steps of
    one on trial by taking them.
    """
    if not decisions or any(use.stale for decision in decisions for use in decision.uses):
        return None
    last = next((decision.workflow for decision in reversed(decisions) if decision.workflow), None)
    one = next((one for one in fits if last in (one.workflow.id, None)), None)
    helped = [decision for decision in decisions if decision.by != "recall"]
    if one is None or not helped:
        return one
    workflow = one.workflow
    if workflow.author != "synthesiser" and all(decision.subgoal for decision in helped):
        return one
    is_on_trial = last is not None and workflow.standing == "trial"
    return one if is_on_trial and replay(workflow, trajectory, memory).kind == "replays" else None


def kept_to_a_file(decisions: Sequence[Decision]) -> bool:
    """A function in the user's folder is not copied, even into a memory opened without it."""
    own = [decision for decision in decisions if not decision.subgoal]
    return bool(own) and all((decision.workflow or "").startswith(PREFIX) for decision in own)


def note_pass(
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


def name_controls(
    workflow: Workflow, trajectory: Trajectory, decisions: Sequence[Decision], writer: Writer
) -> None:
    """The controls that it found by name become targets, to be followed in a redesign."""
    sites = (site for site in workflow.function.sites if site.line not in workflow.cues)
    named = {(site.line, name) for site in sites for name in site.constants[:1]}
    targets = []
    for step, decision in zip(trajectory.steps, decisions, strict=False):
        element = step.screen.at(step.action.point) if step.action.point else None
        if element and (decision.line, name := label_of(step.screen, element)) in named:
            description = f"{verb_of(step.action.action_type)} “{name}”"
            targets.append(writer.add_target(step.screen, element, description))
    writer.link_targets(workflow.id, targets)


def promote(
    ran: Fitting, trajectory: Trajectory, standing: Standing, memory: Memory, writer: Writer
) -> None:
    """A function ends its trial by passing twice with different arguments, if it takes any.

    Those passes join its recordings, so that no revision loses what it could do.
    """
    if not is_own(ran.workflow, memory):
        return
    workflow = memory.workflow(ran.workflow.id)
    if workflow.standing == "trial":
        arguments = short_hash(repr(ran.fit.texts or len(workflow.passes)))
        if arguments in workflow.passes:
            return
        passes = (*workflow.passes, arguments)
        earned = standing if len(passes) >= _PASSES_ON_TRIAL else "trial"
        writer.put_workflow(workflow.model_copy(update={"passes": passes, "standing": earned}))
        if not replay(workflow, trajectory, memory).rejects:
            writer.add_recording(workflow.id, trajectory)
    elif standing == "vouched" != workflow.standing:
        writer.put_workflow(workflow.model_copy(update={"standing": standing}))


def hold_for_revision(workflow: Workflow, memory: Memory, writer: Writer) -> None:
    """One that failed on trial leaves the next run to the model, which can then revise it."""
    if workflow.standing == "trial" and is_own(workflow, memory):
        writer.put_workflow(workflow.model_copy(update={"review": _FAILED, "passes": ()}))
