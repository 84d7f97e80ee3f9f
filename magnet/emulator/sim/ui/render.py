"""Draws windows. They are first reduced to marks, so an unchanged screen is never drawn twice."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from magnet.emulator.sim.ui.fonts import glyph_run, line_height, text_width
from magnet.emulator.sim.ui.icons import DRAWINGS, icon_mask
from magnet.emulator.sim.ui.layout import Line, text_lines
from magnet.emulator.sim.ui.theme import Color, scheme
from magnet.emulator.sim.ui.view import Box, View
from magnet.emulator.sim.ui.window import Window


class _Mark(NamedTuple):
    """A patch of one colour: a line of text, an icon, or else a rounded rectangle."""

    box: Box
    clip: Box
    color: Color
    size: int = 0  # the font size or the corner radius
    text: str = ""
    drawing: str = ""
    weight: float = 0


def render(windows: Sequence[Window], size: tuple[int, int]) -> Image.Image:
    """Equal screens give the same image object, which must not be changed."""
    marks: list[_Mark] = []
    for window in windows:
        if window.dims:
            marks = [mark._replace(color=_darker(mark.color)) for mark in marks]
        for view in window.root.walk():
            marks.extend(_marks(view, window))
    return _paint(tuple(marks), size)


def _darker(color: Color) -> Color:
    red, green, blue = color
    return red // 2, green // 2, blue // 2


def _marks(view: View, window: Window) -> Iterator[_Mark]:
    box, clip = view.box, view.visible
    theme = window.theme if view.hue is None else scheme(view.hue, False)
    focused = view.edit is not None and view.edit is window.focus
    if view.border:
        yield _Mark(box, clip, theme["accent" if focused else view.border], view.radius)
        yield _Mark(
            box.inset(3, 3), clip, theme[view.fill or "background"], max(0, view.radius - 3)
        )
    elif view.fill:
        yield _Mark(box, clip, theme[view.fill], view.radius)
    if view.icon:
        square = box.inset((box.width - view.size) // 2, (box.height - view.size) // 2)
        drawing = window.design.restyle(f"icon {view.icon}", DRAWINGS[view.icon])
        yield _Mark(square, clip, theme[view.color], view.size, "", drawing, window.design.stroke)
    elif view.size and (view.words or focused):
        color = theme["muted" if view.edit and not view.edit.text else view.color]
        for line in text_lines(view):
            at = Box.at(line.left, line.top, view.box.width, line_height(view.size))
            if (at & clip).empty:
                continue
            if focused:
                yield from _cursor(view, line, window)
            if line.text:
                yield _Mark(at, clip, color, view.size, line.text, "", view.bold)


def _cursor(view: View, line: Line, window: Window) -> Iterator[_Mark]:
    """The part of the selection that falls on a line, or the caret."""
    assert view.edit
    start, stop = view.edit.selection.start - line.start, view.edit.selection.stop - line.start
    if stop >= 0 and start <= len(line.text):
        left, right = (
            line.left + text_width(line.text[: max(0, end)], view.size) for end in (start, stop)
        )
        box = Box(left - 2, line.top, right + 2, line.top + line_height(view.size))
        yield _Mark(box, view.visible, window.theme["accent" if start == stop else "container"])


@lru_cache(maxsize=8)  # a frame takes 10 MB
def _paint(marks: tuple[_Mark, ...], size: tuple[int, int]) -> Image.Image:
    backdrop, *rest = marks
    image = Image.new("RGB", size, backdrop.color)
    for mark in rest:
        if mark.text:
            _stamp(image, mark, glyph_run(mark.text, mark.size, bool(mark.weight)), *mark.box[:2])
        elif mark.drawing:
            _stamp(image, mark, icon_mask(mark.drawing, mark.size, mark.weight), *mark.box[:2])
        else:
            _rectangle(image, mark)
    return image


def _stamp(image: Image.Image, mark: _Mark, mask: Image.Image, left: int, top: int) -> None:
    whole = Box.at(left, top, *mask.size)
    part = whole & mark.clip
    if part == whole:
        image.paste(mark.color, whole, mask)
    elif not part.empty:
        image.paste(
            mark.color,
            part,
            mask.crop(Box.at(part.left - left, part.top - top, part.width, part.height)),
        )


def _rectangle(image: Image.Image, mark: _Mark) -> None:
    """Only the corners go through a mask; plain fills are far quicker."""
    left, top, right, bottom = box = mark.box
    radius = max(0, min(mark.size, box.width // 2, box.height // 2))
    bands = (
        box.inset(0, radius),
        Box(left + radius, top, right - radius, top + radius),
        Box(left + radius, bottom - radius, right - radius, bottom),
    )
    for band in bands:
        if not (part := band & mark.clip).empty:
            image.paste(mark.color, part)
    if radius:
        places = ((x, y) for y in (top, bottom - radius) for x in (left, right - radius))
        for corner, (x, y) in zip(_corners(radius), places, strict=True):
            _stamp(image, mark, corner, x, y)


@lru_cache(maxsize=128)
def _corners(radius: int) -> tuple[Image.Image, ...]:
    disc = Image.new("L", (radius * 6, radius * 6))
    ImageDraw.Draw(disc).ellipse((0, 0, radius * 6 - 1, radius * 6 - 1), 255)
    disc = disc.reduce(3)
    return tuple(disc.crop(Box.at(x, y, radius, radius)) for y in (0, radius) for x in (0, radius))
