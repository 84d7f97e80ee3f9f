"""Guess what a goal means that just misses a wording. Only a person can confirm the guess."""

import re
from typing import NamedTuple

from magnet.device.trajectory import call_goal
from magnet.memory import Memory, Workflow, lexicon
from magnet.memory.lexicon.meanings import FAMILY
from magnet.memory.workflows.pattern import Items, Pattern, Slot, fixed_text, spell
from magnet.policies.goals.arguments import arguments_of
from magnet.policies.goals.context import Context
from magnet.policies.goals.courtesy import bare
from magnet.policies.goals.loose import LooseFit, near_fit
from magnet.policies.goals.moments import is_moment
from magnet.policies.goals.remarks import is_question
from magnet.policies.goals.tokens import QUOTATION
from magnet.policies.goals.workflows import resembling, scope_of

_SLACK = 3
_MOST_TRIED = 12
_FRAMES = (
    *("denials", "whens", "reminders", "asides", "timings", "afterthoughts"),
    *("goals.conditions", "goals.all"),
)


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
        if _is_near(reading, workflow, pattern, said.goal + "?" * said.asks, context)
    ]
    if not found:
        return None
    reading, workflow, pattern = min(found, key=lambda one: one[0].rank)
    arguments = arguments_of(pattern, reading.fit, context)
    return Suggestion(
        workflow, call_goal(workflow.name, arguments), _wording(said.goal, pattern, reading)
    )


def _is_near(
    reading: LooseFit, workflow: Workflow, pattern: Pattern, goal: str, context: Context
) -> bool:
    """The goal puts the same in other words. It does not say more, or the opposite."""
    wording = fixed_text(pattern)
    frames, unquoted = context.grammar.any(*_FRAMES), QUOTATION.sub(" ", goal)
    if len(re.findall(frames, unquoted, re.I)) > len(re.findall(frames, wording, re.I)):
        return False
    extra, lacking = " ".join(reading.extra), " ".join(reading.lacking)
    if re.search(frames, lacking) or any(_is_a_value(word, context) for word in reading.extra):
        return False
    are_known = lexicon.is_command(extra) or not lexicon.concepts(extra).isdisjoint(FAMILY)
    if lacking and are_known and lexicon.contradict(lacking, extra):
        return False
    if workflow.is_irreversible and not _only_rewords(reading, context):
        return False
    is_close = 2 * reading.shared >= max(1, len(reading.extra) + len(reading.lacking))
    return is_close and is_question(unquoted) == is_question(wording)


def _only_rewords(reading: LooseFit, context: Context) -> bool:
    """Whether its other words stand for the wording's, and name no other deed."""
    verbs = context.grammar.listed("commands", "opens")
    has_other_verb = not verbs.isdisjoint(reading.extra) or not reading.extra
    loses_verb = has_other_verb and lexicon.is_command(" ".join(reading.lacking))
    return reading.is_sound and len(reading.extra) <= len(reading.lacking) and not loses_verb


def _is_a_value(word: str, context: Context) -> bool:
    return not word.replace(" ", "").isalpha() or is_moment(word, context)


def _wording(goal: str, pattern: Pattern, reading: LooseFit) -> str:
    parts = {part.name: part for part in pattern if isinstance(part, Slot | Items)}
    worded: list[str | Slot | Items] = []
    at = 0
    for name, (start, end) in sorted(reading.places.items(), key=lambda pair: pair[1]):
        worded += [goal[at:start], parts[name]]
        at = end
    return spell((*worded, goal[at:]))
