"""What the loop and its helpers share during one episode."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from magnet.device import Device, Screen, Step
from magnet.device.action import SECRET
from magnet.device.protocol import Awaited, Awaiting, ConcealsSecrets
from magnet.policies.protocol import Decision
from magnet.runner.episode.event_log import EventLog
from magnet.runner.episode.events import Sources, Spend
from magnet.runner.episode.evidence import Evidence
from magnet.runner.episode.goal import Goal
from magnet.runner.episode.limits import DEFAULT_STEPS, Rules
from magnet.runner.episode.participants import Citing, Policies, User
from magnet.runner.episode.verdicts import without_secrets
from magnet.tasks.protocol import Brief, Explained, NamesApps, Task


class EpisodeState:
    """`goals` are those begun so far, and `brief` is the latest that the task gave.

    `task` is None for a bare goal. `idle_score` is the judge's before any step of this brief.
    """

    def __init__(
        self,
        task: Task | str,
        device: Device,
        policies: Policies,
        event_log: EventLog,
        user: User,
        rules: Rules,
    ) -> None:
        self.task: Task | None = None if isinstance(task, str) else task
        self.device, self.policies, self.event_log = device, policies, event_log
        self.user, self.rules = user, rules
        apps = task.apps if isinstance(task, NamesApps) else ()
        self.evidence = Evidence(device, event_log.folder, apps, rules)
        self.brief = Brief(task if isinstance(task, str) else "", DEFAULT_STEPS, is_default=True)
        self.idle_score: float | None = None
        self.goals: list[Goal] = []
        self._spent_before, self._began = policies.spend(), monotonic()

    @property
    def goal(self) -> Goal | None:
        """The one under way. None while there is only something to check."""
        return self.goals[-1] if self.brief.goal else None

    @property
    def history(self) -> list[Step]:
        return [step for goal in self.goals for step in goal.history]

    def observe(self, awaited: Awaited | None = None) -> Screen:
        """The screen at rest, or an earlier one that is `awaited`."""
        if awaited and isinstance(self.device, Awaiting):
            screen = self.device.observe_until(awaited)
        else:
            screen = self.device.observe()
        self.event_log.saw(screen)
        self.evidence.saw(screen)
        return screen

    def sources(self, decision: Decision) -> Sources:
        return self.policies.sources(decision) if isinstance(self.policies, Citing) else Sources()

    # Cost

    def spend(self) -> Spend:
        return self.policies.spend() - self._spent_before

    def seconds(self) -> float:
        return monotonic() - self._began

    def start_clock(self) -> None:
        self._began = monotonic()

    @contextmanager
    def clock_stopped(self) -> Iterator[None]:
        """The user's time is not the episode's."""
        stopped = monotonic()
        yield
        self._began += monotonic() - stopped

    # Secrets

    def secret_names(self) -> set[str]:
        typed = (step.action.secret for step in self.history if step.action.secret)
        shared = self.task.secrets if isinstance(self.task, Explained) else ()
        return {*SECRET.findall(self.brief.goal), *typed, *shared}

    def conceal_secrets(self) -> None:
        """An earlier run may have left one on the screen or in the log."""
        if isinstance(self.device, ConcealsSecrets):
            for name in self.secret_names():
                self.device.conceal(name, os.environ.get(name, ""))

    def without_secrets(self, text: str) -> str:
        return without_secrets(text, self.secret_names())
