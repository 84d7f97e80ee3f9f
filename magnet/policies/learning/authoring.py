"""Let a model write a function, or revise one. What it writes goes through the shared check."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, count
from typing import NamedTuple, Protocol

from magnet.device import Action, InputError, Step, Trajectory
from magnet.device.action import SECRET
from magnet.device.page.text import words
from magnet.memory import Memory, Workflow, Writer, lexicon
from magnet.memory.workflows.pattern import Pattern, slots_of
from magnet.memory.workflows.source import SourceError, read_function, split_functions
from magnet.policies.learning.checking import check, fit_of_recording, replay
from magnet.policies.learning.placing import Placement
from magnet.policies.learning.tidy import tidy
from magnet.policies.learning.versions import add_version, definition, is_own
from magnet.policies.recall.knowledge import Knowledge

_DONE = Action(action_type="status", goal_status="complete")
_GRAVEST = ("deletes", "pays")


class Author(Protocol):
    def write(
        self,
        recordings: Sequence[Trajectory],
        draft: Workflow,
        objection: Callable[[str], str | None],
    ) -> str | None:
        """A source to which there is no objection, in one call or with one correction."""


class Written(NamedTuple):
    """A model's function, with its draft's id, and the recordings that it was checked against."""

    workflow: Workflow
    recordings: Sequence[Trajectory]

    def store(self, targets: Mapping[str, str], memory: Memory, writer: Writer) -> Workflow:
        """As its draft's next version, or beside a draft of a higher standing."""
        new = self.workflow.with_targets(targets)
        if new.id and memory.workflow(new.id).outranks(new.standing):
            new = new.model_copy(update={"id": ""})
        stored = add_version(new, memory, writer)
        writer.clear_failures(stored.id)
        writer.drop_recordings(stored.id)
        for recording in self.recordings:
            writer.add_recording(stored.id, recording)
        return stored


def for_placement(
    author: Author, placement: Placement, trajectory: Trajectory, memory: Memory
) -> Written | None:
    """A model's own function for this goal is revised, and else the synthesiser's is rewritten.

    No call is spent on a trajectory that a function in memory explains already.
    """
    candidate, old = placement.candidate, placement.old
    own = _by_a_model(trajectory, memory)
    if candidate is None or (old and old.is_complete and candidate.workflow.is_complete):
        return None
    if any(w.is_complete and replay(w, trajectory, memory).kind == "replays" for w in own):
        return None
    draft = own[0] if own else candidate.workflow
    earlier = draft.id or (old.id if old and not placement.corrects else "")
    written = _authored(author, draft, [*memory.recordings(earlier), trajectory], candidate)
    return None if isinstance(written, str) else written


def improve(memory: Memory, id: str, author: Author) -> Workflow:
    """Add a model's function for a workflow's recordings. It displaces only one on trial."""
    draft, recordings = memory.workflow(id), memory.recordings(id)
    if not recordings:
        raise InputError(
            f"Workflow {id} has no recordings to check a new version against. Show the task again "
            "with `magnet record`, or change it yourself with `magnet memory edit`."
        )
    if draft.outranks("trial"):
        own = _by_a_model(recordings[-1], memory)
        draft = next((workflow for workflow in own if workflow.standing == "trial"), draft)
    written = _authored(author, draft, _distinct(memory.recordings(draft.id), recordings), memory)
    if isinstance(written, str):
        raise InputError(f"Workflow {id} was left as it is: {written.rstrip('.')}.")
    new = written.workflow
    if new.function.signature != draft.function.signature and _is_called(draft, memory):
        written = written._replace(workflow=_on_trial(new).model_copy(update={"id": ""}))
    with memory.writing(f"a model's version of {id}") as writer:
        return written.store({}, memory, writer)


def _authored(
    author: Author, draft: Workflow, recordings: Sequence[Trajectory], memory: Knowledge
) -> Written | str:
    """The model's version of a draft, or why there is none."""
    objections = ["the model gave no function"]

    def objection(source: str) -> str | None:
        try:
            why = check(_adopted(draft, source, recordings, memory), memory, recordings)
        except SourceError as error:
            why = str(error)
        objections.extend(filter(None, [why]))
        return why

    source = author.write([_essence(recording) for recording in recordings], draft, objection)
    if source is None:
        return objections[-1]
    return Written(_adopted(draft, source, recordings, memory), recordings)


def _adopted(
    draft: Workflow, reply: str, recordings: Sequence[Trajectory], memory: Knowledge
) -> Workflow:
    """On trial, unless it has only named and worded a draft that needed nothing."""
    functions = split_functions(reply)
    source = functions[0][1] if len(functions) == 1 else reply
    _refuse_secrets(source, draft, recordings)
    workflow = draft.rewritten(_with_free_name(source, draft, recordings[-1], memory))
    _refuse_other_deeds(workflow, draft)
    workflow = workflow.model_copy(update={"examples": _examples(workflow, recordings)})
    if _statements(workflow) != _statements(draft):
        return _on_trial(workflow)
    if draft.review and draft.author == "synthesiser" and lexicon.conditions(draft.wording):
        raise SourceError(1, f"it does just what the draft does, and {draft.review}")
    return workflow if draft.is_complete else _on_trial(workflow)


