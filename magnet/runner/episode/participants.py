"""Who takes part in an episode, besides the phone and the task."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from magnet.device import Device, Step
from magnet.memory.store.entries import Use
from magnet.policies.protocol import Decision, Policy
from magnet.runner.episode.events import Sources, Spend

Show = Callable[[Device, str, str, bool], Sequence[Step]]
"""Given the goal, why it is stuck and whether they helped before: the steps that a person took."""


class Policies(Protocol):
    """What an episode needs of memory and the models."""

    def policy(self) -> Policy: ...

    def spend(self) -> Spend: ...

    def has_seen(self, goal: str) -> bool: ...

    def is_old(self, use: Use) -> bool | None: ...


@runtime_checkable
class Citing(Protocol):
    """Policies that can say, for the report, what the memories behind a decision are."""

    def sources(self, decision: Decision) -> Sources: ...


@dataclass(frozen=True)
class User:
    """`ask` puts a question to somebody who is there. `yes` consents to irreversible steps in
    advance."""

    ask: Callable[[str], bool | None] | None = None
    yes: bool = False
    show: Show | None = None
