"""The choices that shape a `Planner`."""

from dataclasses import dataclass
from typing import Literal

History = Literal["actions", "screenshots", "summary"]


@dataclass(frozen=True)
class PlannerSettings:
    """
    history: the earlier steps in words; those and the last `screenshots` screens; or a summary
        that the model keeps up, followed by the steps that it does not cover yet.
    separate_calls: observe, plan and act in three calls, as in the MAGNET paper.
    retries: how often a reply that cannot be used is asked for again.
    check_done: ask once more where success is claimed straight after a doubtful step.
    procedural, stationary: which memories the models are shown.
    by_hand: act as a person does in a recording, who opens no app by name and taps before typing.
    programs: let one general model that plans and acts write several steps in a reply.
    """

    history: History = "actions"
    screenshots: int = 2
    separate_calls: bool = False
    retries: int = 2
    check_done: bool = True
    procedural: bool = True
    stationary: bool = True
    by_hand: bool = False
    programs: bool = False
