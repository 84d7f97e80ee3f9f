"""Bring packs, demo folders and data sets into a memory."""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from magnet.device import InputError, Trajectory
from magnet.device.action import secret_reference
from magnet.device.demo import MANIFEST, load_demo
from magnet.memory import Memory, Workflow
from magnet.memory.packs.pack import Pack, is_pack, read_pack
from magnet.memory.packs.sharing import merge
from magnet.memory.workflows.workflow import Standing
from magnet.policies.learning import fold, why_not_learnable
from magnet.policies.learning.fold import Namer
from magnet.runner.datasets.seeding import seed
from magnet.tasks.datasets import Dataset, check_pictures, detect, episode_files

Result = Literal["imported", "known", "skipped"]


@dataclass(frozen=True)
class Imported:
    """What became of one pack, demo or data set. It is `known` where memory had all of it."""

    path: Path
    kind: Literal["pack", "demo"] | Dataset
    result: Result
    detail: str


def import_paths(
    memory: Memory, paths: Sequence[Path], namer: Namer | None = None
) -> list[Imported]:
    """Each path is a pack, a demo folder, a folder with such things in it, or a data set.

    All are read before anything is written. Packs and demos then go in together; a data set can
    take hours, so it goes in an episode at a time, and importing it again carries on.
    """
    datasets = {
        path: (dataset, episode_files(dataset, path))
        for path in paths
        if not any(_walk(path.expanduser())) and (dataset := detect(path))
    }
    for dataset, files in datasets.values():
        check_pictures(dataset, files)
    imported = _import_together(memory, (path for path in paths if path not in datasets))
    for path, (dataset, files) in datasets.items():
        seeded = seed(memory, dataset, files, namer)
        result: Result = "imported" if seeded.learned else "known" if seeded.known else "skipped"
        imported.append(Imported(path.expanduser().resolve(), dataset, result, str(seeded)))
    return imported


def _import_together(memory: Memory, paths: Iterable[Path]) -> list[Imported]:
    found = dict.fromkeys(source.resolve() for path in paths for source in _sources(path))
    waiting = deque((p, read_pack(p) if is_pack(p) else load_demo(p)) for p in found)
    if all(isinstance(one, Trajectory) and why_not_learnable(one) for _, one in waiting):
        return [_import(memory, *source) for source in waiting]  # which writes nothing
    with memory.database.writing():
        # Let go of each demo once it is learned: its decoded screens are large.
        return [_import(memory, *waiting.popleft()) for _ in found]


def approve_run(memory: Memory, folder: Path) -> list[Workflow]:
    """Learn a run's unverified episodes as if the user had demonstrated them."""
    demos = {path.resolve(): load_demo(path) for path in _sources(folder) if not is_pack(path)}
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
            w for path, demo in unverified.items() for w in _fold(memory, path, demo, "vouched")
        ]


def _sources(path: Path) -> list[Path]:
    path = path.expanduser()
    if not path.exists():
        raise InputError(f"{path} is missing.")
    found = list(_walk(path))
    if not found:
        raise InputError(
            f"{path} is not a pack or a demo, and holds none. "
            f"A pack is a folder or zip file with pack.json, and a demo a folder with {MANIFEST}."
        )
    return found


def _walk(path: Path) -> Iterator[Path]:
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
        detail = f"new workflows: {new.workflows}, targets: {new.targets}, looks: {new.variants}"
        if new.held_back:
            detail += f"; looks kept out of workflows that you vouched for: {new.held_back}"
        return Imported(
            path, "pack", "imported" if new.workflows or new.variants else "known", detail
        )
    if reason := why_not_learnable(source):
        return Imported(path, "demo", "skipped", reason)
    standing: Standing = "vouched" if source.outcome == "passed" else "unverified"
    known = memory.has(origin_of(path, source, standing))
    learned = _fold(memory, path, source, standing)
    if not learned:
        return Imported(path, "demo", "skipped", "no workflow could be learned from it")
    detail = "; ".join(f"{w.id} ({w.standing}) {w.title}" for w in learned)
    return Imported(path, "demo", "known" if known else "imported", detail)


def _fold(memory: Memory, path: Path, demo: Trajectory, standing: Standing) -> list[Workflow]:
    """What it taught, now or when it was first folded."""
    origin = origin_of(path, demo, standing)
    learned = fold(memory, origin, _naming_its_secrets(demo), (), standing)
    if learned and learned != learned.asking_for_secrets():
        raise InputError(f"{path} types a secret in a way that no goal could name. Record it anew.")
    return [learned] if learned else memory.workflows_from(origin)


def _naming_its_secrets(demo: Trajectory) -> Trajectory:
    """A folder may be anybody's, so it does not get to choose which variable is typed."""
    typed = dict.fromkeys(secret_reference(s.action.secret) for s in demo.steps if s.action.secret)
    unnamed = "".join(f" Use {secret}." for secret in typed if secret not in demo.goal)
    return replace(demo, goal=demo.goal + unnamed)


def origin_of(path: Path, demo: Trajectory, standing: Standing) -> str:
    """A demo that is recorded again, corrected or approved in the same folder is a new origin."""
    steps = [(step.action.model_dump_json(), step.screen.hierarchy) for step in demo.steps]
    content = ascii((demo.goal, demo.now, standing, steps, *demo.fixed))
    return f"{path}#{hashlib.sha256(content.encode()).hexdigest()[:8]}"
