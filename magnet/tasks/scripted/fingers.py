"""Carry out a script's actions with raw touches on the simulated phone, typing key by key."""

import time
from collections.abc import Callable

from magnet.device import Action, Fault, Point, Screen
from magnet.device.android import AndroidDevice
from magnet.device.formats.hierarchy import node_bounds, parse_tree
from magnet.device.touch.strokes import scroll_stroke, swipe_stroke

_PANEL, _KEYPAD = "/dev/input/event1", "/dev/input/event12"
_RANGE = 32768
_KEYS = {"navigate_back": 158, "navigate_home": 172, "keyboard_enter": 28}
_TRANSITION = 0.17  # Seconds, a little more than a change of screen takes.
_HOLD = 0.6
_LAYERS = ("Symbol keyboard", "More symbols", "Letter keyboard")
_ON_KEYS = frozenset(map(chr, range(ord(" "), ord("~") + 1))) | {"\n"}


class Fingers:
    """A `Phone` for a `Hand`. It mistypes the second letter of its first entry, and corrects it.

    Each touch lands `gap` seconds after the last one lifted. `ready` is called before each touch
    but those in the middle of an entry.
    """

    def __init__(
        self, device: AndroidDevice, gap: float = 0, ready: Callable[[], None] = lambda: None
    ) -> None:
        self._device, self._gap, self._ready = device, gap, ready
        self._lifted = 0.0
        self._has_mistyped = False
        self.gaps: list[float] = []

    def observe(self) -> Screen:
        self._pause(_TRANSITION)
        return self._device.glance(picture=False)

    def act(self, action: Action) -> None:
        kind, at = action.action_type, action.point
        if kind == "open_app":
            self._open(action.app_name or "")
        elif kind == "input_text":
            self._type(action)
        elif kind in _KEYS:
            self._settle()
            self._send(_KEYPAD, *(f"1 {_KEYS[kind]} 1", "0 0 0", f"1 {_KEYS[kind]} 0", "0 0 0"))
        elif kind == "swipe" and at and action.end:
            self._touch(self._settle(), at, action.end)
        elif kind in ("scroll", "swipe") and action.direction:
            screen = self._settle()
            stroke = scroll_stroke if kind == "scroll" else swipe_stroke
            self._touch(screen, *stroke(screen, action.direction, at))
        elif at:
            self._touch(self._settle(), at, hold=_HOLD if kind == "long_press" else 0)

    def _open(self, app: str) -> None:
        for step in (
            Action(action_type="navigate_home"),
            Action(action_type="swipe", direction="up"),
        ):
            self.act(step)
            if icons := [e for e in self.observe().elements if e.label == app]:
                return self._touch(self._settle(), icons[0].bounds.centre)
        raise Fault(f"The launcher has no icon called {app}.")

    def _type(self, action: Action) -> None:
        screen, at = self._settle(), action.point
        fields = [e for e in screen.elements if e.editable and at and e.bounds.contains(at)]
        if fields and at:  # At its right end, which puts the cursor after the text.
            self._touch(screen, at._replace(x=fields[-1].bounds.right - 10))
        field = self._settle().focused_field
        keys = ["Delete"] * len(field.value if field and action.clear_text else "")
        for place, character in enumerate(action.text or ""):
            if place == 1 and not self._has_mistyped:
                keys += ["x" if character != "x" else "z", "Delete"]
                self._has_mistyped = True
            keys.append(character)
        for key in keys:
            if len(key) > 1 or key in _ON_KEYS:
                self._press({" ": "Space", "\n": "Enter"}.get(key, key))
            else:  # No key has it, so it arrives as from a computer's keyboard.
                self._device.act(Action(action_type="input_text", text=key))

    def _press(self, key: str) -> None:
        for _ in range(len(_LAYERS) + 2):
            screen = self._device.glance(picture=False)
            keys = {
                node.get("content-desc"): node_bounds(node).centre
                for node in parse_tree(screen.hierarchy).iter()
                if "inputmethod" in node.get("package", "")
            }
            if key in keys:
                return self._touch(screen, keys[key])
            ways: tuple[str, ...] = ("Shift", "Letter keyboard") if key.isalpha() else _LAYERS
            if "~" in keys:  # The last layer.
                ways = ("Letter keyboard",)
            if way := next((way for way in ways if way in keys), None):
                self._touch(screen, keys[way])
        raise Fault("The keyboard lacks a key that the script needs.")

    def _settle(self) -> Screen:
        screen = self.observe()
        self._ready()
        return screen

    def _touch(self, screen: Screen, *path: Point, hold: float = 0) -> None:
        moves = [event for point in path for event in (*_axes(screen, point), "0 0 0")]
        self._send(_PANEL, "3 57 1", *moves, *[f"sleep {hold}"] * bool(hold), "3 57 -1", "0 0 0")

    def _send(self, node: str, *events: str) -> None:
        self._pause(self._gap)
        self.gaps += [time.monotonic() - self._lifted] if self._lifted else []
        commands = (
            event if event[0].isalpha() else f"sendevent {node} {event}" for event in events
        )
        self._device.adb.shell("; ".join(commands))
        self._lifted = time.monotonic()

    def _pause(self, since_lifting: float) -> None:
        time.sleep(max(0, self._lifted + since_lifting - time.monotonic()))


def _axes(screen: Screen, point: Point) -> tuple[str, str]:
    """The panel does not turn with the screen."""
    x, y = (point.x + 0.5) / screen.width, (point.y + 0.5) / screen.height
    u, v = ((x, y), (1 - y, x), (1 - x, 1 - y), (y, 1 - x))[screen.rotation]
    return f"3 53 {int(u * _RANGE)}", f"3 54 {int(v * _RANGE)}"
