"""The kernel's input devices: a protocol B touch panel and hardware keys, as on the emulator."""

import math
import queue
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from magnet.emulator.sim.inputs import KEYCODES, Inputs
from magnet.emulator.sim.phone import Phone

EV_SYN, EV_KEY, EV_ABS = 0, 1, 3
SLOT, POSITION_X, POSITION_Y, TRACKING_ID = 0x2F, 0x35, 0x36, 0x39
_RANGE = 32768
_TOUCH_SLOP = 21
_EDGE = 54
# Kernel code: label and largest value.
AXES = {
    SLOT: ("ABS_MT_SLOT", 9),
    0x30: ("ABS_MT_TOUCH_MAJOR", 2147483647),
    POSITION_X: ("ABS_MT_POSITION_X", _RANGE - 1),
    POSITION_Y: ("ABS_MT_POSITION_Y", _RANGE - 1),
    TRACKING_ID: ("ABS_MT_TRACKING_ID", 10),
    0x3A: ("ABS_MT_PRESSURE", 1024),
}
# Kernel code: label and Android's name for the key.
KEYS = {
    14: ("KEY_BACKSPACE", "DEL"),
    28: ("KEY_ENTER", "ENTER"),
    102: ("KEY_HOME", "HOME"),
    114: ("KEY_VOLUMEDOWN", "VOLUME_DOWN"),
    115: ("KEY_VOLUMEUP", "VOLUME_UP"),
    116: ("KEY_POWER", "POWER"),
    139: ("KEY_MENU", "MENU"),
    158: ("KEY_BACK", "BACK"),
    172: ("KEY_HOMEPAGE", "HOME"),
}
PANEL, KEYPAD = "/dev/input/event1", "/dev/input/event12"
NODES = {KEYPAD: "qwerty2", PANEL: "virtio_input_multi_touch_1"}


@dataclass(frozen=True)
class Event:
    time: float
    node: str
    type: int
    code: int
    value: int


@dataclass
class _Finger:
    axes: dict[int, int] = field(default_factory=lambda: {TRACKING_ID: -1})
    landed: tuple[float, tuple[int, int]] | None = None


class Hardware:
    """Turns raw events into gestures, and shows them to whoever listens."""

    def __init__(self, phone: Phone, inputs: Inputs) -> None:
        self._phone = phone
        self._inputs = inputs
        self._lock = threading.Lock()
        self._listeners: list[queue.SimpleQueue[Event]] = []
        self._frames: dict[str, list[Event]] = {node: [] for node in NODES}
        self._fingers = [_Finger() for _ in range(AXES[SLOT][1] + 1)]
        self._slot = 0

    @contextmanager
    def listen(self) -> Iterator[queue.SimpleQueue[Event]]:
        events: queue.SimpleQueue[Event] = queue.SimpleQueue()
        with self._lock:
            self._listeners.append(events)
        try:
            yield events
        finally:
            with self._lock:
                self._listeners.remove(events)

    def send(self, node: str, type_: int, code: int, value: int) -> None:
        """Like the kernel, hold an event until its frame ends, and drop what changes nothing."""
        with self._lock:
            frame = self._frames[node]
            now = self._phone.state.clock.uptime()
            if (type_, code) != (EV_SYN, 0):
                is_key = (node, type_) == (KEYPAD, EV_KEY) and code in KEYS
                if is_key or ((node, type_) == (PANEL, EV_ABS) and self._move(code, value)):
                    frame.append(Event(now, node, type_, code, value))
            elif frame:
                self._frames[node] = []
                self._commit([*frame, Event(now, node, EV_SYN, 0, 0)], now)

    def _move(self, code: int, value: int) -> bool:
        if code == SLOT:
            changed = value != self._slot and 0 <= value < len(self._fingers)
            self._slot = value if changed else self._slot
            return changed
        axes = self._fingers[self._slot].axes
        changed = code in AXES and axes.get(code, 0) != value
        axes[code] = value
        return changed

    def _commit(self, frame: list[Event], now: float) -> None:
        for event in frame:
            for listener in self._listeners:
                listener.put(Event(now, event.node, event.type, event.code, event.value))
            if event.type == EV_KEY and event.value == 0:
                self._inputs.key(KEYCODES[KEYS[event.code][1]])
        # The apps know no gesture of several fingers, so only the first one acts.
        finger = self._fingers[0]
        down = finger.axes[TRACKING_ID] >= 0
        if down and not finger.landed:
            finger.landed = (now, self._pixel(finger))
        elif finger.landed and not down:
            (since, start), end = finger.landed, self._pixel(finger)
            finger.landed = None
            end = end if math.dist(start, end) > _TOUCH_SLOP else start
            if key := self._navigation(start, end):
                self._inputs.key(KEYCODES[key])
            else:
                self._inputs.swipe(*start, *end, round((now - since) * 1000))

    def _navigation(self, start: tuple[int, int], end: tuple[int, int]) -> str | None:
        """A swipe inwards from a side goes back, and one up from the bottom goes home."""
        (x, y), (width, height) = start, self._phone.size
        across, down = end[0] - x, end[1] - y
        if abs(across) > abs(down):
            return "BACK" if (x if across > 0 else width - x) < _EDGE else None
        return "HOME" if down < 0 and height - y < _EDGE else None

    def _pixel(self, finger: _Finger) -> tuple[int, int]:
        u, v = (finger.axes.get(axis, 0) / _RANGE for axis in (POSITION_X, POSITION_Y))
        x, y = ((u, v), (v, 1 - u), (1 - u, 1 - v), (1 - v, u))[self._phone.rotation]
        width, height = self._phone.size
        return min(int(x * width), width - 1), min(int(y * height), height - 1)
