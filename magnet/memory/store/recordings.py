"""The trajectories that a workflow came from, kept so that each later version can be replayed."""

import zlib
from datetime import datetime

from magnet.device import Action, Step, Trajectory
from magnet.device.formats.hierarchy import parse_screen
from magnet.memory.record import Record

MOST_KEPT = 4


class _Recording(Record):
    goal: str
    now: datetime | None
    fixed: tuple[str, ...]
    steps: tuple[tuple[str, int, int, Action], ...]


def packed(trajectory: Trajectory) -> bytes:
    """Its trees and actions, without the pictures."""
    screens = ((step.screen, step.action) for step in trajectory.steps)
    steps = tuple((screen.hierarchy, screen.width, screen.height, act) for screen, act in screens)
    kept = _Recording(goal=trajectory.goal, now=trajectory.now, fixed=trajectory.fixed, steps=steps)
    return zlib.compress(kept.model_dump_json().encode())


def unpacked(body: bytes) -> Trajectory:
    kept = _Recording.model_validate_json(zlib.decompress(body))
    steps = tuple(
        Step(parse_screen(tree, size=(w, h)), action) for tree, w, h, action in kept.steps
    )
    return Trajectory(kept.goal, steps, "passed", kept.now, kept.fixed)
