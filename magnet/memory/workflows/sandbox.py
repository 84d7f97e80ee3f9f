"""Run a workflow in the pydantic-monty sandbox, as far as what is known of the phone allows.

A function is suspended at each call. One that only acts gives nothing back, so the run goes on to
the first call that reads the screen, and stops there. It is deterministic, so it is taken up again
by running it afresh with that answer, and a worker that is killed loses nothing.
"""

from __future__ import annotations

import ast
import atexit
import os
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache
from importlib.resources import files
from itertools import accumulate, count
from textwrap import indent
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from magnet.device.action import SECRET
from magnet.memory.workflows.names import split_name
from magnet.memory.workflows.source import SourceError, reserved_names, stubs
from magnet.memory.workflows.values import quoted
from magnet.memory.workflows.workflow import Workflow

if TYPE_CHECKING:
    from pydantic_monty import Monty

MAX_CALLS = 2000
MAX_SECONDS = 2
MAX_MEMORY = 100_000_000
READS = ("read", "rows", "shows")

_BATCH = 100
_T = TypeVar("_T")
_OF_A_SECRET = re.compile(r"\bSecret\b|a secret can")
_OPAQUE = "a secret can be typed as it is, but not read or reformatted"
# A workflow that answers a question returns that answer to its caller.
_ASKED = """_asked_{0} = {0}
def {0}(*values, **named):
    _asked_{0}(*values, **named)
    return _answer()
"""

Lookup = Callable[[str], Workflow | None]
"""Finds another workflow by its function's name."""


class PhoneRequest(NamedTuple):
    """A call to the phone, with every argument by its name. A secret is a `SecretName`."""

    verb: str
    arguments: Mapping[str, Any]
    workflow: Workflow
    line: int


class SecretName(NamedTuple):
    name: str


@dataclass(frozen=True)
class Program:
    """A workflow with its arguments, and those that it calls. `now` is the phone's clock."""

    workflows: tuple[Workflow, ...]
    arguments: Mapping[str, object]
    now: datetime | None = None

    @classmethod
    def of(
        cls, workflow: Workflow, arguments: Mapping[str, object], now: datetime | None, find: Lookup
    ) -> Program:
        return cls(with_callees(workflow, find), arguments, now)

    def requests(self, answers: Sequence[object]) -> list[PhoneRequest]:
        """Every call up to the first read that has no answer, or else to the function's end.

        Raises `SourceError` where the function goes wrong on the way.
        """
        return _surviving(lambda: self._run(answers))

    def _run(self, answers: Sequence[object]) -> list[PhoneRequest]:
        import pydantic_monty as monty

        inputs: dict[str, object] = {}
        named = (f"{name}={_passed(value, inputs)}" for name, value in self.arguments.items())
        sources = [_prelude(), *(workflow.source for workflow in self.workflows)]
        asked = "".join(_ASKED.format(w.name) for w in self.workflows[1:] if w.function.answers)
        call = f"{asked}{self.workflows[0].name}({', '.join(named)})"
        text = _Text(self.workflows, sources, call)
        limits = monty.ResourceLimits(
            max_feed_duration_secs=MAX_SECONDS, max_memory=MAX_MEMORY, max_suspensions=2 * MAX_CALLS
        )
        closed = monty.OSPolicy(datetime="call_host", sleep="zero", random_start="call_host")
        requests: list[PhoneRequest] = []
        waiting = iter(answers)
        try:
            with _pool(os.getpid()).checkout(limits=limits, os_policy=closed) as session:
                state = session.feed_start(text.code, inputs=inputs, print_callback=lambda *_: None)
                for made in count():
                    if isinstance(state, monty.MontyComplete):
                        break
                    if getattr(state, "function_name", None) == "_answer":
                        state = cast(Any, state).resume({"return_value": _last_answer(requests)})
                        continue
                    request = _request(state, text)
                    if made >= MAX_CALLS:
                        problem = f"it goes on past the limit of {MAX_CALLS:,} calls"
                        raise text.error(request.workflow, request.line, problem)
                    result = self._known(request, text)
                    if result is None:
                        requests.append(request)
                    if request.verb in READS and (result := next(waiting, None)) is None:
                        break
                    state = cast(Any, state).resume({"return_value": result})
        except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
            raise text.explained(error, requests[-1] if requests else None) from None
        return requests

    def _known(self, request: PhoneRequest, text: _Text) -> object:
        """The result of a call that needs no phone, and else None."""
        name, where = request.arguments.get("name"), (request.workflow, request.line)
        if request.verb == "split_name":
            if not isinstance(name, str):
                is_secret = isinstance(name, SecretName)
                raise text.error(*where, _OPAQUE if is_secret else "split_name takes a text")
            return split_name(name)
        if request.verb == "now" and self.now is None:
            raise text.error(*where, "the phone's clock is not known")
        return self.now if request.verb == "now" else None


