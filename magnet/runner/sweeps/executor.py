"""The seam between a sweep and whatever runs its episodes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from magnet.memory import Snapshot
from magnet.memory.record import Record
from magnet.memory.store.written import Written
from magnet.runner.episode.events import Job
from magnet.runner.runs.plan import Offer


class Order(Record):
    """Run `job`, reading the memory in `memory` and the user's `written` functions,
    and leave the episode in `folder`."""

    job: Job
    folder: Path
    memory: Path
    old: Snapshot
    written: Written = Written()


class Executor(Protocol):
    @property
    def offer(self) -> Offer:
        """What every one of its phones can do."""

    def run(self, orders: Iterator[Order]) -> Iterator[Order]:
        """Take an order whenever a phone is free, and yield each once its episode has finished."""
