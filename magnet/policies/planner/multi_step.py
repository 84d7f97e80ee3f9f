"""The planner's replies that hold several steps: start one, and carry it on with no call."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from magnet.device import Action
from magnet.device.action import secret_reference
from magnet.memory import Memory, Target, UnknownEntry, Workflow
from magnet.memory.store.maps import Maps
from magnet.memory.workflows.source import SourceError
from magnet.policies.models.readers import Malformed
from magnet.policies.models.replies import Remarks
from magnet.policies.planner.asking import render
from magnet.policies.planner.program import read_steps
from magnet.policies.planner.recap import Recap
from magnet.policies.planner.reply_runner import ReplyRunner
from magnet.policies.planner.stops import Stop
from magnet.policies.planner.view import View
from magnet.policies.protocol import Decision, Situation
from magnet.policies.recall.knowledge import Knowledge
from magnet.policies.recall.progress import Move

Offer = Callable[[Action, Remarks, str | None, Situation], Decision]
"""Make a decision of an action, with the model's remarks and its reason to want consent."""


class Programs:
    def __init__(self, memory: Memory | None, recap: Recap, offer: Offer) -> None:
        self.maps = Maps(memory.database if memory else None)
        self._memory: Knowledge = memory or _NoMemory()
        self._recap, self._offer, self._remembers = recap, offer, memory is not None
        self._seen: set[int] = set()  # The steps that were taken on a screen that the model saw.
        self._under_way: tuple[ReplyRunner, int, Action | None] | None = None

    def start(
        self,
        code: str,
        remarks: Remarks,
        view: View,
        situation: Situation,
        advice: Sequence[Workflow],
    ) -> Decision:
        """The first step. Raises `Malformed` where there is none."""
        steps, known = read_steps(code, view, situation.goal), advice if self._remembers else ()
        try:
            run = ReplyRunner(steps, situation, self._memory, self.maps, known, self._seen)
        except SourceError as error:
            raise Malformed(error.problem) from None
        intent = run.first(situation)
        if isinstance(intent, Stop):
            told = " ".join(render("stop", stop=intent).split("\n"))
            raise Malformed(f"it took no step. {told}".rstrip("."))
        self._seen.add(len(situation.history))
        return self._decision(run, intent, remarks, situation)

    def carry_on(self, situation: Situation) -> Decision | None:
        """None once the lines are through or have stopped, or someone else has taken a step."""
        if self._under_way is None:
            return None
        (run, step, action), self._under_way = self._under_way, None
        if [taken.action for taken in situation.history[step:]] != [action]:
            return None
        intent = run.next(situation)
        try:
            if isinstance(intent, Move):
                return self._decision(run, intent, Remarks(), situation)
        except Malformed as error:
            intent = run.refuse(str(error))
        assert isinstance(intent, Stop)
        self._recap.report(situation, render("stop", stop=intent))
        return None

    def _decision(
        self, run: ReplyRunner, intent: Move, remarks: Remarks, situation: Situation
    ) -> Decision:
        action = intent.action
        if action.secret:  # It is released as any other that the model types.
            typed = {"text": secret_reference(action.secret), "secret": None}
            action = action.model_copy(update=typed)
        decision = self._offer(action, remarks, run.confirm(intent), situation)
        goes_on = action.action_type not in ("answer", "status")
        self._under_way = (run, len(situation.history), decision.action) if goes_on else None
        reason = decision.reason if remarks.thought else intent.reason
        confirm = decision.confirm or intent.irreversible
        return replace(
            decision, reason=reason, uses=intent.uses, repair=intent.repair, confirm=confirm
        )


class _NoMemory:
    def target(self, id: str) -> Target:
        raise UnknownEntry("target", id)

    def targets_named(self, package: str, name: str) -> list[Target]:
        return []

    def workflows_named(self, name: str) -> list[Workflow]:
        return []
