"""What an episode that declared itself done has earned."""

from collections.abc import Callable

from magnet.runner.events import Finished

Ask = Callable[[str], bool | None]


def unchecked(ask: Ask | None) -> Finished:
    """Only the user can verify a run that has no check."""
    match ask("Did it work?") if ask else None:
        case True:
            return Finished(outcome="passed", reason="You said that it worked.", lesson="vouched")
        case False:
            reason = "You said that it did not work."
            return Finished(outcome="failed", reason=reason, lesson="demote")
    reason = "The agent says that it is done; nothing checked it."
    return Finished(outcome="unverified", reason=reason, lesson="unverified")


def judged(score: float, idle_score: float | None, ask: Ask | None) -> Finished:
    """A check that held before the first step scores as usual, but verifies nothing."""
    if score != 1:
        reason = f"The agent finished, but the check scored {score:g} out of 1."
        return Finished(outcome="failed", reason=reason, lesson="demote", score=score)
    if idle_score != 1:
        return Finished(outcome="passed", reason="The check agrees.", lesson="checked", score=score)
    if (told := unchecked(ask)).outcome != "unverified":
        return told.model_copy(update={"score": score})
    reason = "The check agrees, but it already held at the start, so nothing is learned."
    return Finished(outcome="passed", reason=reason, score=score)
