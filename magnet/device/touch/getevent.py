"""Parse what Android's `getevent` prints: its list of touch panels, and its events."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

EV_SYN, EV_KEY, EV_ABS = 0, 1, 3
SYN_REPORT, SYN_MT_REPORT, SYN_DROPPED = 0, 2, 3
SLOT, POSITION_X, POSITION_Y, TRACKING_ID, PRESSURE = 0x2F, 0x35, 0x36, 0x39, 0x3A
BTN_TOUCH = 0x14A

_ROWS = {2: "1234567890", 16: "QWERTYUIOP", 30: "ASDFGHJKL", 44: "ZXCVBNM"}
KEY_NAMES = {
    **{first + place: key for first, row in _ROWS.items() for place, key in enumerate(row)},
    **{1: "ESC", 12: "MINUS", 13: "EQUAL", 14: "BACKSPACE", 15: "TAB", 26: "LEFTBRACE"},
    **{27: "RIGHTBRACE", 28: "ENTER", 29: "LEFTCTRL", 39: "SEMICOLON", 40: "APOSTROPHE"},
    **{41: "GRAVE", 42: "LEFTSHIFT", 43: "BACKSLASH", 51: "COMMA", 52: "DOT", 53: "SLASH"},
    **{54: "RIGHTSHIFT", 56: "LEFTALT", 57: "SPACE", 58: "CAPSLOCK", 96: "KPENTER", 102: "HOME"},
    **{103: "UP", 105: "LEFT", 106: "RIGHT", 107: "END", 108: "DOWN", 111: "DELETE"},
    **{114: "VOLUMEDOWN", 115: "VOLUMEUP", 116: "POWER", 139: "MENU", 158: "BACK"},
    **{172: "HOMEPAGE", 217: "SEARCH", 580: "APPSELECT"},
}
_NUMBERS = {
    **{"EV_SYN": EV_SYN, "EV_KEY": EV_KEY, "EV_ABS": EV_ABS, "UP": 0, "DOWN": 1, "REPEAT": 2},
    **{"SYN_REPORT": SYN_REPORT, "SYN_MT_REPORT": SYN_MT_REPORT, "SYN_DROPPED": SYN_DROPPED},
    **{"ABS_MT_SLOT": SLOT, "ABS_MT_TRACKING_ID": TRACKING_ID, "ABS_MT_PRESSURE": PRESSURE},
    **{"ABS_MT_POSITION_X": POSITION_X, "ABS_MT_POSITION_Y": POSITION_Y, "BTN_TOUCH": BTN_TOUCH},
    **{f"KEY_{name}": code for code, name in KEY_NAMES.items()},
}
_EVENT = re.compile(
    r"(?:\[\s*(?P<time>\d{1,12}\.\d+)\]\s*)?(?:(?P<device>/\S+):\s+)?"
    r"(?P<type>\w+)\s+(?P<code>\w+)\s+(?P<value>\w+)(?:\s+rate \d+)?"
)
_HEX = re.compile(r"[0-9a-fA-F]{4}|[0-9a-fA-F]{8}")
_DEVICE = re.compile(r"^add device \d+: (\S+)", re.MULTILINE)
_MAX_LINE = 4096


@dataclass(frozen=True, slots=True)
class Event:
    """`time` is in seconds on the phone's clock. `device` is empty where one device was named."""

    time: float | None
    device: str
    type: int
    code: int
    value: int


@dataclass(frozen=True)
class Axis:
    minimum: int
    maximum: int

    def share(self, value: int) -> float:
        return (value - self.minimum) / (self.maximum - self.minimum + 1)


@dataclass(frozen=True)
class Panel:
    device: str
    x: Axis
    y: Axis


def parse_panels(listing: str) -> list[Panel]:
    """The touch panels in the output of `getevent -lp` or `getevent -p`."""
    _, *parts = _DEVICE.split(listing)
    panels = []
    for device, description in zip(parts[::2], parts[1::2], strict=True):
        x = _axis(description, "ABS_MT_POSITION_X|0035")
        y = _axis(description, "ABS_MT_POSITION_Y|0036")
        if x and y:
            panels.append(Panel(device, x, y))
    return panels


def parse_events(chunks: Iterable[bytes]) -> Iterator[Event]:
    """The events in `getevent` output that is cut anywhere. Other lines are skipped."""
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest[-_MAX_LINE:] + chunk).split(b"\n")
        yield from filter(None, map(_event, lines))
    yield from filter(None, [_event(rest)])


def _axis(description: str, name: str) -> Axis | None:
    number = r"(-?\d{1,10})"
    found = re.search(rf"\b(?:{name})\s*: value -?\d+, min {number}, max {number}", description)
    return Axis(int(found[1]), int(found[2])) if found and int(found[2]) > int(found[1]) else None


def _event(line: bytes) -> Event | None:
    found = _EVENT.fullmatch(line.decode(errors="replace").strip())
    if found is None:
        return None
    kind, code, value = (_number(found[part]) for part in ("type", "code", "value"))
    if kind is None or code is None or value is None:
        return None
    time = float(found["time"]) if found["time"] else None
    return Event(time, found["device"] or "", kind, code, value)


def _number(word: str) -> int | None:
    if _HEX.fullmatch(word):
        return int.from_bytes(bytes.fromhex(word), signed=len(word) == 8)
    return _NUMBERS.get(word)
