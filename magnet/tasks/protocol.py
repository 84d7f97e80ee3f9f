"""What the runner needs of a task. The agent is told only the goal."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from magnet.device import Device


@dataclass(frozen=True)
class Brief:
    goal: str
    max_steps: int


class Task(Protocol):
    """One instance of a task, with its values drawn."""

    def set_up(self, device: Device) -> Brief: ...

    def is_over(self, device: Device) -> bool:
        """Whether the environment has ended the episode by itself, which counts as done."""

    def judge(self, device: Device, answer: str | None) -> float:
        """A score from 0 to 1; only 1 passes. It changes nothing, so it can also run at the start."""

    def tear_down(self, device: Device) -> None: ...


@dataclass(frozen=True)
class Suite:
    """Tasks by name, each made from a seed. `unsupported` says why others cannot run here."""

    name: str
    tasks: Mapping[str, Callable[[int], Task]]
    unsupported: Mapping[str, str]
