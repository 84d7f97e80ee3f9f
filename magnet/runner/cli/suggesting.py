"""Ask a person whether a goal that fits no wording means the nearest one, and remember a yes."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from magnet.memory.workflows.source import SourceError
from magnet.runner.agent import Agent, checked_goal

if TYPE_CHECKING:
    from magnet.policies.goals.suggestions import Suggestion
    from magnet.runner.reports.summary import EpisodeResult


def run_asking(
    agent: Agent,
    goal: str,
    ask: Callable[[str], bool | None],
    run: Callable[[str], EpisodeResult],
) -> EpisodeResult:
    """Run the goal, or the call that the person agrees to. Its wording is kept if that works."""
    guess = _guess(agent, checked_goal(goal))
    if guess is None:
        return run(goal)

    from magnet.policies.learning.versions import add_wording, is_own

    keeps = agent.settings.learn and is_own(guess.workflow, agent.memory)
    promise = " A yes also remembers this wording, if the run works." * keeps
    if not ask(f"Did you mean {guess.call}?{promise}"):
        return run(goal)
    result = run(guess.call)
    if keeps and result:
        with suppress(SourceError):  # the goal leaves out a value that has no default
            add_wording(agent.memory.workflow(guess.workflow.id), guess.wording, agent.memory)
    return result


def _guess(agent: Agent, goal: str) -> Suggestion | None:
    """A model, where there is one, is asked instead."""
    settings = agent.settings
    if settings.model or settings.planner or settings.actor or not settings.recall:
        return None
    memory = agent.memory

    from magnet.policies.goals.context import Context
    from magnet.policies.goals.suggestions import suggestion
    from magnet.policies.goals.tasks import tasks_of

    context = Context.of(goal, agent.device.now())
    with memory.beside(agent.written()):
        return None if tasks_of(memory, goal, context) else suggestion(memory, goal, context)
