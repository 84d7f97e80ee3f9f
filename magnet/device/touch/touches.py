"""Turn a touch panel's raw events into taps, long presses, swipes and key presses."""

import math
import socket
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from magnet.device.action import Direction
from magnet.device.adb import Adb, cut
from magnet.device.errors import DeviceError
from magnet.device.screen import Point
from magnet.device.touch import getevent
from magnet.device.touch.getevent import Event, Panel, parse_events, parse_panels

LONG_PRESS = 0.4  # Seconds, as Android counts since version 12.
_SLOP = 0.025  # The share of the screen's shorter side that a tapping finger may drift.

_Place = tuple[float, float]  # Shares of the panel's width and height, as it is built in.


class Display(NamedTuple):
    """The screen's size as it is turned now, and its quarter turns."""

    width: int
    height: int
    rotation: int = 0

    def point(self, place: _Place) -> Point:
        u, v = place
        x, y = ((u, v), (v, 1 - u), (1 - u, 1 - v), (1 - v, u))[self.rotation]
        return Point(
            min(max(round(x * self.width), 0), self.width - 1),
            min(max(round(y * self.height), 0), self.height - 1),
        )


@dataclass(frozen=True)
class Touch:
    """The first finger's path. `fingers` above 1 marks a pinch or the like. Times are seconds.

    A swipe that `drags` began with a long press.
    """

    kind: Literal["tap", "long_press", "swipe"]
    start: Point
    end: Point
    down: float
    up: float
    fingers: int = 1
    drags: bool = False

    @property
    def direction(self) -> Direction:
        """Where the finger went."""
        dx, dy = self.end.x - self.start.x, self.end.y - self.start.y
        if abs(dx) > abs(dy):
            return "right" if dx > 0 else "left"
        return "down" if dy > 0 else "up"


@dataclass(frozen=True)
class KeyPress:
    """A hardware key by its Linux name, such as BACK, HOMEPAGE, POWER, ENTER or A."""

    key: str
    down: float
    up: float


Gesture = Touch | KeyPress


@dataclass
class _Stroke:
    down: float
    display: Display
    start: Point
    end: Point
    moved: float | None = None  # When it left the place where it landed.
    fingers: int = 1
    second: bool = False  # It began while another finger was down.


@dataclass
class _Surface:
    """One panel's state. A value that has not changed is not reported again, even between taps."""

    panel: Panel
    slot: int = 0
    x: dict[int, int] = field(default_factory=dict)
    y: dict[int, int] = field(default_factory=dict)
    touching: dict[int, int] = field(default_factory=dict)  # Tracking ids, by slot.
    weightless: set[int] = field(default_factory=set)
    lists_contacts: bool = False  # Protocol A, where each frame lists every contact.
    contact_reported: bool = False
    strokes: dict[tuple[int, int], _Stroke] = field(default_factory=dict)

    def take(self, event: Event) -> None:
        code, value = event.code, event.value
        if event.type == getevent.EV_KEY:
            if not value:
                self.touching.clear()
            elif not self.touching and not self.lists_contacts:
                self.touching[self.slot] = 0
        elif event.type == getevent.EV_SYN:
            if not self.lists_contacts:
                self.lists_contacts = True
                self.touching.clear()
            if self.contact_reported:
                self.touching[self.slot] = 0
                self.slot += 1
            self.contact_reported = False
        elif code == getevent.SLOT:
            self.slot = value
        elif code == getevent.TRACKING_ID and not self.lists_contacts:
            if value < 0:
                self.touching.pop(self.slot, None)
            else:
                self.touching[self.slot] = value
                self.weightless.discard(self.slot)
        elif code == getevent.PRESSURE:
            (self.weightless.discard if value else self.weightless.add)(self.slot)
        elif code in (getevent.POSITION_X, getevent.POSITION_Y):
            (self.x if code == getevent.POSITION_X else self.y)[self.slot] = value
            self.contact_reported = True

    def end_frame(self) -> dict[tuple[int, int], _Place]:
        """Where each finger is, by its slot and tracking id."""
        fingers = {
            (slot, tracked): (self.panel.x.share(self.x[slot]), self.panel.y.share(self.y[slot]))
            for slot, tracked in self.touching.items()
            if slot in self.x
            and slot in self.y
            and not (self.lists_contacts and slot in self.weightless)
        }
        self.contact_reported = False
        if self.lists_contacts:
            self.slot = 0
            self.touching.clear()
            self.weightless.clear()
        return fingers


