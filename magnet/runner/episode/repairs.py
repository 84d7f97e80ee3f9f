"""The steps at which an app was no longer as a workflow remembered it.

Answering a dialog that the workflow does not have is no repair, since it may not come again. In a
suite's task it gives a warning.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

from magnet.device import Screen
from magnet.policies.protocol import Decision
from magnet.runner.episode.events import EpisodeLog

Kind = Literal["look", "route", "model"]
"""A control looked different, was reached another way, or was left to a model."""


def repairs_in(decisions: Sequence[Decision]) -> Iterator[tuple[int, Kind]]:
    """Of one goal's decisions, by index. A detour of several steps is one repair."""
    was_recalled = is_off_route = False
    for index, decision in enumerate(decisions):
        is_detour = any(use.stale and use.bank == "procedural" for use in decision.uses)
        takes_over = decision.by in ("model", "look-ahead") and not decision.subgoal
        if decision.repair:
            yield index, "look"
        elif decision.by == "recall" and is_detour and not is_off_route:
            yield index, "route"
        elif takes_over and was_recalled and decision.action and not decision.action.goal_status:
            yield index, "model"
        was_recalled, is_off_route = decision.by == "recall", is_detour


def answers_new_dialog(decisions: Sequence[Decision], screen: Screen) -> bool:
    """Whether the last decision gets past a dialog, other than a menu that recovery opened."""
    *before, last = [
        one.aside and one.action and one.action.action_type in ("click", "navigate_back")
        for one in decisions[-2:]
    ]
    return bool(last and screen.page.dialog and not any(before))


def repairs_of(log: EpisodeLog) -> Iterator[tuple[int, Kind]]:
    """By the number of the step, from 1."""
    for part in log.parts:
        numbered = enumerate(part.steps, part.first)
        taken = [(number, step.decision) for number, step in numbered if step.sent or step.problem]
        for index, kind in repairs_in([decision for _, decision in taken]):
            yield taken[index][0], kind