def start() -> None:
    """Have a worker ready, ahead of its first use."""
    _pool(os.getpid())


def with_callees(workflow: Workflow, find: Lookup) -> tuple[Workflow, ...]:
    """The workflow, and each that it calls by name, however indirectly."""
    known = {workflow.name: workflow}
    pending = [workflow]
    while pending:
        for name in {site.function for site in pending.pop().function.sites} - reserved_names():
            if name not in known and (callee := find(name)):
                known[name] = callee
                pending.append(callee)
    return tuple(known.values())


def check_types(workflow: Workflow, find: Lookup) -> None:
    """Raises `SourceError` at the first line that the type checker refuses."""
    _surviving(lambda: _check_types(workflow, find))


def well_typed(workflows: Sequence[Workflow], find: Lookup) -> set[str]:
    """The sources among them that would pass `check_types`. One that would may be left out.

    The checker takes as long for one function as for many. So those that call the same workflows
    are checked in batches, each function in a scope of its own.
    """
    by_stubs = defaultdict(list)
    for workflow in workflows:
        by_stubs[_stubs_for(workflow, find)].append(workflow.source)
    return {
        source
        for known, sources in by_stubs.items()
        for batch in (tuple(sources[n : n + _BATCH]) for n in range(0, len(sources), _BATCH))
        if _all_pass(batch, known)
        for source in batch
    }


@lru_cache(maxsize=1024)
def _all_pass(sources: tuple[str, ...], known: str) -> bool:
    import pydantic_monty as monty

    scopes = (f"def _{n}():\n{indent(one, '    ')}\n_{n}()\n" for n, one in enumerate(sources))
    with (
        suppress(monty.MontyError),
        _pool(os.getpid()).checkout(type_check=True, type_check_stubs=known) as session,
    ):
        return isinstance(session.feed_start("".join(scopes)), monty.MontyComplete)
    return False


def _stubs_for(workflow: Workflow, find: Lookup) -> str:
    others = (f"{w.function.stub} ..." for w in with_callees(workflow, find)[1:])
    return "\n".join((stubs(), *others))


def _surviving(attempt: Callable[[], _T]) -> _T:
    """Where a worker has died, the pool starts another."""
    from pydantic_monty import MontyCrashedError

    with suppress(MontyCrashedError):
        return attempt()
    try:
        return attempt()
    except MontyCrashedError as error:
        raise SourceError(1, f"the sandbox broke down twice: {error}") from None


def _check_types(workflow: Workflow, find: Lookup) -> None:
    import pydantic_monty as monty

    known = _stubs_for(workflow, find)
    settings: dict[str, Any] = {"type_check_stubs": known, "type_check_format": "concise"}
    try:
        with _pool(os.getpid()).checkout(type_check=True, **settings) as session:
            session.feed_start(workflow.source)
    except monty.MontyTypingError as error:
        _, line, _, problem = error.display().splitlines()[0].split(":", 3)
        raise SourceError(int(line), problem.partition("] ")[2]) from None
    except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
        frames = error.traceback()
        raise SourceError(frames[-1].line if frames else 1, error.display("msg")) from None


