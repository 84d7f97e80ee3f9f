"""The steps towards one goal: look, decide, act."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from time import monotonic

from magnet.device import Action, ActionRefused, Device, DeviceError, Screen, Step
from magnet.policies import gate
from magnet.policies.protocol import Decision, Situation
from magnet.runner.episode.event_log import EventLog
from magnet.runner.episode.events import Finished, Sources, Spend, Stepped
from magnet.runner.episode.evidence import Evidence
from magnet.runner.episode.limits import Budget, is_loop
from magnet.runner.episode.parties import Citing, Policies, User
from magnet.runner.episode.repairs import answers_new_dialog
from magnet.tasks.protocol import Brief

_FAULTS_IN_A_ROW = 3


@dataclass
class Setting:
    """What all the goals of an episode share. Time that the user takes is added to `began`."""

    device: Device
    policies: Policies
    event_log: EventLog
    evidence: Evidence
    user: User
    spent_before: Spend
    began: float

    def spend(self) -> Spend:
        return self.policies.spend() - self.spent_before

    def seconds(self) -> float:
        return monotonic() - self.began

    def observe(self) -> Screen:
        screen = self.event_log.saw(self.device.observe())
        self.evidence.saw(screen)
        return screen


class Pursuit:
    """`is_judged` says that a check will follow, which does not hold yet."""

    def __init__(
        self, setting: Setting, brief: Brief, budget: Budget, now: datetime, is_judged: bool
    ) -> None:
        self._setting, self._brief, self._now, self._is_judged = setting, brief, now, is_judged
        self._device, self._policies, self._user = setting.device, setting.policies, setting.user
        self._event_log, self._goal = setting.event_log, brief.goal
        self._budget = replace(budget, steps=budget.steps or brief.max_steps)
        self._has_own_budget = bool(budget.steps) or not brief.is_default
        self._apps, self._policy = self._device.apps(), self._policies.policy()
        self._problem: str | None = None
        self._faults = 0
        self._free = 0  # Scrolls of recall's, which a budget that nobody set leaves uncounted.
        self._doubt: str | None = None  # A fault since which the agent has only waited.
        self._helped = False
        self.history: list[Step] = []
        self.decisions: list[Decision] = []
        self.prompts: list[str] = []  # How it got past dialogs that no workflow foresaw.
        self.answer: str | None = None

    @property
    def is_done(self) -> bool:
        """Whether the agent has said so."""
        return bool(self.history) and self.history[-1].action.action_type == "status"

    def step(self) -> Finished | None:
        """Take one step, and give the ending if the goal is given up."""
        setting = self._setting
        began, spent = monotonic(), setting.spend()
        screen = setting.observe()
        if setting.evidence.crash:
            return Finished(outcome="failed", reason="The app crashed.")
        if self.history:
            self._doubt = self._doubt or screen.interruption
        if reason := self._budget.exceeded(
            len(self.history) - self._free, setting.seconds(), spent
        ):
            return Finished(outcome="failed", reason=reason, lesson="demote")

        observed = monotonic()
        decision = self._policy.decide(self._situation(screen))
        decided = monotonic()

        ending = self._objection(decision, screen)
        lost = ending is not None and (ending.outcome, ending.lesson) == ("stuck", "demote")
        if ending and lost and (shown := self._shown(ending.reason)):
            return self._ending_after(shown[-1].action, "")
        action = None if ending else decision.action
        if action and action.action_type == "scroll" and decision.by == "recall":
            self._free += not self._has_own_budget
        self.decisions += [decision] if action else []
        if action and answers_new_dialog(self.decisions, screen):
            self.prompts.append(decision.reason)
        picture = self._event_log.keep(screen, action)
        sent = action is not None and self._send(Step(screen, action))
        self._event_log.write(
            Stepped(
                decision=decision,
                old=tuple(map(self._policies.is_old, decision.uses)),
                sources=self._sources(decision),
                sent=sent,
                problem=self._problem if action else None,
                screenshot=picture,
                size=(screen.width, screen.height),
                spend=setting.spend() - spent,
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
            tuple(self.history),
            self._now,
            self._apps,
            self._problem,
            refused=self._problem is not None and not self._faults,
            locale=self._brief.locale or self._device.info.locale,
            judged=self._is_judged,
        )

    def _shown(self, reason: str) -> Sequence[Step]:
        """Let the user take over, and log what they did. Their time is not the episode's."""
        if self._user.show is None or self._setting.evidence.check():
            return ()
        self._setting.evidence.stop_filming("you were asked to take over")
        asked = monotonic()
        steps = self._user.show(self._device, self._goal, reason, self._helped)
        self._setting.began += monotonic() - asked
        for step in steps:
            self.history.append(step)
            self._helped, self._problem, self._doubt = True, None, None
            self._event_log.write(
                Stepped(
                    decision=Decision(step.action, "user", "You showed it."),
                    old=(),
                    sent=True,
                    problem=None,
                    screenshot=self._event_log.keep(step.screen, step.action),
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
        if is_loop(self.history, screen, action):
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
        self._setting.began += monotonic() - asked
        if not allowed:
            return Finished(outcome="stuck", reason=f"{step}, and you did not allow it.")
        if self._device.observe() != screen:
            reason = "The screen changed while waiting for you, so the step was not sent."
            return Finished(outcome="stuck", reason=reason)
        return None

    def _send(self, step: Step) -> bool:
        """Send the action once, whatever happens, and tell whether it may have landed."""
        refusal = gate.refusal(step.action, step.screen, self.history, self._goal)
        self.history.append(step)
        if step.action.action_type != "wait":
            self._doubt = None
        try:
            if refusal:
                raise ActionRefused(refusal)
            self._setting.evidence.sending(step.action, step.screen)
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
            self.answer = action.text
        if action.goal_status == "infeasible":
            return Finished(
                outcome="failed", reason=f"The agent gave up: {reason}", lesson="demote"
            )
        return None

    def _sources(self, decision: Decision) -> Sources:
        return self._policies.sources(decision) if isinstance(self._policies, Citing) else Sources()
