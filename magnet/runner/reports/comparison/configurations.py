"""Gather runs into the sides of a comparison: one for each configuration, over its seeds.

Runs that differ only in their seeds, or are shards of one sweep, make one side, and a folder of
runs stands for all of them. Of an `evolve`, the last iteration counts. Errors count as not passed.
"""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from magnet.device import InputError
from magnet.runner.reports.summary import EpisodeResult, Summary, summarise
from magnet.runner.runs.folder import RunFolder, runs_in

Trial = tuple[str, int | None, int]
"""A task, its seed, and how often the run had posed that before."""


@dataclass(frozen=True)
class ComparedRun:
    """`named` is the path that the user gave for it, which may be a folder of runs."""

    folder: RunFolder
    summary: Summary
    named: Path

    @property
    def trials(self) -> dict[Trial, EpisodeResult]:
        """Those of its last iteration."""
        posed: Counter[tuple[str, int | None]] = Counter()
        trials = {}
        for episode in self.summary.last:
            trials[episode.task, episode.seed, posed[episode.task, episode.seed]] = episode
            posed[episode.task, episode.seed] += 1
        return trials

    def continues(self, other: "ComparedRun") -> bool:
        """Whether it is the same thing on other seeds. In one folder, memories may differ too."""
        settings = {"model_seed", *(["memory"] if self.named == other.named else [])}
        ours, theirs = (
            run.folder.plan.request.model_dump(
                exclude={"seed": True, "repeats": True, "shard": True, "settings": settings}
            )
            for run in (self, other)
        )
        is_alike = ours == theirs and self.summary.model == other.summary.model
        is_alike &= self.summary.device == other.summary.device
        is_alike &= self.folder.plan.magnet_version == other.folder.plan.magnet_version
        return is_alike and not self.trials.keys() & other.trials.keys()


def gather(paths: Sequence[Path]) -> dict[str, list[ComparedRun]]:
    """By a short name, in the order given."""
    runs = [ComparedRun(run, summarise(run), path) for path in paths for run in runs_in([path])]
    for path, times in Counter(run.folder.path for run in runs).items():
        if times > 1:
            raise InputError(f"{path} is named {times} times. Name each run once.")
    if len(runs) < 2:
        raise InputError("A comparison needs two runs. Name another --out folder beside this one.")
    if empty := next((run for run in runs if not run.summary.episodes), None):
        raise InputError(f"{empty.folder.path} has no finished episode. Resume it first.")
    sides: list[list[ComparedRun]] = []
    for run in runs:
        if side := next((side for side in sides if all(map(run.continues, side))), None):
            side.append(run)
        else:
            sides.append([run])
    if len(sides) == 1:
        sides = [[run] for run in runs]
    root = Path(os.path.commonpath([run.folder.path.parent for run in runs]))
    return {_name(side, runs, root): side for side in sides}


def _name(side: list[ComparedRun], runs: list[ComparedRun], root: Path) -> str:
    first = side[0]
    name = first.folder.path.relative_to(root).as_posix()
    if len(side) == 1:
        return name
    if [run for run in runs if run.named == first.named] == side and "/" in name:
        return name.rpartition("/")[0]
    return f"{name} and {len(side) - 1} more"
