"""GUI-Odyssey: annotations/EPISODE.json and screenshots/. Points run from 0 to 1000."""

from pathlib import Path

from pydantic import Field

from magnet.device import InputError
from magnet.tasks.datasets.native import Native, file_name, parse
from magnet.tasks.datasets.recording import (
    Box,
    Gesture,
    Kind,
    Place,
    RecordedStep,
    Recording,
    holds,
)

# Its documentation and its files name some actions differently, so both are read.
_BARE: dict[str, Kind] = {
    "COMPLETE": "complete",
    "INCOMPLETE": "infeasible",
    "IMPOSSIBLE": "infeasible",
    "HOME": "navigate_home",
    "BACK": "navigate_back",
}
_KEYS: dict[str, Kind] = {
    "KEY_HOME": "navigate_home",
    "KEY_BACK": "navigate_back",
    "KEY_APPSELECT": "recent_apps",
    "KEY_RECENT": "recent_apps",
}


class _Step(Native):
    step: int
    screenshot: str
    action: str
    info: str | tuple[Place, ...] | None = None
    sam2_bbox: Box | tuple[()] | None = None
    low_level_instruction: str | None = None


class _Task(Native):
    instruction: str
    meta_task: str


class _Episode(Native):
    episode_id: str
    task_info: _Task
    steps: list[_Step] = Field(min_length=1)


def is_episode(path: Path) -> bool:
    return path.parent.name == "annotations"


def load(path: Path) -> Recording:
    episode, steps = parse(path, _Episode), []
    for step in sorted(episode.steps, key=lambda step: step.step):
        gesture, box = _gesture(step, path), step.sam2_bbox
        steps.append(
            RecordedStep(
                path.absolute().parent.parent / "screenshots" / file_name(step.screenshot),
                gesture,
                step.low_level_instruction or "",
                box if box and gesture.place and holds(box, gesture.place) else None,
            )
        )
    task = episode.task_info
    goal = task.instruction.strip()
    return Recording(episode.episode_id, path, goal, tuple(steps), task.meta_task.strip())


def _gesture(step: _Step, path: Path) -> Gesture:
    match step.action, step.info:
        case "CLICK" | "LONG_PRESS", str(key) if key in _KEYS:
            return Gesture(_KEYS[key])
        case "CLICK" | "LONG_PRESS", tuple(places) if places:
            return Gesture("click" if step.action == "CLICK" else "long_press", places[0])
        case "SCROLL", tuple(places) if len(places) > 1:
            return Gesture.stroke(places[0], places[1])
        case "TEXT" | "TYPE", str(text):
            return Gesture("input_text", text=text)
        case name, _ if name in _BARE:
            return Gesture(_BARE[name])
    raise InputError(
        f"{path}: step {step.step} is {step.action} with the info {step.info!r}, "
        "which is no action of GUI-Odyssey. Correct the file, or move it away."
    )
