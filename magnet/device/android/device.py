"""A phone behind adb and the uiautomator2 server, as a `Device`."""

import atexit
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import datetime
from typing import Self

from magnet.device import adb
from magnet.device.action import Action
from magnet.device.adb import Adb, Patience
from magnet.device.android import loading
from magnet.device.android.apps import Apps
from magnet.device.android.clipboard import with_blank_preview
from magnet.device.android.logcat import Logcat
from magnet.device.android.moved import what_changed
from magnet.device.android.reservation import only_emulator, reserve
from magnet.device.android.screenrecord import Screenrecord
from magnet.device.android.settling import REACTION, Sent
from magnet.device.android.typist import Typist
from magnet.device.android.uiautomator import Uiautomator
from magnet.device.android.watcher import Watcher
from magnet.device.errors import ActionRefused, DeviceError, Fault, InputError
from magnet.device.formats.masks import masked_log
from magnet.device.protocol import Awaited, DeviceInfo
from magnet.device.screen import Point, Screen
from magnet.device.secrets import Secrets
from magnet.device.touch.strokes import scroll_stroke, swipe_stroke
from magnet.device.touch.touches import Display, TouchStream
from magnet.device.trajectory import MAX_TEXT

_KEYS = {"navigate_home": 3, "navigate_back": 4, "keyboard_enter": 66}
_NAVIGATING = ("click", "double_tap", "swipe", "open_app", *_KEYS)
_APK = "/data/local/tmp/magnet-install.apk"
_LONG_PRESS_MS = 1000
_BRIEF_TAP_MS = 30
_STEPS = 30  # Of about 5 ms each, for one leg of a stroke.
_MOST_SAME_NAMED = 4  # Icons with one label that are tried.

# In seconds.
_BETWEEN_TAPS = 0.05  # Android ignores a second tap that comes within 40 ms.
_WAITING = 2.0
_SCROLLING = 0.25  # A drag returns once the app has handled it, so its effect is soon there.
_FRESH = 1.0  # An older screen is checked before any action, and a newer one before an aimed one.


