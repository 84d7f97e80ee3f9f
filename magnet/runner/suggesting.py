"""Ask a person whether a goal that fits no wording means the nearest one, and remember a yes."""

from collections.abc import Callable
from contextlib import suppress

from magnet.memory.workflows.source import SourceError
from magnet.policies.goals.context import Context
from magnet.policies.goals.suggestions import suggestion
from magnet.policies.goals.tasks import tasks_of
from magnet.policies.learning.versions import add_wording, is_own
from magnet.runner.agent import Agent, checked_goal


def confirmed(agent: Agent, goal: str, ask: Callable[[str], bool | None]) -> str:
    """The goal to run: as it was, or as the call that the person agreed to.

    A model, where there is one, is asked instead.
    """
    settings, goal = agent.settings, checked_goal(goal)
    if settings.model or settings.planner or settings.actor or not settings.recall:
        return goal
    memory, context = agent.memory, Context.of(goal, agent.device.now())
    with memory.beside(agent.written()):
        guess = None if tasks_of(memory, goal, context) else suggestion(memory, goal, context)
    if guess is None or not ask(f"Did you mean {guess.call}?"):
        return goal
    if settings.learn and is_own(guess.workflow, memory):
        with suppress(SourceError):  # the goal leaves out a value that has no default
            add_wording(guess.workflow, guess.wording, memory)
    return guess.call
