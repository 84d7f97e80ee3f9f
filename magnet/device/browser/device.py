"""The browser back end: one page in a phone's viewport, seen and touched as in a WebView.

The page is 216x480 CSS pixels at scale 5, and its tree is a uiautomator dump with Android's class
names, which has not been compared with a real WebView's. A `<select>` opens as a dialog. Date and
time fields take what they show, or ISO 8601. Frames and new tabs are not seen, alerts are
dismissed, taps arrive as mouse events, and `open_app` and `navigate_home` are refused. To open a
folder of pages, call `browser.visit(browser.address_of(folder) + "/index.html")`.
"""

from __future__ import annotations

import base64
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from magnet.device.action import Action
from magnet.device.browser.chromium import first_line, launched, require_playwright
from magnet.device.browser.server import serve
from magnet.device.errors import ActionRefused, DeviceError, InputError
from magnet.device.formats.hierarchy import parse_screen
from magnet.device.formats.pictures import to_jpeg
from magnet.device.protocol import DeviceInfo
from magnet.device.screen import Bounds, Point, Screen
from magnet.device.secrets import Secrets
from magnet.device.touch.strokes import scroll_stroke, swipe_stroke

if TYPE_CHECKING:
    from playwright.sync_api import Browser

WIDTH, HEIGHT, SCALE = 216, 480, 5
"""The viewport in CSS pixels, and the screen's pixels for each."""

_SCREEN = Bounds(0, 0, WIDTH * SCALE, HEIGHT * SCALE)
_PICTURE_SCALE = 2  # Enough to read the smallest text, and far quicker to draw than SCALE.
_SCRIPTS = ("settle.js", "picker.js", "tree.js", "touch.js")
_TRIES_TO_OBSERVE = 3  # A page that loads another takes the observation along with it.
_DRAG_STEPS = 8
_LONG_PRESS_MS = 600
_WAITING_MS = 1000