class _Text:
    """The code that is run, and the way back from a place in it to a workflow's own line."""

    def __init__(self, workflows: Sequence[Workflow], sources: Sequence[str], call: str) -> None:
        blocks = [source.rstrip("\n") + "\n" for source in sources]
        self.code = "".join(blocks) + call
        self._workflows = workflows
        self._firsts = list(accumulate(block.count("\n") for block in blocks))
        self._starts = list(accumulate(len(line) + 1 for line in self.code.encode().split(b"\n")))

    def at_byte(self, offset: int) -> tuple[Workflow, int]:
        return self._at(bisect_right(self._starts, offset) + 1) or (self._workflows[0], 1)

    def error(self, workflow: Workflow, line: int, problem: str) -> SourceError:
        where = "" if workflow is self._workflows[0] else f" (in {workflow.name})"
        return SourceError(line, problem + where)

    def explained(self, error: Any, last: PhoneRequest | None) -> SourceError:
        """Running out of time leaves no traceback, so it is put down to the likeliest loop."""
        places = filter(None, (self._at(frame.line) for frame in reversed(error.traceback())))
        workflow, line = next(
            places, (last.workflow, last.line) if last else (self._workflows[0], 1)
        )
        problem = error.display("type-msg").removeprefix("ValueError: ")
        if problem.startswith("TimeoutError"):
            problem = f"it computes past the limit of {MAX_SECONDS} s, as in an endless loop"
            line = _next_loop(workflow, line)
        elif problem.startswith(("TypeError", "AttributeError")) and _OF_A_SECRET.search(problem):
            problem = _OPAQUE
        return self.error(workflow, line, problem)

    def _at(self, line: int) -> tuple[Workflow, int] | None:
        place = bisect_right(self._firsts, line - 1) - 1
        if not 0 <= place < len(self._workflows):
            return None
        return self._workflows[place], line - self._firsts[place]


def _next_loop(workflow: Workflow, line: int) -> int:
    """The first `while` around or after a line, or else that line."""
    loops = (node for node in ast.walk(ast.parse(workflow.source)) if isinstance(node, ast.While))
    return min((loop.lineno for loop in loops if (loop.end_lineno or 0) >= line), default=line)


def _request(state: Any, text: _Text) -> PhoneRequest:
    workflow, line = text.at_byte(state.position.start)
    verb = getattr(state, "function_name", None) or getattr(state, "variable_name", "a module")
    if verb == "import":
        problem = "the sandbox lacks this module. It has re, datetime and collections"
        raise text.error(workflow, line, problem)
    if getattr(state, "is_os_function", False):
        problem = f"it asks for {verb}, and a workflow reaches no file, network or clock"
        fix = "; now() gives the phone's time" if "date" in verb or "time" in verb else ""
        raise text.error(workflow, line, problem + fix)
    if not hasattr(state, "args") or verb not in _signatures():
        raise text.error(workflow, line, f"there is no function or workflow called {verb}")
    positional, names, needed = _signatures()[verb]
    arguments = dict(zip(positional, state.args, strict=False)) | state.kwargs
    if len(state.args) > len(positional) or not needed <= arguments.keys() <= names:
        raise text.error(workflow, line, f"{verb} takes {', '.join(sorted(names)) or 'nothing'}")
    return PhoneRequest(
        verb, {name: _taken(value) for name, value in arguments.items()}, workflow, line
    )


def _last_answer(requests: Sequence[PhoneRequest]) -> object:
    answers = (request for request in reversed(requests) if request.verb == "answer")
    return next((request.arguments["text"] for request in answers), "")


def _taken(value: Any) -> object:
    is_secret = getattr(value, "name", None) == "Secret" and hasattr(value, "attributes")
    return SecretName(str(value.attributes.get("_name"))) if is_secret else value


def _passed(value: object, inputs: dict[str, object]) -> str:
    """The Python for an argument. A goal's `{secret:NAME}` goes in as an opaque value."""
    if isinstance(value, list | tuple):
        parts = "".join(f"{_passed(part, inputs)}, " for part in value)
        return f"[{parts}]" if isinstance(value, list) else f"({parts})"
    if isinstance(value, str) and (named := SECRET.fullmatch(value)):
        return f"Secret({quoted(named[1])})"
    inputs[name := f"_argument_{len(inputs)}"] = value
    return name


@cache
def _signatures() -> dict[str, tuple[list[str], set[str], set[str]]]:
    """Of each function that reaches the phone: its positional, all and needed parameters."""
    own = {n.name for n in ast.parse(_prelude()).body if isinstance(n, ast.FunctionDef)}
    signatures = {}
    for node in ast.parse(stubs()).body:
        if isinstance(node, ast.FunctionDef) and node.name not in own:
            positional = [arg.arg for arg in node.args.args]
            names = {*positional, *(arg.arg for arg in node.args.kwonlyargs)}
            needed = set(positional[: len(positional) - len(node.args.defaults)])
            signatures[node.name] = positional, names, needed
    return signatures


@cache
def _prelude() -> str:
    return files(__package__).joinpath("prelude.py").read_text("utf-8")


@cache
def _pool(process: int) -> Monty:
    """One for each process, started on first use."""
    from pydantic_monty import Monty

    pool = Monty(request_timeout=10 * MAX_SECONDS).__enter__()
    atexit.register(pool.__exit__, None, None, None)
    return pool
