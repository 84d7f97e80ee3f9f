"""Let the cheapest source that is sure decide each step."""

from dataclasses import replace

from magnet.policies.gate import consent
from magnet.policies.protocol import Decision, Policy, Situation

_MEND = (
    "Show the task once with `magnet record GOAL`, "
    "or let a model work it out with `--model PROVIDER:NAME`."
)


class Tiers:
    """Recall first. The thinker takes the steps that recall is unsure of."""

    def __init__(self, recall: Policy | None, thinker: Policy | None) -> None:
        self._recall = recall
        self._thinker = thinker

    def decide(self, situation: Situation) -> Decision:
        recalled = self._recall.decide(situation) if self._recall else None
        if recalled and recalled.action:
            return recalled
        if self._thinker is None and recalled and recalled.fault:
            return recalled
        if self._thinker is None:
            why = recalled.reason if recalled else "Recall is off and no model is configured"
            return Decision(None, "recall", f"{why}. {_MEND}")
        decision = self._thinker.decide(situation)
        action = decision.action
        danger = consent(action, situation.screen, situation.locale) if action else None
        return replace(decision, confirm=decision.confirm or danger)
