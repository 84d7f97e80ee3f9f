"""Read an Android screen: wait for it to settle, get past what blocks it, and take its picture."""

import base64
import re
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from statistics import median_low

from magnet.device.adb import Adb
from magnet.device.android import clipboard
from magnet.device.android.settling import Sent, Settling, layout
from magnet.device.android.uiautomator import Rejected, Uiautomator
from magnet.device.errors import DeviceError
from magnet.device.formats.hierarchy import parse_screen
from magnet.device.formats.pictures import check_picture, is_black, picture_size
from magnet.device.formats.windows import SYSTEM_UI
from magnet.device.protocol import Awaited
from magnet.device.screen import Screen

# All in seconds.
_POLL = 0.016  # One frame.
_BEGUN = 0.05  # By now an animation that an action started has moved what it moves.
_ANIMATION = 0.2  # Android's `config_shortAnimTime`.
_UNLOCKING = 3.0

_MAX_DEPTH = 100
_JPEG = (1, 80)  # Scale and quality.
_PNG = b"\x89PNG\r\n\x1a\n"
_WAIT_BUTTON = "android:id/aerr_wait"
_LOCKED = re.compile(r"\b(mDreamingLockscreen|mShowingLockscreen|mIsShowing)=true")


class Watcher:
    def __init__(self, adb: Adb, server: Uiautomator) -> None:
        self._adb = adb
        self._server = server
        self._front: str | None = None  # The package of the last screen that was observed.
        self._looking_away_until = 0.0
        self._camera = ThreadPoolExecutor(2, "picture")
        self._last: Screen | None = None
        self._durations: deque[float] = deque(maxlen=3)
        self.dumped_at = 0.0  # When the latest dump arrived.

    @property
    def dump_seconds(self) -> float:
        """How long a dump takes on this phone just now. It counts as slow until one is timed."""
        return median_low(self._durations or [_BEGUN])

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
                screen = self._read_tree()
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

    def _read_tree(self) -> Screen:
        asked = time.monotonic()
        hierarchy = self._server.read("dumpWindowHierarchy", False, _MAX_DEPTH) or ""
        self.dumped_at = time.monotonic()
        self._durations.append(self.dumped_at - asked)
        if self._last is None or hierarchy != self._last.hierarchy:
            self._last = parse_screen(hierarchy)
        return self._last

    def until(self, wanted: Callable[[Screen], bool], seconds: float) -> Screen:
        """The first tree that is wanted, or the last one when the time is up."""
        deadline = time.monotonic() + seconds
        while not wanted(screen := self.dump()) and time.monotonic() < deadline:
            time.sleep(_POLL)
        return screen

    def _settle(self, sent: Sent | None, awaited: Awaited | None) -> tuple[Screen, Screen | None]:
        """The tree once it is at rest or awaited, and the same with its picture if there is one.

        Dumps that are quick are simply repeated, and the screen is offered to `awaited` once two
        are equal. Where they are slow each must count, so the first waits for an animation that
        would waste it, and each is offered, with a picture that was taken meanwhile.
        """
        self._wait_to_look()
        began = time.monotonic()
        settling = Settling(sent, self._front, began)
        if sent and self.is_slow:
            time.sleep(min(self.dump_seconds, _ANIMATION if sent.navigates else _BEGUN))
        latest: Future[bytes | None] | None = None
        confirmed = None  # A picture that was asked for after this tree had been read once.
        offered = None
        while True:
            is_slow, picture = self.is_slow, None
            is_due = settling.repeats and not (settling.is_busy or confirmed)
            if is_due or (is_slow and (latest is None or latest.done())):
                picture = latest = self._camera.submit(self._try_picture)
            asked = time.monotonic()
            tree = self.dump()
            settling.see(tree, asked, time.monotonic())
            confirmed = (picture or confirmed) if settling.repeats else None
            if settling.is_over:
                return tree, self._pictured(tree, confirmed)
            is_early = settling.is_busy or (sent is not None and asked - began < _BEGUN)
            picture = confirmed or (picture if is_slow else None)
            if awaited and picture and not is_early and tree != offered:
                offered = tree
                if screen := self._offer(tree, picture, awaited):
                    return tree, screen
            if settling.is_busy or not (is_slow or (settling.repeats and not confirmed)):
                time.sleep(_POLL)

    def _offer(
        self, tree: Screen, picture: Future[bytes | None], awaited: Awaited
    ) -> Screen | None:
        """The screen if it is awaited. A slow picture is waited for only if the tree promises."""
        if not (wait([picture], _BEGUN).done or awaited(tree)):
            return None
        screen = self._pictured(tree, picture)
        return screen if screen and awaited(screen) else None

    @property
    def is_slow(self) -> bool:
        return self.dump_seconds >= _BEGUN

    def _pictured(self, tree: Screen, picture: Future[bytes | None] | None) -> Screen | None:
        taken = picture.result() if picture else None
        return self._joined(tree, taken) if taken else None

    def _try_picture(self) -> bytes | None:
        """Once, and without mending the link, as nobody may be waiting for it any more."""
        with suppress(ValueError, DeviceError, Rejected):
            picture = base64.b64decode(self._server.ask("takeScreenshot", *_JPEG) or "")
            check_picture(picture)
            return picture
        return None

    def _wait_to_look(self) -> None:
        if (seconds := self._looking_away_until - time.monotonic()) > 0:
            time.sleep(seconds)

    def observe(self, sent: Sent | None, awaited: Awaited | None = None) -> Screen:
        """The settled screen with its picture, past any lock screen or not-responding dialog.

        A screen that is `awaited` need not have been seen to rest.
        """
        deadline = time.monotonic() + self._adb.patience.recovery
        interruption = None
        while True:
            tree, pictured = self._settle(sent, awaited)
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
            sent, awaited = Sent(tree), None

    def with_picture(self, tree: Screen) -> Screen | None:
        """None if the phone was turned after the tree was read. A black picture is left out."""
        picture = self.picture()
        return self._joined(tree, picture) if picture else tree

    def _joined(self, tree: Screen, picture: bytes) -> Screen | None:
        width, height = picture_size(picture)
        screen = parse_screen(tree.hierarchy, picture, (width, height))
        fits = tree.width <= width and tree.height <= height
        if not fits and self.dump().rotation != tree.rotation:
            return None
        if not fits:  # It is of another display.
            return tree
        return replace(screen, screenshot=None) if is_black(picture, screen.keyboard) else screen

    def still_shows(self, screen: Screen) -> bool:
        return layout(self.dump()) == layout(screen)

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
        return base64.b64decode(self._server.read("takeScreenshot", *_JPEG) or "")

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


def _maybe_locked(screen: Screen) -> bool:
    return screen.screenshot is None or screen.package == SYSTEM_UI or not screen.elements
