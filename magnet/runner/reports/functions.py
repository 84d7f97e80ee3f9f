"""The functions that an episode followed, and which steps each of their lines took."""

import re
from dataclasses import dataclass, field

from magnet.runner.episode.events import EpisodeLog
from magnet.runner.reports.memory_words import source_lines

_DEF = re.compile(r"^def\s+(\w+)", re.MULTILINE)


@dataclass
class Followed:
    """`steps` holds the steps' numbers by line, and `stopped_at` the line where the run ended."""

    name: str
    lines: list[str]
    steps: dict[int, list[int]] = field(default_factory=dict)
    stopped_at: int | None = None


def functions_used(log: EpisodeLog) -> list[Followed]:
    followed: dict[str | None, Followed] = {}
    id = None
    for number, step in enumerate(log.steps, 1):
        decision, source = step.decision, step.sources.source
        id = decision.workflow or id  # A stop gives only the line.
        if name := _DEF.search(source):
            followed.setdefault(id, Followed(name[1], source_lines(source)))
        if decision.line and (function := followed.get(id)):
            function.steps.setdefault(decision.line, []).append(number)
            function.stopped_at = None if decision.action else decision.line
    return list(followed.values())


def function_names(log: EpisodeLog) -> list[str]:
    """For each step, the name of the function that was being followed, or ""."""
    names: dict[str | None, str] = {}
    id, found = None, []
    for step in log.steps:
        id = step.decision.workflow or id
        if name := _DEF.search(step.sources.source):
            names[id] = name[1]
        found.append(names.get(id, ""))
    return found
