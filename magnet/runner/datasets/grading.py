"""Ask a model for each step of a recording, given the steps that were really taken before it."""

from collections.abc import Container, Iterator
from dataclasses import replace

from magnet.device import Action, Step
from magnet.memory import Memory, Use
from magnet.memory.record import Record
from magnet.policies.planner import Planner
from magnet.policies.planner.asking import quoted
from magnet.policies.protocol import Situation
from magnet.runner.episode.events import Spend
from magnet.runner.episode.policies import Models, planner_settings
from magnet.runner.settings import Advice, Settings
from magnet.tasks.datasets import Gesture, RecordedStep, Recording
from magnet.tasks.datasets.recording import region_of
from magnet.tasks.datasets.scoring import Grade, grade
from magnet.tasks.datasets.splits import Split

# Holds the place of a step that has no action. The model reads its account instead.
_UNTOLD = Action(action_type="wait")


class GradedStep(Record):
    """A line of predictions.jsonl. `predicted` is None where no reply could be used."""

    split: Split
    memory: Advice
    episode: str
    step: int
    recorded: Gesture
    predicted: Gesture | None
    reason: str
    mark: Grade
    uses: tuple[Use, ...]
    spend: Spend


def grade_steps(
    recording: Recording,
    split: Split,
    settings: Settings,
    models: Models,
    memory: Memory,
    done: Container[int],
) -> Iterator[GradedStep]:
    """Each step gets a new planner, so that no grade depends on an earlier reply."""
    apart = settings.separate_calls and not models.planner.profile.tuned  # which writes no plans
    thinking = replace(
        planner_settings(settings), separate_calls=apart, check_done=False, by_hand=True
    )
    history: list[Step] = []
    accounts: list[str] = []
    for number, step in enumerate(recording.steps):
        screen = step.screen()
        size = screen.width, screen.height
        if number not in done:
            before = models.spend()
            planner = Planner(models.planner, models.actor, memory, thinking, tuple(accounts))
            # Copies, so that the pictures that they decode are let go after this step.
            earlier = tuple(Step(replace(one.screen), one.action) for one in history)
            decision = planner.decide(Situation(recording.goal, replace(screen), earlier))
            predicted = Gesture.of(decision.action, size) if decision.action else None
            yield GradedStep(
                split=split,
                memory=settings.advice,
                episode=recording.id,
                step=number,
                recorded=step.gesture,
                predicted=predicted,
                reason=decision.reason,
                mark=grade(predicted, step.gesture),
                uses=decision.uses,
                spend=models.spend() - before,
            )
        history.append(Step(screen, step.gesture.action(size) or _UNTOLD))
        accounts.append(_account(step))


def _account(step: RecordedStep) -> str:
    """Words for a touch only: the data sets' "scroll up" is the reverse of ours."""
    gesture = step.gesture
    if gesture.direction:
        return f"swipe {gesture.direction}"
    if gesture.text is not None:
        return f"input_text {quoted(gesture.text, 300)}"
    if gesture.place is None:
        return gesture.kind
    told = f": {quoted(step.words, 300)}" if step.words else ""
    return f"{gesture.kind} at the {region_of(gesture.place)}{told}"
