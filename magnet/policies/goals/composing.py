"""Take a model's short program over known workflows for a goal, if it adds nothing of its own."""

import ast
import re
from collections.abc import Callable, Sequence
from textwrap import dedent, indent

from magnet.device.action import SECRET
from magnet.device.page.text import fold, mentions
from magnet.memory import Workflow
from magnet.memory.workflows.sandbox import Lookup, check_types
from magnet.memory.workflows.source import SourceError, phone_functions

Compose = Callable[[str, Sequence[Workflow]], str | None]
"""Given a goal and workflows: Python that does the goal with those, or None where none can."""

_NAME = "_do_the_goal"
_MOMENTS = ("date", "time", "timedelta")


def composed(code: str, goal: str, offered: Sequence[Workflow], find: Lookup) -> Workflow:
    """Raises `SourceError` unless it only calls what was offered, with the goal's own values."""
    source = f"def {_NAME}() -> None:\n{indent(dedent(code).strip(), '    ')}\n"
    secrets = tuple(SECRET.findall(goal))
    program = Workflow(id="", source=source, standing="checked", author="model", secrets=secrets)
    names, sites = {workflow.name for workflow in offered}, program.function.sites
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in phone_functions() - {"answer", "now"}:
            raise SourceError(node.lineno, f"it uses {node.id} itself")
    if stranger := next((s for s in sites if s.function not in names and find(s.function)), None):
        raise SourceError(stranger.line, f"{stranger.function} was not offered")
    if names.isdisjoint(site.function for site in sites):
        raise SourceError(1, "it calls no workflow")
    options = {
        o for w in offered for t in w.function.types.values() for o in getattr(t, "options", ())
    }
    for constant in _own_constants(tree):
        if not (constant.value in options or _is_said(constant.value, goal)):
            raise SourceError(constant.lineno, f"the goal does not say {constant.value!r}")
    check_types(program, find)
    return program


def _own_constants(node: ast.AST) -> list[ast.Constant]:
    """Dates and times are worked out from the goal's words, and an index is nobody's value."""
    match node:
        case ast.Constant():
            return [node]
        case ast.Call(ast.Name(name)) if name in _MOMENTS:
            return []
        case ast.Subscript(value):
            return _own_constants(value)
    return [one for child in ast.iter_child_nodes(node) for one in _own_constants(child)]


def _is_said(value: object, goal: str) -> bool:
    if isinstance(value, str):
        return not any(map(str.isalnum, value)) or mentions(fold(goal), fold(value))
    figures = [float(f.replace(",", "")) for f in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", goal)]
    return value is None or isinstance(value, bool) or value in figures