class BrowserDevice:
    """A `Device`. Open one with `launch`, and close it or use it as a context manager."""

    def __init__(self, browser: Browser) -> None:
        self._cleanup = ExitStack()
        self._info = DeviceInfo("browser", f"Chromium {browser.version}", "browser")
        self._page = browser.new_page(
            viewport={"width": WIDTH, "height": HEIGHT},
            device_scale_factor=_PICTURE_SCALE,
            locale="en-US",
            accept_downloads=False,
        )
        scripts = (Path(__file__).with_name(name).read_text("utf-8") for name in _SCRIPTS)
        self._page.add_init_script("(() => {\n" + "\n".join(scripts) + "\n})();")
        self._page.reload()
        self._session = self._page.context.new_cdp_session(self._page)
        self._secrets = Secrets()
        self._served: dict[Path, str] = {}
        self._seen: Screen | None = None
        self._closed = False

    @classmethod
    def launch(cls) -> Self:
        require_playwright()
        with ExitStack() as stack, _as_device_errors():
            device = cls(stack.enter_context(launched(_PICTURE_SCALE)))
            device._cleanup.push(stack.pop_all())
            return device

    @property
    def info(self) -> DeviceInfo:
        return self._info

    def visit(self, address: str) -> None:
        """Load a page. This is for set-up: no action leads to an address."""
        self._seen = None
        with self._driving():
            response = self._page.goto(address)
        if response and not response.ok:
            raise DeviceError(f"{address} answered {response.status} {response.status_text}.")

    def address_of(self, folder: Path) -> str:
        """Serve a folder on loopback for as long as the device is open."""
        if folder not in self._served:
            self._served[folder] = self._cleanup.enter_context(serve(folder))
        return self._served[folder]

    def evaluate(self, script: str) -> Any:
        """Run JavaScript in the page, for set-up and judges, and give its value."""
        options = {"expression": script, "awaitPromise": True, "returnByValue": True}
        with self._driving():
            reply = self._session.send("Runtime.evaluate", options)
        if "exceptionDetails" in reply:
            said = reply["result"].get("description", "it threw").partition("\n")[0]
            raise DeviceError(f"A script failed in the page: {said}")
        return reply["result"].get("value")

    def observe(self) -> Screen:
        for _ in range(_TRIES_TO_OBSERVE - 1):
            try:
                return self._observe()
            except DeviceError:
                with self._driving():
                    self._page.wait_for_load_state()
        return self._observe()

    def act(self, action: Action) -> None:
        if action.action_type in ("answer", "status"):
            return
        if action.action_type in ("open_app", "navigate_home"):
            raise ActionRefused("The browser shows one page, with no home screen or other apps.")
        for point in filter(None, (action.point, action.end)):
            if not _SCREEN.contains(point):
                size = f"{_SCREEN.width}x{_SCREEN.height}"
                raise ActionRefused(f"({point.x}, {point.y}) is outside the {size} screen.")
        with self._driving():
            if action.action_type == "input_text":
                self._type(action)
            elif action.action_type in ("scroll", "swipe"):
                self._stroke(action)
            elif action.action_type == "keyboard_enter":
                self._page.keyboard.press("Enter")
            elif action.action_type == "navigate_back":
                self._call("back")
            elif action.action_type == "wait":
                self._call("awaitChange", _WAITING_MS)
            elif action.point:
                self._page.mouse.click(
                    *_css(action.point),
                    click_count=2 if action.action_type == "double_tap" else 1,
                    delay=_LONG_PRESS_MS if action.action_type == "long_press" else 0,
                )

    def conceal(self, name: str, value: str) -> None:
        self._secrets.conceal(name, value)

    def now(self) -> datetime:
        return datetime.now().replace(microsecond=0)

    def apps(self) -> tuple[str, ...]:
        return ()

    def shell(self, command: str) -> str:
        raise InputError("The browser has no shell. Run this on a phone: name one with --device.")

    def close(self) -> None:
        self._closed = True
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _driving(self) -> Iterator[None]:
        if self._closed:
            raise InputError("The browser was closed. Launch it again.")
        with _as_device_errors():
            yield

    def _call(self, function: str, *arguments: object) -> Any:
        return self.evaluate(f"__magnet.{function}(...{json.dumps(arguments)})")

    def _observe(self) -> Screen:
        hierarchy = self._call("look", SCALE)
        options = {"format": "jpeg", "quality": 85, "optimizeForSpeed": True}
        with self._driving():
            picture = base64.b64decode(
                self._session.send("Page.captureScreenshot", options)["data"]
            )
        screen = parse_screen(hierarchy, picture)
        if self._secrets:
            screen = self._secrets.scrub(_at_full_size(screen))
            if self._call("tree", SCALE) != hierarchy:  # A value may be outside what is blanked.
                screen = replace(screen, screenshot=None)
        self._seen = screen
        return screen

    def _type(self, action: Action) -> None:
        text = self._secrets.resolve(action.secret) if action.secret else action.text or ""
        if action.point:
            self._page.mouse.click(*_css(action.point))
        match self._call("prepareTyping", action.clear_text):
            case "text" if text:
                self._page.keyboard.insert_text(text)
            case "text":
                self._page.keyboard.press("Delete")
            case "moment":
                if example := self._call("setMoment", text):
                    raise ActionRefused(f"This field takes a value such as {example}.")
            case _:
                raise ActionRefused("Nothing was typed: no field that takes text has the focus.")

    def _stroke(self, action: Action) -> None:
        """A stroke scrolls what can scroll under it, and otherwise drags."""
        start, end = action.point, action.end
        if action.action_type == "swipe" and start and end:
            return self._drag(start, end)
        stroke = scroll_stroke if action.action_type == "scroll" else swipe_stroke
        start, end = stroke(self._seen or self.observe(), action.direction or "down", start)
        travel = _css(Point(start.x - end.x, start.y - end.y))
        if not self._call("scroll", *_css(start), *travel) and action.action_type == "swipe":
            self._drag(start, end)
        return None

    def _drag(self, start: Point, end: Point) -> None:
        mouse = self._page.mouse
        mouse.move(*_css(start))
        mouse.down()
        mouse.move(*_css(end), steps=_DRAG_STEPS)
        mouse.up()


@contextmanager
def _as_device_errors() -> Iterator[None]:
    from playwright.sync_api import Error

    try:
        yield
    except Error as error:
        raise DeviceError(f"The browser failed: {first_line(error)}") from None


def _css(point: Point) -> tuple[float, float]:
    return point.x / SCALE, point.y / SCALE


def _at_full_size(screen: Screen) -> Screen:
    """Secrets are blanked by their bounds, so the picture must be in the screen's own pixels."""
    return replace(screen, screenshot=to_jpeg(screen.image) if screen.image else b"")
