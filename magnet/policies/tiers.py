"""Let the cheapest source that is sure decide each step."""

from dataclasses import replace

from magnet.device.action import SECRET
from magnet.policies.gate import consent
from magnet.policies.protocol import Continuing, Decision, Policy, Situation
from magnet.policies.recall import Recall
from magnet.policies.second_rows import LookingThrough

_PART = "{} Do only that, and then say that you are done. It is one part of this task: {}"
_SHOW = "Show the task once with `magnet record GOAL`"
_FIX = " {}, or let a model work it out with `--model PROVIDER:NAME`."


class Tiers:
    """Recall first. The planner takes the steps that recall is unsure of."""

    def __init__(self, recall: Recall | None, planner: Policy | None) -> None:
        self._recall = recall
        self._planner = LookingThrough(planner) if recall and planner else planner
        self._subgoal: str | None = None  # The hole that the planner was last asked to fill.
        self._was_planned = False  # The last step was the planner's.

    def awaits(self, situation: Situation) -> bool:
        """The planner may be part of the way through its own steps, and sees screens at rest."""
        return self._recall is not None and not self._was_planned and self._recall.awaits(situation)

    def decide(self, situation: Situation) -> Decision:
        self._was_planned = False
        planner = self._planner
        if isinstance(planner, Continuing) and (step := planner.carry_on(self._posed(situation))):
            return self._adopted(step, situation)
        recalled = self._recall.decide(situation) if self._recall else None
        if recalled and (recalled.action or recalled.failed):
            return recalled
        if self._planner is None and recalled and recalled.fault:
            return recalled
        if self._planner is None:
            why = recalled.reason if recalled else "Recall is off and no model is configured"
            edit = self._recall.fix if self._recall else None
            fix = "" if "`magnet memory" in why else _FIX.format(edit or _SHOW)
            return replace(recalled or Decision(None, "recall", ""), reason=f"{why}.{fix}")
        self._subgoal = recalled.subgoal if recalled else None
        stopped = recalled.reason if recalled and recalled.workflow and not self._subgoal else ""
        posed = replace(self._posed(situation), stopped=stopped)
        return self._adopted(self._planner.decide(posed), situation)

    def _posed(self, situation: Situation) -> Situation:
        """While the planner fills a hole in a workflow, that hole is its goal."""
        subgoal = self._subgoal
        return replace(situation, goal=_part_of(situation.goal, subgoal)) if subgoal else situation

    def _adopted(self, decision: Decision, situation: Situation) -> Decision:
        """The planner's decision, with the consent that it needs and the repair that it shows."""
        action, subgoal, self._was_planned = decision.action, self._subgoal, True
        if subgoal and self._recall and action and action.goal_status == "complete":
            self._recall.fill_hole(situation)
            self._subgoal = None
            return self.decide(situation)
        irreversible = consent(action, situation.screen, situation.locale) if action else None
        if self._recall and action and not decision.repair:
            decision = replace(decision, repair=self._recall.repair_by(action, situation))
        return replace(decision, confirm=decision.confirm or irreversible, subgoal=subgoal)


def _part_of(goal: str, subgoal: str) -> str:
    """The planner may type the secrets that its goal names, so a function cannot add to those."""
    offered = SECRET.sub(lambda named: named[0] if named[0] in goal else "(withheld)", subgoal)
    return _PART.format(offered, goal)
