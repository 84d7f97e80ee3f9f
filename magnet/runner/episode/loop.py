"""The one episode loop: look, decide, act, until there is an outcome."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from time import monotonic
from typing import Protocol, runtime_checkable

from loguru import logger

from magnet.device import (
    Action,
    ActionRefused,
    Device,
    DeviceError,
    InputError,
    Screen,
    Step,
)
from magnet.device.action import SECRET
from magnet.device.protocol import Discreet
from magnet.memory.store.entries import Use
from magnet.policies import gate
from magnet.policies.protocol import Decision, Policy, Situation
from magnet.runner.episode.events import Briefed, Finished, Sources, Spend, Stepped, cause_of
from magnet.runner.episode.journal import Journal
from magnet.runner.episode.limits import DEFAULT_STEPS, Budget, is_loop
from magnet.runner.episode.verdicts import (
    ONLY_TYPED,
    in_words,
    judged,
    unchecked,
    were_typed,
    without_secrets,
)
from magnet.tasks.protocol import Brief, Explained, ReadsFields, Task, Watched

_FAULTS_IN_A_ROW = 3

Show = Callable[[Device, str, str, bool], Sequence[Step]]
"""Given the goal, why it is stuck and whether they helped before: the steps that a person took."""


class Mind(Protocol):
    """What an episode needs of memory and the models."""

    def policy(self) -> Policy: ...

    def spend(self) -> Spend: ...

    def has_seen(self, goal: str) -> bool: ...

    def is_old(self, use: Use) -> bool | None: ...


@runtime_checkable
class Citing(Protocol):
    """A mind that can say, for the report, what the memories behind a decision are."""

    def sources(self, decision: Decision) -> Sources: ...


@dataclass(frozen=True)
class User:
    """`ask` puts a question to somebody who is there. `yes` consents to harm in advance."""

    ask: Callable[[str], bool | None] | None = None
    yes: bool = False
    show: Show | None = None


class Episode:
    """One attempt at a task, or at a bare goal that nothing checks.

    Call `run()`, or `step()` until it returns the ending. Whoever abandons it calls `close()`.
    """

    def __init__(
        self,
        task: Task | str,
        device: Device,
        mind: Mind,
        journal: Journal,
        budget: Budget,
        user: User,
    ) -> None:
        self._task: Task | None = None if isinstance(task, str) else task
        self._goal = task if isinstance(task, str) else ""
        self._device, self._mind, self._journal = device, mind, journal
        self._budget, self._user = budget, user
        self._policy: Policy | None = None
        self._history: list[Step] = []
        self._idle_score: float | None = None
        self._answer: str | None = None
        self._problem: str | None = None
        self._faults = 0
        self._free = 0  # Scrolls of recall's, which a budget that nobody set leaves uncounted.
        self._has_own_budget = True
        self._doubt: str | None = None  # A fault since which the agent has only waited.
        self._helped = False
        self._began, self._spent_before = monotonic(), mind.spend()
        self._needs_teardown = False
        self.bad_input: InputError | None = None
        self.finished: Finished | None = None

    def run(self) -> Finished:
        while (finished := self.step()) is None:
            pass
        return finished

    def step(self) -> Finished | None:
        """Take one step. A fault ends the episode as an error, and is raised only if the disk
        cannot take even that."""
        if self.finished is None and (ending := self._try_step()):
            warning = self.close()
            facts = {"answer": self._answer, "spend": self._spend(), "seconds": self._seconds()}
            self.finished = self._journal.finish(
                ending.model_copy(update={**facts, "warning": warning})
            )
        return self.finished

    def close(self) -> str | None:
        """Tear the task down, once, and say what went wrong with that."""
        if self._task and self._needs_teardown:
            self._needs_teardown = False
            try:
                self._task.tear_down(self._device)
            except Exception as error:
                return f"Teardown failed: {self._hide(cause_of(error))}"
        return None

    def _try_step(self) -> Finished | None:
        try:
            ending = self._step(self._policy or self._start())
            missed = ending is not None and ending.outcome in ("failed", "stuck")
            if ending and missed and isinstance(self._task, Watched):
                changes = tuple(map(self._hide, self._task.changes(self._device)))
                return ending.model_copy(update={"changes": changes})
            return ending
        except Exception as error:
            logger.opt(exception=error).debug("The episode ended in an error")
            self.bad_input = error if isinstance(error, InputError) else None
            return Finished(outcome="error", reason=self._hide(cause_of(error)))
        except BaseException:
            self.close()
            raise

    def _start(self) -> Policy:
        brief = Brief(self._goal, DEFAULT_STEPS, is_default=True)
        if self._task:
            self._needs_teardown = True
            brief = self._task.set_up(self._device)
            self._idle_score = self._task.judge(self._device, None)
        steps = self._budget.steps or brief.max_steps
        self._has_own_budget = bool(self._budget.steps) or not brief.is_default
        self._goal, self._budget = brief.goal, replace(self._budget, steps=steps)
        if isinstance(self._device, Discreet):  # An earlier run may have left one on the screen.
            for name in self._secrets():
                self._device.conceal(name, os.environ.get(name, ""))
        self._now, self._apps = self._device.now(), self._device.apps()
        seen = self._mind.has_seen(brief.goal)
        briefed = Briefed(goal=brief.goal, max_steps=steps, idle_score=self._idle_score, seen=seen)
        self._journal.begin(briefed, self._now)
        self._policy, self._began = self._mind.policy(), monotonic()
        return self._policy

    def _step(self, policy: Policy) -> Finished | None:
        began, spent = monotonic(), self._spend()
        screen = self._journal.saw(self._device.observe())
        if self._history:
            self._doubt = self._doubt or screen.interruption
        if reason := self._budget.exceeded(len(self._history) - self._free, self._seconds(), spent):
            return Finished(outcome="failed", reason=reason, lesson="demote")

        observed = monotonic()
        decision = policy.decide(self._situation(screen))
        decided = monotonic()

        ending = self._objection(decision, screen)
        lost = ending is not None and (ending.outcome, ending.lesson) == ("stuck", "demote")
        if ending and lost and (shown := self._shown(ending.reason)):
            return self._ending_after(shown[-1].action, "")
        action = None if ending else decision.action
        if action and action.action_type == "scroll" and decision.by == "recall":
            self._free += not self._has_own_budget
        picture = self._journal.keep(screen, action)
        sent = action is not None and self._send(Step(screen, action))
        self._journal.write(
            Stepped(
                decision=decision,
                old=tuple(map(self._mind.is_old, decision.uses)),
                sources=self._sources(decision),
                sent=sent,
                problem=self._problem if action else None,
                screenshot=picture,
                size=(screen.width, screen.height),
                spend=self._spend() - spent,
                observe_seconds=observed - began,
                decide_seconds=decided - observed,
                act_seconds=monotonic() - decided,
            )
        )
        return self._ending_after(action, decision.reason) if action else ending

    def _situation(self, screen: Screen) -> Situation:
        return Situation(
            self._goal,
            screen,
            tuple(self._history),
            self._now,
            self._apps,
            self._problem,
            refused=self._problem is not None and not self._faults,
            locale=self._device.info.locale,
            judged=self._task is not None and self._idle_score != 1,
        )

    def _shown(self, reason: str) -> Sequence[Step]:
        """Let the user take over, and log what they did. Their time is not the episode's."""
        if self._user.show is None:
            return ()
        asked = monotonic()
        steps = self._user.show(self._device, self._goal, reason, self._helped)
        self._began += monotonic() - asked
        for step in steps:
            self._history.append(step)
            self._helped, self._problem, self._doubt = True, None, None
            self._journal.write(
                Stepped(
                    decision=Decision(step.action, "user", "You showed it."),
                    old=(),
                    sent=True,
                    problem=None,
                    screenshot=self._journal.keep(step.screen, step.action),
                    size=(step.screen.width, step.screen.height),
                    spend=Spend(),
                    observe_seconds=0,
                    decide_seconds=0,
                    act_seconds=0,
                )
            )
        return steps

    def _objection(self, decision: Decision, screen: Screen) -> Finished | None:
        """The ending, if this decision must not be carried out."""
        action = decision.action
        if action is None and (self._doubt or decision.fault):
            causes = filter(None, (self._doubt, decision.reason))
            return Finished(outcome="error", reason=" ".join(causes))
        if action is None and decision.failed:
            return Finished(outcome="failed", reason=f"{decision.reason}.", lesson="demote")
        if action is None:
            return Finished(outcome="stuck", reason=decision.reason, lesson="demote")
        if is_loop(self._history, screen, action):
            reason = f"Going in circles: {action} keeps leading back to the same screen."
            return Finished(outcome="stuck", reason=reason, lesson="demote")
        is_physical = self._device.info.kind == "physical"
        if not decision.confirm or not (is_physical or decision.untried) or self._user.yes:
            return None

        step = f"The next step ({action}) {decision.confirm}"
        if self._user.ask is None:
            why = " on a physical phone" if is_physical else ", and its workflow is on trial"
            reason = f"{step}{why}. Confirm it in a terminal, or pass --yes."
            return Finished(outcome="stuck", reason=reason)
        asked = monotonic()
        allowed = self._user.ask(f"{step}. {decision.reason} Go ahead?")
        self._began += monotonic() - asked
        if not allowed:
            return Finished(outcome="stuck", reason=f"{step}, and you did not allow it.")
        if self._device.observe() != screen:
            reason = "The screen changed while waiting for you, so the step was not sent."
            return Finished(outcome="stuck", reason=reason)
        return None

    def _send(self, step: Step) -> bool:
        """Send the action once, whatever happens, and tell whether it may have landed."""
        refusal = gate.refusal(step.action, step.screen, self._history, self._goal)
        self._history.append(step)
        if step.action.action_type != "wait":
            self._doubt = None
        try:
            if refusal:
                raise ActionRefused(refusal)
            self._device.act(step.action)
        except ActionRefused as error:
            self._problem, self._faults = f"The last action was refused: {error}", 0
            return False
        except DeviceError as error:
            self._problem = self._doubt = f"The last action may or may not have landed: {error}"
            self._faults += 1
        else:
            self._problem, self._faults = None, 0
        return True

    def _ending_after(self, action: Action, reason: str) -> Finished | None:
        if self._faults >= _FAULTS_IN_A_ROW:
            return Finished(outcome="error", reason=str(self._problem))
        if action.action_type == "answer":
            self._answer = action.text
        if action.goal_status == "infeasible":
            return Finished(
                outcome="failed", reason=f"The agent gave up: {reason}", lesson="demote"
            )
        done = action.action_type == "status"
        if self._task is None:
            return unchecked(self._user.ask) if done else None
        if done or self._task.is_over(self._device):
            score = self._task.judge(self._device, self._answer)
            held = self._task.held if isinstance(self._task, ReadsFields) else ()
            if score == 1 and self._idle_score != 1 and were_typed(held, self._history):
                return unchecked(self._user.ask, ONLY_TYPED)
            miss = self._task.miss if isinstance(self._task, Explained) else None
            why = in_words(miss, self._secrets()) if miss else None
            return judged(score, self._idle_score, self._user.ask, why)
        return None

    def _secrets(self) -> set[str]:
        typed = (step.action.secret for step in self._history if step.action.secret)
        shared = self._task.secrets if isinstance(self._task, Explained) else ()
        return {*SECRET.findall(self._goal), *typed, *shared}

    def _hide(self, text: str) -> str:
        return without_secrets(text, self._secrets())

    def _sources(self, decision: Decision) -> Sources:
        return self._mind.sources(decision) if isinstance(self._mind, Citing) else Sources()

    def _spend(self) -> Spend:
        return self._mind.spend() - self._spent_before

    def _seconds(self) -> float:
        return monotonic() - self._began
