"""What the runner needs of a task. The agent is told only the goal."""

import difflib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, runtime_checkable

from magnet.device import Device, InputError


@dataclass(frozen=True)
class Brief:
    """A goal, or "" where there is only something to check.

    `is_default` says that nobody chose `max_steps` for this task. `patience` is the seconds that
    the judge may need before it agrees, `place` where the goal was written, and `locale` the
    language that set-up gave the app. `is_wiped` says that set-up cleared every app under test.
    """

    goal: str
    max_steps: int
    is_default: bool = False
    is_last: bool = True
    is_checked: bool = True
    patience: float = 0
    place: str = ""
    locale: str = ""
    is_wiped: bool = False


class Task(Protocol):
    """One instance of a task, with its values drawn."""

    def set_up(self, device: Device) -> Brief: ...

    def is_over(self, device: Device) -> bool:
        """Whether the environment has ended the episode by itself, which counts as done."""

    def judge(self, device: Device, answer: str | None) -> float:
        """A score from 0 to 1; only 1 passes. It changes nothing, so it may run at the start."""

    def tear_down(self, device: Device) -> None: ...


@runtime_checkable
class Staged(Protocol):
    """A task of several goals. Its judge speaks of the one that was briefed last."""

    def go_on(self) -> Brief:
        """Set up the next goal. Called once the judge agrees with one that is not the last."""


@runtime_checkable
class NamesApps(Protocol):
    """A task that can say which packages are under test."""

    apps: tuple[str, ...]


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
    place: str = ""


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

    `caveat` is a sentence to show beside the suite's figures. `skipped` says why the suite's
    author left a task out, which then runs only when it is named.
    """

    name: str
    tasks: Mapping[str, Callable[[int], Task]]
    unsupported: Mapping[str, str]
    caveat: str = ""
    tags: Mapping[str, Sequence[str]] = field(default_factory=dict)
    skipped: Mapping[str, str] = field(default_factory=dict)

    def select(self, names: Sequence[str] | None) -> list[str]:
        """The named tasks, each once and in the suite's order; with no names, all that can run."""
        for name in names or ():
            if name in self.unsupported:
                raise InputError(f"{name} cannot run here: {self.unsupported[name]}")
            if name not in self.tasks:
                near = difflib.get_close_matches(name, [*self.tasks, *self.unsupported], n=1)
                fix = f"Did you mean {near[0]}?" if near else f"It has {', '.join(self.tasks)}."
                raise InputError(f"The suite {self.name} has no task {name!r}. {fix}")
        return [n for n in self.tasks if (n in names if names else n not in self.skipped)]

    def tagged(self, wanted: Sequence[str], unwanted: Sequence[str] = ()) -> "Suite":
        """As `having`, but a wanted tag that no task has is a mistake."""
        known = sorted({tag for tags in self.tags.values() for tag in tags})
        for tag in wanted:
            if tag not in known:
                fix = f"Its tags are {', '.join(known)}." if known else "It has no tags."
                raise InputError(f"No task of the suite {self.name} has the tag {tag!r}. {fix}")
        return self.having(wanted, unwanted)

    def having(self, wanted: Sequence[str], unwanted: Sequence[str]) -> "Suite":
        """Its tasks that have one of the wanted tags, if any is given, and no unwanted one."""

        def is_kept(name: str) -> bool:
            tags = set(self.tags.get(name, ()))
            return tags.isdisjoint(unwanted) and not (wanted and tags.isdisjoint(wanted))

        return replace(
            self,
            tasks={name: make for name, make in self.tasks.items() if is_kept(name)},
            skipped={name: why for name, why in self.skipped.items() if is_kept(name)},
        )
