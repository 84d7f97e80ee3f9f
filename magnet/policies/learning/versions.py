"""Add a version to a workflow, and keep what the last one could be asked."""

import ast
import hashlib
import re
from contextlib import suppress
from itertools import count

from magnet.memory import Memory, Workflow, Writer
from magnet.memory.workflows.pattern import Items, Pattern, slots_of
from magnet.memory.workflows.source import SourceError
from magnet.memory.workflows.values import quoted
from magnet.policies.learning.agreement import wording_of

_HOW_IT_RUNS = {"source", "cues", "review", "examples"}


def is_own(workflow: Workflow, memory: Memory) -> bool:
    """Whether it is stored, and not read from the user's folder at each start."""
    return bool(memory.versions(workflow.id))


def add_version(workflow: Workflow, memory: Memory, writer: Writer) -> Workflow:
    """With no id it is a new workflow. One that runs just as the present version adds none."""
    if not workflow.id:
        ids = (short_hash(f"{number}{workflow.source}") for number in count())
        unused = next(id for id in ids if not memory.has_workflow(id))
        return writer.add_version(workflow.model_copy(update={"id": unused}))
    old = memory.workflow(workflow.id)
    if any(getattr(old, field) != getattr(workflow, field) for field in _HOW_IT_RUNS):
        return writer.add_version(workflow)
    writer.put_workflow(old := old.model_copy(update={"standing": workflow.standing}))
    return old


def with_wordings_of(old: Workflow, new: Workflow) -> Workflow:
    """The synthesiser writes one wording. Those that a model gave the old version stay."""
    shared = [wording_of(pattern) == wording_of(new.patterns[0]) for pattern in old.patterns]
    if all(shared) or not any(shared):
        return new
    theirs, ours = _parameters(old.patterns[shared.index(True)]), _parameters(new.patterns[0])
    names = dict(zip(theirs, ours, strict=True))
    others = [
        re.sub(r"(?<=\{)\w+(?=[}:])", lambda name: names.get(name[0], name[0]), wording)
        for (_, wording), is_shared in zip(old.function.wordings, shared, strict=True)
        if not is_shared
    ]
    with suppress(SourceError):  # they may speak of a parameter that is gone
        return new.rewritten(_with_docstring(new.source, [new.function.wordings[0][1], *others]))
    return new


def add_wording(workflow: Workflow, wording: str, memory: Memory) -> Workflow:
    """As a new version, so that it can be rolled back."""
    wordings = [*(text for _, text in workflow.function.wordings), wording]
    new = workflow.rewritten(_with_docstring(workflow.source, wordings))
    with memory.writing(
        f"a wording that you confirmed for {workflow.id} ({short_hash(wording)})"
    ) as writer:
        return add_version(new, memory, writer)


def definition(source: str) -> ast.FunctionDef:
    return next(node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef))


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _parameters(pattern: Pattern) -> list[str]:
    lists = [part.name for part in pattern if isinstance(part, Items)]
    return [*lists, *(slot.name for slot in slots_of(pattern))]


def _with_docstring(source: str, wordings: list[str]) -> str:
    old, lines = definition(source).body[0], source.split("\n")
    margin = lines[old.lineno - 1][: old.col_offset]
    spelled = "".join(f"{quoted(text)[1:-1]}\n{margin}" for text in wordings)
    lines[old.lineno - 1 : old.end_lineno] = [f'{margin}"""{spelled}"""']
    return "\n".join(lines)
