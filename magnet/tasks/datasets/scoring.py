"""Step success and grounding accuracy, by the rules that the MAGNET paper takes from OS-Atlas."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from magnet.tasks.datasets.recording import Gesture

REACH = 140  # 14% of the axes
LEAST_F1 = 0.5


@dataclass(frozen=True)
class Grade:
    """`grounded` is None unless a click was both recorded and predicted."""

    same_type: bool
    success: bool
    grounded: bool | None = None


def grade(predicted: Gesture | None, recorded: Gesture) -> Grade:
    if predicted is None or predicted.kind != recorded.kind:
        return Grade(False, False)
    if recorded.kind == "input_text":
        return Grade(True, token_f1(predicted.text or "", recorded.text or "") > LEAST_F1)
    if recorded.kind == "swipe":
        return Grade(True, predicted.direction == recorded.direction)
    if recorded.place is None:
        return Grade(True, True)
    distance = math.dist(predicted.place, recorded.place) if predicted.place else math.inf
    near = round(distance, 6) <= REACH  # Scaling from pixels must not push 140 over the line.
    return Grade(True, near, near if recorded.kind == "click" else None)


def token_f1(one: str, other: str) -> float:
    these, those = (set(text.lower().split()) for text in (one, other))
    return 2 * len(these & those) / (len(these) + len(those)) if these or those else 1


def step_success(grades: Sequence[Grade]) -> float | None:
    return _rate([one.success for one in grades])


def type_accuracy(grades: Sequence[Grade]) -> float | None:
    return _rate([one.same_type for one in grades])


def grounding(grades: Sequence[Grade]) -> float | None:
    return _rate([one.grounded for one in grades if one.grounded is not None])


def _rate(results: Sequence[bool]) -> float | None:
    return sum(results) / len(results) if results else None
