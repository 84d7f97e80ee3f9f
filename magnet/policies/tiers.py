"""Let the cheapest source that is sure decide each step."""

from dataclasses import replace

from magnet.device.action import SECRET
from magnet.policies.gate import consent
from magnet.policies.protocol import Decision, Policy, Situation
from magnet.policies.recall import Recall

_PART = "{} Do only that, and then say that you are done. It is one part of this task: {}"
_SHOW = "Show the task once with `magnet record GOAL`"
_MEND = " {}, or let a model work it out with `--model PROVIDER:NAME`."


class Tiers:
    """Recall first. The thinker takes the steps that recall is unsure of."""

    def __init__(self, recall: Recall | None, thinker: Policy | None) -> None:
        self._recall = recall
        self._thinker = thinker

    def decide(self, situation: Situation) -> Decision:
        recalled = self._recall.decide(situation) if self._recall else None
        if recalled and (recalled.action or recalled.failed):
            return recalled
        if self._thinker is None and recalled and recalled.fault:
            return recalled
        if self._thinker is None:
            why = recalled.reason if recalled else "Recall is off and no model is configured"
            edit = self._recall.mend if self._recall else None
            mend = "" if "`magnet memory" in why else _MEND.format(edit or _SHOW)
            return replace(recalled or Decision(None, "recall", ""), reason=f"{why}.{mend}")
        subgoal = recalled.subgoal if recalled else None
        goal = _part_of(situation.goal, subgoal) if subgoal else situation.goal
        decision = self._thinker.decide(replace(situation, goal=goal))
        action = decision.action
        if subgoal and self._recall and action and action.goal_status == "complete":
            self._recall.fill_hole(situation)
            return self.decide(situation)
        danger = consent(action, situation.screen, situation.locale) if action else None
        return replace(decision, confirm=decision.confirm or danger, subgoal=subgoal)


def _part_of(goal: str, subgoal: str) -> str:
    """The thinker may type the secrets that its goal names, so a function cannot add to those."""
    offered = SECRET.sub(lambda named: named[0] if named[0] in goal else "(withheld)", subgoal)
    return _PART.format(offered, goal)