def _on_trial(workflow: Workflow) -> Workflow:
    """A model's word does not verify a run that nothing checked."""
    standing = "unverified" if workflow.standing == "unverified" else "trial"
    update = {"standing": standing, "author": "model", "review": None, "passes": ()}
    return workflow.model_copy(update=update)


def _refuse_secrets(source: str, draft: Workflow, recordings: Sequence[Trajectory]) -> None:
    """Recall refuses these too, but a replay may never reach the line."""
    offered = {*draft.secrets, *(name for r in recordings for name in SECRET.findall(r.goal))}
    for site in read_function(source).sites:
        if site.function == "secret" and offered.isdisjoint(site.constants):
            raise SourceError(site.line, "it may type only the secrets that the draft does")


def _refuse_other_deeds(workflow: Workflow, draft: Workflow) -> None:
    """No replay tries a further wording. "Archive {name}" must not come to delete."""

    def deed(pattern: Pattern) -> tuple[str | None, set[bool]]:
        said = " ".join(part for part in pattern if isinstance(part, str))
        effect, states = lexicon.irreversible(said), set(map(lexicon.state_of, words(said)))
        return effect if effect in _GRAVEST else None, {one for one in states if one is not None}

    known = [deed(pattern) for pattern in draft.patterns]
    done: set[str | None] = {effect for effect, _ in known}
    done |= {cue.irreversible for cue in draft.cues.values() if cue.irreversible}
    for (line, wording), pattern in zip(workflow.function.wordings, workflow.patterns, strict=True):
        effect, states = deed(pattern)
        is_opposite = all(states and theirs and states.isdisjoint(theirs) for _, theirs in known)
        if known and (effect not in done or is_opposite):
            problem = f"“{wording}” may ask for something else than “{draft.wording}” does"
            raise SourceError(line, f"{problem}. Leave that wording out")


def _with_free_name(source: str, draft: Workflow, shown: Trajectory, memory: Knowledge) -> str:
    """Under another task's name, it would be called in place of that."""

    def is_free(name: str) -> bool:
        return name == draft.name or all(
            fit_of_recording(w, shown) for w in memory.workflows_named(name)
        )

    wanted = read_function(source).name
    name = next(filter(is_free, chain([wanted], (f"{wanted}_{n}" for n in count(2)))))
    return re.sub(rf"(?m)^def\s+{wanted}\b", f"def {name}", source, count=1)


def _examples(workflow: Workflow, recordings: Sequence[Trajectory]) -> dict[str, str]:
    """The longest value of each parameter. One with commas fits only given such an example."""
    examples: dict[str, str] = {}
    names = [slot.name for pattern in workflow.patterns for slot in slots_of(pattern)]
    strict = workflow.model_copy(update={"examples": {}})
    for recording in recordings:
        lenient = workflow.model_copy(update={"examples": dict.fromkeys(names, recording.goal)})
        if found := fit_of_recording(strict, recording) or fit_of_recording(lenient, recording):
            for values in (found.fit.values, *found.fit.items):
                for name, text in values.items():
                    examples[name] = max(text, examples.get(name, ""), key=len)
    return examples


def _statements(workflow: Workflow) -> list[str]:
    """What it does, whatever it and its parameters are called."""
    function = definition(workflow.source)
    names = {arg.arg: f"_{number}" for number, arg in enumerate(function.args.args)}
    statements = function.body[bool(ast.get_docstring(function)) :]
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
    return [ast.dump(statement) for statement in statements]


def _by_a_model(shown: Trajectory, memory: Memory) -> list[Workflow]:
    """The stored functions that a model wrote for this goal, those on trial first."""
    kin = memory.workflows_fitting(shown.goal)
    own = (w for w in kin if w.author == "model" and w.standing != "unverified")
    fits = (
        workflow
        for workflow in own
        if fit_of_recording(workflow, shown) and is_own(workflow, memory)
    )
    return sorted(fits, key=lambda workflow: workflow.standing != "trial")


def _is_called(workflow: Workflow, memory: Memory) -> bool:
    sites = (site for other in memory.workflows() for site in other.function.sites)
    return any(site.function == workflow.name for site in sites)


def _distinct(*groups: Sequence[Trajectory]) -> list[Trajectory]:
    keyed = {(r.goal, *(str(step.action) for step in r.steps)): r for r in chain(*groups)}
    return list(keyed.values())


def _essence(recording: Trajectory) -> Trajectory:
    """The steps that mattered, after the screens that were scrolled past on the way to each."""
    shown, steps = tidy(recording), []
    for step in shown:
        scroll = Action(action_type="scroll", direction=step.scrolled or "down")
        steps += [*(Step(screen, scroll) for screen in step.passed), Step(step.before, step.action)]
    steps += [Step(step.after, _DONE) for step in shown[-1:] if step.after]
    return Trajectory(recording.goal, tuple(steps), recording.outcome, recording.now)
