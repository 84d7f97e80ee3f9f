"""Predict each next screen of some runs from the transitions that other runs left in memory.

Coverage is the share of steps whose result is not reported as unknown, and the accuracies are over
those. A prediction is right where it names the app and overlaps the real screen by 0.8 (Jaccard),
both in its texts, fields and switches and in those that changed.

`accuracy_on_all_texts` counts every text. `next_screen_accuracy` counts a real text as missed only
if it could be foreseen: the episode has shown it, it holds a word of the goal's values, or every
other run of the task shows it.
"""

import re
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import mean

from magnet.device import Trajectory
from magnet.memory import Memory
from magnet.memory.transitions.screen_text import ScreenText, is_state, lines
from magnet.policies.learning import learn_trajectory
from magnet.policies.lookahead import Remembered
from magnet.policies.protocol import Situation

ENOUGH = 0.8


@dataclass(frozen=True)
class Verdict:
    """`right` is None where the transition was reported as unknown."""

    right: bool | None
    right_on_all_texts: bool
    unchanged_is_right: bool


def verdicts(
    taught: Sequence[Trajectory], tried: Iterable[tuple[Trajectory, Sequence[Trajectory]]]
) -> list[Verdict]:
    """Each run comes with the other runs of its task, which tell an app's words from its data."""
    with tempfile.TemporaryDirectory() as folder, Memory(folder) as memory:
        for number, demo in enumerate(taught):
            learn_trajectory(memory, str(number), demo, (), "checked")
        return [v for run, others in tried for v in _walk(Remembered(memory), run, others)]


def summary(all_steps: Sequence[Verdict]) -> dict:
    known = [verdict for verdict in all_steps if verdict.right is not None]
    return {
        "steps": len(all_steps),
        "unknown": len(all_steps) - len(known),
        "coverage": round(len(known) / len(all_steps), 3),
        "next_screen_accuracy": round(mean(v.right for v in known), 3),
        "nothing_changes_accuracy": round(mean(v.unchanged_is_right for v in known), 3),
        "accuracy_on_all_texts": round(mean(v.right_on_all_texts for v in known), 3),
    }


def _walk(predictor: Remembered, run: Trajectory, others: Sequence[Trajectory]) -> list[Verdict]:
    shown = [set().union(*(_texts(lines(s.screen)) for s in other.steps)) for other in others]
    foreseeable, found = set.intersection(*shown), []
    goal_words = _words(run.goal) - set.intersection(*(_words(other.goal) for other in others))
    for number, (step, following) in enumerate(pairwise(run.steps)):
        situation = Situation(run.goal, step.screen, run.steps[:number])
        (prediction,) = predictor.predict(situation, [step.action])
        now, after = lines(step.screen), lines(following.screen)
        goal_words |= _words(step.action.text or "")
        foreseeable |= _texts(now) | _texts(t for t in after if _words(t.words) & goal_words)
        before, real = _texts(now), _texts(after)
        guess = _texts(prediction.lines) if prediction else set()
        same_app = bool(prediction) and prediction.package == following.screen.package
        right = same_app and _agrees(before, guess, real & (foreseeable | guess))
        if prediction and not right:
            missed, invented = sorted(real & foreseeable - guess), sorted(guess - real)
            print(
                f"{run.goal} {step.action}: missed {missed}, invented {invented}", file=sys.stderr
            )
        found.append(
            Verdict(
                right if prediction else None,
                same_app and _agrees(before, guess, real),
                _agrees(before, before, real & foreseeable),
            )
        )
    return found


def _agrees(before: set[str], guess: set[str], real: set[str]) -> bool:
    """On the screen as a whole, and on what changed."""
    return min(_overlap(guess, real), _overlap(guess ^ before, real ^ before)) >= ENOUGH


def _overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / len(first | second) if first or second else 1.0


def _texts(said: Iterable[ScreenText]) -> set[str]:
    """Without spaces and punctuation, which apps put into numbers."""
    texts = (f"{role} {words}" if is_state(role) else words for role, words in said)
    return {re.sub(r"[\s()-]", "", text) for text in texts}


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub(r"(?<=\d)[ ()-]+(?=\d)", "", text)))
