"""Scripted demonstrations on the simulated phone and in the browser. No agent sees a script."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from magnet.device import Device, InputError, Outcome, Trajectory
from magnet.tasks.protocol import Suite
from magnet.tasks.scripted import androidworld, miniwob, starter
from magnet.tasks.scripted.hand import Hand, Phone

# For each suite: its scripts, and what they are given of a task that is set up.
_BOOKS: Mapping[str, tuple[Mapping[str, Callable[[Hand, Any], None]], Callable[[Any], Any]]] = {
    "starter": (starter.SCRIPTS, lambda task: task.values),
    "androidworld": (androidworld.SCRIPTS, lambda task: task.official),
    "androidworld-easy": (androidworld.SCRIPTS, lambda task: task.official),
    "miniwob": (miniwob.SCRIPTS, lambda task: task.goal),
}


def scripted_tasks(suite: Suite) -> list[str]:
    """The suite's tasks that can be demonstrated."""
    return [name for name in suite.tasks if suite.name in _BOOKS and name in _BOOKS[suite.name][0]]


def demonstrate(
    suite: Suite,
    task_name: str,
    seed: int,
    device: Device,
    through: Callable[[str], AbstractContextManager[Phone]] | None = None,
) -> Trajectory:
    """Set a task up, solve it through the screen, judge it and tear it down.

    The outcome is `failed` over the step budget, and `unverified` if the judge agreed at the start.
    `through` is given the goal, and opens what the script acts on in place of the device.
    """
    suite.select([task_name])
    if task_name not in scripted_tasks(suite) or device.info.kind in ("physical", "emulator"):
        raise InputError(
            f"There is no script for {task_name} on {device.info.serial}. "
            "Show it once with `magnet record`."
        )
    scripts, given = _BOOKS[suite.name]
    task = suite.tasks[task_name](seed)
    try:
        brief = task.set_up(device)
        held_already = task.judge(device, None) == 1
        now = device.now()
        with through(brief.goal) if through else nullcontext(device) as phone:
            hand = Hand(phone)
            scripts[task_name](hand, given(task))
            hand.finish()
        answers = [step.action.text for step in hand.steps if step.action.action_type == "answer"]
        score = task.judge(device, answers[-1] if answers else None)
    finally:
        task.tear_down(device)
    outcome: Outcome = "unverified" if held_already else "passed"
    if score != 1 or len(hand.steps) > brief.max_steps:
        outcome = "failed"
    return Trajectory(brief.goal, tuple(hand.steps), outcome, now)
