"""The world model that the settings ask for, and the look-ahead around a planner."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from magnet.device import InputError
from magnet.memory import Memory
from magnet.policies.lookahead import (
    LookAhead,
    Painter,
    Predictor,
    Prompted,
    Remembered,
    WorldModel,
)
from magnet.policies.lookahead.prediction import MEMORY
from magnet.policies.models import Model, ModelOptions
from magnet.policies.planner import Planner
from magnet.policies.protocol import Policy
from magnet.runner.settings import Settings

_TUNED = "tuned:"


@dataclass(frozen=True)
class LookAheadModels:
    """`predictor` takes the actions that memory does not know, and calls `model`."""

    settings: Settings
    chooser: Model
    model: Model | None = None
    predictor: Predictor | None = None
    painter: Painter | None = None

    @classmethod
    def open(
        cls, settings: Settings, planner: Model, open_model: Callable[[str], Model]
    ) -> LookAheadModels | None:
        """None where look-ahead is off, or the planner can write nothing but actions."""
        if settings.look_ahead == "off":
            return None
        if planner.profile.tuned:
            if settings.look_ahead_when == "always" or settings.world_model or settings.image_model:
                raise InputError(
                    f"{planner.name} writes only actions, so it cannot choose among candidates. "
                    "Name a general model with --planner."
                )
            return None
        if settings.look_ahead == "none":
            return cls(settings, planner)
        painter = _painter(settings)
        spec = settings.world_model
        if spec == MEMORY or (settings.look_ahead == "image" and painter is None):
            return cls(settings, planner, painter=painter)
        if spec and spec.startswith(_TUNED):
            from magnet.policies.lookahead.tuned import Tuned

            folder = Path(spec.removeprefix(_TUNED)).expanduser()
            tuned = Tuned.load(folder, ModelOptions(settings.model_timeout))
            return cls(settings, planner, tuned.model, tuned, painter)
        model = open_model(spec) if spec and spec != planner.name else planner
        return cls(settings, planner, model, Prompted(model), painter)

    def around(self, planner: Planner, memory: Memory) -> Policy:
        mode, always = self.settings.look_ahead, self.settings.look_ahead_when == "always"
        assert mode != "off"
        remembered = None if self.settings.advice == "none" else Remembered(memory)
        predictors = tuple(one for one in (remembered, self.predictor) if one)
        return LookAhead(planner, self.chooser, WorldModel(predictors, self.painter), mode, always)


def _painter(settings: Settings) -> Painter | None:
    if settings.image_model is None:
        return None
    if settings.look_ahead == "text":
        raise InputError("--image-model draws only with --look-ahead image or --look-ahead both.")
    from magnet.policies.lookahead.painter import QwenPainter

    return QwenPainter.open(settings.image_model)
