"""Understand a goal as one known task, or as several in a row."""

import re
from functools import cache

from magnet.memory import Memory
from magnet.memory.lexicon.grammar import Grammar
from magnet.policies.goals.by_name import called
from magnet.policies.goals.context import Context
from magnet.policies.goals.courtesy import bare
from magnet.policies.goals.remarks import sets_off
from magnet.policies.goals.tokens import QUOTATION
from magnet.policies.goals.workflows import Fitting, ends_openly, fitting_anyhow

_MOST_BREAKS = 24

Tasks = tuple[list[Fitting], ...]
"""For each task in its turn, the ways to do it."""


def tasks_of(memory: Memory, goal: str, context: Context) -> Tasks:
    """The workflows that fit each task of the goal, with their arguments. Empty unless all fit."""
    goal = goal.strip()
    if ways := called(memory, goal, context):
        return (ways,)
    if ways := fitting_anyhow(memory, goal, context):
        return () if _swallows_a_task(memory, ways[0], goal, context) else (ways,)
    said = bare(goal, context.grammar)
    return () if said.asks else _in_a_row(memory, said.goal, said.tail, context)


def unknown_rest(memory: Memory, goal: str, context: Context) -> str | None:
    """What follows the known tasks with which a goal begins."""
    for end, following in reversed(_breaks(goal, context)):
        if tasks_of(memory, goal[:end], context):
            return goal[following:]
    return None


def _swallows_a_task(memory: Memory, one: Fitting, goal: str, context: Context) -> bool:
    """Whether its last value, which nothing marks off, ends in what is a known task as well."""
    text = next((text for text in one.fit.texts if goal.rstrip(".。").endswith(text)), "")
    if text in one.workflow.examples.values() or sets_off(goal.rpartition(text or goal)[0]):
        return False
    rests = (text[following:] for _, following in _breaks(text, context))
    return any(fitting_anyhow(memory, rest, context) for rest in rests)


def _in_a_row(memory: Memory, goal: str, tail: str, context: Context) -> Tasks:
    breaks = _breaks(goal, context)

    def ways(start: int, end: int) -> list[Fitting]:
        text = goal[start:end]
        if end == len(goal):
            text += re.sub("[?？]", ".", tail)
        found = called(memory, text, context) or fitting_anyhow(memory, text, context)
        if end == len(goal):
            return found
        return [one for one in found if not ends_openly(one, text, goal[end:], context)]

    @cache
    def readings(start: int) -> list[Tasks]:
        """Those with the fewest tasks, of the goal from here on."""
        if start and (last := ways(start, len(goal))):
            return [(last,)]
        found = [
            (first, *rest)
            for end, following in breaks
            if end > start and (first := ways(start, end))
            for rest in readings(following)
        ]
        return [one for one in found if len(one) == min(map(len, found))][:2]

    found = readings(0)
    return found[0] if len(found) == 1 else ()


def _breaks(goal: str, context: Context) -> list[tuple[int, int]]:
    """Where one task may end and the next begin. A goal with very many such places has none."""
    quotes = [range(*found.span()) for found in QUOTATION.finditer(goal)]
    breaks = [
        found.span()
        for found in _break(context.grammar).finditer(goal, 1)
        if found.end() < len(goal) and not any(found.start() in quote for quote in quotes)
    ]
    return breaks if len(breaks) <= _MOST_BREAKS else []


@cache
def _break(grammar: Grammar) -> re.Pattern[str]:
    words = rf"(?:{grammar.any('joiners', 'sequels')}[\s,，]*)"
    return re.compile(
        rf"\s*(?:(?:[,;.!](?=\s)|[，；。！\n])\s*{words}*|{words}+|&\s)", re.IGNORECASE
    )
