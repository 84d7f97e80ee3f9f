"""Bring packs, demo folders, functions and data sets into a memory."""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from magnet.device import InputError, Trajectory
from magnet.device.action import SECRET, secret_reference
from magnet.device.demo import MANIFEST, load_demo
from magnet.memory import Memory, Workflow
from magnet.memory.packs.pack import Pack, is_pack, read_pack
from magnet.memory.packs.sharing import Merged, merge
from magnet.memory.store.function_files import Definition, function_files, read_definitions
from magnet.memory.workflows.workflow import Standing
from magnet.policies.learning import learn_trajectory, why_not_learnable
from magnet.runner.authoring.versions import Change, add_functions
from magnet.runner.datasets.describer import Describer
from magnet.runner.datasets.seeding import seed
from magnet.runner.reports.memory_words import needs
from magnet.tasks.datasets import Dataset, check_pictures, detect, episode_files

Result = Literal["imported", "known", "skipped"]


@dataclass(frozen=True)
class Imported:
    """What became of one pack, demo, function or data set.

    It is `known` where memory had all of it. `notes` say what the user has yet to do about it.
    """

    path: Path
    kind: Literal["pack", "demo", "function"] | Dataset
    result: Result
    detail: str
    notes: tuple[str, ...] = ()


def import_paths(
    memory: Memory, paths: Sequence[Path], describer: Describer | None = None
) -> list[Imported]:
    """Each path is a pack, a demo folder, a Python file, a folder of those, or a data set.

    All are read before anything is written. All but data sets then go in together. A data set
    can take hours, so it goes in an episode at a time, and importing it again
    carries on.
    """
    datasets = {
        path: (dataset, episode_files(dataset, path))
        for path in paths
        if not any(_walk(path.expanduser())) and (dataset := detect(path))
    }
    for dataset, files in datasets.values():
        check_pictures(dataset, files)
    imported = _import_together(memory, [path for path in paths if path not in datasets])
    for path, (dataset, files) in datasets.items():
        seeded = seed(memory, dataset, files, describer)
        result: Result = "imported" if seeded.learned else "known" if seeded.known else "skipped"
        imported.append(Imported(path.expanduser().resolve(), dataset, result, str(seeded)))
    return imported


def _import_together(memory: Memory, paths: Sequence[Path]) -> list[Imported]:
    files = {path: _function_files(path.expanduser().resolve()) for path in paths}
    others = [path for path in paths if not files[path]]
    found = dict.fromkeys(source.resolve() for path in others for source in _packs_and_demos(path))
    definitions = read_definitions(file for path in paths for file in files[path])
    for path in paths:
        if files[path] and not any(one.path in files[path] for one in definitions):
            raise InputError(f"{path} holds no function. A workflow begins with `def`.")
    waiting = deque((p, read_pack(p) if is_pack(p) else load_demo(p)) for p in found)
    writes = not all(isinstance(one, Trajectory) and why_not_learnable(one) for _, one in waiting)
    with memory.database.writing() if writes else nullcontext():
        # Let go of each demo once it is learned: its decoded screens are large.
        imported = [_import(memory, *waiting.popleft()) for _ in found]
        changes = add_functions(memory, definitions) if definitions else []
    return [*imported, *map(_imported_function, definitions, changes), *_left_out(others)]


def _function_files(path: Path) -> list[Path]:
    """Python files that lie among packs and demos may be anything, so they must be named."""
    return [] if any(_walk(path)) else function_files(path)


def _left_out(paths: Iterable[Path]) -> Iterator[Imported]:
    for folder in (path.expanduser().resolve() for path in paths):
        for file in sorted(folder.glob("[!._]*.py")) if folder not in _walk(folder) else ():
            yield Imported(file, "function", "skipped", "it lies among demos or packs, so name it")


def _imported_function(definition: Definition, change: Change) -> Imported:
    workflow = change.workflow
    detail = f"{workflow.id} ({workflow.standing}) {workflow.name}, version {workflow.version}"
    result: Result = "imported" if change.is_new else "known"
    return Imported(definition.path, "function", result, detail, (*change.notes, *needs(workflow)))


def approve_run(memory: Memory, folder: Path) -> list[Workflow]:
    """Learn a run's unverified episodes as if the user had demonstrated them."""
    demos = {
        path.resolve(): load_demo(path) for path in _packs_and_demos(folder) if not is_pack(path)
    }
    unverified = {
        path: demo
        for path, demo in demos.items()
        if demo.outcome == "unverified" and not why_not_learnable(demo)
    }
    if not unverified:
        reasons = {why_not_learnable(demo) or "it passed already" for demo in demos.values()}
        raise InputError(
            f"{folder} holds no unverified episode to approve: {'; '.join(sorted(reasons))}."
        )
    with memory.database.writing():
        return [
            w for path, demo in unverified.items() for w in _learn(memory, path, demo, "vouched")
        ]


