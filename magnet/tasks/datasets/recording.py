"""What the three data sets have in common: a goal, and a picture and a gesture for each step."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from magnet.device import Action, ActionType, Direction, InputError, Point, Screen
from magnet.device.formats.files import read_file
from magnet.device.formats.pictures import MAX_PICTURE_BYTES, check_picture, picture_size

AXIS = 1000
Place = tuple[float, float]
"""x and y, each from 0 to `AXIS`."""
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, on the same axes."""
Size = tuple[int, int]

Kind = ActionType | Literal["complete", "infeasible", "recent_apps"]

_OPPOSITE: dict[Direction, Direction] = {
    "up": "down",
    "down": "up",
    "left": "right",
    "right": "left",
}


@dataclass(frozen=True)
class Gesture:
    """An action as the data sets have it. Every stroke is a `swipe`, in the finger's direction."""

    kind: Kind
    place: Place | None = None
    end: Place | None = None
    direction: Direction | None = None
    text: str | None = None

    @classmethod
    def stroke(cls, start: Place, end: Place) -> Gesture:
        across, down = end[0] - start[0], end[1] - start[1]
        if abs(across) > abs(down):
            return cls("swipe", start, end, "left" if across < 0 else "right")
        return cls("swipe", start, end, "up" if down < 0 else "down")

    @classmethod
    def of(cls, action: Action, size: Size) -> Gesture:
        """An agent's action on a screen of `size` pixels. To answer is to end the task."""
        if action.action_type in ("status", "answer"):
            return cls(action.goal_status or "complete")
        place, end = (point and place_of(point, size) for point in (action.point, action.end))
        if action.action_type == "scroll" and action.direction:
            return cls("swipe", direction=_OPPOSITE[action.direction])
        return cls(action.action_type, place, end, action.direction, action.text)

    def action(self, size: Size) -> Action | None:
        """In pixels. None for the recent-apps key, which magnet's actions lack."""
        if self.kind == "recent_apps":
            return None
        if self.kind == "complete" or self.kind == "infeasible":
            return Action(action_type="status", goal_status=self.kind)
        x, y = pixel_of(self.place, size) if self.place else (None, None)
        end_x, end_y = pixel_of(self.end, size) if self.end else (None, None)
        return Action(
            action_type=self.kind,
            x=x,
            y=y,
            end_x=end_x,
            end_y=end_y,
            direction=self.direction,
            text=self.text,
        )


@dataclass(frozen=True)
class RecordedStep:
    """Where the data has them, `words` tell the step and `box` bounds what it touched."""

    picture: Path
    gesture: Gesture
    words: str = ""
    box: Box | None = None

    def screen(self) -> Screen:
        """The picture, with no tree. It is read from disk at each call."""
        picture = read_picture(self.picture)
        return Screen((), *picture_size(picture), screenshot=picture)


@dataclass(frozen=True)
class Recording:
    """One episode, from the file at `path`.

    `group` is what its data set is split by: AITZ's `train` or `test`, GUI-Odyssey's template, or
    AMEX's app.
    """

    id: str
    path: Path
    goal: str
    steps: tuple[RecordedStep, ...]
    group: str

    @property
    def gave_up(self) -> bool:
        return any(step.gesture.kind == "infeasible" for step in self.steps)


def read_picture(path: Path) -> bytes:
    picture = read_file(path, MAX_PICTURE_BYTES)
    try:
        check_picture(picture)
    except ValueError as error:
        raise InputError(f"{path}: {error}. Unpack the data set again.") from None
    return picture


def place_of(point: tuple[float, float], size: Size) -> Place:
    return point[0] * AXIS / size[0], point[1] * AXIS / size[1]


def pixel_of(place: Place, size: Size) -> Point:
    """Recorded fingers do leave the screen, so the point is held to it."""
    x, y = (min(max(round(at * n / AXIS), 0), n - 1) for at, n in zip(place, size, strict=True))
    return Point(x, y)


def region_of(place: Place) -> str:
    """Such as "top left"."""
    column, row = (min(max(int(at * 3 / AXIS), 0), 2) for at in place)
    return f"{('top', 'middle', 'bottom')[row]} {('left', 'centre', 'right')[column]}"


def holds(box: Box, place: Place) -> bool:
    return box[0] <= place[0] <= box[2] and box[1] <= place[1] <= box[3]


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])
