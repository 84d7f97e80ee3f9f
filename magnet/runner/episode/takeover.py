"""Let the user show the way when the agent is stuck."""

from magnet.device import Step
from magnet.policies.protocol import Decision
from magnet.runner.episode.events import Finished, Spend, Stepped
from magnet.runner.episode.goal import Goal
from magnet.runner.episode.state import EpisodeState


def user_takes_over(state: EpisodeState, goal: Goal, dead_end: Finished) -> bool:
    """Whether they took any steps, which are then in the goal's history and in the event log."""
    if dead_end.outcome != "stuck" or state.user.show is None or state.evidence.check():
        return False
    state.evidence.stop_filming("you were asked to take over")
    with state.clock_stopped():
        steps = state.user.show(state.device, goal.text, dead_end.reason, goal.was_helped)
    for step in steps:
        goal.was_shown(step)
        state.event_log.write(_shown(step, state.event_log.keep(step.screen, step.action)))
    return bool(steps)


def _shown(step: Step, picture: str | None) -> Stepped:
    return Stepped(
        decision=Decision(step.action, "user", "You showed it."),
        old=(),
        sent=True,
        problem=None,
        screenshot=picture,
        size=(step.screen.width, step.screen.height),
        spend=Spend(),
        observe_seconds=0,
        decide_seconds=0,
        act_seconds=0,
    )
