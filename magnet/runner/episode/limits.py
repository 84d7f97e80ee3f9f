"""When an episode must stop: a spent budget, or going in circles."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from magnet.device import Action, Screen, Step
from magnet.runner.episode.events import Spend
from magnet.runner.settings import Settings

DEFAULT_STEPS = 50
_TRIES = 3
_STATUS_BAR = 0.06  # of the height; its clock moves by itself
_CURSOR = 0.0002  # of the area; a blinking cursor changes less than this


@dataclass(frozen=True)
class Budget:
    """Limits for one episode. Without `steps`, the task's own limit holds."""

    steps: int | None = None
    seconds: float | None = None
    tokens: int | None = None
    cost: float | None = None

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.max_steps, settings.max_seconds, settings.max_tokens, settings.max_cost)

    def exceeded(self, steps: int, seconds: float, spend: Spend) -> str | None:
        for used, limit, unit, flag in (
            (steps, self.steps, "steps", "--max-steps"),
            (seconds, self.seconds, "seconds", "--max-seconds"),
            (spend.tokens, self.tokens, "tokens", "--max-tokens"),
            (spend.cost, self.cost, "dollars", "--max-cost"),
        ):
            if limit is not None and used >= limit:
                return f"The budget of {limit:.10g} {unit} is spent. Raise it with {flag}."
        return None


@dataclass(frozen=True)
class Rules:
    """Whether an episode that needed repairs may pass, and whether it is filmed."""

    accepts_repairs: bool = True
    video: bool = False
    video_after_password: bool = False

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.repairs == "accept", settings.video, settings.video_after_password)


def is_loop(history: Sequence[Step], screen: Screen, action: Action) -> bool:
    """Whether this very action was tried enough on this very screen, in a row or in a cycle.

    Waiting is left to the budget, since a screen that is loading does not change.
    """
    if action.action_type == "wait":
        return False
    tries = [step.screen for step in history if step == Step(screen, action)]
    return len(tries) >= _TRIES and sum(_same_picture(old, screen) for old in tries) >= _TRIES


def _same_picture(one: Screen, other: Screen) -> bool:
    """Maps, games and web pages change without changing their tree."""
    from PIL import ImageChops

    if one.screenshot == other.screenshot or one.image is None or other.image is None:
        return True
    below_bar = (0, int(one.height * _STATUS_BAR), one.width, one.height)
    difference = ImageChops.difference(one.image, other.image).crop(below_bar).convert("L")
    return sum(difference.histogram()[32:]) < one.bounds.area * _CURSOR
