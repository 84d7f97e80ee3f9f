"""An episode's event log. The console, JSON, JUnit, HTML, resume and learning all read this."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from magnet.device import DeviceInfo, InputError, MagnetError, Outcome
from magnet.device.formats.files import replace_file
from magnet.memory.store.entries import Use
from magnet.memory.store.record import Record
from magnet.memory.targets.look import Look
from magnet.policies.protocol import Decision

LOG = "events.jsonl"
USER = "you"  # Who earned a workflow that the user showed, wrote or approved.

Lesson = Literal["checked", "vouched", "unverified", "demote"]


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
    event: Literal["started"] = "started"
    job: Job
    device: DeviceInfo
    model: str | None
    at: datetime

    @property
    def device_label(self) -> str:
        return label(self.device)


class Briefed(Record):
    """The task is set up.

    `idle_score` is the judge's before any step, and `seen` tells whether memory has met this goal
    word for word.
    """

    event: Literal["briefed"] = "briefed"
    goal: str
    max_steps: int
    idle_score: float | None
    seen: bool


class Sources(Record):
    """What a decision's ids stood for, so that a report needs no memory beside it.

    `names` gives a workflow's title or a target's description, and `replaced` the look that the
    decision's repair takes over from. `code` is the workflow's line that took the step, and
    `source` the whole function, at the first step that uses it. `earned_by` says then whose it is:
    the user's, or a model's by its name.
    """

    names: dict[str, str] = Field(default_factory=dict)
    replaced: Look | None = None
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


class Finished(Record):
    """`lesson` is what memory may take from the episode, and `screenshot` its last screen.

    `changes` is what an episode that did not pass did to the phone, where its task can tell.
    """

    event: Literal["finished"] = "finished"
    outcome: Outcome
    reason: str
    lesson: Lesson | None = None
    score: float | None = None
    answer: str | None = None
    screenshot: str | None = None
    changes: tuple[str, ...] = ()
    warning: str | None = None
    spend: Spend = Spend()
    seconds: float = 0


class Learned(Record):
    """The episode was folded into memory. `workflow` is the title of what it taught."""

    event: Literal["learned"] = "learned"
    workflow: str | None = None
    warning: str | None = None
    spend: Spend = Spend()


Event = Started | Briefed | Stepped | Finished | Learned
_EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="event")])


@dataclass(frozen=True)
class EpisodeLog:
    """A finished episode. It has no `briefed` where set-up failed."""

    folder: Path
    started: Started
    briefed: Briefed | None
    steps: tuple[Stepped, ...]
    finished: Finished
    learned: Learned | None

    @property
    def spend(self) -> Spend:
        return self.finished.spend + (self.learned.spend if self.learned else Spend())

    @property
    def earned_by(self) -> tuple[str, ...]:
        """Whose workflows took its steps."""
        return tuple(dict.fromkeys(filter(None, (step.sources.earned_by for step in self.steps))))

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
    events = filter(None, (log.started, log.briefed, *log.steps, log.finished, learned))
    replace_file(log.folder / LOG, b"".join(map(_line, events)))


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
    return EpisodeLog(folder, started, briefed, steps, finished, learned)
