"""Drives the simulated phone directly, knowing only what its dump shows."""

import re
from datetime import UTC, datetime
from xml.etree import ElementTree

from magnet.emulator.sim.drift import Drift
from magnet.emulator.sim.phone import Phone
from magnet.emulator.sim.state import State

HOME, BACK, ENTER = 3, 4, 66
KEYBOARD = "com.google.android.inputmethod.latin"


def bounds(node):
    return tuple(map(int, re.findall(r"-?\d+", node.get("bounds"))))


def centre(node):
    left, top, right, bottom = bounds(node)
    return (left + right) // 2, (top + bottom) // 2


class User:
    def __init__(self, folder, drift="none", rotation=0):
        self.state = State(folder)
        self.state.clock.set(datetime(2023, 10, 15, 15, 34, tzinfo=UTC))
        self.state.settings.put("system", "user_rotation", str(rotation))
        self.phone = Phone(self.state, Drift.parse(drift), transition_ms=0)

    def nodes(self, name=None):
        """Nodes by text, description, hint or short id."""
        return [
            node
            for node in ElementTree.fromstring(self.phone.hierarchy()).iter("node")
            if name
            in (
                None,
                node.get("text"),
                node.get("content-desc"),
                node.get("hint"),
                node.get("resource-id").partition("/")[2],
            )
        ]

    def texts(self, name=None):
        return [node.get("text") for node in self.nodes(name) if node.get("text")]

    def open(self, label):
        assert self.phone.start(next(app.package for app in self.phone.apps if app.label == label))

    def reach(self, name):
        """The last node of a name, after closing the keyboard and scrolling down if need be."""
        for _ in range(30):
            found = self.nodes(name)
            if self.phone.keyboard_shown and not (found and self._clear_of_keyboard(found[-1])):
                self.phone.key(BACK)
            elif found:
                return found[-1]
            else:
                width, height = self.phone.size
                self.phone.swipe(width // 2, height // 2, width // 2, height // 4)
        raise AssertionError(f"no {name!r} among {self.texts()}")

    def tap(self, *names):
        for name in names:
            self.phone.tap(*centre(self.reach(name)))

    def hold(self, name):
        self.phone.tap(*centre(self.reach(name)), 1000)

    def type(self, name, text):
        self.tap(name)
        assert self.phone.set_text(text)

    def _clear_of_keyboard(self, node):
        top = bounds(self.nodes("keyboard_holder")[0])[1]
        return node.get("package") == KEYBOARD or centre(node)[1] < top
