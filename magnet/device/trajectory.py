"""A goal, the screens seen and the actions taken."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from magnet.device.action import Action
from magnet.device.screen import Screen

MAX_GOAL = 20_000
MAX_TEXT = 100_000  # Characters that one step may type.

Outcome = Literal["passed", "unverified", "failed", "stuck", "error"]


@dataclass(frozen=True)
class Step:
    """An action and the screen before it."""

    screen: Screen
    action: Action

    @property
    def check(self) -> str | None:
        """A check is a `wait` for a text that its screen shows. A replay must find it there too."""
        text = self.action.text if self.action.action_type == "wait" else None
        return text if text and self.screen.page.showing(text) else None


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


def overlong_text(actions: Iterable[Action]) -> str | None:
    """What is wrong with a demo that types more at once than any phone would."""
    for number, action in enumerate(actions, 1):
        if action.action_type == "input_text" and (length := len(action.text or "")) > MAX_TEXT:
            return (
                f"it types {length:,} characters in step {number}, past the limit of "
                f"{MAX_TEXT:,}. Shorten that text, or type it in several steps"
            )
    return None


def call_goal(name: str, arguments: Mapping[str, object]) -> str:
    """The goal that runs a workflow by its name: `add_contact(name='Bo Lee')`.

    Dates, times and whatever else has no literal are given as text.
    """

    def literal(value: object) -> object:
        if isinstance(value, list | tuple):
            return [literal(part) for part in value]
        return value if type(value) in (bool, int, float, type(None)) else str(value)

    return f"{name}({', '.join(f'{key}={literal(value)!r}' for key, value in arguments.items())})"
