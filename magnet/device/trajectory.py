"""A goal, the screens seen and the actions taken."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from magnet.device.action import Action
from magnet.device.screen import Screen

MAX_GOAL = 20_000

Outcome = Literal["passed", "unverified", "failed", "stuck", "error"]


@dataclass(frozen=True)
class Step:
    """An action and the screen before it."""

    screen: Screen
    action: Action


@dataclass(frozen=True)
class Trajectory:
    """`now` is the device's clock at the start. The last screen is that of a `status` step.

    `fixed` holds words of the goal that must not become a slot.
    """

    goal: str
    steps: tuple[Step, ...]
    outcome: Outcome
    now: datetime | None = None
    fixed: tuple[str, ...] = ()

    @property
    def gave_up(self) -> bool:
        return any(step.action.goal_status == "infeasible" for step in self.steps)
