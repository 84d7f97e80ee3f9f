"""What a model is told of the episode so far.

The steps come from the situation, since recall may have taken any of them. The recap adds only
what cannot be read there: the model's own remarks, why a step was refused, and how each
reply's lines ended.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from magnet.device import Action
from magnet.policies.models.replies import Remarks
from magnet.policies.planner.changes import action_in_words, change_in_words, changed
from magnet.policies.protocol import Decision, Situation


@dataclass(frozen=True)
class RecapLine:
    number: int
    action: str
    result: str
    thought: str
    report: str = ""


@dataclass(frozen=True)
class PastStep:
    """`sequel` is the second half of a move that takes two actions, such as type and submit."""

    remarks: Remarks
    sequel: Decision | None = None


class Recap:
    def __init__(self, accounts: Sequence[str] = ()) -> None:
        self._accounts = accounts
        self._offered: dict[tuple[int, Action], PastStep] = {}
        self._reports: dict[int, str] = {}
        self.problems: dict[int, str | None] = {}

    def open_step(self, situation: Situation) -> None:
        self.problems[len(situation.history) - 1] = situation.problem

    def offer(self, situation: Situation, action: Action, entry: PastStep) -> None:
        """Keep an entry, which counts only once its action turns up in the history."""
        self._offered[len(situation.history), action] = entry

    def report(self, situation: Situation, report: str) -> None:
        """How the lines ended that took the last step."""
        self._reports[len(situation.history) - 1] = report

    def sequel(self, situation: Situation) -> Decision | None:
        last = self._taken(situation).get(len(situation.history) - 1)
        return last.sequel if last and not situation.problem else None

    def lines(self, situation: Situation, since: int = 0) -> list[RecapLine]:
        if self._accounts:
            return [RecapLine(n, told, "done", "") for n, told in enumerate(self._accounts, 1)]
        taken = self._taken(situation)
        screens = [*(step.screen for step in situation.history), situation.screen]
        lines = []
        for index, (before, after) in enumerate(pairwise(screens[since:]), since):
            action = situation.history[index].action
            result = change_in_words(before, action, after)
            if problem := self.problems.get(index):
                result = f"{' '.join(problem.split())} ({result})"
            thought = taken[index].remarks.thought if index in taken else ""
            words, report = action_in_words(before, action), self._reports.get(index, "")
            lines.append(RecapLine(index + 1, words, result, thought, report))
        return lines

    def notes(self, situation: Situation) -> list[str]:
        notes = (entry.remarks.note for entry in self._taken(situation).values())
        return list(dict.fromkeys(filter(None, notes)))

    def summary(self, situation: Situation) -> tuple[str, int]:
        """The latest summary, and how many steps it covers."""
        entries = reversed(self._taken(situation).items())
        return next(((e.remarks.summary, i) for i, e in entries if e.remarks.summary), ("", 0))

    def plan(self, situation: Situation) -> tuple[str, ...]:
        """What was to follow the last step, if the model chose that step."""
        last = self._taken(situation).get(len(situation.history) - 1)
        return last.remarks.plan[1:] if last else ()

    def _taken(self, situation: Situation) -> dict[int, PastStep]:
        keys = ((index, step.action) for index, step in enumerate(situation.history))
        return {key[0]: self._offered[key] for key in keys if key in self._offered}


def doubt_about(ending: Action, situation: Situation) -> str | None:
    """Why a claim of success, or an answer, may have come too soon."""
    screens = [*(step.screen for step in situation.history), situation.screen]
    steps = list(zip(situation.history, screens[1:], strict=True))
    if situation.problem:
        return "The last action did not go through."
    if ending.action_type == "answer":
        at_end = any(s.action.direction and not changed(s.screen, after) for s, after in steps)
        scrolls = any(element.scrollable for element in situation.screen.elements)
        return "This screen scrolls, and you have not seen its end." if scrolls > at_end else None
    if not steps:
        return None
    last, after = steps[-1]
    if last.action.action_type == "input_text":
        return "The last action only typed text, which may still have to be saved or sent."
    if last.action.point and not last.action.direction and not changed(last.screen, after):
        return "The last action changed nothing on the screen."
    return None
