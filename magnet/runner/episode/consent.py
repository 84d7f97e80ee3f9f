"""An irreversible step waits for the user on a physical phone, and in a workflow on trial."""

from magnet.device import Screen
from magnet.policies.protocol import Decision
from magnet.runner.episode.events import Finished
from magnet.runner.episode.state import EpisodeState


def lacking_consent(state: EpisodeState, decision: Decision, screen: Screen) -> Finished | None:
    """Ask if this step needs it, and give the ending if it must not be sent."""
    user, is_physical = state.user, state.device.info.kind == "physical"
    if not decision.confirm or not (is_physical or decision.untried) or user.yes:
        return None
    step = f"The next step ({decision.action}) {decision.confirm}"
    if user.ask is None:
        why = " on a physical phone" if is_physical else ", and its workflow is on trial"
        reason = f"{step}{why}. Confirm it in a terminal, or pass --yes."
        return Finished(outcome="stuck", reason=reason)
    with state.clock_stopped():
        allowed = user.ask(f"{step}. {decision.reason} Go ahead?")
    if not allowed:
        return Finished(outcome="stuck", reason=f"{step}, and you did not allow it.")
    if state.device.observe() != screen:
        reason = "The screen changed while waiting for you, so the step was not sent."
        return Finished(outcome="stuck", reason=reason)
    return None
