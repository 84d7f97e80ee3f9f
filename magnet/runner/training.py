"""What the trainers share: finding trajectories on disk, and showing progress."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import overload

from rich import progress

from magnet.device import InputError, Trajectory
from magnet.device.demo import MANIFEST, load_demo
from magnet.policies.fitting import Progress, Watch
from magnet.runner.events import read_log
from magnet.runner.terminal import console

_KEPT = 16


class Trajectories(Sequence[Trajectory]):
    """Read when asked for, since a data set's screenshots do not fit in memory."""

    def __init__(self, readers: Sequence[Callable[[], Trajectory]]) -> None:
        self._readers = readers
        self._read = lru_cache(_KEPT)(lambda index: readers[index]())

    def __len__(self) -> int:
        return len(self._readers)

    @overload
    def __getitem__(self, index: int) -> Trajectory: ...
    @overload
    def __getitem__(self, index: slice) -> "Trajectories": ...
    def __getitem__(self, index: int | slice) -> "Trajectory | Trajectories":
        return Trajectories(self._readers[index]) if isinstance(index, slice) else self._read(index)


def find_trajectories(paths: Iterable[Path]) -> Trajectories:
    """Every demo and every episode of a run in or below these folders, whatever its outcome."""
    folders: dict[Path, None] = {}
    for path in (path.expanduser() for path in paths):
        if not path.exists():
            raise InputError(f"{path} is missing.")
        found = [path] if path.name == MANIFEST else sorted(path.rglob(MANIFEST))
        if not found:
            raise InputError(f"{path} holds no demo or run: there is no {MANIFEST} in or below it.")
        folders |= dict.fromkeys(manifest.parent.resolve() for manifest in found)
    return Trajectories([partial(_read, folder) for folder in folders])


def _read(folder: Path) -> Trajectory:
    """Without the steps that, by a run's log, the phone refused."""
    demo, log = load_demo(folder), read_log(folder)
    logged = [one for one in log.steps if one.decision.action] if log else []
    lost = {number for number, one in enumerate(logged) if not one.sent}
    return replace(demo, steps=tuple(s for n, s in enumerate(demo.steps) if n not in lost))


@contextmanager
def showing_progress(title: str) -> Iterator[Watch]:
    """A bar in a terminal. In a log, about twenty lines."""
    out = console()
    columns = (
        progress.TextColumn(title, markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    with progress.Progress(*columns, console=out, disable=not out.is_terminal) as bar:
        task = bar.add_task("", total=None)

        def watch(now: Progress) -> None:
            losses = "  ".join(f"{name} {value:.3f}" for name, value in now.losses.items())
            bar.update(task, completed=now.step, total=now.steps, description=losses)
            if not out.is_terminal and (now.steps - now.step) % max(1, now.steps // 20) == 0:
                out.print(f"{title} {now.step}/{now.steps}  {losses}".strip())

        yield watch
