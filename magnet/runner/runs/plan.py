"""What a run set out to do: the contents of its run.json."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from secrets import token_hex
from typing import Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt

from magnet.device import InputError
from magnet.memory import Snapshot
from magnet.memory.record import Record
from magnet.runner.episode.events import Job
from magnet.runner.settings import Settings


class RunRequest(Record):
    """What was asked for. A run resumes only under the same request, on any number of phones.

    `suite_digest` stands for the text of a suite file, and `workflows_digest` for the functions of
    the user's folder. `shard` is (I, N) counting from 1. `own` names a policy and a ranking rule
    that were passed in Python.
    """

    command: Literal["run", "sweep", "evolve", "demo"]
    suite: str = ""
    suite_digest: str = ""
    workflows_digest: str = ""
    tasks: tuple[str, ...] | None = None
    tags: tuple[str, ...] = ()
    excluded_tags: tuple[str, ...] = ()
    seed: NonNegativeInt = 0
    repeats: PositiveInt = 1
    iterations: NonNegativeInt = 0
    shard: tuple[int, int] | None = None
    settings: Settings = Settings()
    own: dict[str, str] = Field(default_factory=dict)


class Offer(Record):
    """What a phone can do of the request, and with which memory folder."""

    device: str
    memory: str
    tasks: tuple[str, ...] = ()
    unsupported: dict[str, str] = Field(default_factory=dict)
    skipped: dict[str, str] = Field(default_factory=dict)
    caveat: str = ""


def new_id() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{token_hex(3)}"


class RunPlan(Record):
    """`old` stands for the entries that memory held before iteration 0.

    `magnet_version` is the one that began the run, and `drift` the redesign that it gave its phone.
    """

    format: Literal[1] = 1
    id: str = Field(default_factory=new_id)
    magnet_version: str = ""
    drift: str | None = None
    request: RunRequest
    offer: Offer
    old: Snapshot

    @classmethod
    def new(cls, request: RunRequest, offer: Offer, old: Snapshot, drift: str | None) -> Self:
        installed = ""
        with suppress(PackageNotFoundError):
            installed = version("magnet-android")
        return cls(magnet_version=installed, drift=drift, request=request, offer=offer, old=old)

    @property
    def iterations(self) -> range:
        return range(self.request.iterations + 1)

    def jobs(self, iteration: int) -> list[Job]:
        """In the order in which memory learns from them. No seed is used twice for a task."""
        request = self.request
        first = request.seed + iteration * request.repeats
        seeds = range(first, first + request.repeats)
        pairs = [(task, seed) for task in self.offer.tasks for seed in seeds]
        jobs = [
            Job(name=f"{iteration}-{n:03}-{slug(task)}", task=task, seed=seed, iteration=iteration)
            for n, (task, seed) in enumerate(pairs, 1)
        ]
        index, count = request.shard or (1, 1)
        return jobs[index - 1 :: count]


def listed(names: str | Iterable[str] | None, flag: str) -> tuple[str, ...]:
    """Each may be several, with commas between. None is none, but an empty list is a mistake."""
    if names is None:
        return ()
    given = [names] if isinstance(names, str) else names
    if not (found := {name.strip() for several in given for name in several.split(",")} - {""}):
        raise InputError(f"{flag} names nothing. Write {flag} A,B, or leave it out.")
    return tuple(sorted(found))


def selection(
    tasks: str | Iterable[str] | None,
    tags: str | Iterable[str] | None,
    exclude_tags: str | Iterable[str] | None,
) -> dict[str, Any]:
    """The fields of a `RunRequest` that choose its tasks."""
    return {
        "tasks": listed(tasks, "--tasks") or None,
        "tags": listed(tags, "--tags"),
        "excluded_tags": listed(exclude_tags, "--exclude-tags"),
    }


def slug(text: str) -> str:
    """A short piece of a file name that every system accepts."""
    return re.sub(r"[^A-Za-z0-9_]+", "-", text)[:48].strip("-") or "task"


def differences(old: Record | Settings, new: Record | Settings) -> list[str]:
    """Each field that differs, in words."""
    found = []
    for (name, was), (_, now) in zip(old, new, strict=True):
        if isinstance(was, Settings):
            found += differences(was, now)
        elif was != now and name == "suite_digest":
            found.append("the suite file is not the same, or a file that it names")
        elif was != now and name == "workflows_digest":
            found.append("the functions in --workflows are not the same")
        elif was != now and name == "own":
            found += [
                f"{key} was {_shown(was.get(key))} and is now {_shown(now.get(key))}"
                for key in sorted({*was, *now})
                if was.get(key) != now.get(key)
            ]
        elif was != now:
            found.append(f"{name} was {_shown(was)} and is now {_shown(now)}")
    return found


def _shown(value: object) -> str:
    if isinstance(value, tuple | dict):
        return ",".join(map(str, value)) or "not set"
    return "not set" if value is None else str(value)
