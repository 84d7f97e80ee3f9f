"""The two stages of a world model: say what an action will change, then draw it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from magnet.device import Action, Screen
from magnet.memory.transitions.screen_text import ScreenText
from magnet.policies.planner.asking import templates
from magnet.policies.planner.changes import action_in_words
from magnet.policies.protocol import Situation

if TYPE_CHECKING:
    from PIL.Image import Image

MEMORY = "memory"


@dataclass(frozen=True)
class Prediction:
    """`source` is "memory" or a model's name.

    Only memory gives the next screen's `package` and `lines`, and comes with its own `picture`.
    """

    text: str
    source: str
    picture: Image | None = None
    package: str = ""
    lines: tuple[ScreenText, ...] = ()


class Predictor(Protocol):
    """Stage 1."""

    def predict(self, situation: Situation, actions: Sequence[Action]) -> list[Prediction | None]:
        """One for each action, taken alone on this screen. None where it is unknown."""


class Painter(Protocol):
    """Stage 2."""

    def paint(self, screenshot: Image, description: str) -> Image: ...


def render(template: str, **values: object) -> str:
    return templates(__package__).get_template(f"{template}.jinja").render(values).strip()


def placed_in_words(screen: Screen, action: Action) -> str:
    """The action and its place, which tells controls of one name apart in any model's frame."""
    words = action_in_words(screen, action)
    if action.point is None:
        return words
    x, y = action.point
    return f"{words} ({x / screen.width:.0%} across, {y / screen.height:.0%} down)"
