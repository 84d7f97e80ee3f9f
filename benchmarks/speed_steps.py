"""Recalled steps against the least that a script needs to take the same ones.

Each starter task is shown once and recalled with other values. magnet's time is the whole episode:
observing, recall, acting, and writing the log and screens. The bare script then sends the same
actions. Set-up and judging are outside both times, and both sides must pass the judge.
"""

from collections.abc import Sequence
from itertools import pairwise
from time import monotonic

import uiautomator2
from speed_rig import SHOWN_SEED, Measured, Rig, timed

from magnet.device import Step
from magnet.device.android.settling import REACTION
from magnet.device.touch.strokes import scroll_stroke
from magnet.memory import Memory


class BareScript:
    """Sends each action, dumps until the screen is steady, and takes one screenshot.

    Steady is two equal dumps in a row, once the screen has changed. It parses and saves nothing.
    """

    def __init__(self, serial: str) -> None:
        self._phone = uiautomator2.connect(serial)

    def play(self, steps: Sequence[Step]) -> None:
        seen = self._look(None)
        for step, following in pairwise(steps):
            self._send(step, following.screen.package)
            seen = self._look(seen)

    def _look(self, before: str | None) -> str:
        deadline = monotonic() + REACTION
        previous, dump = None, self._phone.dump_hierarchy()
        while dump != previous or (dump == before and monotonic() < deadline):
            previous, dump = dump, self._phone.dump_hierarchy()
        self._phone.screenshot()
        return dump

    def _send(self, step: Step, package_after: str) -> None:
        phone, action = self._phone, step.action
        match action.action_type:
            case "open_app":
                phone.app_start(package_after)
            case "click":
                phone.click(*action.point)
            case "long_press":
                phone.long_click(*action.point, duration=1)
            case "input_text":
                phone.click(*action.point)
                phone(focused=True).set_text(action.text)
            case "scroll":
                start, end = scroll_stroke(step.screen, action.direction, action.point)
                phone.swipe_points([start, end, end], duration=0.15)
            case "navigate_back":
                phone.press("back")
            case _:
                raise NotImplementedError(f"The bare script cannot {action}.")


def over_floor(rig: Rig) -> Measured:
    """Every starter task, with other values than were shown."""
    return _side_by_side(rig, rig.taught(rig.starter, list(rig.starter.tasks)))


def over_floor_slow(rig: Rig) -> Measured:
    """The same where, for both sides, a dump takes 300 ms and a screenshot 200 ms."""
    memory = rig.taught(rig.starter, list(rig.starter.tasks))
    rig.phone.shell("sim delays dump:300,screenshot:200")
    try:
        return _side_by_side(rig, memory)
    finally:
        rig.phone.shell("sim delays none")


def _side_by_side(rig: Rig, memory: Memory) -> Measured:
    names, script = list(rig.starter.tasks), BareScript(rig.phone.info.serial)
    ours, bare, steps = {}, {}, 0
    for name in names:
        make = rig.starter.tasks[name]
        run = rig.warm_run(make(SHOWN_SEED + 1), memory)
        with rig.solving(make(SHOWN_SEED + 1)):
            bare[name] = timed(script.play, run.steps)
        ours[name] = run.seconds
        steps += len(run.steps)
    ratios = [ours[name] / bare[name] for name in names]
    return sum(ours.values()) / sum(bare.values()), {
        "steps": steps,
        "recalled_step_ms": 1000 * sum(ours.values()) / steps,
        "bare_step_ms": 1000 * sum(bare.values()) / steps,
        "best_task": min(ratios),
        "worst_task": max(ratios),
    }
