"""Gives every view its box, and drops those that are out of sight."""

from collections.abc import Iterator
from typing import NamedTuple

from magnet.emulator.sim.ui.fonts import fitting, line_height, text_width, wrap
from magnet.emulator.sim.ui.view import FILL, WRAP, Box, View


class Line(NamedTuple):
    """A line of a view's text: where it starts in that text, and where on the screen."""

    start: int
    text: str
    left: int
    top: int


def natural_width(view: View) -> int:
    if view.width > 0:
        return view.width
    widths = [natural_width(child) for child in view.children]
    if not widths:
        inner = text_width(view.words, view.size) if view.words else 0
    elif view.axis == "row":
        inner = sum(widths) + view.gap * (len(widths) - 1)
    else:
        inner = max(widths)
    return inner + 2 * view.pad[0]


def natural_height(view: View, width: int) -> int:
    if view.height > 0:
        return view.height
    width -= 2 * view.pad[0]
    if view.children:
        heights = list(map(natural_height, view.children, _widths(view, width)))
        inner = (
            sum(heights) + view.gap * (len(heights) - 1) if view.axis == "column" else max(heights)
        )
    else:
        inner = len(_breaks(view, width)) * line_height(view.size) if view.words else 0
    return inner + 2 * view.pad[1]


def place(view: View, box: Box, clip: Box, covered_from: int) -> None:
    """Lay a tree out. Lists scroll far enough for their end to clear `covered_from`."""
    view.box, view.visible = box, box & clip
    if not view.children:
        return
    inner = box.inset(*view.pad)
    boxes = _down(view, inner, covered_from) if view.axis == "column" else _across(view, inner)
    shown = [
        (child, at)
        for child, at in zip(view.children, boxes, strict=True)
        if not (at & view.visible).empty
    ]
    for child, at in shown:
        place(child, at, view.visible, covered_from)
    view.children = [child for child, _ in shown]


def text_lines(view: View) -> Iterator[Line]:
    """The lines of a placed view, with an ellipsis where a label does not fit."""
    inner, words, step = view.box.inset(*view.pad), view.words, line_height(view.size)
    breaks = _breaks(view, inner.width)
    top = inner.top
    if not (view.edit and view.edit.multiline):
        top += (inner.height - step * len(breaks)) // 2
    for index, (start, end) in enumerate(breaks):
        line = words[start:end]
        if index + 1 == view.lines:
            line = words[start:].replace("\n", " ")
            if fitting(line, view.size, inner.width) < len(line):
                line = line[: fitting(line, view.size, inner.width - view.size)] + "…"
        indent = (inner.width - text_width(line, view.size)) // 2 if view.center else view.indent
        yield Line(start, line, inner.left + indent, top + index * step)


def index_at(view: View, x: int, y: int) -> int:
    """Where a touch puts the cursor in a field. Beyond the text is its end."""
    lines = list(text_lines(view))
    below = (line for line in lines if y < line.top + line_height(view.size))
    line = lines[0] if view.lines == 1 else next(below, None)
    if line is None:
        return len(view.words)
    return line.start + fitting(line.text, view.size, x - line.left + view.size // 4)


def _breaks(view: View, width: int) -> tuple[tuple[int, int], ...]:
    if view.lines == 1:
        return ((0, len(view.words)),)
    return wrap(view.words, view.size, width)[: view.lines or None]


def _widths(view: View, room: int) -> list[int]:
    if view.axis != "row":
        return [
            min(room, natural_width(child)) if child.width == WRAP or child.width > 0 else room
            for child in view.children
        ]
    return _share(
        view, [0 if child.grow else natural_width(child) for child in view.children], room
    )


def _share(view: View, sizes: list[int], room: int) -> list[int]:
    """Hand what is left of `room` to the children that grow."""
    spare = max(0, room - sum(sizes) - view.gap * (len(sizes) - 1))
    shares = sum(child.grow for child in view.children) or 1
    return [
        size + spare * child.grow // shares
        for size, child in zip(sizes, view.children, strict=True)
    ]


def _down(view: View, inner: Box, covered_from: int) -> Iterator[Box]:
    widths = _widths(view, inner.width)
    heights = [
        0 if child.grow and not view.scroll else natural_height(child, width)
        for child, width in zip(view.children, widths, strict=True)
    ]
    top = inner.top
    if view.scroll:
        content = sum(heights) + view.gap * (len(heights) - 1)
        limit = content - (min(inner.bottom, covered_from) - inner.top)
        view.scroll.offset = max(0, min(view.scroll.offset, limit))
        top -= view.scroll.offset
        if limit <= 0:
            view.scroll = None  # Android calls a list scrollable only when it has more to show
    for child, width, height in zip(
        view.children, widths, _share(view, heights, inner.height), strict=True
    ):
        yield Box.at(inner.left + int((inner.width - width) * child.at[0]), top, width, height)
        top += height + view.gap


def _across(view: View, inner: Box) -> Iterator[Box]:
    left = inner.left
    for child, width in zip(view.children, _widths(view, inner.width), strict=True):
        if view.axis == "row":
            height = inner.height if child.height == FILL else natural_height(child, width)
            yield Box.at(left, inner.top + (inner.height - height) // 2, width, height)
            left += width + view.gap
        else:
            height = child.height if child.height > 0 else inner.height
            x, y = (inner.width - width) * child.at[0], (inner.height - height) * child.at[1]
            yield Box.at(left + int(x), inner.top + int(y), width, height)
