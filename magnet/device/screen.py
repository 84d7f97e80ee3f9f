"""One observation of a phone: its element tree and its picture."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from magnet.device.spool import Spooled

if TYPE_CHECKING:
    from PIL.Image import Image

    from magnet.device.page import Page


class Point(NamedTuple):
    x: int
    y: int


class Bounds(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return max(0, self.right - self.left)

    @property
    def height(self) -> int:
        return max(0, self.bottom - self.top)

    @property
    def area(self) -> int:
        left, top, right, bottom = self
        return (right - left) * (bottom - top) if left < right and top < bottom else 0

    @property
    def centre(self) -> Point:
        return Point((self.left + self.right) // 2, (self.top + self.bottom) // 2)

    def contains(self, point: Point) -> bool:
        return self.left <= point.x < self.right and self.top <= point.y < self.bottom

    def encloses(self, other: Bounds) -> bool:
        left, top, right, bottom = other
        return (
            self.left <= left and self.top <= top and right <= self.right and bottom <= self.bottom
        )

    def overlap(self, other: Bounds) -> Bounds:
        """The part that both cover; its area is 0 where they are apart."""
        return Bounds(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )

    def around(self, hole: Bounds) -> list[Bounds]:
        """The largest rectangles that are left above, below and beside a hole."""
        if not self.overlap(hole).area:
            return [self]
        sides = (
            self._replace(bottom=hole.top),
            self._replace(top=hole.bottom),
            self._replace(right=hole.left),
            self._replace(left=hole.right),
        )
        return [side for side in sides if side.area]

    def shares_line(self, other: Bounds) -> bool:
        return self.top < other.bottom and other.top < self.bottom


def hull(areas: Iterable[Bounds]) -> Bounds:
    lefts, tops, rights, bottoms = zip(*areas, strict=True)
    return Bounds(min(lefts), min(tops), max(rights), max(bottoms))


def short_id(resource_id: str) -> str:
    """A resource id without the package before it."""
    return resource_id.rpartition("/")[2]


@dataclass(frozen=True, slots=True)
class Element:
    """A node of the tree. `index` and `parent` are positions in `Screen.elements`.

    `order` is its turn to be drawn among its siblings, or 0 where the dump does not tell.
    """

    index: int
    parent: int | None
    bounds: Bounds
    class_name: str = ""
    text: str = ""
    description: str = ""
    hint: str = ""
    resource_id: str = ""
    package: str = ""
    clickable: bool = False
    long_clickable: bool = False
    editable: bool = False
    scrollable: bool = False
    checkable: bool = False
    checked: bool = False
    selected: bool = False
    focused: bool = False
    enabled: bool = True
    password: bool = False
    order: int = 0

    def __hash__(self) -> int:
        return hash((self.index, self.bounds))

    @property
    def label(self) -> str:
        """What the element is called. A field is named by its hint, never by what it holds."""
        if self.editable:
            return (self.hint or self.description).strip()
        return (self.text or self.description or self.hint).strip()

    @property
    def labels(self) -> list[str]:
        """Its text, and each line of its description. What was typed into a field is no label."""
        own = (self.hint if self.editable else self.text).strip()
        if not self.description:
            return [own] if own else []
        said = (own, *self.description.split("\n"))
        return list(dict.fromkeys(filter(None, map(str.strip, said))))

    @property
    def value(self) -> str:
        """What a field holds. Android reports an empty field's hint as its text."""
        return self.text if self.editable and self.text != self.hint else ""


@dataclass(frozen=True)
class Screen:
    """The app's visible elements in document order, without the system bars and the keyboard.

    Windows run from back to front, and what a dialog's window shuts off is left out. `bars` are
    the places that the system keeps for itself. `alone` says that only `package` is of interest,
    whichever other apps are in view.
    `hierarchy` is the dump as it came, and `screenshot` the encoded picture, if there is one.
    `interruption` tells of a lock screen or a hung app that was got past on the way here.
    """

    elements: tuple[Element, ...]
    width: int
    height: int
    rotation: int = 0
    package: str = ""
    keyboard: Bounds | None = None
    hierarchy: str = field(default="", repr=False, compare=False)
    screenshot: bytes | None = field(default=None, repr=False, compare=False)
    interruption: str | None = field(default=None, repr=False, compare=False)
    bars: tuple[Bounds, ...] = field(default=(), repr=False, compare=False)
    alone: bool = field(default=False, repr=False)

    @classmethod
    def load(cls, hierarchy_path: str | Path, screenshot_path: str | Path | None = None) -> Screen:
        """Read a uiautomator or Appium dump, and optionally its picture."""
        from magnet.device.formats.hierarchy import load_screen

        picture = None if screenshot_path is None else Path(screenshot_path)
        return load_screen(Path(hierarchy_path), picture)

    @property
    def image(self) -> Image | None:
        """The picture in RGB, in the same pixels as the elements' bounds."""
        picture = self.screenshot
        return _decoded(picture, (self.width, self.height)) if picture else None

    @cached_property
    def page(self) -> Page:
        """What a person would make of it."""
        from magnet.device.page import Page

        return Page(self)

    @cached_property
    def bounds(self) -> Bounds:
        return Bounds(0, 0, self.width, self.height)

    @cached_property
    def windows(self) -> tuple[Element, ...]:
        """The root of each window, from back to front."""
        parents = {element.parent for element in self.elements}
        return tuple(one for one in self.elements if one.parent is None and one.index in parents)

    @property
    def focused_field(self) -> Element | None:
        """The field that typing would go into."""
        return next((one for one in reversed(self.elements) if one.editable and one.focused), None)

    def window_at(self, point: Point) -> Element | None:
        return next((root for root in reversed(self.windows) if root.bounds.contains(point)), None)

    def at(self, point: Point) -> Element | None:
        """The element that a touch at a point is meant for."""
        return self.page.at(point)

    def reach(self, element: Element) -> Point | None:
        """Where to touch one of its elements, or None where that is covered."""
        return self.page.aim(element)

    def ancestors(self, element: Element) -> Iterator[Element]:
        """Nearest first."""
        while element.parent is not None:
            element = self.elements[element.parent]
            yield element

    def descendants(self, element: Element) -> Iterator[Element]:
        for index in range(element.index + 1, len(self.elements)):
            other = self.elements[index]
            if other.parent is None or other.parent < element.index:
                return
            yield other


for _bulky in ("hierarchy", "screenshot"):
    setattr(Screen, _bulky, Spooled(_bulky))


@lru_cache(maxsize=10)
def _decoded(picture: bytes, size: tuple[int, int]) -> Image:
    """Only the latest few are kept, as each takes some 10 MB and a run may see hundreds."""
    import PIL.Image

    image: Image = PIL.Image.open(io.BytesIO(picture))
    image.load()
    image = image if image.mode == "RGB" else image.convert("RGB")
    return image if image.size == size else image.resize(size)