class AndroidDevice:
    """A `Device`. Open one with `connect`, and close it or use it as a context manager."""

    def __init__(self, link: Adb, info: DeviceInfo) -> None:
        self.adb = link
        self._info = info
        self._server = Uiautomator(link)
        self._watcher = Watcher(link, self._server)
        self._typist = Typist(link, self._server, self._watcher)
        self._apps = Apps(link)
        self._secrets = Secrets()
        self._secret_names: dict[str, str] = {}  # By value.
        self._log: Logcat | None = None
        self._seen: Screen | None = None  # With its secrets, so it never leaves this class.
        self._seen_at = 0.0
        self._sent: Sent | None = None
        self._closed = False
        self._cleanup = ExitStack()

    @classmethod
    def connect(
        cls,
        serial: str | None = None,
        patience: Patience | None = None,
        meanwhile: Callable[[], object] | None = None,
    ) -> Self:
        """Open a device by its serial or HOST:PORT, or else the only emulator that is running.

        Its server takes a while to start, and `meanwhile` is called in that time.
        """
        link = Adb(serial or only_emulator(patience), patience)
        if adb.is_address(link.serial):
            if adb.Attached(link.serial, "offline") in adb.list_devices():
                adb.disconnect(link.serial)
            adb.connect(link.serial, link.patience.call)
        device = cls(link, link.identify())
        try:
            device._start(meanwhile)
        except BaseException:
            device.close()
            raise
        return device

    @property
    def info(self) -> DeviceInfo:
        return self._info

    @property
    def app_aliases(self) -> dict[str, str]:
        """Packages by further names that `open_app` accepts. Add to it freely."""
        return self._apps.aliases

    def observe(self) -> Screen:
        return self._secrets.scrub(self._observe())

    def observe_until(self, awaited: Awaited) -> Screen:
        """Once a secret is known, only a screen at rest tells where its picture must be blanked."""
        if self._secrets:
            return self.observe()
        scrub = self._secrets.scrub
        return scrub(self._observe(lambda screen: scrub(screen) is screen and awaited(screen)))

    def glance(self, picture: bool = True) -> Screen:
        """The screen this moment, settled or not, with any lock screen or dialog left in place.

        Once a secret is known it has no picture, which could show the value where the tree did not.
        """
        self._check_open()
        screen = self._watcher.dump()
        if picture and not self._secrets:
            screen = self._watcher.with_picture(screen) or screen
        self._seen, self._seen_at = self._sized(screen), time.monotonic()
        return self._secrets.scrub(with_blank_preview(self._seen))

    def picture(self) -> bytes | None:
        """The display this moment, with no tree. There is none once a secret is known."""
        self._check_open()
        return None if self._secrets else self._watcher.picture()

    def act(self, action: Action) -> None:
        """Send it once, unless the screen is no longer the one that it was aimed at."""
        if action.action_type in ("answer", "status"):
            return
        if len(action.text or "") > MAX_TEXT:
            raise ActionRefused(f"At most {MAX_TEXT:,} characters can be typed at once.")
        secret = self._secrets.resolve(action.secret) if action.secret else None
        if action.secret and secret:
            self._secret_names[secret] = action.secret
        screen = self._screen_for(action)
        self._sent = Sent(screen, _reaction_to(action, screen), _may_navigate(action, screen))
        if action.action_type == "input_text":
            self._type(screen, action, secret)
        elif action.action_type == "open_app":
            self._open_app(action.app_name or "", action.package)
        elif action.action_type in _KEYS:
            self._server.inject("pressKeyCode", _KEYS[action.action_type])
        elif action.action_type != "wait":
            self._touch(screen, action)

    def now(self) -> datetime:
        said = self.adb.query("date +%Y-%m-%dT%H:%M:%S").strip()
        try:
            return datetime.fromisoformat(said)
        except ValueError:
            raise DeviceError(f"{self.info.serial} gave {said[:80]!r} as its date.") from None

    def apps(self) -> tuple[str, ...]:
        return self._apps.names()

    def shell(self, command: str) -> str:
        self._seen_at = 0  # The command may change the screen.
        return self.adb.shell(command)

    def install(self, apk: bytes, name: str) -> None:
        """Test builds are allowed, and so is an older version of one that can be debugged."""
        self._seen_at = 0
        self.adb.push(apk, _APK)
        said = self.adb.shell(f"pm install -r -t -d {_APK}; rm -f {_APK}")
        if "Success" not in said.split():
            raise Fault(f"{name} was not installed: {' '.join(said.split())[:500]}")

    def open_log(self) -> Logcat:
        def hide(text: str) -> str:
            return masked_log(text, self._secret_names)

        self._log = Logcat(self.adb, hide, is_personal=self.info.kind == "physical")
        return self._log

    def camera(self, save: Callable[[bytes], None]) -> Screenrecord:
        return Screenrecord(self.adb, save)

    def locked(self) -> bool:
        return self._watcher.locked()

    def conceal(self, name: str, value: str) -> None:
        """Keep a value out of later screens, as for a secret typed here."""
        self._secrets.conceal(name, value)
        self._secret_names[value] = name

    def type_privately(self, text: str) -> None:
        """Set the focused field to a text by the route that secrets take."""
        self._check_open()
        self._seen = screen = self._sized(self._watcher.dump())
        self._sent = Sent(screen)
        self._typist.type_secret(screen, text, clear=True)

    def touches(self) -> TouchStream:
        """The user's gestures from now on, in the pixels of the latest `observe` or `glance`."""

        def display() -> Display:
            screen = self._seen or first
            return Display(screen.width, screen.height, screen.rotation)

        first = self.glance()
        return self._cleanup.enter_context(TouchStream(self.adb, display))

    def close(self) -> None:
        """Put back the clipboard, stop the server and free the device, as far as it answers."""
        self._closed = True
        self.adb.patience = replace(self.adb.patience, recovery=0)
        atexit.unregister(self.close)
        with suppress(DeviceError):
            self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self, meanwhile: Callable[[], object] | None) -> None:
        physical = self.info.kind == "physical"
        hardware_serial = self.adb.query("getprop ro.serialno").strip() if physical else ""
        self._cleanup.callback(reserve(self.info.serial, hardware_serial).release)
        self._cleanup.callback(self._server.unmute)
        self._cleanup.callback(self._server.stop)
        self._cleanup.callback(self._typist.return_clipboard)
        atexit.register(self.close)
        self._server.start(meanwhile)

    def _check_open(self) -> None:
        if self._closed:
            raise InputError(f"{self.info.serial} was closed. Connect to it again.")

    def _observe(self, awaited: Awaited | None = None) -> Screen:
        self._check_open()
        screen = self._watcher.observe(self._sent, awaited)
        if self._secrets and screen.screenshot and not self._watcher.still_shows(screen):
            screen = replace(screen, screenshot=None)  # The value may be outside what is blanked.
        self._seen, self._seen_at, self._sent = self._sized(screen), self._watcher.dumped_at, None
        return self._seen

    def _sized(self, screen: Screen) -> Screen:
        """Without a picture, a dump of a dialog says nothing of the display's size."""
        known = self._seen
        if screen.screenshot or known is None or known.rotation != screen.rotation:
            return screen
        width, height = max(screen.width, known.width), max(screen.height, known.height)
        return replace(screen, width=width, height=height)

    def _screen_for(self, action: Action) -> Screen:
        """The screen that an action will land on, if it is still the one it was chosen for."""
        self._check_open()
        screen = self._seen
        aimed = self._seen_at and (action.point or action.action_type == "input_text")
        age = time.monotonic() - self._seen_at
        # A slow dump is old when it arrives, so one more would tell little that is newer.
        is_just_seen = self._watcher.is_slow and age < self._watcher.dump_seconds / 2
        if screen is None or self._sent:
            screen = self._observe()
        elif (aimed or age > _FRESH) and not is_just_seen:
            chosen_for, screen = screen, self._sized(self._watcher.dump())
            if (screen.package, screen.rotation) != (chosen_for.package, chosen_for.rotation):
                screen = self._observe()
            self._seen = screen
            if aimed and (why := what_changed(action, chosen_for, screen)):
                raise ActionRefused(f"Nothing was sent: {why}. Look at the screen again.")
        for point in filter(None, (action.point, action.end)):
            if not screen.bounds.contains(point):
                raise ActionRefused(
                    f"({point.x}, {point.y}) is outside the {screen.width}x{screen.height} screen."
                )
        return screen

    def _touch(self, screen: Screen, action: Action) -> None:
        at, direction = action.point, action.direction
        if action.action_type == "swipe" and at and action.end:
            self._drag(at, action.end)
        elif action.action_type == "swipe" and direction:
            start, end = swipe_stroke(screen, direction, at)
            if abs(end.x - start.x) + abs(end.y - start.y) < min(screen.width, screen.height) / 20:
                raise ActionRefused(f"There is no room to swipe {direction} from there.")
            self._server.inject("swipe", *start, *end, _STEPS)
        elif action.action_type == "scroll" and direction:
            self._drag(*scroll_stroke(screen, direction, at))
        elif action.action_type == "long_press" and at:
            self._server.inject("click", *at, _LONG_PRESS_MS)
        elif action.action_type == "double_tap" and at:
            self._server.inject("click", *at, _BRIEF_TAP_MS)
            time.sleep(_BETWEEN_TAPS)
            self._server.inject("click", *at, _BRIEF_TAP_MS)
        elif at:
            self._server.inject("click", *at)

    def _drag(self, start: Point, end: Point) -> None:
        """The finger rests at the end before it lifts, so that nothing is flung further."""
        self._server.inject("swipePoints", [*start, *end, *end], _STEPS)

    def _type(self, screen: Screen, action: Action, secret: str | None) -> None:
        self._seen = screen = self._sized(self._typist.focus(screen, action.point))
        self._sent = Sent(screen, focuses=action.point is not None)
        if secret is None:
            self._typist.type(screen, action.text or "", action.clear_text)
        else:
            self._typist.type_secret(screen, secret, action.clear_text)

    def _open_app(self, name: str, meant: str | None) -> None:
        package = self._apps.package(name, meant)
        if package and self._log:
            self._log.opened.add(package)
        needs_icon = package is None or self._apps.needs_icon(name, package)
        if needs_icon and self._open_by_icon(name, package if package == meant else None):
            return
        if package is None or not self._apps.can_start(name, package):
            raise self._apps.missing(name)
        self._apps.start(package)
        if self._seen:
            reaction = REACTION if self._seen.package == package else loading.LAUNCHING
            self._sent = Sent(self._seen, reaction, navigates=True)

    def _open_by_icon(self, label: str, package: str | None) -> bool:
        """Tap the icons with this label in turn, until one opens the package, or else any app."""

        def perform(action: Action) -> Screen:
            self.act(action)
            return self._observe()

        def has_left(now: Screen) -> bool:
            return bool(now.elements) and now.package != launcher

        self._sent = None
        for tried in range(_MOST_SAME_NAMED):
            if (icon := self._apps.find_icon(label, perform, tried)) is None:
                break
            launcher = self._seen.package if self._seen else ""
            self.act(Action(action_type="click", x=icon.x, y=icon.y))
            opened = self._watcher.until(has_left, loading.LAUNCHING)
            if package in (None, opened.package):
                if has_left(opened):
                    self._apps.remember(label, opened.package)
                return True
        return False


def _reaction_to(action: Action, screen: Screen) -> float:
    """How long its effect may take to begin. A web view is late to tell where things have moved."""
    if action.action_type == "wait":
        return _WAITING
    is_native = not any(element.class_name.endswith("WebView") for element in screen.elements)
    return _SCROLLING if action.action_type == "scroll" and is_native else REACTION


def _may_navigate(action: Action, screen: Screen) -> bool:
    touched = screen.at(action.point) if action.point else None
    return action.action_type in _NAVIGATING and not (touched and screen.page.switch(touched))
