"""What a workflow may use without importing it."""

import re as re
from datetime import date as date
from datetime import datetime as datetime
from datetime import time as time
from datetime import timedelta as timedelta
from typing import Literal as Literal
from typing import NamedTuple, TypeAlias

Name: TypeAlias = str
"""One person's name."""
Item: TypeAlias = str
"""Something that is picked from the screen by its label."""
Identifier: TypeAlias = str
"""A file name, an address or the like."""
Number: TypeAlias = str
"""A phone number, an amount or a code, as the goal spells it."""
Ordinal: TypeAlias = int
"""A place such as "3rd", counted from 1."""

class Secret:
    """A value that can be typed, but not read."""

class Row(NamedTuple):
    name: str
    """Its title."""
    texts: tuple[str, ...]
    """All that it says, in reading order."""
    checked: bool
    is_folder: bool

_Beside: TypeAlias = str | Row | tuple[str, ...]

def open_app(name: str) -> None:
    """Open an app by its label or package, on its first page."""

def tap(
    control: str | Row,
    *,
    beside: _Beside = ...,
    nth: int = ...,
    optional: bool = False,
    times: Literal[1, 2] = 1,
) -> None:
    """Tap the one control with this name, scrolling to it if need be.

    `beside` picks the one in the row that shows a text. `nth` picks by place: 1 is the first and
    -1 the last. An `optional` control is passed over where it is not there.
    """

def long_press(control: str | Row, *, beside: _Beside = ..., nth: int = ...) -> None: ...
def fill(
    field: str, text: str | Secret, *, beside: _Beside = ..., nth: int = ..., append: bool = False
) -> None:
    """Make a field hold the text, and read it back. The name "" is the field that has the focus."""

def set_switch(
    control: str | Row, on: bool, *, beside: _Beside = ..., nth: int = ..., optional: bool = False
) -> None:
    """Set a switch or a box, unless it is set already."""

def set_value(control: str, value: str | float | date | time, *, nth: int = ...) -> None:
    """Set the widget that is on the screen, and read it back.

    A date goes to a month's grid, and a time to a clock's dial. Text or a number goes to a wheel,
    a slider, a keypad, a row of digit boxes or a list of options. A slider takes the number that
    it shows, or "min" or "max" for its ends. The name "" is the only such widget.
    """

def read(
    control: str, *, beside: _Beside = ..., nth: int = ..., between: tuple[str, str] = ...
) -> str:
    """What a field holds, what stands beside a caption, or a control's own text.

    `between` gives the words before and after the part that is wanted.
    """

def rows(name: str = "", *, showing: str = ...) -> list[Row]:
    """Every row of the page's list, from its start to its end. It stops where there is no list.

    `showing` keeps the rows in which one whole text is that text, or ends in it if it is an ending
    such as ".tmp". It stops where there is no such row.
    """

def shows(text: str) -> bool:
    """Whether the text is in view now, as whole words."""

def expect(text: str, *, beside: str = ...) -> None:
    """Fail the run unless the page shows the text."""

def expect_not(text: str) -> None:
    """Fail the run if the page shows the text."""

def back() -> None:
    """Leave the page, after closing the keyboard if that is open."""

def home() -> None: ...
def enter() -> None:
    """Press the keyboard's Enter key."""

def swipe(direction: Literal["up", "down", "left", "right"], control: str | Row = "") -> None:
    """Move a finger across the screen, or across a control."""

def answer(text: str) -> None:
    """Give the answer to the goal's question. A workflow that calls this one gets it back."""

def now() -> datetime:
    """The phone's clock at the start of the run."""

def ask(subgoal: str) -> None:
    """Leave this part to a model or to the user, on each run."""

def secret(name: str) -> Secret:
    """The environment variable with this name, for `fill`."""

def split_name(name: str) -> tuple[str, str]:
    """Of "Gabriel da Silva", "Gabriel" and "da Silva"."""

def split_extension(name: str) -> tuple[str, str]:
    """Of "a.md", "a" and ".md"."""

def digits(text: str) -> str: ...
def figure(amount: str) -> str:
    """Of "$1,020.50", "1020.50"."""

def titled(text: str) -> str:
    """With a capital at the start of each word, and the rest as it was."""

def later(start: time, length: timedelta) -> time:
    """The time after a duration. It stops where that is on the next day."""
