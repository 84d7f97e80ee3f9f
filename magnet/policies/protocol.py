"""What a policy is given and what it returns."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol, runtime_checkable

from magnet.device import Action, Screen, Step
from magnet.memory.record import Record
from magnet.memory.store.entries import Repair, Use

Decider = Literal["recall", "model", "look-ahead", "user", "script", "policy"]


@dataclass(frozen=True)
class Situation:
    """Everything that a policy may know.

    `history` holds the steps taken so far, whoever chose them. `problem` says why the last of
    them may not have landed, or why it was `refused` and nothing was sent. `locale` is the
    phone's, such as "pt-BR", where it tells. `judged` says that a check will follow the episode.
    `stopped` says where and why recall left this step to someone else. A `physical` phone may be
    someone's own.
    """

    goal: str
    screen: Screen
    history: tuple[Step, ...] = ()
    now: datetime | None = None
    apps: tuple[str, ...] = ()
    problem: str | None = None
    refused: bool = False
    locale: str = ""
    judged: bool = False
    stopped: str = ""
    physical: bool = True


class Candidate(Record):
    """A step that look-ahead weighed.

    `prediction` is None where nothing is known of its result, and `source` is "memory" or the
    model that made it. `picture` is a small JPEG of the screen expected after it.
    """

    action: Action
    words: str
    reason: str
    prediction: str | None = None
    source: str | None = None
    picture: bytes | None = None
    chosen: bool = False


@dataclass(frozen=True)
class Decision:
    """The next action, or None with the reason for stopping.

    `confirm` names the step's irreversible effect ("deletes"), where a physical phone must wait
    for the user's consent. `fault` says that there is no action because a model failed, `failed`
    that a workflow's own check did not hold, and `subgoal` that a workflow leaves this part open.
    An `untried` step is an irreversible one of a function on trial, and waits for consent on any
    phone. Recall names the `workflow` and the `line` that it is at. A step is an `aside` if it
    only clears or seeks the way to that line's control.
    """

    action: Action | None
    by: Decider
    reason: str
    uses: tuple[Use, ...] = ()
    repair: Repair | None = None
    confirm: str | None = None
    candidates: tuple[Candidate, ...] = ()
    fault: bool = False
    failed: bool = False
    subgoal: str | None = None
    untried: bool = False
    workflow: str | None = None
    line: int | None = None
    aside: bool = False


class Policy(Protocol):
    """Made afresh for each episode, and asked once for each step."""

    def decide(self, situation: Situation) -> Decision: ...


@runtime_checkable
class Continuing(Protocol):
    """A policy that decides several steps at once. Nobody else is asked until they are through."""

    def carry_on(self, situation: Situation) -> Decision | None: ...


@runtime_checkable
class Expecting(Protocol):
    """A policy that knows what should come next, and so spares the wait for a screen to rest."""

    def awaits(self, situation: Situation) -> bool:
        """Whether this screen will do for the next decision. It may be asked of several."""
