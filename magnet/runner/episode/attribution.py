"""Who earned what memory holds: the user, or the model or policy that worked it out.

An episode's origin says so: `FOLDER (run ID, by NAME)`, or `after NAME` where recall took every
step from a workflow of NAME's. Demos, packs and files are the user's.

Without --memory, a sweep reads only the user's workflows and those that its own model earned, and
gets the earlier version of one that another model revised. It still learns into the whole memory. A
memory that a variable or magnet.toml names is read whole by a sweep that has no model.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from magnet.device import InputError
from magnet.memory import Memory, Workflow
from magnet.memory.store.provenance import Source, is_the_users, sources
from magnet.memory.store.written import is_written
from magnet.runner.episode.events import USER, EpisodeLog, read_log

UNKNOWN = "an unknown model"
_EPISODE = re.compile(
    r"(?P<folder>.*) \(run (?P<run>[^,]+?)(?:, (?P<how>by|after) (?P<name>.*))?\)"
)


@dataclass(frozen=True)
class Entrant:
    """Whoever a sweep scores. With `only_run`, its name says nothing about other runs."""

    name: str | None
    only_run: str | None = None

    def accepts(self, source: Source) -> bool:
        """Whether the user or this entrant earned it."""
        earner = _earner(source)
        if earner == USER or earner is None:
            return earner == USER
        is_here = self.only_run is None or f" (run {self.only_run}," in source.origin
        return earner == self.name and is_here


def origins_of(log: EpisodeLog, run_id: str) -> tuple[str, str]:
    """The episode's origin, and the one that it had before origins named their earner."""
    deciders = {step.decision.by for step in log.steps if step.sent} - {"recall"}
    if deciders:
        is_the_models = deciders != {"user"} and log.started.model
        credit = f"by {log.started.model if is_the_models else USER}"
    else:
        credit = f"after {next(iter(log.earned_by), log.started.model or USER)}"
    start = f"{log.folder.resolve()} (run {run_id}"
    return f"{start}, {credit})", f"{start})"


def earned_by(memory: Memory, workflow: Workflow, model: str | None) -> str:
    """Of several who earned it, the user comes first, and then the `model` now running."""
    if is_written(workflow.id) or is_the_users(workflow):
        return USER
    earners = [name for source in sources(memory, workflow) if (name := _earner(source))]
    return next((name for name in (USER, model, *earners) if name and name in earners), UNKNOWN)


def _earner(source: Source) -> str | None:
    """None for a run that only replayed it."""
    if not (episode := _EPISODE.fullmatch(source.origin)):
        return USER
    if episode["name"]:
        return episode["name"] if source.wrote or episode["how"] == "by" else None
    with suppress(InputError, OSError):
        if log := read_log(Path(episode["folder"])):
            is_replay = all(step.decision.by == "recall" for step in log.steps)
            return None if is_replay and not source.wrote else log.started.model or USER
    return UNKNOWN