def _packs_and_demos(path: Path) -> list[Path]:
    path = path.expanduser()
    if not path.exists():
        raise InputError(f"{path} is missing.")
    found = list(_walk(path))
    if not found:
        raise InputError(
            f"{path} is not a pack, a demo or a .py file, and holds none. "
            f"A pack is a folder or zip file with pack.json, and a demo a folder with {MANIFEST}."
        )
    return found


def _walk(path: Path) -> Iterator[Path]:
    """The packs and demo folders at or under a path."""
    if path.is_file() and path.name in (MANIFEST, "pack.json"):
        yield path.parent
    elif is_pack(path) or (path / MANIFEST).is_file():
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            if child.is_dir() and not child.is_symlink() and not child.name.startswith("."):
                yield from _walk(child)


def _import(memory: Memory, path: Path, source: Pack | Trajectory) -> Imported:
    if isinstance(source, Pack):
        new = merge(memory, source, str(path))
        notes = _pack_notes(new, memory.workflows_from(str(path)), memory)
        detail = f"new workflows: {new.workflows}, targets: {new.targets}, variants: {new.variants}"
        if new.updated:
            detail += f"; updated workflows: {new.updated}"
        if new.held_back:
            detail += f"; variants kept out of workflows that you vouched for: {new.held_back}"
        is_new = new.workflows or new.variants or new.updated
        return Imported(path, "pack", "imported" if is_new else "known", detail, notes)
    if reason := why_not_learnable(source):
        return Imported(path, "demo", "skipped", reason)
    standing: Standing = "vouched" if source.outcome == "passed" else "unverified"
    known = memory.has(origin_of(path, source, standing))
    learned = _learn(memory, path, source, standing)
    if not learned:
        return Imported(path, "demo", "skipped", "no workflow could be learned from it")
    detail = "; ".join(f"{w.id} ({w.standing}) {w.title}" for w in learned)
    notes = tuple(note for workflow in learned for note in needs(workflow))
    return Imported(path, "demo", "known" if known else "imported", detail, notes)


def _pack_notes(merged: Merged, workflows: Iterable[Workflow], memory: Memory) -> tuple[str, ...]:
    def named(id: str) -> str:
        return f"{memory.workflow(id).name} ({id})"

    return (
        *(
            f"{named(id)} has changed, and is no longer vouched. "
            f"Read it, then: magnet memory approve {id}"
            for id in merged.unvouched
        ),
        *(
            f"{named(id)} stays as it was, since the pack's is less trusted."
            for id in merged.outranked
        ),
        *(f"{named(w.id)}: {note}" for w in workflows for note in needs(w)),
    )


def _learn(memory: Memory, path: Path, demo: Trajectory, standing: Standing) -> list[Workflow]:
    """What it taught, now or when it was first imported."""
    origin = origin_of(path, demo, standing)
    learned = learn_trajectory(memory, origin, _naming_its_secrets(demo), (), standing)
    unasked = learned and set(learned.secrets) - _secrets_of_earlier(memory, learned)
    if unasked or any(map(SECRET.search, demo.fixed)):
        raise InputError(f"{path} types a secret in a way that no goal could name. Record it anew.")
    return [learned] if learned else memory.workflows_from(origin)


def _secrets_of_earlier(memory: Memory, workflow: Workflow) -> set[str]:
    """Those that the user had let it type before this version."""
    earlier = (old for old in memory.versions(workflow.id) if old.version != workflow.version)
    return {name for old in earlier for name in old.secrets}


def _naming_its_secrets(demo: Trajectory) -> Trajectory:
    """Add to the goal each secret that the demo types, so that later goals must name it too.

    A folder may be anybody's, so it does not get to choose which secret is typed.
    """
    typed = dict.fromkeys(secret_reference(s.action.secret) for s in demo.steps if s.action.secret)
    unnamed = "".join(f" Use {secret}." for secret in typed if secret not in demo.goal)
    return replace(demo, goal=demo.goal + unnamed)


def origin_of(path: Path, demo: Trajectory, standing: Standing) -> str:
    """A demo that is recorded again, corrected or approved in the same folder is a new origin."""
    # The hash of `ascii((goal, now, standing, [steps], *fixed))`, which stored origins have.
    digest = hashlib.sha256(f"({demo.goal!a}, {demo.now!a}, {standing!a}, [".encode())
    for number, step in enumerate(demo.steps):
        content = ascii((step.action.model_dump_json(), step.screen.hierarchy))
        digest.update(f"{', ' if number else ''}{content}".encode())
    digest.update(f"]{''.join(f', {words!a}' for words in demo.fixed)})".encode())
    return f"{path}#{digest.hexdigest()[:8]}"
