"""Change parts of a function's source, and leave each line at its number."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from magnet.memory.workflows.lines import identifier
from magnet.memory.workflows.workflow import Workflow

_Place = tuple[int, int]
"""A line, and a number of bytes into it."""


class Edit(NamedTuple):
    start: _Place
    end: _Place
    text: str


def replacing(node: ast.expr | ast.stmt, text: str) -> Edit:
    return Edit((node.lineno, node.col_offset), _end(node), text)


def edited(source: str, edits: Iterable[Edit]) -> str:
    content = source.encode()
    starts = [0, 0, *accumulate(len(line) + 1 for line in content.split(b"\n"))]
    for start, end, text in sorted(edits, reverse=True):
        before, after = (starts[line] + column for line, column in (start, end))
        content = content[:before] + text.encode() + b"\n" * (end[0] - start[0]) + content[after:]
    return content.decode()


def definition(source: str) -> ast.FunctionDef:
    return next(node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef))


def calls_in(node: ast.AST) -> Iterator[tuple[str, ast.Call]]:
    """Each call by a bare name."""
    for call in ast.walk(node):
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name):
            yield call.func.id, call


def renamed(workflow: Workflow, names: Mapping[str, str]) -> Workflow:
    """With these new names for itself and for the workflows that it calls."""
    node = definition(workflow.source)
    edits = [replacing(call.func, names[name]) for name, call in calls_in(node) if name in names]
    if node.name in names:
        head = workflow.source.split("\n")[node.lineno - 1].encode().partition(b"(")[0]
        edits.append(Edit((node.lineno, 0), (node.lineno, len(head)), f"def {names[node.name]}"))
    return workflow.model_copy(update={"source": edited(workflow.source, edits)})


def asking_for_secrets(workflows: Sequence[Workflow]) -> list[Workflow]:
    """Each `secret("NAME")` becomes a parameter, which callers pass on and the goal must name."""
    needs: dict[str, dict[str, str]] = {workflow.name: {} for workflow in workflows}
    taken = {name for workflow in workflows for name in _names(workflow.source)}
    parameters: dict[str, str] = {}
    own: dict[str, dict[str, str]] = {workflow.id: {} for workflow in workflows}
    count = None
    while count != (count := sum(map(len, own.values()))):
        for workflow in workflows:
            for site in workflow.function.sites:
                if site.function == "secret" and site.constants and (name := site.constants[0]):
                    if name not in parameters:
                        parameters[name] = identifier(name, "password", taken)
                        taken.add(parameters[name])
                    own[workflow.id][name] = parameters[name]
                own[workflow.id] |= needs.get(site.function, {})
            needs[workflow.name] |= own[workflow.id]
    return [_with_parameters(workflow, own[workflow.id], needs) for workflow in workflows]


def _with_parameters(
    workflow: Workflow, secrets: Mapping[str, str], needs: Mapping[str, Mapping[str, str]]
) -> Workflow:
    source = workflow.source
    if secrets:
        node, edits = definition(source), []
        for name, call in calls_in(node):
            first = str(getattr(call.args[0], "value", "")) if call.args else ""
            if name == "secret" and first in secrets:
                edits.append(replacing(call, secrets[first]))
            elif passed := [f"{each}={each}" for each in needs.get(name, {}).values()]:
                edits.append(_appending(source, call.func, [*call.args, *call.keywords], passed))
        edits.append(_declaring(source, node, [f"{each}: Identifier" for each in secrets.values()]))
        asked = "".join(f" Use {{{each}}}." for each in secrets.values())
        edits += [Edit(end, end, asked) for end in _wording_ends(workflow, node)]
        source = edited(source, edits)
    return workflow.model_copy(update={"source": source, "secrets": ()})


def _declaring(source: str, node: ast.FunctionDef, parameters: list[str]) -> Edit:
    given = node.args
    if given.defaults and not given.kwonlyargs:
        parameters = ["*", *parameters]
    defaults = filter(None, (*given.defaults, *given.kw_defaults))
    return _appending(source, node, [*given.args, *given.kwonlyargs, *defaults], parameters)


def _appending(
    source: str,
    head: ast.expr | ast.stmt,
    present: Sequence[ast.expr | ast.keyword | ast.arg],
    more: Sequence[str],
) -> Edit:
    """Add to the list in the brackets after `head`."""
    if present:
        place = max(map(_end, present))
        return Edit(place, place, "".join(f", {each}" for each in more))
    line = source.split("\n")[head.lineno - 1].encode()
    place = head.lineno, line.find(b"(", head.col_offset) + 1
    return Edit(place, place, ", ".join(more))


def _wording_ends(workflow: Workflow, node: ast.FunctionDef) -> Iterator[_Place]:
    lines = workflow.source.encode().split(b"\n")
    last, column = _end(node.body[0])
    for number, _ in workflow.function.wordings:
        line = lines[number - 1]
        if number == last:
            line = line[: column - (3 if line[:column].endswith((b'"""', b"'''")) else 1)]
        yield number, len(line.rstrip())


def _names(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Name | ast.arg):
            yield node.id if isinstance(node, ast.Name) else node.arg


def _end(node: ast.expr | ast.stmt | ast.keyword | ast.arg) -> _Place:
    return node.end_lineno or node.lineno, node.end_col_offset or 0
