"""What can be done to a phone, in AndroidWorld's JSON vocabulary."""

import re
from typing import Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    NonNegativeInt,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from magnet.device.screen import Point

DeviceActionType = Literal[
    "click",
    "double_tap",
    "long_press",
    "input_text",
    "keyboard_enter",
    "scroll",
    "swipe",
    "navigate_back",
    "navigate_home",
    "open_app",
    "wait",
]
ActionType = Literal[DeviceActionType, "answer", "status"]
Direction = Literal["up", "down", "left", "right"]

SECRET = re.compile(r"\{secret:(\w+)\}")

_REQUIRED = {
    "click": "x",
    "double_tap": "x",
    "long_press": "x",
    "scroll": "direction",
    "swipe": "direction",
    "open_app": "app_name",
    "answer": "text",
    "status": "goal_status",
}


def secret_reference(name: str) -> str:
    """How a secret is written in any text, and what `SECRET` matches."""
    return f"{{secret:{name}}}"


class Action(BaseModel):
    """One step's action, in screen pixels.

    `input_text` taps its point first if it has one, and never presses Enter. It types `text`, or
    the environment variable that `secret` names. `scroll` names the content to reveal, inside the
    scrollable element at its point. `swipe` names the finger's direction, and is an exact drag
    where it has both a point and an end. `open_app` names an app by its label, and with `package`
    says which of the apps with that label is meant.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    action_type: ActionType
    x: NonNegativeInt | None = None
    y: NonNegativeInt | None = None
    end_x: NonNegativeInt | None = None
    end_y: NonNegativeInt | None = None
    text: str | None = None
    secret: str | None = None
    clear_text: bool = False
    direction: Direction | None = None
    app_name: str | None = None
    package: str | None = None
    goal_status: Literal["complete", "infeasible"] | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if (self.x is None) != (self.y is None) or (self.end_x is None) != (self.end_y is None):
            raise ValueError("a point needs both x and y")
        needed = _REQUIRED.get(self.action_type)
        if needed and getattr(self, needed) is None:
            raise ValueError(f"{self.action_type} needs {'x and y' if needed == 'x' else needed}")
        if self.action_type == "input_text" and (self.text is None) == (self.secret is None):
            raise ValueError("input_text needs either text or secret")
        return self

    @model_serializer(mode="wrap")
    def _without_empty_package(self, write: SerializerFunctionWrapHandler) -> Any:
        """An action that has none is written, and so hashed, as before the field existed."""
        return {key: value for key, value in write(self).items() if key != "package" or value}

    @property
    def point(self) -> Point | None:
        return None if self.x is None or self.y is None else Point(self.x, self.y)

    @property
    def end(self) -> Point | None:
        return None if self.end_x is None or self.end_y is None else Point(self.end_x, self.end_y)

    def __str__(self) -> str:
        detail = (
            secret_reference(self.secret) if self.secret else None,
            None if self.text is None else repr(self.text),
            self.direction or self.app_name or self.goal_status,
            f"at ({self.x}, {self.y})" if self.point else None,
        )
        return " ".join(filter(None, (self.action_type, *detail)))
