"""Check a function: its types, a replay of each recording, and a replay with other values.

`check` does all three, for what a model or a person wrote. The synthesiser uses only `replay`.

These checks only reject: a function that passes may still be wrong on screens that nobody recorded.
One that leaves a recording by a step that can be undone is not checked past that step.
"""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from magnet.device import Action, Screen, Step, Trajectory
from magnet.memory import Workflow
from magnet.memory.workflows.sandbox import check_types
from magnet.memory.workflows.source import SourceError
from magnet.policies.goals.context import Context
from magnet.policies.goals.workflows import Fitting, fit_of
from magnet.policies.irreversible import irreversible_effect
from magnet.policies.learning.tidy import Shown, tidy
from magnet.policies.learning.variation import swapped, swaps_for
from magnet.policies.recall.actions import same_action
from magnet.policies.recall.follower import Follower
from magnet.policies.recall.knowledge import Knowledge, callee, program_of
from magnet.policies.recall.progress import Certainty, Halt, Move

_MOST_PROBES = 40


class Verdict(NamedTuple):
    """It `leaves` the recording by another reversible step, and what comes then is unknown. It
    `stops` where it cannot go on, and is `wrong` where it does something that was not done."""

    kind: Literal["replays", "leaves", "stops", "wrong"]
    why: str = ""

    @property
    def rejects(self) -> bool:
        return self.kind in ("stops", "wrong")


def check(workflow: Workflow, memory: Knowledge, recordings: Iterable[Trajectory]) -> str | None:
    """Why it must be thrown out, if it must."""
    try:
        check_types(workflow, partial(callee, memory))
    except SourceError as error:
        return str(error)
    for number, recording in enumerate(recordings, 1):
        if (verdict := replay(workflow, recording, memory)).rejects:
            return f"For the goal “{recording.goal}” (recording {number}), {verdict.why}."
        if verdict.kind == "replays" and (why := _with_other_values(workflow, recording, memory)):
            return why
    return None


def fit_of_recording(workflow: Workflow, recording: Trajectory) -> Fitting | None:
    first = recording.steps[0].screen if recording.steps else None
    return fit_of(workflow, recording.goal, Context.of(recording.goal, recording.now, first))


def replay(workflow: Workflow, recording: Trajectory, memory: Knowledge) -> Verdict:
    """Run the workflow on the recorded screens, and compare its moves with the recorded steps."""
    found = fit_of_recording(workflow, recording)
    if found is None:
        return Verdict("stops", "none of its wordings fits in exactly one way")
    follower = Follower(
        program_of(found, memory, recording.now), memory, recording.goal, wary=False
    )
    steps, verdict = tidy(recording), Verdict("replays")
    for number, step in enumerate(steps, 1):
        move = _proposal(follower, [*step.passed, step.before], step)
        if isinstance(move, Move) and (_is_taken(move, step) or _drives_a_widget(move)):
            follower.follow(Step(step.before, move.action))
            if move.reroutes:
                verdict = Verdict("leaves", f"it has to search for step {number}")
        elif step.after is None or step.changed or step.does("answer", "open_app"):
            return _parting(move, steps[number - 1 :], number)
    if not steps or (end := steps[-1].after) is None:
        return verdict
    move = _proposal(follower, [end], None)
    if isinstance(move, Move) and move.certainty == Certainty.FINISHED:
        return verdict
    return _parting(move, [], len(steps) + 1)


def _is_taken(move: Move, step: Shown) -> bool:
    return same_action(move.action, step.action, step.before)


def _drives_a_widget(move: Move) -> bool:
    return move.call is not None and move.call.verb == "set_value"


def _proposal(follower: Follower, screens: list[Screen], due: Shown | None) -> Move | Halt:
    """Scrolling on brings up the next screen that the recording scrolled past, and other probes
    change nothing."""
    for _ in range(_MOST_PROBES):
        screen, is_last = screens[0], len(screens) == 1
        move = follower.propose(screen)
        if isinstance(move, Move) and move.certainty == Certainty.RECOVERING:
            if is_last and due and _is_taken(move, due):
                break
            if is_last and due and (own := follower.direct(screen)) and _is_taken(own, due):
                return own
            if is_last and move.action.action_type == "click":
                break
            follower.follow(Step(screen, move.action))
            if is_last or not due or move.action.direction != due.scrolled:
                continue
        elif is_last:
            break
        screens = screens[1:]
    return move


def _parting(move: Move | Halt, rest: Sequence[Shown], number: int) -> Verdict:
    """`rest` are the recording's steps from this one on."""
    line, step = f"line {move.call.line} " if move.call else "it ", next(iter(rest), None)
    if isinstance(move, Halt):
        why = f"{line}stops before step {number}: {move.reason}"
        return Verdict("leaves" if move.subgoal else "stops", why)
    if move.certainty == Certainty.FINISHED:
        return Verdict("wrong", f"it ends before step {number}, {step and step.action}")
    did = f"step {number} was {step.action}" if step else "the recording had ended"
    why = f"{line}would do this: {move.reason}, where {did}"
    if move.certainty == Certainty.RECOVERING:
        return Verdict("leaves" if move.reason.endswith("month") else "stops", why)
    return Verdict("leaves" if step and _is_another_way(move, step, rest) else "wrong", why)


def _is_another_way(move: Move, step: Shown, rest: Sequence[Shown]) -> bool:
    """Whether the move may well do the same task: it takes the fields or the rows in another
    order, or searches by a fuller name, or goes through other pages."""
    ours, theirs, aim = move.action, step.action, move.call and move.call.aim
    if ours.action_type == theirs.action_type and ours.text is not None:
        typed = theirs.text or ""
        if step.does("answer"):
            return _parts(ours.text) == _parts(typed)
        is_elsewhere = not same_action(ours.model_copy(update={"text": typed}), theirs, step.before)
        return is_elsewhere or ours.text.casefold().startswith(typed.casefold())
    if aim and (aim.is_by_value or aim.row or aim.nth) and (row := _row_at(step.before, ours)):
        return any(_row_at(later.before, later.action) == row for later in rest)
    return not irreversible_effect(ours, step.before)


def _row_at(screen: Screen, action: Action) -> tuple[str, ...]:
    """The texts of the list's row that an action touches."""
    element = screen.at(action.point) if action.point else None
    row = screen.page.lists.row_around(element) if element else None
    return tuple(t for part in screen.page.tree.inside(row) for t in part.labels) if row else ()


def _parts(answer: str) -> list[str]:
    return sorted(part.strip() for part in answer.split(","))


def _with_other_values(workflow: Workflow, recording: Trajectory, memory: Knowledge) -> str | None:
    found = fit_of_recording(workflow, recording)
    swaps = swaps_for(found.pattern, found.fit) if found else {}
    if not swaps or not all(step.screen.hierarchy for step in recording.steps):
        return None
    other = swapped(recording, swaps)
    verdict = replay(workflow, other, memory)
    clings = verdict.kind == "stops" and any(re.search(rf"\b{w}\b", verdict.why) for w in swaps)
    # Where the function works a text out, nobody knows what the other values would have given.
    unswapped = (step.action for step in tidy(recording) if step.action.text)
    is_unknown = any(verdict.why.endswith(f" was {action}") for action in unswapped)
    if (verdict.kind == "wrong" and not is_unknown) or clings:
        return f"With other values and a decoy row, for the goal “{other.goal}”, {verdict.why}."
    return None
