"""What the runner needs of a task. The agent is told only the goal."""

import difflib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from magnet.device import Device, InputError


@dataclass(frozen=True)
class Brief:
    """`is_default` says that nobody chose `max_steps` for this task."""

    goal: str
    max_steps: int
    is_default: bool = False


class Task(Protocol):
    """One instance of a task, with its values drawn."""

    def set_up(self, device: Device) -> Brief: ...

    def is_over(self, device: Device) -> bool:
        """Whether the environment has ended the episode by itself, which counts as done."""

    def judge(self, device: Device, answer: str | None) -> float:
        """A score from 0 to 1; only 1 passes. It changes nothing, so it may run at the start."""

    def tear_down(self, device: Device) -> None: ...


@runtime_checkable
class Watched(Protocol):
    """A task that can tell, before its tear-down, what an episode did to the phone."""

    def changes(self, device: Device) -> tuple[str, ...]:
        """Lines of watched state that came (+) or went (-) since set-up, wanted or not."""


@dataclass(frozen=True)
class Miss:
    """Why a check did not hold. `wording` has a `{field}` for each text that it shows.

    The texts are whole and may hold secrets: whoever shows them hides those, then shortens.
    """

    wording: str
    expected: str = ""
    found: str = ""
    command: str = ""


@runtime_checkable
class Explained(Protocol):
    """A task that can tell why its last judgement fell short."""

    miss: Miss | None
    secrets: frozenset[str]
    """The names of secrets that may be on the phone, besides those that the episode types."""


@runtime_checkable
class ReadsFields(Protocol):
    """A task that is judged by the screen, where a field may show what was never saved."""

    held: tuple[str, ...]
    """The contents of the fields that its last pass rested on, if it rested on nothing else."""


@dataclass(frozen=True)
class Suite:
    """Tasks by name, each made from a seed. `unsupported` says why others cannot run here.

    `caveat` is a sentence to show beside the suite's figures.
    """

    name: str
    tasks: Mapping[str, Callable[[int], Task]]
    unsupported: Mapping[str, str]
    caveat: str = ""

    def select(self, names: Sequence[str] | None) -> list[str]:
        """The named tasks, each once and in the suite's order; with no names, all that can run."""
        for name in names or ():
            if name in self.unsupported:
                raise InputError(f"{name} cannot run here: {self.unsupported[name]}")
            if name not in self.tasks:
                near = difflib.get_close_matches(name, [*self.tasks, *self.unsupported], n=1)
                mend = f"Did you mean {near[0]}?" if near else f"It has {', '.join(self.tasks)}."
                raise InputError(f"The suite {self.name} has no task {name!r}. {mend}")
        return [name for name in self.tasks if not names or name in names]
