"""An episode's event log. The console, JSON, JUnit, HTML, resume and learning all read this."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count, takewhile
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from magnet.device import DeviceInfo, InputError, MagnetError, Outcome
from magnet.device.formats.files import replace_file
from magnet.device.protocol import Crash
from magnet.memory.record import Record
from magnet.memory.store.entries import Use
from magnet.memory.targets.appearance import Appearance
from magnet.policies.protocol import Decision

LOG = "events.jsonl"
ATTEMPTS = "attempts"  # The folder of an episode that holds its earlier tries.
USER = "you"  # Who earned a workflow that the user showed, wrote or approved.

MemoryEffect = Literal["checked", "vouched", "unverified", "demote"]


class Spend(Record):
    """What models were asked for. `cost` is in US dollars, and leaves out `unpriced_calls`."""

    calls: int = 0
    tokens: int = 0
    cost: float = 0
    unpriced_calls: int = 0

    def __add__(self, other: Spend) -> Spend:
        return Spend(**{name: mine + getattr(other, name) for name, mine in self})

    def __sub__(self, other: Spend) -> Spend:
        return Spend(**{name: mine - getattr(other, name) for name, mine in self})


class Job(Record):
    """An episode's place in its run. `name` is also its folder."""

    name: str
    task: str
    seed: int | None = None
    iteration: int = 0


class Started(Record):
    """`drift` is the redesign that the simulated phone was given. `again` is the command that
    repeats an episode which no sweep posed."""

    event: Literal["started"] = "started"
    job: Job
    device: DeviceInfo
    model: str | None
    at: datetime
    drift: str | None = None
    again: str | None = None

    @property
    def device_label(self) -> str:
        return label(self.device)


class Briefed(Record):
    """The task is set up.

    `idle_score` is the judge's before any step, and `seen` tells whether memory has met this goal
    word for word. A task of several goals is briefed once for each, and each has its `demo` in a
    folder of its own. The goal is empty where there is only something to check.
    """

    event: Literal["briefed"] = "briefed"
    goal: str
    max_steps: int
    idle_score: float | None
    seen: bool
    demo: str = ""
    place: str = ""


class Sources(Record):
    """What a decision's ids stood for, so that a report needs no memory beside it.

    `names` gives a workflow's title or a target's description, and `replaced` the appearance that
    the decision's repair takes over from. `code` is the workflow's line that took the step, and
    `source` the whole function, at the first step that uses it. `earned_by` says then whose it is:
    the user's, or a model's by its name.
    """

    names: dict[str, str] = Field(default_factory=dict)
    replaced: Appearance | None = None
    code: str = ""
    source: str = ""
    earned_by: str = ""


class Stepped(Record):
    """A decision and what came of it. `sent` is false where nothing was done to the phone.

    `screenshot` names the picture, in the episode's folder, of the screen that it was made on.
    `old` tells, for each of the decision's uses, whether memory held that entry before the run;
    it is None for a use that does not count.
    """

    event: Literal["stepped"] = "stepped"
    decision: Decision
    old: tuple[bool | None, ...]
    sources: Sources = Sources()
    sent: bool
    problem: str | None
    screenshot: str | None
    size: tuple[int, int]
    spend: Spend
    observe_seconds: float
    decide_seconds: float
    act_seconds: float


class Reached(Record):
    """A goal is done, and the task goes on. `lesson` is what memory may take from that goal."""

    event: Literal["reached"] = "reached"
    outcome: Outcome
    reason: str
    lesson: MemoryEffect | None = None


class Finished(Record):
    """`lesson` is what memory may take from the episode, and `screenshot` its last screen.

    `changes` is what an episode that did not pass did to the phone, where its task can tell.
    `place` is where the check that failed was written. `held` keeps memory from learning anything,
    as the episode needed repairs: one that is `waiting` did its task, and can be approved.
    `logcat` and `videos` name files in its folder.
    """

    event: Literal["finished"] = "finished"
    outcome: Outcome
    reason: str
    lesson: MemoryEffect | None = None
    score: float | None = None
    answer: str | None = None
    screenshot: str | None = None
    changes: tuple[str, ...] = ()
    warning: str | None = None
    spend: Spend = Spend()
    seconds: float = 0
    place: str = ""
    crash: Crash | None = None
    held: Literal["waiting", "refused"] | None = None
    logcat: str | None = None
    videos: tuple[str, ...] = ()


class Learned(Record):
    """Memory has learned from the episode. `workflow` is the title of what it taught.

    `kept` numbers the steps, from 1, whose repairs memory now holds.
    """

    event: Literal["learned"] = "learned"
    workflow: str | None = None
    warning: str | None = None
    spend: Spend = Spend()
    kept: tuple[int, ...] | None = None
    approved: bool = False


