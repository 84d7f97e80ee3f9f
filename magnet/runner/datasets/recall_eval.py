"""Walk a recorded demo, and compare what recall would do with what was done.

A step is right if it has the same action and text, inside the smallest element at the recorded
point. Any other action is wrong, even the start of another route that would have worked.
"""

from dataclasses import dataclass
from typing import Literal

from magnet.device import Action, Step, Trajectory
from magnet.memory import Memory
from magnet.policies.protocol import Situation


@dataclass(frozen=True)
class Prediction:
    action: Action | None
    reason: str
    verdict: Literal["right", "wrong", "abstained"]


def predict(demo: Trajectory, memory: Memory) -> list[Prediction]:
    """One for each step. Recall is given the goal, the screen and the recorded earlier steps."""
    from magnet.policies.recall import Recall

    recall, predictions = Recall(memory), []
    for number, step in enumerate(demo.steps):
        decision = recall.decide(Situation(demo.goal, step.screen, demo.steps[:number], demo.now))
        if decision.action is None:
            predictions.append(Prediction(None, decision.reason, "abstained"))
        else:
            right = agrees(decision.action, step)
            predictions.append(
                Prediction(decision.action, decision.reason, "right" if right else "wrong")
            )
    return predictions


def agrees(action: Action, step: Step) -> bool:
    """The same action and text, inside the smallest element at the recorded point."""
    recorded = step.action
    same = {"action_type", "text", "secret", "direction", "goal_status"}
    if action.model_dump(include=same) != recorded.model_dump(include=same):
        return False
    if (action.app_name or "").casefold() != (recorded.app_name or "").casefold():
        return False
    if recorded.direction or (recorded.point is None and action.point is None):
        return True
    focused = next((e for e in step.screen.elements if e.focused and e.editable), None)
    element = step.screen.at(recorded.point) if recorded.point else focused
    point = action.point or (focused and focused.bounds.centre)
    return bool(element and point and element.bounds.contains(point))
