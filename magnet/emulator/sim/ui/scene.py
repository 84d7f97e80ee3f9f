"""Arranges pages, the status bar and the keyboard on the display."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from magnet.emulator.sim.drift import Design, Drift
from magnet.emulator.sim.state import State
from magnet.emulator.sim.ui.layout import natural_height, place
from magnet.emulator.sim.ui.page import Menu, Page
from magnet.emulator.sim.ui.theme import Theme, scheme
from magnet.emulator.sim.ui.view import Box, View, column, image, row, space, stack, text
from magnet.emulator.sim.ui.window import Window

_STATUS_BAR = Design("com.android.systemui", Drift())
_KEYBOARD = Design("com.google.android.inputmethod.latin", Drift())
_NAVIGATION_HEIGHT = 63
PREVIEW_SECONDS = 6.0  # for which the clipboard is shown after it was set


@dataclass(frozen=True)
class Scene:
    """What is on the display: a full page, then whatever floats above it."""

    state: State
    size: tuple[int, int]
    pages: Sequence[Page]
    keys: View | None
    remaining: float = 0.0  # how much of its way in the top page has yet to slide

    @cached_property
    def display(self) -> Box:
        return Box(0, 0, *self.size)

    @cached_property
    def usable(self) -> Box:
        """The part that neither the system bars nor the keyboard take."""
        width, height = self.size
        status, keyboard = (74, 500) if width > height else (128, 820)
        return Box(0, status, width, height - _NAVIGATION_HEIGHT - (keyboard if self.keys else 0))

    @cached_property
    def starting(self) -> bool:
        """Whether the app in front is still behind its splash screen or its spinner."""
        return time.monotonic() < self.pages[-1].task.ready_at

    def preview(self) -> View | None:
        """What Android 13 shows of the clipboard, until it times out or the screen is touched."""
        copied_at = self.state.copied_at
        if copied_at is None or time.monotonic() > copied_at + PREVIEW_SECONDS:
            return None
        clip = text(self.state.clipboard[:500], id="text_preview", size=30, lines=5)
        card = stack(clip, id="clipboard_preview", fill="container", radius=40, pad=(20, 20))
        root = stack(stack(card, id="clipboard_ui", desc="Clipboard"))
        return self._placed(root, Box.at(32, self.usable.bottom - 292, 260, 260))

    def windows(self) -> list[Window]:
        """From the bottom up: the pages, the status bar, and the keyboard if it is open."""
        windows = [self._start()] if self.starting else [self._page(page) for page in self.pages]
        colors = windows[0].theme
        backdrop = self._placed(stack(fill="background"), self.display)
        handle = stack(space(width=280, height=10, at=(0.5, 0.5), fill="muted", radius=5))
        bottom = self.display._replace(top=self.display.bottom - _NAVIGATION_HEIGHT)
        windows.insert(0, Window(backdrop, _STATUS_BAR, colors, listed=False))
        windows.append(Window(self._status_bar(), _STATUS_BAR, colors))
        if self.keys and not self.starting:
            keyboard = column(
                self.keys,
                space(height=_NAVIGATION_HEIGHT),
                cls="android.widget.FrameLayout",
                fill="surface",
            )
            self._placed(keyboard, self.display._replace(top=self.usable.bottom))
            windows.append(Window(keyboard, _KEYBOARD, scheme(220, self._night())))
        if preview := self.preview():
            windows.append(Window(preview, _STATUS_BAR, colors))
        return [*windows, Window(self._placed(handle, bottom), _STATUS_BAR, colors, listed=False)]

    def _placed(self, root: View, box: Box) -> View:
        place(root, box, self.display, self.display.bottom)
        return root

    def _night(self) -> bool:
        return self.state.settings.get("secure", "ui_night_mode") == "2"

    def _theme(self, page: Page) -> Theme:
        design = page.ui.design
        return scheme((page.task.app.hue + design.hue_shift) % 360, design.dark or self._night())

    def _start(self) -> Window:
        """Android's starting window, of which a dump holds nothing, and then a page that loads."""
        page = self.pages[-1]
        app, is_splash = page.task.app, time.monotonic() < page.task.splash_ends
        if is_splash:
            root = stack(image(app.icon, 320, at=(0.5, 0.5), color="accent"))
        else:  # Android 16 gives a spinner a range, whose value uiautomator2 writes as its text.
            ring = View("android.widget.ProgressBar", text="0.0", size=0, border="accent")
            ring.width, ring.height, ring.radius, ring.at = 126, 126, 63, (0.5, 0.5)
            root = column(
                space(height=self.usable.top), page.scaffold(app.label, stack(ring, grow=1))
            )
            root.children[-1].grow = 1
        self._placed(root, self.display)
        return Window(root, page.ui.design, self._theme(page), listed=not is_splash)

    def _page(self, page: Page) -> Window:
        on_top = page is self.pages[-1]
        slide = self.remaining if on_top else 0
        content = page.view()
        content.grow = 1
        if page.kind == "full":
            below = self.display.bottom - self.usable.bottom if page.resizes else _NAVIGATION_HEIGHT
            frame = stack(content, id="android:id/content", grow=1)
            root = column(
                space(height=self.usable.top),
                frame,
                space(height=below),
                cls="android.widget.FrameLayout",
            )
            box = Box.at(round(slide * 300), 0, *self.size)
        else:
            root = stack(
                content, fill="surface", radius=page.ui.radius + (0 if page.kind == "menu" else 32)
            )
            box = self._floating(page, content, round(slide * 120))
        place(root, box, self.display, self.usable.bottom + round(slide * 120))
        return Window(
            root, page.ui.design, self._theme(page), page.focus, on_top, page.kind == "dialog"
        )

    def _floating(self, page: Page, content: View, drop: int) -> Box:
        room = self.usable.inset(12, 12)
        width = 520 if isinstance(page, Menu) else min(room.width - 96, 1400)
        height = min(room.height, natural_height(content, width))
        if isinstance(page, Menu):
            left = max(room.left, min(page.anchor.left, room.right - width))
            top = max(room.top, min(page.anchor.top, room.bottom - height))
        else:
            left, top = (
                room.left + (room.width - width) // 2,
                room.top + (room.height - height) // 2,
            )
        return Box.at(left, top + drop, width, height)

    def _status_bar(self) -> View:
        def on(key: str) -> bool:
            return self.state.settings.get("global", key) == "1"

        clock = f"{self.state.clock.now():%H:%M}"
        bar = row(
            text(clock, id="clock", desc=clock, size=38),
            space(grow=1),
            image("wifi", 42, id="wifi_signal", desc="Wifi signal full.")
            if on("wifi_on")
            else None,
            image("send", 42, desc="Airplane mode.")
            if on("airplane_mode_on")
            else image("signal", 42, id="mobile_signal", desc="Phone signal full."),
            image("battery", 42, id="battery", desc="Battery 100 percent."),
            id="status_bar_contents",
            pad=(56, 0),
            gap=12,
        )
        return self._placed(
            stack(bar, id="status_bar"), self.display._replace(bottom=self.usable.top)
        )
