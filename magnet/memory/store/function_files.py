"""Read the Python files in which people keep workflows.

A file holds only functions, imports and comments. A folder is searched at any depth.
"""

import ast
import builtins
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from magnet.device.errors import InputError
from magnet.device.formats.files import read_text, replace_file
from magnet.memory.workflows.sandbox import Lookup, check_types, well_typed
from magnet.memory.workflows.source import (
    MAX_SOURCE,
    SourceError,
    read_function,
    reserved_names,
    split_functions,
    stubs,
)
from magnet.memory.workflows.workflow import Place, Workflow

STUB_FILE = "__builtins__.pyi"

_Import = ast.Import | ast.ImportFrom


@dataclass(frozen=True)
class Definition:
    """One function of a file. `lines` holds the file's number for each line of its source."""

    path: Path
    source: str
    lines: tuple[int, ...]

    @property
    def name(self) -> str:
        return read_function(self.source).name

    @property
    def place(self) -> Place:
        return Place(path=str(self.path), lines=self.lines)

    def error(self, error: SourceError) -> InputError:
        return InputError(f"{self.place.of(error.line)}: {error.problem}.")


def function_files(path: Path) -> list[Path]:
    """The file itself, or a folder's .py files. Names that begin with . or _ are passed over."""
    if not path.is_dir():
        return [path] if path.suffix.lower() == ".py" else []
    return [
        file
        for child in sorted(path.iterdir())
        if not (child.name.startswith((".", "_")) or (child.is_dir() and child.is_symlink()))
        for file in function_files(child)
    ]


def read_definitions(files: Iterable[Path]) -> list[Definition]:
    """The functions of files that may call each other, so no two may share a name."""
    texts = {path: read_text(path, 4 * MAX_SOURCE) for path in files}
    split = [(path, *_split(path, text)) for path, text in texts.items()]
    plain = [_definition(path, *one, ()) for path, _, sources in split for one in sources]
    by_name: dict[str, Definition] = {}
    for one in plain:
        if (other := by_name.setdefault(one.name, one)) is not one:
            where = f"{other.path}, line {other.lines[0]}"
            raise _error(one.path, one.lines[0], f"{one.name} is also in {where}. Rename one")
    return [
        _definition(path, first, source, _needed(imports, source, by_name))
        for path, imports, sources in split
        for first, source in sources
    ]


def definitions_in(path: Path, text: str) -> list[Definition]:
    """The functions of one file's text, each with the imports that it needs."""
    imports, sources = _split(path, text)
    return [_definition(path, at, source, _needed(imports, source, ())) for at, source in sources]


def by_hand(id: str, source: str, earlier: Workflow | None = None) -> Workflow:
    """A function on a person's word. Lines that it shares with `earlier` keep their cues."""
    workflow = Workflow(id=id, source=source, standing="vouched")
    if earlier:
        workflow = earlier.rewritten(source)
    asked = (site.constants for site in workflow.function.sites if site.function == "secret")
    secrets = tuple(dict.fromkeys(name for names in asked for name in names[:1] if name))
    trusted = {"standing": "vouched", "author": "person", "review": None, "passes": ()}
    return workflow.model_copy(update={**trusted, "id": id, "secrets": secrets})


def check_together(
    definitions: Sequence[Definition], workflows: Sequence[Workflow], others: Lookup
) -> None:
    """Type-check each definition's workflow. A name is looked up among them, then in `others`."""
    by_name = {workflow.name: workflow for workflow in workflows}

    def find(name: str) -> Workflow | None:
        return by_name.get(name) or (None if hasattr(builtins, name) else others(name))

    passed = well_typed(workflows, find)
    for definition, workflow in zip(definitions, workflows, strict=True):
        try:
            if workflow.source not in passed:
                check_types(workflow, find)
        except SourceError as error:
            raise definition.error(error) from None


def write_stubs(folder: Path) -> Path:
    """Pyright, and the editors built on it, take this file's names as known in the folder."""
    path = folder / STUB_FILE
    heading = stubs().partition("\n")[0]
    if path.exists() and not read_text(path, 4 * MAX_SOURCE).startswith(heading):
        raise InputError(f"{path} exists, and magnet did not write it. Name another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    replace_file(path, stubs().encode())
    return path


def _split(path: Path, text: str) -> tuple[list[_Import], list[tuple[int, str]]]:
    try:
        sources = split_functions(text)
    except SourceError as error:
        raise _error(path, error.line, error.problem) from None
    return [node for node in ast.parse(text).body if isinstance(node, _Import)], sources


def _definition(
    path: Path, first: int, source: str, imports: Iterable[tuple[int, str]]
) -> Definition:
    head = list(imports)
    lines = (*(line for line, _ in head), *range(first, first + source.count("\n")))
    definition = Definition(path, "".join(f"{text}\n" for _, text in head) + source, lines)
    try:
        read_function(definition.source)
    except SourceError as error:
        raise definition.error(error) from None
    return definition


def _needed(
    imports: Iterable[_Import], source: str, workflows: Collection[str]
) -> Iterator[tuple[int, str]]:
    """The file's imports that this function uses, and would not have without them."""
    names = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    used = names.difference(reserved_names(), workflows)
    for node in imports:
        for alias in node.names:
            if (alias.asname or alias.name.partition(".")[0]) in used:
                alone = (
                    ast.Import([alias])
                    if isinstance(node, ast.Import)
                    else ast.ImportFrom(node.module, [alias], node.level)
                )
                yield alias.lineno, ast.unparse(alone)


def _error(path: Path, line: int, problem: str) -> InputError:
    return InputError(f"{path}, line {line}: {problem}.")
