"""Score a predicted description against its reference: a weighted judge, less a length penalty."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from magnet.policies.lookahead.change_by_region import REGIONS
from magnet.policies.lookahead.prediction import render
from magnet.policies.models import Message, Model, ModelError
from magnet.policies.models.metering import text_tokens
from magnet.policies.models.readers import Malformed, json_objects, split_reasoning
from magnet.policies.planner.asking import ask

WEIGHTS = dict(
    zip(("App", "Action", *REGIONS), (0.8, 1.4, 1, 1.1, 1.5, 0.8, 0.6, 0.8), strict=True)
)

_MARKS = (0, 0.5, 1)
_PENALTY = 0.25
_FULL, _HALF = 0.9, 0.5
_HEADING_OR_QUOTE = re.compile(rf'"(?:[^"\\]|\\.)*"|\b({"|".join(WEIGHTS)}):')


@dataclass(frozen=True)
class Judge:
    """Marks each aspect 0, 0.5 or 1: by a model, or else by the words under its heading."""

    model: Model | None = None

    @property
    def name(self) -> str:
        return self.model.name if self.model else "word overlap"

    def score(self, predicted: str, reference: str) -> float:
        if not predicted.strip():
            return 0.0
        model = self.model
        marks = _asked(model, predicted, reference) if model else _counted(predicted, reference)
        return sum(weight * marks[aspect] for aspect, weight in WEIGHTS.items()) / len(WEIGHTS)

    def reward(self, predicted: str, reference: str) -> float:
        return penalised(self.score(predicted, reference), predicted, reference)


def penalised(score: float, predicted: str, reference: str) -> float:
    """A description within a quarter of the reference's length loses nothing."""
    length, wanted = text_tokens(predicted), text_tokens(reference)
    low = max(1, math.floor(0.75 * wanted))
    high = max(low + 1, math.floor(1.25 * wanted))
    gap = max((low - length) / low, (length - high) / high, 0)
    return min(1, max(0, score - _PENALTY * min(1, gap)))


def _asked(model: Model, predicted: str, reference: str) -> Mapping[str, float]:
    def read(text: str) -> Mapping[str, float]:
        for fields, _ in json_objects(split_reasoning(text)[1]):
            if all(fields.get(aspect) in _MARKS for aspect in WEIGHTS):
                return {aspect: _MARKS.index(fields[aspect]) / 2 for aspect in WEIGHTS}
        raise Malformed("it does not mark every aspect with 0, 0.5 or 1")

    prompt = render("judge", predicted=predicted, reference=reference, aspects=WEIGHTS)
    try:
        return ask(model, [Message("user", (prompt,))], read, retries=2)
    except Malformed as error:
        raise ModelError(f"{model.name} cannot serve as --judge: {error}.") from error


def _counted(predicted: str, reference: str) -> Mapping[str, float]:
    """An aspect that neither text mentions is right."""
    ours, theirs = _sections(predicted), _sections(reference)
    marks = {}
    for aspect in WEIGHTS:
        words = ours[aspect].total() + theirs[aspect].total()
        shared = 2 * (ours[aspect] & theirs[aspect]).total() / words if words else 1
        marks[aspect] = 1 if shared >= _FULL else 0.5 if shared >= _HALF else 0
    return marks


def _sections(text: str) -> dict[str, Counter[str]]:
    headings = [found for found in _HEADING_OR_QUOTE.finditer(text) if found[1]]
    sections = {aspect: Counter[str]() for aspect in WEIGHTS}
    for found, end in zip(headings, [*(h.start() for h in headings[1:]), len(text)], strict=False):
        sections[found[1]].update(re.findall(r"\w+", text[found.end() : end].casefold()))
    return sections
