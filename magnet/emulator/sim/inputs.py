"""The one way by which input reaches the screen, so that tests can count what arrived."""

import string
from collections.abc import Mapping

from magnet.emulator.sim.phone import Phone

KEYCODES = {
    "HOME": 3,
    "BACK": 4,
    "DPAD_UP": 19,
    "DPAD_DOWN": 20,
    "DPAD_LEFT": 21,
    "DPAD_RIGHT": 22,
    "DPAD_CENTER": 23,
    "VOLUME_UP": 24,
    "VOLUME_DOWN": 25,
    "POWER": 26,
    "TAB": 61,
    "SPACE": 62,
    "ENTER": 66,
    "DEL": 67,
    "MENU": 82,
    "SEARCH": 84,
    "ESCAPE": 111,
    "FORWARD_DEL": 112,
    "CTRL_LEFT": 113,
    "CTRL_RIGHT": 114,
    "MOVE_HOME": 122,
    "MOVE_END": 123,
    "APP_SWITCH": 187,
    "SLEEP": 223,
    "WAKEUP": 224,
    "CUT": 277,
    "COPY": 278,
    "PASTE": 279,
    **{digit: 7 + index for index, digit in enumerate(string.digits)},
    **{letter: 29 + index for index, letter in enumerate(string.ascii_uppercase)},
}
_SHORTCUTS = {KEYCODES["X"]: "CUT", KEYCODES["C"]: "COPY", KEYCODES["V"]: "PASTE"}
_LONG_PRESS_MS = 500


class Inputs:
    """Hands each input to the phone and keeps a line about it in `log`."""

    def __init__(self, phone: Phone) -> None:
        self._phone = phone
        self.log: list[str] = []
        self.screen_on = True
        self.needs_pin = False

    @property
    def _usable(self) -> bool:
        return self.screen_on and not self.needs_pin

    def tap(self, x: int, y: int, duration_ms: int = 0) -> None:
        self.log.append(f"{'long_press' if duration_ms >= _LONG_PRESS_MS else 'tap'} {x} {y}")
        if self._usable:
            self._phone.tap(x, y, duration_ms)

    def swipe(self, x1: int, y1: int, x2: int, y2: int, duration_ms: int) -> None:
        if (x1, y1) == (x2, y2):
            self.tap(x1, y1, duration_ms)
            return
        self.log.append(f"swipe {x1} {y1} {x2} {y2}")
        if self._usable:
            self._phone.swipe(x1, y1, x2, y2, duration_ms)

    def key(self, code: int, *, control: bool = False) -> None:
        self.log.append(f"key {'ctrl+' if control else ''}{code}")
        if code == KEYCODES["POWER"]:
            self.screen_on = not self.screen_on
        elif code in (KEYCODES["WAKEUP"], KEYCODES["SLEEP"]):
            self.screen_on = code == KEYCODES["WAKEUP"]
        elif not self._usable:
            return
        elif not control or code in (KEYCODES["MOVE_HOME"], KEYCODES["MOVE_END"]):
            self._phone.key(code)
        elif code == KEYCODES["A"]:
            self._phone.select_all()
        elif code in _SHORTCUTS:
            self._phone.key(KEYCODES[_SHORTCUTS[code]])

    def type(self, text: str) -> bool:
        self.log.append(f"text {text!r}")
        return self._phone.insert_text(text)

    def paste(self) -> None:
        self.log.append(f"paste {self._phone.state.clipboard!r}")
        self._phone.key(KEYCODES["PASTE"])

    def set_text(self, text: str) -> bool:
        self.log.append(f"set_text {text!r}")
        return self._phone.set_text(text)

    def clear_text(self) -> bool:
        self.log.append("clear_text")
        return self._phone.clear_text()

    def start(
        self,
        package: str | None,
        action: str | None = None,
        data: str | None = None,
        extras: Mapping[str, str] | None = None,
        activity: str = "",
    ) -> bool:
        started = self._phone.start(
            package, action=action, data=data, extras=extras, activity=activity
        )
        if started:
            self.log.append(f"start {package or action}")
        return started
