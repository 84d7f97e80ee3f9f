"""What the speed measures share: one simulated phone, and tasks that were shown on it once."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from time import perf_counter

import psutil

from magnet.device import Step, Trajectory
from magnet.device.android import AndroidDevice
from magnet.device.demo import load_demo
from magnet.memory import Memory
from magnet.policies.learning import learn_trajectory
from magnet.runner.episode.event_log import EventLog
from magnet.runner.episode.events import Job
from magnet.runner.episode.limits import Budget
from magnet.runner.episode.loop import Episode, User
from magnet.runner.episode.policies import Models, TieredPolicies
from magnet.runner.phones import SIM, open_phone
from magnet.runner.settings import Settings
from magnet.tasks.protocol import Suite, Task
from magnet.tasks.scripted import demonstrate
from magnet.tasks.suites import open_suite

Measured = tuple[float | None, dict[str, object]]
"""A figure, and what lies behind it."""

SHOWN_SEED = 0


@dataclass(frozen=True)
class WarmRun:
    seconds: float
    steps: tuple[Step, ...]


class Rig(ExitStack):
    """Each part is made when a measure first needs it."""

    def __init__(self, folder: Path, entries: int, demos: Path | None) -> None:
        super().__init__()
        self.folder, self.entries, self.demos = folder, entries, demos
        self._shown: dict[str, Trajectory] = {}

    @cached_property
    def phone(self) -> AndroidDevice:
        return self.enter_context(open_phone(SIM))

    @cached_property
    def starter(self) -> Suite:
        return open_suite("starter", self.phone)

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def shown(self, suite: Suite, name: str) -> Trajectory:
        if name not in self._shown:
            self._shown[name] = demonstrate(suite, name, SHOWN_SEED, self.phone)
        return self._shown[name]

    def taught(self, suite: Suite, names: list[str], folder: Path | None = None) -> Memory:
        memory = self.enter_context(Memory(folder or self.new_folder()))
        for name in names:
            learn_trajectory(memory, name, self.shown(suite, name), (), "checked")
        return memory

    @contextmanager
    def solving(self, task: Task) -> Iterator[str]:
        """Gives the goal. A side that did not do the task has no time worth comparing."""
        try:
            goal = task.set_up(self.phone).goal
            self.phone.observe()  # Neither side waits for what the set-up left moving.
            yield goal
            if task.judge(self.phone, None) != 1:
                raise RuntimeError(f"The judge does not agree that this was done: {goal}")
        finally:
            task.tear_down(self.phone)

    def warm_run(self, task: Task, memory: Memory, models: Models | None = None) -> WarmRun:
        """A whole episode and its event log, without the task's set-up and judge."""
        folder, phone = self.new_folder(), self.phone
        policies = TieredPolicies(Settings(), models, memory, memory.snapshot())

        def run() -> None:
            event_log = EventLog(
                folder, Job(name="warm", task=goal), phone.info, policies.model_name
            )
            Episode(goal, phone, policies, event_log, Budget(), User()).run()

        with self.solving(task) as goal:
            seconds = timed(run)
        return WarmRun(seconds, load_demo(folder).steps)


def timed(call: Callable[..., object], *args: object) -> float:
    began = perf_counter()
    call(*args)
    return perf_counter() - began


def resident_mb(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss >> 20
    except psutil.NoSuchProcess:
        return 0
