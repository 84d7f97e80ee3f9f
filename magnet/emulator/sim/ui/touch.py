"""Delivers taps and swipes to the view under the finger."""

from collections.abc import Sequence

from magnet.emulator.sim.ui.keyboard import offer_clipboard
from magnet.emulator.sim.ui.layout import index_at
from magnet.emulator.sim.ui.page import Page
from magnet.emulator.sim.ui.view import Box, View
from magnet.emulator.sim.ui.window import Window

_SLIDER_END = 32  # a touch this near to an end of a slider is at that end


def front(windows: Sequence[Window], page: Page) -> Window:
    """The window of the page on top."""
    return next(window for window in windows if window.listed and window.design is page.ui.design)


def tap(windows: Sequence[Window], page: Page, x: int, y: int, *, long: bool) -> None:
    root = _touched(windows, x, y)
    if root is None:
        if page.kind != "full" and not page.task.app.system:
            page.close()
        return
    view = root.find(
        x, y, lambda view: view.clickable or view.on_slide or (long and view.on_long_click)
    )
    if view is None:
        return
    page.task.touched = Box(x, y, x, y) if long else view.visible
    if view.edit:
        page.type_into(view.edit)
        if not (long and view.edit.text[view.edit.selection]):
            view.edit.move(index_at(view, x, y))
        if long:
            offer_clipboard(page, view.edit)
    elif view.on_slide:
        _slide(view, x)
    elif handler := (long and view.on_long_click) or view.on_click:
        handler()


def swipe(windows: Sequence[Window], start: tuple[int, int], end: tuple[int, int]) -> None:
    """Lists follow the finger exactly and do not fling."""
    across, down = end[0] - start[0], end[1] - start[1]
    display = windows[0].root.box
    # A swipe from the bottom edge still lands on the content.
    x = max(1, min(start[0], display.right - 2))
    y = max(1, min(start[1], display.bottom - 70))
    if (root := _touched(windows, x, y)) is None:
        return
    if abs(across) > abs(down):
        if slider := root.find(x, y, lambda view: view.on_slide):
            _slide(slider, end[0])
        elif (view := root.find(x, y, lambda view: view.on_swipe)) and view.on_swipe:
            view.on_swipe("right" if across > 0 else "left")
    elif view := root.find(x, y, lambda view: view.scroll or view.on_swipe):
        if view.scroll:
            view.scroll.offset -= down
        elif view.on_swipe:
            view.on_swipe("down" if down > 0 else "up")


def _touched(windows: Sequence[Window], x: int, y: int) -> View | None:
    roots = (window.root for window in reversed(windows) if window.listed)
    return next((root for root in roots if root.visible.holds(x, y)), None)


def _slide(view: View, x: int) -> None:
    assert view.on_slide
    track = view.box.inset(_SLIDER_END, 0)
    view.on_slide(max(0.0, min(1.0, (x - track.left) / track.width)))
