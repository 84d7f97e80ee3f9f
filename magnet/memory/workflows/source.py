"""Read a workflow's source without running it: its name, parameters, wordings and calls."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from magnet.device.errors import InputError
from magnet.memory.workflows.pattern import (
    Items,
    Pattern,
    Slot,
    SlotKind,
    Types,
    read_wording,
    slots_of,
)

MAX_SOURCE = 200_000

KINDS: dict[str, SlotKind] = {
    "str": "text",
    "Item": "item",
    "Name": "name",
    "Identifier": "identifier",
    "Number": "number",
    "date": "date",
    "time": "time",
    "timedelta": "duration",
    "Ordinal": "ordinal",
    "int": "int",
    "float": "float",
    "bool": "switch",
}


class SourceError(InputError):
    """A mistake in a workflow, with the line that it is on."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem.rstrip('.')}.")
        self.line, self.problem = line, problem.rstrip(".")


@dataclass(frozen=True)
class Site:
    """A call by a bare name. `constants` are its string arguments that are plain text.

    One under an `if` or an `except` `is_conditional`.
    """

    function: str
    line: int
    constants: tuple[str | None, ...]
    is_conditional: bool = False


@dataclass(frozen=True)
class Function:
    """`optional` names the parameters that have a default. `returns` is its own annotation."""

    name: str
    types: Types
    optional: frozenset[str]
    wordings: tuple[tuple[int, str], ...]
    sites: tuple[Site, ...]
    signature: str
    returns: str = "None"

    @property
    def answers(self) -> bool:
        """Whether it gives its answer to a workflow that calls it."""
        return self.returns == "None" and any(site.function == "answer" for site in self.sites)

    @property
    def stub(self) -> str:
        return f"def {self.signature} -> {'str' if self.answers else self.returns}:"

    def patterns(self, examples: Mapping[str, str]) -> tuple[Pattern, ...]:
        return tuple(self._pattern(line, wording, examples) for line, wording in self.wordings)

    def _pattern(self, line: int, wording: str, examples: Mapping[str, str]) -> Pattern:
        try:
            pattern = read_wording(wording, self.types, examples)
        except ValueError as error:
            raise SourceError(line, str(error)) from None
        given = {part.name for part in pattern if isinstance(part, Slot | Items)}
        if missing := [name for name in self.types if name not in given | self.optional]:
            lack = f"this wording lacks {{{missing[0]}}}"
            raise SourceError(line, f"{lack}. Each line of the docstring is one wording")
        if not any(slots_of(pattern)) and not any(map(str.isalnum, wording)):
            raise SourceError(line, "a wording needs some words")
        return pattern


@cache
def stubs() -> str:
    """The functions and types that a workflow may use, as a stub file."""
    return files(__package__).joinpath("functions.pyi").read_text("utf-8")


@cache
def reserved_names() -> frozenset[str]:
    """The names that the stubs define."""
    nodes = list(ast.walk(ast.parse(stubs())))
    defined = (n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef | ast.alias))
    return frozenset((*defined, *KINDS))


@cache
def phone_functions() -> frozenset[str]:
    """Those of the stubs that come before the helpers, and see or touch the phone."""
    names = [node.name for node in ast.parse(stubs()).body if isinstance(node, ast.FunctionDef)]
    return frozenset(names[: names.index("secret")])


@lru_cache(maxsize=16384)  # Listing and sharing go through every workflow several times.
def read_function(source: str) -> Function:
    """Raises `SourceError` unless the source is one function, with at most imports before it."""
    found = _definitions(source)
    if len(found) != 1:
        raise SourceError(found[1].lineno if found else 1, "a workflow is exactly one function")
    node, given = found[0], found[0].args
    if given.vararg or given.kwarg or given.posonlyargs or node.decorator_list:
        raise SourceError(node.lineno, "a workflow takes plain, named parameters, and no decorator")
    if node.name in reserved_names():
        raise SourceError(node.lineno, f"{node.name} is one of magnet's own names. Choose another")
    optional = [*given.args[len(given.args) - len(given.defaults) :]]
    keywords = zip(given.kwonlyargs, given.kw_defaults, strict=True)
    optional += [arg for arg, default in keywords if default]
    function = Function(
        name=node.name,
        types={arg.arg: _type(arg) for arg in (*given.args, *given.kwonlyargs)},
        optional=frozenset(arg.arg for arg in optional),
        wordings=tuple(_wordings(node, source)),
        sites=tuple(sorted(_sites(node), key=lambda site: site.line)),
        signature=f"{node.name}({ast.unparse(given)})",
        returns=ast.unparse(node.returns) if node.returns else "None",
    )
    function.patterns({})
    return function


