"""The trajectories that a workflow came from, kept so that each later version can be replayed."""

import zlib
from datetime import datetime

from pydantic import TypeAdapter

from magnet.device import Action, Step, Trajectory
from magnet.device.formats.hierarchy import parse_screen
from magnet.memory.record import Record

MOST_KEPT = 4

_Step = tuple[str, int, int, Action]
_STEP = TypeAdapter(_Step)


class _Recording(Record):
    goal: str
    now: datetime | None
    fixed: tuple[str, ...]
    steps: tuple[_Step, ...]


def packed(trajectory: Trajectory) -> bytes:
    """Its trees and actions, without the pictures. A step at a time, as all may be 100 MB."""
    bare = _Recording(goal=trajectory.goal, now=trajectory.now, fixed=trajectory.fixed, steps=())
    packer = zlib.compressobj()
    parts = [packer.compress(bare.model_dump_json().removesuffix("]}").encode())]
    for number, step in enumerate(trajectory.steps):
        screen = step.screen
        written = _STEP.dump_json((screen.hierarchy, screen.width, screen.height, step.action))
        parts.append(packer.compress(b"," + written if number else written))
    return b"".join([*parts, packer.compress(b"]}"), packer.flush()])


def unpacked(body: bytes) -> Trajectory:
    kept = _Recording.model_validate_json(zlib.decompress(body))
    steps = tuple(
        Step(parse_screen(tree, size=(w, h)), action) for tree, w, h, action in kept.steps
    )
    return Trajectory(kept.goal, steps, "passed", kept.now, kept.fixed)
