"""A pack's .py files, and the way from each function, however it was edited, to its entry."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from magnet.device.errors import InputError
from magnet.memory.packs.archive import MANIFEST, Archive
from magnet.memory.packs.manifest import ListedWorkflow, PackedLine
from magnet.memory.store.function_files import Definition, definitions_in
from magnet.memory.workflows.sandbox import check_types, well_typed
from magnet.memory.workflows.source import MAX_SOURCE, SourceError, read_function
from magnet.memory.workflows.workflow import Workflow

MAX_CODE_BYTES = 100_000_000
SAME_LINES_SHARE = 0.6


class _Found(NamedTuple):
    file: str
    definition: Definition
    name: str
    source: str


def as_files(workflows: Sequence[Workflow]) -> tuple[tuple[ListedWorkflow, ...], dict[str, str]]:
    """The entries for `pack.json`, and each file's text by its name."""
    entries, files = [], dict[str, str]()
    taken = set[str]()
    for workflow in workflows:
        name = workflow.name
        file = f"{name}-{workflow.id}.py" if name.casefold() in taken else f"{name}.py"
        taken.add(name.casefold())
        files[file] = workflow.source
        lines = tuple(
            PackedLine(hash=hash, cue=workflow.cues.get(number))
            for number, hash in enumerate(hashes(workflow.source), 1)
        )
        kept = workflow.model_dump(include={"id", "standing", "author", "review", "found"})
        entries.append(ListedWorkflow(name=name, file=file, lines=lines, **kept))
    return tuple(entries), files


def hashes(source: str) -> tuple[str, ...]:
    """One for each line, whatever its indent."""
    return tuple(_hash(line.strip())[:8] for line in source.rstrip().split("\n"))


def read(archive: Archive, entries: Sequence[ListedWorkflow], path: Path) -> tuple[Workflow, ...]:
    """Every function of the pack, type-checked. One whose file was deleted is no longer in it."""
    found = list(_functions(archive, path))
    if entries and not found:
        raise InputError(f"{path / entries[0].file} is missing or empty. Copy the whole pack.")
    paired = _paired(found, entries)
    workflows = {one: _workflow(one, paired.get(one)) for one in found}
    named = {workflow.name: workflow for workflow in workflows.values()}
    passed = well_typed(list(workflows.values()), named.get)
    places: dict[str, _Found] = {}
    for one, workflow in workflows.items():
        with _placed(one.definition):
            if (other := places.setdefault(workflow.id, one)) != one:
                if one in paired:
                    raise InputError(f"{path / MANIFEST}: two entries have the same id")
                raise SourceError(1, f"{other.file} has {one.name} too, with the same wording")
            if workflow.source not in passed:
                check_types(workflow, named.get)
    return tuple(sorted(workflows.values(), key=lambda workflow: workflow.id))


def contents(archive: Archive, path: Path) -> dict[str, bytes]:
    """The .py files by name, if they are within the limits."""
    files, size = {}, 0
    for file in archive.modules:
        files[file] = archive.read(file, 4 * MAX_SOURCE)
        if (size := size + len(files[file])) > MAX_CODE_BYTES:
            raise InputError(f"The .py files in {path} pass {MAX_CODE_BYTES / 1e6:g} MB together.")
    return files


def _functions(archive: Archive, path: Path) -> Iterator[_Found]:
    for file, content in contents(archive, path).items():
        try:
            text = decode_source(content)
        except (SyntaxError, ValueError, LookupError) as error:
            raise InputError(f"{path / file} is not UTF-8 text. Save it as UTF-8.") from error
        for one in definitions_in(path / file, text):
            yield _Found(file, one, one.name, one.source)


@contextmanager
def _placed(definition: Definition) -> Iterator[None]:
    try:
        yield
    except SourceError as error:
        raise definition.error(error) from None


def _paired(
    found: Sequence[_Found], entries: Sequence[ListedWorkflow]
) -> dict[_Found, ListedWorkflow]:
    """A function is known by its name, its file or most of its lines. The surest pairs go first."""
    unchanged = defaultdict(list)
    for at, entry in enumerate(entries):
        unchanged[entry.file, entry.name].append(at)
    paired = {one: same.pop() for one in found if (same := unchanged[one.file, one.name])}
    spare = set(range(len(entries))) - set(paired.values())
    scores = [
        (score, one, at)
        for one in found
        if one not in paired
        for at in sorted(spare)
        if (score := _likeness(one, entries[at])) >= SAME_LINES_SHARE
    ]
    for _, one, at in sorted(scores, key=lambda pair: -pair[0]):
        if at in spare and one not in paired:
            paired[one] = at
            spare.remove(at)
    return {one: entries[at] for one, at in paired.items()}


def _likeness(one: _Found, entry: ListedWorkflow) -> float:
    now, then = set(hashes(one.source)), {line.hash for line in entry.lines}
    shared = 2 * len(now & then) / (len(now) + len(then))
    return (one.name == entry.name) + (one.file == entry.file) + shared


def _workflow(one: _Found, entry: ListedWorkflow | None) -> Workflow:
    if entry is None:
        wordings = [wording for _, wording in read_function(one.source).wordings]
        id = _hash(ascii((one.name, wordings[:1])))
        return Workflow(id=id, source=one.source, standing="checked", author="person")
    now, then = hashes(one.source), tuple(line.hash for line in entry.lines)
    workflow = Workflow(
        source=one.source,
        cues={number: line.cue for number, line in enumerate(entry.lines, 1) if line.cue},
        **entry.model_dump(include={"id", "standing", "author", "review", "found"}),
    )
    if now == then:
        return workflow
    # A line that is gone is known only by its hash, which equals no line that is left.
    texts = dict(zip(now, one.source.split("\n"), strict=False))
    exported = "\n".join(texts.get(hash, f"# {hash}") for hash in then)
    edited = workflow.model_copy(update={"source": exported}).rewritten(one.source)
    return edited.model_copy(update={"author": "person"})


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
