"""What a sweep must reach: a success rate, and every task as good as in an earlier run.

For `evolve`, the last iteration decides. A baseline that shares no task with the run fails it. An
unfinished sweep, or one in which every episode was an error, exits with 3 whatever the gates.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from pydantic import ValidationError

from magnet.device import InputError
from magnet.runner.reports.summary import Summary


@dataclass(frozen=True)
class Gates:
    min_success: float | None
    baseline: Summary | None

    @classmethod
    def load(cls, min_success: float | None, baseline: Path | None) -> Gates | None:
        """None where neither is asked for. The baseline is a run's folder or its summary.json."""
        if min_success is not None and not 0 <= min_success <= 1:
            raise InputError("--min-success is a rate from 0 to 1: write 0.9 for 90%.")
        if baseline is None:
            return None if min_success is None else cls(min_success, None)
        path = baseline / "summary.json" if baseline.is_dir() else baseline
        try:
            return cls(min_success, Summary.model_validate_json(path.read_bytes()))
        except (FileNotFoundError, ValidationError):
            raise InputError(
                f"--baseline: {path} is not the summary of a run. "
                "Name the --out folder of an earlier sweep, or its summary.json."
            ) from None

    def applied_to(self, summary: Summary) -> Summary:
        shortfalls, regressed = [], []
        if self.min_success is not None and summary.success_rate < self.min_success:
            shortfalls.append(
                f"Success is {summary.success_rate:.1%}, below the required {self.min_success:.1%}."
            )
        if self.baseline:
            before, now = _rates(self.baseline), _rates(summary)
            regressed = [task for task in now if now[task] < before.get(task, 0)]
            if regressed:
                shortfalls.append(f"Regressed since the baseline: {', '.join(regressed)}.")
            if lost := [task for task in summary.unsupported if before.get(task)]:
                regressed += lost
                shortfalls.append(f"Passed in the baseline, now unsupported: {', '.join(lost)}.")
            if now and not now.keys() & before.keys():
                shortfalls.append("The baseline ran none of these tasks, so nothing was compared.")
        update = {"shortfalls": tuple(shortfalls), "regressed": tuple(regressed)}
        return summary.model_copy(update=update)


def _rates(summary: Summary) -> dict[str, float]:
    passes = defaultdict(list)
    for episode in summary.last:
        passes[episode.task].append(episode.outcome == "passed")
    return {task: fmean(passed) for task, passed in passes.items()}
