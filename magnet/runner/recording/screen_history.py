"""Read a phone's screen without a pause, so that the past can be asked for."""

import re
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from magnet.device import Screen
from magnet.device.android import AndroidDevice
from magnet.device.formats.pictures import is_black, picture_size
from magnet.device.formats.windows import SYSTEM_UI
from magnet.runner.recording.pairing import Frame, Shot, picture_for

_READERS = 3  # Their dumps overlap only on a phone that is slow to give one.
_BETWEEN_TREES = 0.05
_BETWEEN_PICTURES = 0.05
_REDRAWN = 0.5  # Seconds after which an unchanged tree gets a new picture.
_FRAMES, _SHOTS = 600, 60
_LOCK_ID = re.compile(r":id/.*(keyguard|lock_?pattern)", re.IGNORECASE)


class ScreenHistory:
    """Trees and pictures are taken apart, because a picture takes several times as long.

    Nothing here is written anywhere. `failed` is called, from any thread, with what stopped it.
    """

    def __init__(self, device: AndroidDevice, failed: Callable[[Exception], None]) -> None:
        self._device, self._failed = device, failed
        self._frames: deque[Frame] = deque(maxlen=_FRAMES)
        self._shots: deque[Shot] = deque(maxlen=_SHOTS)
        self._news = threading.Condition()
        self._stopped = threading.Event()
        self._turn = threading.Lock()
        self._asked = self._changed = self._pictured = self._slowness = 0.0
        self._read_tree()
        self._threads = [
            threading.Thread(target=self._repeat, args=(work,), daemon=True)
            for work in (*[self._next_tree] * _READERS, self._next_picture)
        ]
        for thread in self._threads:
            thread.start()

    def frames(self, until: float = 0) -> list[Frame]:
        """The recent ones, once there is one that was asked for at `until` or later."""
        with self._news:
            self._wait(lambda: any(frame.asked >= until for frame in reversed(self._frames)))
            return sorted(self._frames, key=lambda frame: frame.asked)

    def catch_up(self) -> None:
        """Wait until the screen as it is now has been read and pictured."""
        self.frames(until=monotonic())
        with self._news:
            self._wait(lambda: self._pictured >= self._changed)

    def pictured(self, frame: Frame, until: float) -> Screen:
        """The frame's screen, with a picture from before `until` if there is one."""
        screen, frames = frame.screen, self.frames()
        with self._news:
            picture = picture_for(frame, frames, self._shots, until)
        fits = picture and picture_size(picture) == (screen.width, screen.height)
        usable = picture and fits and not is_black(picture, screen.keyboard)
        return replace(screen, screenshot=picture) if usable else screen

    def stop(self) -> None:
        self._halt()
        for thread in self._threads:
            thread.join()

    def _halt(self) -> None:
        with self._news:
            self._stopped.set()
            self._news.notify_all()

    def _wait(self, ready: Callable[[], bool], seconds: float | None = None) -> None:
        self._news.wait_for(lambda: self._stopped.is_set() or ready(), seconds)

    def _repeat(self, work: Callable[[], None]) -> None:
        try:
            while not self._stopped.is_set():
                work()
        except Exception as error:
            self._failed(error)
            self._halt()

    def _next_tree(self) -> None:
        with self._turn:
            due = self._asked + max(_BETWEEN_TREES, self._slowness / _READERS)
            self._stopped.wait(max(0, due - monotonic()))
            self._asked = monotonic()
        if not self._stopped.is_set():
            self._read_tree()

    def _read_tree(self) -> None:
        asked = monotonic()
        screen = self._device.glance(picture=False)
        got = monotonic()
        last = self._frames[-1] if self._frames else None
        if last and last.screen.hierarchy == screen.hierarchy:
            frame = replace(last, asked=asked, got=got)
        else:
            frame = Frame(asked, got, screen, self._is_lock(screen))
        with self._news:
            self._slowness = min(got - asked, self._slowness * 2 + _BETWEEN_TREES)
            if last is None or last.screen != screen:
                self._changed = got
            self._frames.append(frame)
            self._news.notify_all()

    def _is_lock(self, screen: Screen) -> bool:
        if any(_LOCK_ID.search(element.resource_id) for element in screen.elements):
            return True
        return screen.package in (SYSTEM_UI, "") and self._device.locked()

    def _next_picture(self) -> None:
        with self._news:
            self._wait(lambda: self._pictured < self._changed, _REDRAWN)
        asked = monotonic()
        picture = self._device.picture()
        with self._news:
            self._pictured = asked
            if picture:
                self._shots.append(Shot(asked, monotonic(), picture))
            self._news.notify_all()
        self._stopped.wait(_BETWEEN_PICTURES)
