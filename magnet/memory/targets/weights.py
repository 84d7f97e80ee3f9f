"""The trained part of the matcher. `benchmarks/train_matcher.py` writes `weights.yaml`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import yaml

from magnet.memory.record import Record
from magnet.memory.targets.features import Features


class Weights(Record):
    """A score is the log-odds that a candidate is the target, against the target being absent."""

    features: dict[str, float]
    bias: float
    threshold: float
    margin: float

    def score(self, features: Features) -> float:
        return self.bias + sum(self.features[name] * x for name, x in features._asdict().items())

    def pick(self, scores: Sequence[float]) -> int | None:
        """The best, if it reaches the threshold and leads the next by the margin."""
        ranked = sorted(range(len(scores)), key=lambda index: -scores[index])
        if not ranked or scores[ranked[0]] < self.threshold:
            return None
        is_contested = len(ranked) > 1 and scores[ranked[0]] - scores[ranked[1]] < self.margin
        return None if is_contested else ranked[0]


@cache
def shipped() -> Weights:
    stored = files(__package__).joinpath("weights.yaml").read_bytes()
    return Weights.model_validate(yaml.safe_load(stored))
