"""How far an episode has come with one goal, and the reasons for giving that goal up."""

from dataclasses import dataclass, field
from datetime import datetime

from magnet.device import Action, ActionRefused, DeviceError, Screen, Step
from magnet.policies.protocol import Decision, Expecting, Policy, Situation
from magnet.runner.episode.events import Finished, Spend
from magnet.runner.episode.limits import Budget, is_loop
from magnet.runner.episode.repairs import answers_new_dialog

_FAULTS_IN_A_ROW = 3


@dataclass
class Goal:
    """`is_judged` says that a check will follow, which does not hold yet. A budget of steps that
    nobody chose `spares_scrolls`: it does not count recall's.

    `problem` says why the last action may not have landed, and `dialogs` how the agent got past
    those that no workflow foresaw.
    """

    text: str
    policy: Policy
    budget: Budget
    spares_scrolls: bool
    now: datetime
    apps: tuple[str, ...]
    locale: str
    is_judged: bool
    is_physical: bool

    history: list[Step] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    dialogs: list[str] = field(default_factory=list)
    answer: str | None = None
    problem: str | None = None
    was_helped: bool = False
    _faults: int = 0
    _uncounted: int = 0
    _recent_fault: str | None = None  # One since which the agent has only waited.

    @property
    def is_done(self) -> bool:
        """Whether the agent has said so."""
        return bool(self.history) and self.history[-1].action.action_type == "status"

    def situation(self, screen: Screen) -> Situation:
        return Situation(
            self.text,
            screen,
            tuple(self.history),
            self.now,
            self.apps,
            self.problem,
            refused=self.problem is not None and not self._faults,
            locale=self.locale,
            judged=self.is_judged,
            physical=self.is_physical,
        )

    def awaits(self, screen: Screen) -> bool:
        return isinstance(self.policy, Expecting) and self.policy.awaits(self.situation(screen))

    # What happened

    def saw(self, screen: Screen) -> None:
        if self.history:
            self._recent_fault = self._recent_fault or screen.interruption

    def takes(self, decision: Decision, step: Step) -> None:
        """Note a step of the agent's before it is sent, so that no fault can leave it out."""
        self.history.append(step)
        self.decisions.append(decision)
        if answers_new_dialog(self.decisions, step.screen):
            self.dialogs.append(decision.reason)
        if step.action.action_type == "scroll" and decision.by == "recall":
            self._uncounted += self.spares_scrolls
        if step.action.action_type != "wait":
            self._recent_fault = None

    def after_sending(self, error: ActionRefused | DeviceError | None) -> None:
        if error is None:
            self.problem, self._faults = None, 0
        elif isinstance(error, ActionRefused):
            self.problem, self._faults = f"The last action was refused: {error}", 0
        else:
            self.problem = f"The last action may or may not have landed: {error}"
            self._recent_fault, self._faults = self.problem, self._faults + 1

    def was_shown(self, step: Step) -> None:
        """Note a step of the user's."""
        self.history.append(step)
        self.was_helped, self.problem, self._recent_fault = True, None, None

    # Each of these gives the ending, if the goal must be given up.

    def over_budget(self, seconds: float, spend: Spend) -> Finished | None:
        reason = self.budget.exceeded(len(self.history) - self._uncounted, seconds, spend)
        return Finished(outcome="failed", reason=reason, lesson="demote") if reason else None

    def dead_end(self, decision: Decision, screen: Screen) -> Finished | None:
        """The decision has no action, or one that keeps leading back here."""
        action = decision.action
        if action is None and (self._recent_fault or decision.fault):
            causes = filter(None, (self._recent_fault, decision.reason))
            return Finished(outcome="error", reason=" ".join(causes))
        if action is None and decision.failed:
            return Finished(outcome="failed", reason=f"{decision.reason}.", lesson="demote")
        if action is None:
            return Finished(outcome="stuck", reason=decision.reason, lesson="demote")
        if is_loop(self.history, screen, action):
            reason = f"Going in circles: {action} keeps leading back to the same screen."
            return Finished(outcome="stuck", reason=reason, lesson="demote")
        return None

    def ending_after(self, action: Action, reason: str) -> Finished | None:
        """The phone keeps failing, or the agent has given up. An answer is kept."""
        if self._faults >= _FAULTS_IN_A_ROW:
            return Finished(outcome="error", reason=str(self.problem))
        if action.action_type == "answer":
            self.answer = action.text
        if action.goal_status == "infeasible":
            reason = f"The agent gave up: {reason}"
            return Finished(outcome="failed", reason=reason, lesson="demote")
        return None