def split_functions(text: str) -> list[tuple[int, str]]:
    """Each function of a file with the line that it begins on, and with the comments above it."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    sources = []
    for node in _definitions("\n".join(lines)):
        first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
        while first > 1 and lines[first - 2].startswith("#"):
            first -= 1
        sources.append((first, "\n".join(lines[first - 1 : node.end_lineno]) + "\n"))
    return sources


def _definitions(source: str) -> list[ast.FunctionDef]:
    if len(source) > MAX_SOURCE:
        raise SourceError(1, f"it is longer than the limit of {MAX_SOURCE:,} characters")
    try:
        body = ast.parse(source).body
    except SyntaxError as error:
        raise SourceError(error.lineno or 1, f"this is not Python: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise SourceError(1, f"this cannot be read as Python: {error}") from None
    for node in body:
        is_note = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not (is_note or isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom)):
            raise SourceError(node.lineno, "only functions may stand here. Move this into one")
    return [node for node in body if isinstance(node, ast.FunctionDef)]


def _type(arg: ast.arg) -> Slot | tuple[Slot, ...]:
    def scalar(node: ast.expr | None) -> Slot:
        if isinstance(node, ast.Name) and node.id in KINDS:
            return Slot(name=arg.arg, kind=KINDS[node.id])
        options = [getattr(option, "value", None) for option in inside(node, "Literal")]
        if options and all(isinstance(option, str) for option in options):
            return Slot(name=arg.arg, kind="choice", options=tuple(map(str, options)))
        known = ", ".join(KINDS)
        problem = f"give {arg.arg} one of the types {known}, a Literal of texts, or a list of those"
        raise SourceError(arg.lineno, problem)

    def inside(node: ast.expr | None, generic: str) -> list[ast.expr]:
        if not (isinstance(node, ast.Subscript) and ast.unparse(node.value) == generic):
            return []
        return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]

    if item := inside(arg.annotation, "list"):
        return tuple(map(scalar, inside(item[0], "tuple") or item))
    return scalar(arg.annotation)


def _wordings(node: ast.FunctionDef, source: str) -> Iterator[tuple[int, str]]:
    """Each line as it stands in the file, so that an escaped line break stays in its wording."""
    first = node.body[0]
    if ast.get_docstring(node) is None or not isinstance(first, ast.Expr):
        return
    spelled = ast.get_source_segment(source, first.value) or ""
    bare = spelled.lstrip("rRuU")
    width = 3 if bare[:3] in ('"""', "'''") else 1
    for number, line in enumerate(bare[width:-width].split("\n"), first.lineno):
        if wording := line.strip():
            if spelled[0] not in "rR":
                try:
                    wording = ast.literal_eval(f"{bare[0] * 3}{wording} {bare[0] * 3}")[:-1]
                except (SyntaxError, ValueError):
                    raise SourceError(number, "write the docstring as one plain string") from None
            yield number, wording


def _sites(node: ast.FunctionDef) -> Iterator[Site]:
    branches = (n for n in ast.walk(node) if isinstance(n, ast.If | ast.ExceptHandler))
    conditional = {inner for branch in branches for inner in ast.walk(branch)}
    for call in ast.walk(node):
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name):
            values = (arg.value if isinstance(arg, ast.Constant) else None for arg in call.args)
            constants = tuple(value if isinstance(value, str) else None for value in values)
            yield Site(call.func.id, call.lineno, constants, call in conditional)
