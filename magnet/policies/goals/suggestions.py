"""Guess what a goal means that just misses a wording. Only a person can confirm the guess."""

import re
from typing import NamedTuple

from magnet.device.trajectory import call_goal
from magnet.memory import Memory, Workflow, lexicon
from magnet.memory.workflows.pattern import Items, Pattern, Slot, spell
from magnet.policies.goals.arguments import arguments_of
from magnet.policies.goals.asides import is_question
from magnet.policies.goals.context import Context
from magnet.policies.goals.courtesy import bare
from magnet.policies.goals.fitting import resembling, scope_of
from magnet.policies.goals.loose import Reading, near_fit
from magnet.policies.goals.tokens import QUOTATION

_SLACK = 3
_MOST_TRIED = 12


class Suggestion(NamedTuple):
    """`call` runs it by name. `wording` is the goal with its values taken out, for a docstring."""

    workflow: Workflow
    call: str
    wording: str


def suggestion(memory: Memory, goal: str, context: Context) -> Suggestion | None:
    """None for a goal that denies, asks, or makes a condition: that is no slip in its wording."""
    said = bare(goal.strip(), context.grammar)
    found = [
        (reading, workflow, pattern)
        for workflow in resembling(memory, said.goal, context)[:_MOST_TRIED]
        if workflow.is_complete
        for pattern in workflow.patterns
        if (reading := near_fit(pattern, said.goal, context, scope_of(workflow), _SLACK))
        if _is_near(reading, pattern, said.goal + "?" * said.asks, context)
    ]
    if not found:
        return None
    reading, workflow, pattern = min(found, key=lambda one: one[0].rank)
    arguments = arguments_of(pattern, reading.fit, context)
    return Suggestion(
        workflow, call_goal(workflow.name, arguments), _wording(said.goal, pattern, reading)
    )


def _is_near(reading: Reading, pattern: Pattern, goal: str, context: Context) -> bool:
    wording = " ".join(part for part in pattern if isinstance(part, str))
    frames = context.grammar.any("denials", "whens", "reminders", "goals.conditions")
    unquoted = QUOTATION.sub(" ", goal)
    if len(re.findall(frames, unquoted, re.I)) != len(re.findall(frames, wording, re.I)):
        return False
    extra, lacking = " ".join(reading.extra), " ".join(reading.lacking)
    if lacking and lexicon.is_command(extra) and lexicon.contradict(lacking, extra):
        return False
    is_close = 2 * reading.shared >= max(1, len(reading.extra) + len(reading.lacking))
    return is_close and is_question(unquoted) == is_question(wording)


def _wording(goal: str, pattern: Pattern, reading: Reading) -> str:
    parts = {part.name: part for part in pattern if isinstance(part, Slot | Items)}
    worded: list[str | Slot | Items] = []
    at = 0
    for name, (start, end) in sorted(reading.places.items(), key=lambda pair: pair[1]):
        worded += [goal[at:start], parts[name]]
        at = end
    return spell((*worded, goal[at:]))
