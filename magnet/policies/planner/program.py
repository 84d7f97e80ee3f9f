"""Read the lines of Python in a reply as a function that the sandbox can run.

Three things are the planner's alone: `done()`, `go_to(page)` and an element's number in place of a
name. The first two become an `ask`, at which recall's runtime hands back, and the last a pin.
"""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from textwrap import dedent
from typing import Any

from magnet.device.action import SECRET
from magnet.memory import Workflow
from magnet.memory.workflows.source import phone_functions
from magnet.policies.models.markup import CODE_FENCE
from magnet.policies.models.readers import Malformed
from magnet.policies.planner.view import View
from magnet.policies.recall.pins import Pin

DONE, END, GO_TO = "done", "end", "go to "

_OPENING = re.compile(rf"(?:^|(?<=\}})){CODE_FENCE}", re.MULTILINE)
_CLOSING = re.compile(r"^[ \t]*```|(?<=\))```", re.MULTILINE)
_MOST_FENCES = 100
_AIMED = ("tap", "long_press", "fill", "set_switch", "set_value", "read")
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Steps:
    """`lines` are as the model wrote them, and `places` gives its number for each line of the
    workflow. `confirms` says, by that number, why the model wants the user's consent there."""

    workflow: Workflow
    lines: tuple[str, ...]
    places: Mapping[int, int]
    pins: Mapping[str, Pin]
    confirms: Mapping[int, str]


def split_block(reply: str) -> tuple[str, str | None]:
    """A reply without its block of Python, and that block. A text to type may hold a fence."""
    if not (opening := _OPENING.search(reply)):
        return reply, None
    closings = list(_CLOSING.finditer(reply, opening.end()))
    if not closings:
        raise Malformed("its ```python block is never closed")

    def block(end: re.Match[str]) -> str:
        return dedent(reply[opening.end() : end.start()])

    closing = next((end for end in closings[:_MOST_FENCES] if _parses(block(end))), closings[0])
    if _OPENING.search(reply, closing.end()):
        raise Malformed("it holds several ```python blocks, and a reply takes one")
    return reply[: opening.start()] + reply[closing.end() :], block(closing)


def read_steps(code: str, view: View, goal: str) -> Steps:
    """Raises `Malformed`. Nothing is run."""
    code = code.replace("\r\n", "\n").replace("\r", "\n")
    lines, rewriter = tuple(code.rstrip().split("\n")), _Rewriter(view)
    try:
        code.encode()
        body = rewriter.visit(ast.parse(code)).body
        module = ast.parse(f"def _steps():\n    pass\n    ask({END!r})")
        function = module.body[0]
        assert isinstance(function, ast.FunctionDef)
        function.body[0].lineno, function.body[1].lineno = 1, len(lines)
        function.body[1:1] = body
        source = ast.unparse(module) + "\n"
        pairs = zip(_statements(ast.parse(source)), _statements(module), strict=True)
    except SyntaxError as error:
        raise Malformed(f"line {error.lineno} is not Python: {error.msg}") from None
    except _UNREADABLE as error:
        raise Malformed(f"its block cannot be read as Python: {error}") from None
    secrets = tuple(SECRET.findall(goal))
    workflow = Workflow(id="", source=source, standing="unverified", secrets=secrets)
    places = {ours.lineno: theirs.lineno for ours, theirs in pairs}
    return Steps(workflow, lines, places, rewriter.pins, rewriter.confirms)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, view: View) -> None:
        self._view = view
        self._statement = 1
        self.pins: dict[str, Pin] = {}
        self.confirms: dict[int, str] = {}

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.stmt):
            self._statement = node.lineno
        return super().visit(node)

    def visit_Call(self, call: ast.Call) -> ast.AST:
        self.generic_visit(call)
        name, first = getattr(call.func, "id", ""), next(iter(call.args), None)
        for keyword in [keyword for keyword in call.keywords if keyword.arg == "confirm"]:
            if name not in phone_functions() | {"done", "go_to"}:
                raise Malformed(f"line {call.lineno} has confirm, which only a single step takes")
            call.keywords.remove(keyword)
            if why := getattr(keyword.value, "value", True):
                self.confirms[self._statement] = why if isinstance(why, str) else "no reason given"
        if name == "ask":
            raise Malformed(f"line {call.lineno} calls ask, and there is nobody to ask")
        if name == "done" and (call.args or call.keywords):
            raise Malformed(f"line {call.lineno}: done() means success, and takes nothing")
        if name == "done":
            return _ask(ast.Constant(DONE))
        if name == "go_to" and first:
            return _ask(ast.BinOp(ast.Constant(GO_TO), ast.Add(), first))
        if name in _AIMED and isinstance(first, ast.Constant) and type(first.value) is int:
            call.args[0] = ast.Constant(self._pinned(first.value))
        return call

    def _pinned(self, number: int) -> str:
        items = self._view.items
        if number >= len(items):
            raise Malformed(f"there is no element {number}")
        if (element := items[number].element) is None:
            raise Malformed(f"element {number} is only in the picture, so click it with an action")
        name = f"⟦element {number}⟧"
        self.pins[name] = Pin(self._view.screen, element)
        return name


def _ask(subgoal: ast.expr) -> ast.Call:
    return ast.Call(ast.Name("ask", ast.Load()), [subgoal], [])


def _statements(module: ast.Module) -> list[ast.stmt]:
    return [node for node in ast.walk(module) if isinstance(node, ast.stmt)]


def _parses(code: str) -> bool:
    try:
        ast.parse(code)
    except _UNREADABLE:
        return False
    return True
