"""What the trainers share: finding trajectories on disk, and showing progress."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TypeVar, overload

from loguru import logger
from pydantic import BaseModel, ValidationError
from rich import progress

from magnet.device import InputError, Step, Trajectory
from magnet.device.demo import MANIFEST, load_demo
from magnet.device.formats.files import explain
from magnet.policies.training.loop import TrainingProgress, Watch
from magnet.runner.episode.events import read_log
from magnet.runner.terminal import console
from magnet.tasks.datasets.datasets import Dataset, detect, load
from magnet.tasks.datasets.splits import split

_KEPT = 8

Choices = TypeVar("Choices", bound=BaseModel)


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


def find_trajectories(paths: Iterable[Path], datasets: bool = False) -> Trajectories:
    """Every demo and every episode of a run in or below these folders, whatever its outcome.

    With `datasets`, a folder may be a data set, of which the training split is taken.
    """
    readers: dict[Path, Callable[[], Trajectory]] = {}
    for path in (path.expanduser() for path in paths):
        if not path.exists():
            raise InputError(f"{path} is missing.")
        manifests = [path] if path.name == MANIFEST else sorted(path.rglob(MANIFEST))
        found = {one.parent: partial(_read, one.parent) for one in manifests}
        if datasets and not found and (dataset := detect(path)):
            found = {one: partial(_convert, dataset, one) for one in _for_training(dataset, path)}
        if not found:
            kinds = "demo, run or data set" if datasets else "demo or run"
            raise InputError(f"{path} holds no {kinds}: there is no {MANIFEST} in or below it.")
        readers |= {source.resolve(): reader for source, reader in found.items()}
    if not readers:
        raise InputError("Name the folders to train on.")
    return Trajectories(list(readers.values()))


def _for_training(dataset: Dataset, root: Path) -> list[Path]:
    """What `magnet eval` does not score."""
    splits = split(dataset, root)
    if "source" not in splits:
        logger.warning("{} has no training split, so scores on it will mean nothing.", root)
    return splits.get("source") or [path for paths in splits.values() for path in paths]


def _convert(dataset: Dataset, path: Path) -> Trajectory:
    """Without the steps for which magnet has no action."""
    recording, steps = load(dataset, path), []
    for recorded in recording.steps:
        screen = recorded.screen()
        if action := recorded.gesture.action((screen.width, screen.height)):
            steps.append(Step(screen, action))
    return Trajectory(recording.goal, tuple(steps), "passed")


def _read(folder: Path) -> Trajectory:
    """Without the steps that, by a run's log, the phone refused."""
    demo, log = load_demo(folder), read_log(folder)
    logged = [one for one in log.steps if one.decision.action] if log else []
    lost = {number for number, one in enumerate(logged) if not one.sent}
    return replace(demo, steps=tuple(s for n, s in enumerate(demo.steps) if n not in lost))


def from_flags(kind: type[Choices], **flags: object) -> Choices:
    try:
        return kind.model_validate(flags)
    except ValidationError as error:
        raise explain(error, kind, "Bad option") from None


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

        def watch(now: TrainingProgress) -> None:
            losses = "  ".join(f"{name} {value:.3f}" for name, value in now.losses.items())
            bar.update(task, completed=now.step, total=now.steps, description=losses)
            if not out.is_terminal and (now.steps - now.step) % max(1, now.steps // 20) == 0:
                out.print(f"{title} {now.step}/{now.steps}  {losses}".strip())

        yield watch
