"""Read an Android screen: wait for it to settle, get past what blocks it, and take its picture."""

import base64
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from magnet.device.adb import Adb
from magnet.device.android import clipboard, loading
from magnet.device.android.uiautomator import Rejected, Uiautomator
from magnet.device.errors import DeviceError
from magnet.device.formats.hierarchy import parse_screen
from magnet.device.formats.pictures import check_picture, is_black, picture_size
from magnet.device.formats.windows import SYSTEM_UI
from magnet.device.screen import Screen

# All in seconds.
REACTION = 0.8  # For an action's effect to begin.
_STEADY = 0.1  # With no change at all.
_TICKING = 0.6  # With only words changing, as on a stopwatch.
KEYBOARD = 0.6  # For the keyboard to come up after a field has taken the focus.
_RESTLESS = 3.0  # The longest wait for a screen that keeps moving or loading.
_POLL = 0.025
_UNLOCKING = 3.0

_MAX_DEPTH = 100
_PNG = b"\x89PNG\r\n\x1a\n"
_WAIT_BUTTON = "android:id/aerr_wait"
_LOCKED = re.compile(r"\b(mDreamingLockscreen|mShowingLockscreen|mIsShowing)=true")


class Watcher:
    def __init__(self, adb: Adb, server: Uiautomator) -> None:
        self._adb = adb
        self._server = server
        self._front: str | None = None  # The package of the last screen that was observed.
        self._looking_away_until = 0.0

    def look_away(self, seconds: float) -> None:
        """Take no dump and no picture for this long. Whoever asks for one waits."""
        self._looking_away_until = time.monotonic() + seconds

    def dump(self) -> Screen:
        """The tree as it is this moment. It is empty between two windows, so that is waited out."""
        self._wait_to_look()
        deadline = time.monotonic() + self._adb.patience.recovery
        restart = time.monotonic() + self._adb.patience.recovery / 6
        cause = "it is empty"
        while time.monotonic() < deadline:
            try:
                screen = parse_screen(
                    self._server.read("dumpWindowHierarchy", False, _MAX_DEPTH) or ""
                )
                if screen.width or "<node" in screen.hierarchy:
                    return screen
            except (ValueError, Rejected) as error:
                cause = str(error).rstrip(".")
            if time.monotonic() > restart:
                restart = deadline
                self._server.stop()
                self._wake()
            time.sleep(_POLL * 4)
        raise DeviceError(f"Cannot read the screen of {self._adb.serial}: {cause}.")

    def until(self, wanted: Callable[[Screen], bool], seconds: float) -> Screen:
        """The first tree that is wanted, or the last one when the time is up."""
        deadline = time.monotonic() + seconds
        while not wanted(screen := self.dump()) and time.monotonic() < deadline:
            time.sleep(_POLL)
        return screen

    def _settle(self, before: Screen | None, seconds: float) -> tuple[Screen, Screen | None]:
        """The tree once it is at rest, having had `seconds` to become different from `before`.

        With it comes the same screen with its picture, if there was time for one while it rested.
        """
        self._wait_to_look()
        launch_ends = time.monotonic() + loading.LAUNCHING
        screen = self.until(lambda now: before is None or not _alike(now, before), seconds)
        started = changed = moved = time.monotonic()
        pictured = None
        time.sleep(_POLL)
        while True:
            asked = time.monotonic()
            previous, screen = screen, self.dump()
            now = time.monotonic()
            if screen != previous:
                changed, pictured = now, None
                if _layout(screen) != _layout(previous):
                    moved = now
            if now < launch_ends and self._will_pass(screen, before):
                started = now  # What follows it gets the usual time to come to rest.
                time.sleep(_POLL * 4)
                continue
            at_rest = now - changed >= _STEADY or asked - moved >= _TICKING
            more_to_come = _loading(screen, before) or (
                _keyboard_due(screen, before) and now - started < KEYBOARD
            )
            if (at_rest and not more_to_come) or now - started >= _RESTLESS:
                return screen, pictured
            if screen == previous and not (pictured or more_to_come):
                pictured = self.with_picture(screen)
            else:
                time.sleep(_POLL)

    def _will_pass(self, screen: Screen, before: Screen | None) -> bool:
        """The splash of an app that has just come to the front, or the clipboard's preview."""
        if clipboard.shows_preview(screen):
            return True
        if before is None:
            return screen.package != self._front and not screen.elements
        return screen.package != before.package and loading.is_splash(screen)

    def _wait_to_look(self) -> None:
        if (seconds := self._looking_away_until - time.monotonic()) > 0:
            time.sleep(seconds)

    def observe(self, before: Screen | None, seconds: float) -> Screen:
        """The settled screen with its picture, past any lock screen or not-responding dialog."""
        deadline = time.monotonic() + self._adb.patience.recovery
        interruption = None
        while True:
            tree, pictured = self._settle(before, seconds)
            if self._wait_for_app(tree):
                cause = f"An app on {self._adb.serial} is not responding. Close it and try again."
                interruption = "An app stopped responding, and may have missed the last action."
            elif (screen := pictured or self.with_picture(tree)) is None:
                cause = f"The screen of {self._adb.serial} keeps rotating."
            elif _maybe_locked(screen) and self._wake():
                cause = f"{self._adb.serial} keeps locking its screen."
                interruption = "The screen locked, and the app may have missed the last action."
            else:
                self._front, screen = tree.package, clipboard.with_blank_preview(screen)
                return replace(screen, interruption=interruption) if interruption else screen
            if time.monotonic() > deadline:
                raise DeviceError(cause)
            before, seconds = tree, REACTION

    def with_picture(self, tree: Screen) -> Screen | None:
        """None if the phone was turned after the tree was read. A black picture is left out."""
        picture = self.picture()
        if picture is None:
            return tree
        width, height = picture_size(picture)
        screen = parse_screen(tree.hierarchy, picture, (width, height))
        fits = tree.width <= width and tree.height <= height
        if not fits and self.dump().rotation != tree.rotation:
            return None
        if not fits:  # It is of another display.
            return tree
        return replace(screen, screenshot=None) if is_black(picture, screen.keyboard) else screen

    def still_shows(self, screen: Screen) -> bool:
        return _layout(self.dump()) == _layout(screen)

    def locked(self) -> bool:
        return _LOCKED.search(self._adb.query("dumpsys window")) is not None

    def picture(self) -> bytes | None:
        self._wait_to_look()
        for take in (self._jpeg, self._jpeg, self._png):
            with suppress(ValueError, Rejected):
                if picture := take():
                    check_picture(picture)
                    return picture
        return None

    def _jpeg(self) -> bytes:
        return base64.b64decode(self._server.read("takeScreenshot", 1, 80) or "")

    def _png(self) -> bytes:
        """A phone with two displays prints a warning before the picture."""
        shot = self._adb.retrying(lambda: self._adb.run("screencap -p", self._adb.patience.call))
        _, signature, rest = shot.stdout.partition(_PNG)
        return signature + rest

    def _wait_for_app(self, screen: Screen) -> bool:
        """Choose Wait in the dialog that says an app is not responding, if it is showing."""
        for element in screen.elements:
            if element.resource_id == _WAIT_BUTTON:
                with suppress(DeviceError):  # The next observation tells whether it worked.
                    self._server.inject("click", *element.bounds.centre)
                return True
        return False

    def _wake(self) -> bool:
        """Turn the screen on and dismiss a lock that has no PIN. False if neither was needed."""
        try:
            asleep = not self._server.read("deviceInfo")["screenOn"]
        except Rejected:
            asleep = False
        if asleep:
            self._adb.query("input keyevent KEYCODE_WAKEUP")
        if not self.locked():
            return asleep
        self._adb.query("wm dismiss-keyguard")
        deadline = time.monotonic() + min(_UNLOCKING, self._adb.patience.recovery)
        while self.locked():
            if time.monotonic() > deadline:
                raise DeviceError(
                    f"{self._adb.serial} is locked with a PIN, pattern or password. "
                    "Unlock it and try again."
                )
            time.sleep(_POLL * 4)
        return True


def _alike(one: Screen, other: Screen) -> bool:
    """Sizes are left out, because only a screen with a picture knows the display's."""
    return one.elements == other.elements and bool(one.keyboard) == bool(other.keyboard)


def _layout(screen: Screen) -> list[tuple[str, str, int, int]]:
    """What stays the same while words tick, and changes while things slide."""
    return [
        (one.class_name, one.resource_id, one.bounds.top, 0 if one.label else one.bounds.left)
        for one in screen.elements
    ]


def _loading(screen: Screen, before: Screen | None) -> bool:
    """A blank page or a spinner that the last action brought up."""
    if before is None or not loading.is_busy(screen):
        return False
    return screen.package != before.package or not loading.is_busy(before)


def _keyboard_due(screen: Screen, before: Screen | None) -> bool:
    newly_focused = before and screen.focused_field and not before.focused_field
    return bool(newly_focused and not screen.keyboard)


def _maybe_locked(screen: Screen) -> bool:
    return screen.screenshot is None or screen.package == SYSTEM_UI or not screen.elements
