"""What an episode that declared itself done has earned."""

import os
from collections.abc import Callable, Collection, Sequence
from itertools import takewhile
from operator import eq

from magnet.device import Step
from magnet.device.action import secret_reference
from magnet.device.formats.masks import masked
from magnet.device.page.values import has_added
from magnet.device.protocol import Crash
from magnet.runner.episode.events import Finished
from magnet.tasks.protocol import Miss

_LONGEST_COMMAND = 80
_LONGEST_TEXT = 120
_LONGEST_CAUSE = 300
_LEAD_IN = 30

_NOT_CHECKED = "The agent says that it is done; nothing checked it."
ONLY_TYPED = (
    "The check sees only text that was just typed into a field, which verifies nothing. "
    "Check for something that shows once it is saved."
)

Ask = Callable[[str], bool | None]


def unchecked(ask: Ask | None, reason: str = _NOT_CHECKED) -> Finished:
    """Only the user can verify a run that has no check."""
    match ask("Did it work?") if ask else None:
        case True:
            return Finished(outcome="passed", reason="You said that it worked.", lesson="vouched")
        case False:
            reason = "You said that it did not work."
            return Finished(outcome="failed", reason=reason, lesson="demote")
    return Finished(outcome="unverified", reason=reason, lesson="unverified")


def judged(score: float, idle_score: float | None, ask: Ask | None, why: str | None) -> Finished:
    """A check that held before the first step scores as usual, but verifies nothing."""
    if score != 1:
        why = why or f"the check scored {score:g} out of 1"
        reason = f"The agent finished, but {why}."
        return Finished(outcome="failed", reason=reason, lesson="demote", score=score)
    if idle_score != 1:
        return Finished(outcome="passed", reason="The check agrees.", lesson="checked", score=score)
    if (told := unchecked(ask)).outcome != "unverified":
        return told.model_copy(update={"score": score})
    reason = "The check agrees, but it already held at the start, so nothing is learned."
    return Finished(outcome="passed", reason=reason, score=score)


def observed(why: str | None) -> Finished:
    """Of checks that no goal led up to."""
    if why:
        return Finished(outcome="failed", reason=f"{why[0].upper()}{why[1:]}.", score=0)
    return Finished(outcome="passed", reason="The check agrees.", score=1)


def crashed(ending: Finished, crash: Crash) -> Finished:
    """Whatever else came of it. The app is at fault, so memory neither learns nor doubts."""
    what = "crashed" if crash.kind == "crash" else "stopped responding"
    reason = f"{crash.package} {what}: {_shortened(crash.cause, _LONGEST_CAUSE)}"
    facts = {"outcome": "failed", "reason": reason, "lesson": None, "crash": crash, "place": ""}
    return ending.model_copy(update=facts)


def held_back(ending: Finished, repairs: int) -> Finished:
    """The ending of an episode that needed repairs, where those are not accepted unseen."""
    if ending.outcome not in ("passed", "unverified"):
        return ending.model_copy(update={"held": "refused"})
    needed = "a repair" if repairs == 1 else f"{repairs} repairs"
    reason = f"It needed {needed}, which --repairs fail does not accept. Memory is left as it was."
    return ending.model_copy(update={"outcome": "failed", "reason": reason, "held": "waiting"})


def were_typed(held: Collection[str], history: Sequence[Step]) -> bool:
    """Whether there are such contents of fields, and the episode typed into each of them."""
    actions = (step.action for step in history if step.action.action_type == "input_text")
    typed = [secret_reference(a.secret) if a.secret else a.text for a in actions]
    return bool(held) and all(any(t and has_added(value, t) for t in typed) for value in held)


def in_words(miss: Miss, secrets: Collection[str]) -> str:
    """One line. Secrets go before anything is cut, or a part of one could stay."""
    command, expected, found = (
        without_secrets(text, secrets) for text in (miss.command, miss.expected, miss.found)
    )
    command = r"\n".join(line.strip() for line in command.strip().splitlines())
    alike = sum(takewhile(bool, map(eq, expected, found)))
    if alike > _LONGEST_TEXT - _LEAD_IN:
        expected, found = (f"...{text[alike - _LEAD_IN :]}" for text in (expected, found))
    return miss.wording.format(
        command=f"`{_shortened(command, _LONGEST_COMMAND)}`",
        expected=_quoted(expected),
        found=_quoted(found),
    )


def without_secrets(text: str, names: Collection[str]) -> str:
    """Shell output comes from the device as it is, with whatever an app stored of a secret."""
    return masked(text, {os.environ.get(name, ""): name for name in sorted(names)})


def _quoted(text: str) -> str:
    return repr(_shortened(text, _LONGEST_TEXT)) if text else "nothing"


def _shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}..."
