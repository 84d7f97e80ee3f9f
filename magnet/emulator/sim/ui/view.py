"""The tree that a page describes afresh each time the screen is looked at."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from magnet.emulator.sim.ui.field import Field
from magnet.emulator.sim.ui.theme import Role

Handler = Callable[[], object]
Direction = Literal["up", "down", "left", "right"]
FILL, WRAP = -1, -2


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def at(cls, left: int, top: int, width: int, height: int) -> Box:
        return cls(left, top, left + width, top + height)

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def empty(self) -> bool:
        return self.right <= self.left or self.bottom <= self.top

    def holds(self, x: int, y: int) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def inset(self, x: int, y: int) -> Box:
        return Box(self.left + x, self.top + y, self.right - x, self.bottom - y)

    def __and__(self, other: Box) -> Box:
        return Box(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )


NOWHERE = Box(0, 0, 0, 0)


@dataclass
class Scroll:
    """How far a list has been scrolled. Layout keeps it within the list."""

    offset: int = 0


@dataclass(slots=True, eq=False)
class View:
    """One node: what accessibility reports, how it is laid out and drawn, and what it does."""

    cls: str = "android.view.View"
    children: Sequence[View] = ()
    id: str = ""
    text: str = ""
    desc: str = ""
    hint: str = ""
    checked: bool | None = None
    selected: bool = False
    listed: bool = True  # False: drawn, but absent from the dump, as on a custom canvas

    axis: Literal["column", "row", "stack"] = "column"
    width: int = 0  # pixels or WRAP; 0 wraps in a row and fills elsewhere
    height: int = 0  # pixels or FILL; 0 fills in a stack and wraps elsewhere
    grow: int = 0  # share of the room left along the parent's axis
    at: tuple[float, float] = (0.0, 0.0)  # where in the spare room it sits, from 0 to 1
    pad: tuple[int, int] = (0, 0)
    gap: int = 0
    scroll: Scroll | None = None

    size: int = 42  # of the text (0: not drawn) or the icon
    lines: int = 1  # 0: as many as it takes
    center: bool = False
    indent: int = 0
    bold: bool = False
    icon: str = ""
    color: Role = "text"
    fill: Role | None = None
    border: Role | None = None
    radius: int = 0
    hue: int | None = None  # colours this view alone from another scheme

    edit: Field | None = None
    on_click: Handler | None = None
    on_long_click: Handler | None = None
    on_slide: Callable[[float], object] | None = None  # gets the finger's place, from 0 to 1
    on_swipe: Callable[[Direction], object] | None = None

    box: Box = NOWHERE  # set by layout
    visible: Box = NOWHERE  # the part of `box` that its ancestors do not cut off

    @property
    def clickable(self) -> bool:
        return bool(self.on_click or self.edit)

    @property
    def words(self) -> str:
        """The text on show: an empty field shows its hint."""
        return (self.edit.shown or self.hint) if self.edit else self.text

    def walk(self) -> Iterator[View]:
        """This view and all below it, in drawing order."""
        yield self
        for child in self.children:
            yield from child.walk()

    def find(self, x: int, y: int, wanted: Callable[[View], object]) -> View | None:
        """The uppermost wanted view under a point."""
        hits = [view for view in self.walk() if view.visible.holds(x, y) and wanted(view)]
        return hits[-1] if hits else None


def column(*children: View | None, **style: Any) -> View:
    style.setdefault("cls", "android.widget.LinearLayout")
    return View(children=[child for child in children if child], **style)


def row(*children: View | None, **style: Any) -> View:
    return column(*children, axis="row", **style)


def stack(*children: View | None, **style: Any) -> View:
    style.setdefault("cls", "android.widget.FrameLayout")
    return column(*children, axis="stack", **style)


def grid(
    cells: Sequence[View], columns: int, *, gap: int = 0, stretch: bool = False, **style: Any
) -> View:
    """Cells of equal width, left to right. With `stretch`, the rows share the height."""
    padded = [*cells, *(space() for _ in range(-len(cells) % columns))]
    for cell in padded:
        cell.grow = 1
    rows = (
        row(*padded[start : start + columns], gap=gap, grow=int(stretch))
        for start in range(0, len(padded), columns)
    )
    return column(*rows, gap=gap, **style)


def scrolling(scroll: Scroll, *children: View | None, **style: Any) -> View:
    style.setdefault("cls", "androidx.recyclerview.widget.RecyclerView")
    return column(*children, scroll=scroll, grow=1, **style)


def space(**style: Any) -> View:
    """A gap or a piece of decoration."""
    return View(listed=False, **style)


def text(words: str, **style: Any) -> View:
    style.setdefault("cls", "android.widget.TextView")
    return View(text=words, **style)


def image(icon: str, size: int = 63, **style: Any) -> View:
    look: dict[str, Any] = {"cls": "android.widget.ImageView", "width": size, "height": size}
    return View(icon=icon, size=size, **look | style)
