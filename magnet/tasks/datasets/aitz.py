"""Android in the Zoo: [train|test]/SUBSET/EPISODE/EPISODE.json, with the pictures beside it."""

import math
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, Json, RootModel

from magnet.device.formats.pictures import picture_size
from magnet.tasks.datasets.native import Native, file_name, parse
from magnet.tasks.datasets.recording import (
    AXIS,
    Box,
    Gesture,
    Kind,
    Place,
    RecordedStep,
    Recording,
    area,
    holds,
    place_of,
    read_picture,
)

_LONGEST_TAP = 0.04
_TYPE, _TOUCH = 3, 4
_BARE: dict[int, Kind] = {
    5: "navigate_back",
    6: "navigate_home",
    7: "keyboard_enter",
    10: "complete",
    11: "infeasible",
}


class _Step(Native):
    """Points are (y, x) from 0 to 1, and `ui_positions` are (y, x, height, width) in pixels."""

    episode_id: str
    step_id: int
    instruction: str
    image_path: str
    result_action_type: Literal[3, 4, 5, 6, 7, 10, 11]
    result_action_text: str | None = None
    result_touch_yx: Json[Place] | Place
    result_lift_yx: Json[Place] | Place
    ui_positions: Json[tuple[Box, ...]] | tuple[Box, ...] = ()
    coat_action_desc: str | None = None


class _Episode(RootModel[Annotated[list[_Step], Field(min_length=1)]]):
    pass


def is_episode(path: Path) -> bool:
    return path.stem == path.parent.name or path.with_name(f"{path.stem}_0.png").is_file()


def load(path: Path) -> Recording:
    steps = sorted(parse(path, _Episode).root, key=lambda step: step.step_id)
    folders = [folder.name for folder in path.absolute().parents[1:3]]
    return Recording(
        id=f"{path.stem}/{steps[0].episode_id}",
        path=path,
        goal=steps[0].instruction.strip(),
        steps=tuple(_recorded(step, path.parent / file_name(step.image_path)) for step in steps),
        group="train" if "train" in folders else "test",
    )


def _recorded(step: _Step, picture: Path) -> RecordedStep:
    gesture, box = _gesture(step), None
    if gesture.kind == "click" and gesture.place and step.ui_positions:
        size = picture_size(read_picture(picture))
        boxes = (
            (*place_of((x, y), size), *place_of((x + width, y + height), size))
            for y, x, height, width in step.ui_positions
        )
        box = min((one for one in boxes if holds(one, gesture.place)), key=area, default=None)
    return RecordedStep(picture, gesture, step.coat_action_desc or "", box)


def _gesture(step: _Step) -> Gesture:
    if step.result_action_type == _TYPE:
        return Gesture("input_text", text=step.result_action_text or "")
    if step.result_action_type != _TOUCH:
        return Gesture(_BARE[step.result_action_type])
    start, end = ((x * AXIS, y * AXIS) for y, x in (step.result_touch_yx, step.result_lift_yx))
    if math.dist(start, end) <= _LONGEST_TAP * AXIS:
        return Gesture("click", start)
    return Gesture.stroke(start, end)
