"""Add a version to a workflow, and keep what the last one could be asked."""

import ast
import hashlib
import re
from contextlib import suppress
from itertools import compress, count

from magnet.memory import Memory, Workflow, Writer
from magnet.memory.workflows.pattern import Items, Pattern, slots_of
from magnet.memory.workflows.source import SourceError
from magnet.memory.workflows.values import quoted
from magnet.policies.learning.agreement import wording_of

_HOW_IT_RUNS = {"source", "cues", "review", "examples"}
_SLOT = re.compile(r"(?<=\{)\w+(?=[}:])")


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
    shared = _shared(old, new)
    if all(shared) or not any(shared):
        return new
    names = {theirs: ours for ours, theirs in _old_names(old, new).items()}
    others = [
        _SLOT.sub(lambda name: names.get(name[0], name[0]), wording)
        for (_, wording), is_shared in zip(old.function.wordings, shared, strict=True)
        if not is_shared
    ]
    with suppress(SourceError):  # they may speak of a parameter that is gone
        return new.rewritten(_with_docstring(new.source, [new.function.wordings[0][1], *others]))
    return new


def with_names_of(old: Workflow, new: Workflow) -> Workflow:
    """The synthesiser names parameters after fields, but callers know them by the old names."""
    names, tree = _old_names(old, new), definition(new.source)
    used = [node for node in ast.walk(tree) if isinstance(node, ast.Name | ast.arg)]
    spelled = [(node, node.id if isinstance(node, ast.Name) else node.arg) for node in used]
    if {name for _, name in spelled if name not in names} & set(names.values()):
        return new
    lines = [line.encode() for line in new.source.split("\n")]  # columns count bytes
    for node, name in sorted(spelled, key=lambda pair: -pair[0].col_offset):
        line, at = lines[node.lineno - 1], node.col_offset
        renamed = line[at:].replace(name.encode(), names.get(name, name).encode(), 1)
        lines[node.lineno - 1] = line[:at] + renamed
    doc = tree.body[0].lineno - 1
    lines[doc] = _SLOT.sub(lambda name: names.get(name[0], name[0]), lines[doc].decode()).encode()
    examples = {names.get(name, name): text for name, text in new.examples.items()}
    kept = {"source": b"\n".join(lines).decode(), "examples": examples}
    return new.model_copy(update=kept)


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


def _shared(old: Workflow, new: Workflow) -> list[bool]:
    return [wording_of(pattern) == wording_of(new.patterns[0]) for pattern in old.patterns]


def _old_names(old: Workflow, new: Workflow) -> dict[str, str]:
    """For each of the new one's parameters, by their places in the wording that both have."""
    pattern = next(compress(old.patterns, _shared(old, new)), None)
    return (
        dict(zip(_parameters(new.patterns[0]), _parameters(pattern), strict=True))
        if pattern
        else {}
    )


def _parameters(pattern: Pattern) -> list[str]:
    lists = [part.name for part in pattern if isinstance(part, Items)]
    return [*lists, *(slot.name for slot in slots_of(pattern))]


def _with_docstring(source: str, wordings: list[str]) -> str:
    old, lines = definition(source).body[0], source.split("\n")
    margin = lines[old.lineno - 1][: old.col_offset]
    spelled = "".join(f"{quoted(text)[1:-1]}\n{margin}" for text in wordings)
    lines[old.lineno - 1 : old.end_lineno] = [f'{margin}"""{spelled}"""']
    return "\n".join(lines)
