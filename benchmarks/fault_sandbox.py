"""Kill this process's own sandbox worker, by its id, in the middle of a function."""

import os
import random
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from magnet.device import Trajectory
from magnet.memory import Memory
from magnet.memory.workflows import sandbox
from magnet.policies.learning import learn_trajectory


@dataclass
class Killer:
    """A step is a worker's start on a function or a type check, or a call that a function makes."""

    due: int | None
    steps: int = 0
    worker: int = 0

    @property
    def struck(self) -> bool:
        return self.due is not None and self.steps > self.due

    def step(self) -> None:
        if self.steps == self.due:
            os.kill(self.worker, signal.SIGKILL)
        self.steps += 1


@contextmanager
def killing(due: int | None) -> Iterator[Killer]:
    """At the step of that number, from 0. With none, the steps are only counted."""
    killer, pool, request = Killer(due), sandbox._pool(os.getpid()), sandbox._request

    @contextmanager
    def checkout(**settings: object) -> Iterator[object]:
        with pool.checkout(**settings) as session:
            killer.worker = session.worker_pid
            killer.step()
            yield session

    def called(*where: object) -> object:
        killer.step()
        return request(*where)

    with (
        patch.object(sandbox, "_pool", lambda _: SimpleNamespace(checkout=checkout)),
        patch.object(sandbox, "_request", called),
    ):
        yield killer


def lost_in_learning(trajectory: Trajectory, folder: Path, rng: random.Random) -> tuple[int, bool]:
    """How many workflows a kill loses or changes in a new memory, and whether it came."""

    def learn(name: str, due: int | None) -> tuple[set[tuple], Killer]:
        with Memory(folder / name) as memory, killing(due) as killer:
            learn_trajectory(memory, "demo", trajectory, (), "checked")
            learned = memory.workflows()
        return {(w.source, w.standing, w.review, len(w.target_ids())) for w in learned}, killer

    owed, calm = learn("calm", None)
    learned, killer = learn("killed", rng.randrange(calm.steps))
    return len(owed - learned), killer.struck