Event = Started | Briefed | Stepped | Reached | Finished | Learned
_EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="event")])


@dataclass(frozen=True)
class GoalLog:
    """One goal of an episode. `first` is the number of its first step in the whole, from 1."""

    folder: Path
    briefed: Briefed
    steps: tuple[Stepped, ...]
    first: int
    ending: Reached | Finished


@dataclass(frozen=True)
class EpisodeLog:
    """A finished episode. It has no `briefed` and no `parts` where set-up failed.

    `earlier` holds the tries that did not pass before this one.
    """

    folder: Path
    started: Started
    briefed: Briefed | None
    steps: tuple[Stepped, ...]
    finished: Finished
    learned: Learned | None
    parts: tuple[GoalLog, ...] = ()
    earlier: tuple[EpisodeLog, ...] = ()

    @property
    def spend(self) -> Spend:
        own = self.finished.spend + (self.learned.spend if self.learned else Spend())
        return sum((attempt.spend for attempt in self.earlier), own)

    @property
    def earned_by(self) -> tuple[str, ...]:
        """Whose workflows took its steps."""
        return tuple(dict.fromkeys(filter(None, (step.sources.earned_by for step in self.steps))))

    @property
    def waits(self) -> bool:
        """Whether its repairs wait for the user's approval."""
        return self.finished.held == "waiting" and not (self.learned and self.learned.approved)

    def goals(self) -> Iterator[EpisodeLog]:
        """Each goal as an episode of its own, whose folder is its demo."""
        for part in self.parts:
            ending = part.ending.model_dump(include={"outcome", "reason", "lesson"})
            finished = self.finished.model_copy(update=ending)
            if part.briefed.goal:
                own = (part.folder, self.started, part.briefed, part.steps, finished, self.learned)
                yield EpisodeLog(*own, parts=(part,))

    @property
    def uses(self) -> list[Use]:
        return [use for step in self.steps for use in step.decision.uses]


def cause_of(error: Exception) -> str:
    return str(error) if isinstance(error, MagnetError) else f"{type(error).__name__}: {error}"


def label(device: DeviceInfo) -> str:
    """How figures name a device: the same for every copy of it."""
    return (
        device.model if device.kind in device.model.lower() else f"{device.model} ({device.kind})"
    )


def append(folder: Path, event: Event) -> None:
    """A line that a full disk cuts short is taken back, so that later ones can be read."""
    path = folder / LOG
    size = path.stat().st_size if path.exists() else 0
    try:
        with path.open("ab") as log:
            log.write(_line(event))
    except OSError:
        with suppress(OSError):
            os.truncate(path, size)
        raise


def conclude(log: EpisodeLog, learned: Learned) -> None:
    """Add the last line whole or not at all: a torn one would spoil a finished episode."""
    *lines, _torn = (log.folder / LOG).read_bytes().split(b"\n")
    if isinstance(_EVENT.validate_json(lines[-1]), Learned):
        lines.pop()
    replace_file(log.folder / LOG, b"\n".join([*lines, _line(learned)]))


def _line(event: Event) -> bytes:
    return event.model_dump_json().encode() + b"\n"


def read_log(folder: Path) -> EpisodeLog | None:
    """None for an episode that was cut short or never began."""
    path = folder / LOG
    if not path.is_file():
        return None
    *lines, _torn = path.read_bytes().split(b"\n")
    try:
        events = [_EVENT.validate_json(line) for line in lines]
    except ValidationError:
        raise InputError(
            f"{path} is damaged, or from another version of magnet. "
            "Remove its folder, and resume to run that episode again."
        ) from None
    match events:
        case [Started() as started, *middle, Finished() as finished]:
            learned = None
        case [Started() as started, *middle, Finished() as finished, Learned() as learned]:
            pass
        case _:
            return None
    briefed = next((event for event in middle if isinstance(event, Briefed)), None)
    steps = tuple(event for event in middle if isinstance(event, Stepped))
    tries = takewhile(Path.is_dir, (folder / ATTEMPTS / str(number) for number in count(1)))
    earlier = tuple(filter(None, map(read_log, tries)))
    parts = tuple(_parts(folder, [*middle, finished]))
    return EpisodeLog(folder, started, briefed, steps, finished, learned, parts, earlier)


def _parts(folder: Path, events: list[Event]) -> Iterator[GoalLog]:
    briefed, first = None, 1
    steps: list[Stepped] = []
    for event in events:
        if isinstance(event, Briefed):
            briefed = event
        elif isinstance(event, Stepped):
            steps.append(event)
        elif briefed and isinstance(event, Reached | Finished):
            yield GoalLog(folder / briefed.demo, briefed, tuple(steps), first, event)
            briefed, first, steps = None, first + len(steps), []
