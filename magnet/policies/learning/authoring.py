"""Let a model write a function, or revise one. What it writes goes through the shared check."""

import ast
from collections.abc import Callable, Sequence
from typing import Protocol

from magnet.device import Action, InputError, Step, Trajectory
from magnet.memory import Memory, Workflow
from magnet.memory.workflows.pattern import slots_of
from magnet.memory.workflows.source import SourceError, read_function, split_functions
from magnet.policies.learning.checking import check
from magnet.policies.learning.tidy import tidy
from magnet.policies.recall.knowledge import Knowledge
from magnet.policies.recall.policy import fit_of

_DONE = Action(action_type="status", goal_status="complete")


class Author(Protocol):
    def write(
        self,
        recordings: Sequence[Trajectory],
        draft: Workflow,
        objection: Callable[[str], str | None],
    ) -> str | None:
        """A source to which there is no objection, in one call or with one correction."""


def authored(
    author: Author, draft: Workflow, recordings: Sequence[Trajectory], memory: Knowledge
) -> Workflow | str:
    """The model's version of a draft, on trial, or why there is none.

    Where it kept the body of a draft that needed nothing, it has only named and worded that.
    """
    objections: list[str] = []

    def objection(source: str) -> str | None:
        try:
            why = check(_adopted(draft, source, recordings), memory, recordings)
        except SourceError as error:
            why = str(error)
        objections.extend(filter(None, [why]))
        return why

    source = author.write([_essence(recording) for recording in recordings], draft, objection)
    if source is None:
        return objections[-1] if objections else "the model gave no function"
    workflow = _adopted(draft, source, recordings)
    if draft.is_complete and _body(workflow) == _body(draft):
        return workflow.model_copy(update={"standing": draft.standing, "author": draft.author})
    return workflow


def improve(memory: Memory, id: str, author: Author) -> Workflow:
    """Add a model's function for a workflow's recordings. It displaces only one that is on trial."""
    old, recordings = memory.workflow(id), memory.recordings(id)
    if not recordings:
        raise InputError(
            f"Workflow {id} has no recordings to check a new version against. Show the task again "
            "with `magnet record`, or change it yourself with `magnet memory edit`."
        )
    written = authored(author, old, recordings, memory)
    if isinstance(written, str):
        raise InputError(f"Workflow {id} was left as it is: {written.rstrip('.')}.")
    if old.outranks(written.standing):
        written = written.model_copy(update={"id": f"{id[:10]}-m"})
    is_new = not memory.has_workflow(written.id)
    with memory.writing(f"a model's version of {id}") as writer:
        stored = writer.add_version(written)
        for recording in recordings if is_new else ():
            writer.add_recording(stored.id, recording)
    return stored


def _adopted(draft: Workflow, reply: str, recordings: Sequence[Trajectory]) -> Workflow:
    """A model may type only the secrets that the draft did. Its examples come from the goals."""
    functions = split_functions(reply)
    source = functions[0][1] if len(functions) == 1 else reply
    read_function(source)
    update = {"standing": "trial", "author": "model", "review": None, "passes": (), "examples": {}}
    workflow = draft.rewritten(source).model_copy(update=update)
    if draft.standing == "unverified":
        workflow = workflow.model_copy(update={"standing": "unverified"})
    examples: dict[str, str] = {}
    for recording in recordings:
        today = recording.now and recording.now.date()
        lenient = workflow.model_copy(
            update={"examples": dict.fromkeys(_names(workflow), recording.goal)}
        )
        if found := fit_of(workflow, recording.goal, today) or fit_of(
            lenient, recording.goal, today
        ):
            for values in (found.fit.values, *found.fit.items):
                examples |= {
                    n: max(text, examples.get(n, ""), key=len) for n, text in values.items()
                }
    return workflow.model_copy(update={"examples": examples})


def _names(workflow: Workflow) -> list[str]:
    return [slot.name for pattern in workflow.patterns for slot in slots_of(pattern)]


def _body(workflow: Workflow) -> str:
    """Its types and statements, whatever it and its parameters are called."""
    (function,) = (n for n in ast.parse(workflow.source).body if isinstance(n, ast.FunctionDef))
    names = {arg.arg: f"_{number}" for number, arg in enumerate(function.args.args)}
    statements = function.body[bool(ast.get_docstring(function)) :]
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
    return "\n".join(map(ast.dump, statements))


def _essence(recording: Trajectory) -> Trajectory:
    """The steps that mattered, after the screens that were scrolled past on the way to each."""
    shown, steps = tidy(recording), []
    for step in shown:
        scroll = Action(action_type="scroll", direction=step.scrolled or "down")
        steps += [*(Step(screen, scroll) for screen in step.passed), Step(step.before, step.action)]
    steps += [Step(step.after, _DONE) for step in shown[-1:] if step.after]
    return Trajectory(recording.goal, tuple(steps), recording.outcome, recording.now)
