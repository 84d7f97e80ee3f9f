"""Stage 1 from a local model that `magnet train world-model` has tuned."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from pydantic import PositiveInt, ValidationError

from magnet.device import Action, InputError, Screen
from magnet.device.formats.files import explain, read_text
from magnet.memory.record import Record
from magnet.policies.lookahead.prediction import Prediction, placed_in_words, render
from magnet.policies.lookahead.prompted import predicted
from magnet.policies.models import Message, Model, ModelOptions, Picture
from magnet.policies.models.geometry import Sizing
from magnet.policies.open_model import open_model
from magnet.policies.protocol import Situation

if TYPE_CHECKING:
    from PIL.Image import Image

R = TypeVar("R", bound=Record)

CARD = "world-model.json"
WORDS, GRPO, PICTURES = "words", "grpo", "pictures"


class WordsCard(Record):
    """Beside an adapter: the longer side of the screenshots that it was trained on."""

    side: PositiveInt


class Tuned:
    """One call for each action, in the words that it was trained on."""

    def __init__(self, model: Model, side: int) -> None:
        self.model, self._side = model, side

    @classmethod
    def load(cls, folder: Path, options: ModelOptions) -> Self:
        """From a training's folder, or from that of one stage in it."""
        homes = (folder / GRPO, folder / WORDS, folder)
        home = next((one for one in homes if (one / "adapter_config.json").is_file()), None)
        if home is None:
            raise InputError(
                f"{folder} holds no tuned world model. Make one with `magnet train world-model`."
            )
        side = read_card(home, WordsCard).side
        return cls(open_model(f"hf:{home}", options), side)

    def predict(self, situation: Situation, actions: Sequence[Action]) -> list[Prediction | None]:
        if situation.screen.screenshot is None:
            return [None] * len(actions)
        return [predicted(self.describe(situation.screen, a), self.model.name) for a in actions]

    def describe(self, screen: Screen, action: Action) -> str:
        return self.model.complete([question(screen, action, self._side)]).text.strip()


def question(screen: Screen, action: Action, side: int) -> Message:
    image = screenshot(screen)
    small = image.resize(Sizing(max_edge=side).fit(image.size), reducing_gap=2)
    text = render("tuned", package=screen.package, action=placed_in_words(screen, action))
    return Message("user", (Picture(small), text))


def screenshot(screen: Screen) -> Image:
    """Decoded afresh, since a training set's pictures do not fit in memory."""
    image = replace(screen).image
    assert image is not None
    return image


def read_card(folder: Path, kind: type[R]) -> R:
    try:
        return kind.model_validate_json(read_text(folder / CARD, 10_000))
    except ValidationError as error:
        raise explain(error, kind, folder / CARD) from error
