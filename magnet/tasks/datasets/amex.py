"""AMEX: instruction_anno/EPISODE.json, screenshot/ and element_anno/. Points are pixels."""

from collections import Counter
from pathlib import Path
from typing import Literal

from pydantic import Field, PositiveInt

from magnet.tasks.datasets.native import Native, file_name, parse
from magnet.tasks.datasets.recording import (
    Box,
    Gesture,
    Kind,
    Place,
    RecordedStep,
    Recording,
    area,
    holds,
    place_of,
)

_LONGEST_NAME = 80
_BARE: dict[str, Kind] = {
    "PRESS_BACK": "navigate_back",
    "PRESS_HOME": "navigate_home",
    "PRESS_ENTER": "keyboard_enter",
    "TASK_COMPLETE": "complete",
    "TASK_IMPOSSIBLE": "infeasible",
}


class _Step(Native):
    step_id: int
    action: Literal[
        "TAP",
        "SWIPE",
        "TYPE",
        "PRESS_BACK",
        "PRESS_HOME",
        "PRESS_ENTER",
        "TASK_COMPLETE",
        "TASK_IMPOSSIBLE",
    ]
    touch_coord: Place
    lift_coord: Place
    device_dim: tuple[PositiveInt, PositiveInt]
    image_path: str
    type_text: str | None = None
    package_name: str | None = None


class _Episode(Native):
    instruction: str
    steps: list[_Step] = Field(min_length=1)


class _Element(Native):
    bbox: Box
    xml_desc: tuple[str, ...] = ()
    functionality: str | None = None


class _Elements(Native):
    clickable_elements: tuple[_Element, ...] = ()


def is_episode(path: Path) -> bool:
    return path.parent.name == "instruction_anno"


def load(path: Path) -> Recording:
    episode = parse(path, _Episode)
    steps = sorted(episode.steps, key=lambda step: step.step_id)
    packages = Counter(step.package_name or "" for step in steps)
    app = max(packages, key=lambda name: (bool(name) and "launcher" not in name, packages[name]))
    recorded = tuple(_recorded(step, path.absolute().parent.parent) for step in steps)
    return Recording(path.stem, path, episode.instruction.strip(), recorded, app)


def _recorded(step: _Step, root: Path) -> RecordedStep:
    picture, size = root / "screenshot" / file_name(step.image_path), step.device_dim
    touch = place_of(step.touch_coord, size)
    if step.action == "SWIPE":
        return RecordedStep(picture, Gesture.stroke(touch, place_of(step.lift_coord, size)))
    if step.action == "TYPE":
        return RecordedStep(picture, Gesture("input_text", text=step.type_text or ""))
    if step.action != "TAP":
        return RecordedStep(picture, Gesture(_BARE[step.action]))

    notes = root / "element_anno" / f"{picture.stem}.json"
    elements = parse(notes, _Elements).clickable_elements if notes.is_file() else ()
    under = [element for element in elements if holds(element.bbox, step.touch_coord)]
    if not under:
        return RecordedStep(picture, Gesture("click", touch))
    element = min(under, key=lambda element: area(element.bbox))
    name = " ".join(" ".join(element.xml_desc).split())[:_LONGEST_NAME]
    words = element.functionality or (name and f"click “{name}”")
    box = (*place_of(element.bbox[:2], size), *place_of(element.bbox[2:], size))
    return RecordedStep(picture, Gesture("click", touch), words, box)