class TouchDecoder:
    """Feed it events; it gives each gesture as it ends. `display` is asked as a finger lands.

    Events that name no device belong to the first panel. Without timestamps, every time is 0.
    """

    def __init__(self, panels: Sequence[Panel], display: Callable[[], Display]) -> None:
        self._surfaces = {panel.device: _Surface(panel) for panel in panels}
        if panels:
            self._surfaces.setdefault("", _Surface(panels[0]))
        self._display = display
        self._keys: dict[tuple[str, int], float] = {}

    def decode(self, events: Iterable[Event]) -> Iterator[Gesture]:
        """Gestures in the order that they end. One that the events cut short ends with them."""
        last = 0.0
        for event in events:
            last = event.time or last
            yield from self.feed(event)
        for surface in self._surfaces.values():
            yield from self._follow(surface, {}, last)

    def feed(self, event: Event) -> list[Gesture]:
        now = event.time or 0.0
        if event.type == getevent.EV_KEY and event.code != getevent.BTN_TOUCH:
            return self._key(event, now)
        surface = self._surfaces.get(event.device)
        if surface is None or event.type not in (getevent.EV_SYN, getevent.EV_KEY, getevent.EV_ABS):
            return []
        if event.type != getevent.EV_SYN or event.code == getevent.SYN_MT_REPORT:
            surface.take(event)
        elif event.code == getevent.SYN_REPORT:
            return self._follow(surface, surface.end_frame(), now)
        return []

    def _key(self, event: Event, now: float) -> list[Gesture]:
        key = event.device, event.code
        if event.value:
            self._keys.setdefault(key, now)
        elif (down := self._keys.pop(key, None)) is not None and event.code in getevent.KEY_NAMES:
            return [KeyPress(getevent.KEY_NAMES[event.code], down, now)]
        return []

    def _follow(
        self, surface: _Surface, fingers: dict[tuple[int, int], _Place], now: float
    ) -> list[Gesture]:
        lifted = [surface.strokes.pop(one) for one in list(surface.strokes) if one not in fingers]
        for finger, place in fingers.items():
            if finger not in surface.strokes:
                display = self._display()
                start = display.point(place)
                second = bool(surface.strokes)
                surface.strokes[finger] = _Stroke(now, display, start, start, second=second)
            stroke = surface.strokes[finger]
            stroke.end = stroke.display.point(place)
            slop = min(stroke.display.width, stroke.display.height) * _SLOP
            if stroke.moved is None and math.dist(stroke.start, stroke.end) > slop:
                stroke.moved = now
            stroke.fingers = max(stroke.fingers, len(fingers))
        return [touch for stroke in lifted if (touch := _touch(stroke, now))]


def _touch(stroke: _Stroke, up: float) -> Touch | None:
    """Two thumbs that overlap while typing are two taps; two fingers that move are one gesture."""
    if stroke.moved is not None:
        if stroke.second:
            return None
        drags = stroke.moved - stroke.down >= LONG_PRESS
        return Touch("swipe", stroke.start, stroke.end, stroke.down, up, stroke.fingers, drags)
    held = up - stroke.down >= LONG_PRESS
    return Touch("long_press" if held else "tap", stroke.start, stroke.start, stroke.down, up)


class TouchStream:
    """What the user does on a phone, as it happens. Any thread may close it, ending the loop.

    Times are on this computer's `time.monotonic()`, so they compare with when a screen was read.
    """

    def __init__(self, adb: Adb, display: Callable[[], Display]) -> None:
        listing = adb.query("getevent -lp")
        panels = parse_panels(listing)
        if not panels:
            raise DeviceError(f"{adb.serial} lists no touch panel. Record with --web instead.")
        self._serial = adb.serial
        self._decoder = TouchDecoder(panels, display)
        # The old shell service has a terminal, without which some versions hold their output back.
        self._stream: socket.socket = adb.open("shell:getevent -lt")
        self._closed = False
        self._lag = math.inf
        self._first = b""
        with suppress(OSError):  # It lists the devices as it opens them, and then misses nothing.
            self._stream.settimeout(1)
            self._first = self._stream.recv(65536)
        self._stream.settimeout(None)

    def __iter__(self) -> Iterator[Gesture]:
        for event in parse_events(self._chunks()):
            yield from self._decoder.feed(self._on_our_clock(event))
        if not self._closed:
            raise DeviceError(f"{self._serial} stopped reporting touches. Check its connection.")

    def close(self) -> None:
        self._closed = True
        cut(self._stream)
        self._stream.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _chunks(self) -> Iterator[bytes]:
        yield self._first
        with suppress(OSError):
            while chunk := self._stream.recv(65536):
                yield chunk

    def _on_our_clock(self, event: Event) -> Event:
        """The event that arrived soonest tells best how the two clocks differ."""
        arrived = time.monotonic()
        if event.time is not None:
            self._lag = min(self._lag, arrived - event.time)
            arrived = event.time + self._lag
        return Event(arrived, event.device, event.type, event.code, event.value)
