"""Delete old run folders, and nothing that anyone may still want."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from time import time

from filelock import FileLock, Timeout

from magnet.device import InputError, MagnetError
from magnet.memory import Memory
from magnet.runner.runs.folder import EPISODES, LOCKS, MADE, PLAN, RunFolder

_CLUTTER = (".DS_Store", "Thumbs.db")
_WRITTEN = re.compile(
    r"(\d+|last|[0-9a-f]{16})\.(xml|png|jpg|webp)|video-\d+\.mp4|logcat\.txt|demo\.json"
    r"|(events|calls)\.jsonl|\..+\.part"
)
_ORIGINS = " UNION ".join(
    f"SELECT origin FROM {table}" for table in ("versions", "workflow_origins", "variants")
)


@dataclass(frozen=True)
class Found:
    """A run. `written` is when its newest file was, and `kept` why it stays although it is due."""

    path: Path
    size: int
    written: float
    kept: str | None = None


def prune(
    folder: Path,
    max_seconds: float | None,
    max_bytes: int | None,
    memories: Sequence[Path],
    dry_run: bool = False,
) -> Iterator[Found]:
    """Go through the runs that lie directly in `folder` and are due, the oldest first.

    A run is due if it is too old, or while all together are too large. `memories` are asked
    whether they need it, besides its own.
    """
    children = (path for path in folder.iterdir() if not path.is_symlink())
    runs = [_measured(path) for path in children if (path / PLAN).is_file()]
    total, origins = sum(run.size for run in runs), cache(_origins)
    for found in sorted(runs, key=lambda run: (run.written, run.path)):
        is_old = max_seconds is not None and time() - found.written > max_seconds
        if not (is_old or (max_bytes is not None and total > max_bytes)):
            continue
        try:
            run = RunFolder.open(found.path)
            own = [Path(run.plan.offer.memory)] if run.plan.offer.memory else []
            teaches = (m for m in (*own, *memories) if _is_among(run, origins(m)))
            kept = _still_wanted(run) or next(
                (f"the memory in {memory} holds what it taught" for memory in teaches), None
            )
        except MagnetError as error:
            kept = str(error).rstrip(".")
        if kept is None:
            total -= found.size
            if not dry_run:  # Renamed first, so that half a run is never taken for one to resume.
                shutil.rmtree(found.path.rename(found.path.with_name(f".{found.path.name}.pruned")))
        yield replace(found, kept=kept)


def is_in_use(path: Path) -> bool:
    for lock in (path / LOCKS).glob("[!.]*"):
        try:
            with FileLock(lock, timeout=0):
                pass
        except Timeout:
            return True
    return False


def strangers_in(path: Path) -> Iterator[Path]:
    """The files and links in a run's folder that no run writes."""
    for within, is_folder in _contents(path):
        if (path / within).is_symlink() or not _is_written_by_a_run(within, is_folder):
            yield within


def age_in_seconds(text: str) -> float:
    if not (
        found := re.fullmatch(r"\s*(\d{1,6}(?:\.\d+)?)\s*(h|d|w|hours?|days?|weeks?)\s*", text)
    ):
        raise InputError(f"--older-than {text}: give hours, days or weeks, as 12h, 30d or 4w.")
    return float(found[1]) * 3600 * {"h": 1, "d": 24, "w": 168}[found[2][0]]


def size_in_bytes(text: str) -> int:
    from pydantic import ByteSize, TypeAdapter

    with suppress(ValueError):  # A bare number would be bytes, and delete everything.
        if re.fullmatch(r"\s*\d+(\.\d+)?\s*[kmgt]i?b?\s*", text, re.IGNORECASE):
            return int(TypeAdapter(ByteSize).validate_python(text.strip()))
    raise InputError(f"--max-size {text}: give a size with its unit, as 500MB or 5GB.")


def _still_wanted(run: RunFolder) -> str | None:
    request = run.plan.request
    if stranger := next(strangers_in(run.path), None):
        return f"it holds {stranger.as_posix()}, which is no part of a run"
    if is_in_use(run.path):
        return "another magnet is working in it"
    if request.command != "run" and not run.is_finished():
        return "it is unfinished, and can be resumed"
    if request.shard:
        return "it is a shard, which may not have been merged"
    if any(log.waits for iteration in run.plan.iterations for log in run.logs(iteration)):
        return "its repairs wait for `magnet memory approve`"
    return None


def _measured(path: Path) -> Found:
    size, written = 0, 0.0
    for within, is_folder in _contents(path):
        if not is_folder and within.parts[0] != LOCKS:
            with suppress(FileNotFoundError):
                facts = (path / within).lstat()
                size += facts.st_size
                # Writing its reports again makes a run no younger.
                is_record = within.parts[0] in (PLAN, EPISODES)
                written = max(written, facts.st_mtime * is_record)
    return Found(path, size, written)


def _contents(path: Path) -> Iterator[tuple[Path, bool]]:
    """Each entry from `path` on, and whether it is a folder. Links are not followed."""
    for root, folders, files in os.walk(path):
        within = Path(root).relative_to(path)
        yield from ((within / name, True) for name in folders)
        yield from ((within / name, False) for name in files)


def _is_written_by_a_run(within: Path, is_folder: bool) -> bool:
    if within.name in _CLUTTER or within.parts[0] == LOCKS:
        return True
    if len(within.parts) == 1:
        return within.name in MADE
    return is_folder or within.parts[0].startswith(".") or bool(_WRITTEN.fullmatch(within.name))


def _origins(folder: Path) -> list[str]:
    """Where a memory's workflows and appearances came from."""
    if not folder.is_dir():
        return []
    with Memory(folder) as memory, memory.database.reading() as db:
        return [row[0] for row in db.execute(_ORIGINS)]


def _is_among(run: RunFolder, origins: Sequence[str]) -> bool:
    inside = f"{run.path.resolve()}{os.sep}"
    return any(inside in origin or f"(run {run.plan.id}" in origin for origin in origins)
