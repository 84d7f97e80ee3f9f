"""Put any text into the focused field exactly, without installing or switching a keyboard.

An empty field, or one that is to be replaced, is set through the accessibility service. Otherwise
short ASCII goes as key presses, and other text is pasted, after which the clipboard's text is put
back. Where the clipboard is forbidden, the field is set to its old text plus the new. A secret is
never pasted or put into a shell command. uiautomator2 reads each emoji back as two dots.
"""

import re
import shlex
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from magnet.device.adb import Adb
from magnet.device.android import clipboard
from magnet.device.android.uiautomator import Rejected, Uiautomator
from magnet.device.android.watcher import Watcher
from magnet.device.errors import ActionRefused, DeviceError
from magnet.device.screen import Bounds, Element, Point, Screen

_FOCUSING = 2.0  # Seconds for a tapped field to take the focus.
_PASTING = 2.0
_KEYED_AT_MOST = 500  # Characters, which take some 35 ms each as key presses.
_MOVE_END, _CTRL = 123, 0x1000
_BY_FOCUS_AND_CLASS = 0x020000 | 0x10
# Naming an instance keeps the server from tapping the field before it sets the text.
_BY_FOCUS_CLASS_AND_INSTANCE = _BY_FOCUS_AND_CLASS | 0x01000000


class Typist:
    """Each route is left for the next only when it is certain that nothing was typed."""

    def __init__(self, adb: Adb, server: Uiautomator, watcher: Watcher) -> None:
        self._adb, self._server, self._watcher = adb, server, watcher
        self._borrowed_clipboard: str | None = None

    def focus(self, before: Screen, at: Point | None) -> Screen:
        """Tap the point, unless its field is ready, and wait until typing would go there.

        Gives the screen with that field in focus.
        """
        old = before.focused_field

        def ready(screen: Screen) -> bool:
            field = screen.focused_field
            if field is None or at is None or old is None:
                return field is not None
            return old.bounds.contains(at) or field.bounds.contains(at) or not _same(field, old)

        if at is not None and old is not None and before.keyboard and before.at(at) == old:
            return before
        if at is not None:
            self._server.inject("click", *at)
            if focused := self._focused_in_place(before, at):
                return focused
        screen = self._watcher.until(ready, _FOCUSING)
        # Some web views and games show a keyboard for a field that is not in the tree.
        if ready(screen) or (screen.keyboard and not screen.focused_field):
            return screen
        if at and screen.package != before.package:
            raise DeviceError(f"Nothing was typed: after the tap, {screen.package} was in front.")
        raise ActionRefused(
            f"Nothing was typed: the tap at ({at.x}, {at.y}) put no text field in focus."
            if at
            else "Nothing was typed: no text field has the focus. Tap one first."
        )

    def _focused_in_place(self, before: Screen, at: Point) -> Screen | None:
        """The same screen, if the tapped field has simply taken the focus. That spares a dump."""
        field = before.at(at)
        if field is None or not field.editable:
            return None
        try:
            now = self._server.read("objInfo", _selector(field, _BY_FOCUS_AND_CLASS))
        except Rejected:
            return None
        if Bounds(**now["visibleBounds"]) != field.bounds or (now["text"] or "") != field.text:
            return None
        return replace(
            before, elements=tuple(replace(e, focused=e == field) for e in before.elements)
        )

    def type(self, screen: Screen, text: str, clear: bool) -> None:
        field = screen.focused_field
        if field and (clear or not field.value) and self._set(field, text):
            return
        if clear:
            self._server.send("clearInputText")
            screen = self._watcher.until(lambda now: not _holds_text(now), _PASTING)
        if not text:
            return
        self._server.inject("pressKeyCode", _MOVE_END, _CTRL)
        # Keys come first: a clip that is put back is shown, and a picture cannot be put back.
        if text.isascii() and text.isprintable() and len(text) <= _KEYED_AT_MOST:
            self._press_keys(text)
        elif not self._add(screen, field, text):
            raise ActionRefused(
                "Nothing was typed: this field takes only key presses, which cannot spell this "
                "text, and the phone does not allow pasting."
            )

    def _add(self, screen: Screen, field: Element | None, text: str) -> bool:
        """Pasting keeps a field's formatting, but a clipboard without text may hold a picture."""
        if field is None:
            return self._paste(screen, text)
        if self._read_clipboard():
            return self._paste(screen, text) or self._rewrite(field, text)
        return self._rewrite(field, text) or self._paste(screen, text)

    def type_secret(self, screen: Screen, secret: str, clear: bool) -> None:
        """A secret is only ever set directly: clipboards keep a history, and commands are seen."""
        self._server.mute()
        field = screen.focused_field
        if field and (clear or not field.value):
            if self._set(field, secret):
                return
        elif field and field.password:
            raise ActionRefused("The password field is not empty. Type the secret with clear_text.")
        elif field and self._rewrite(field, secret):
            return
        raise ActionRefused("The secret was not typed: this field cannot be set directly.")

    def return_clipboard(self) -> None:
        if self._borrowed_clipboard is not None:
            with suppress(Rejected):
                self._server.read("setClipboard", None, self._borrowed_clipboard)
            self._borrowed_clipboard = None

    def _set(self, field: Element, text: str) -> bool:
        try:
            return bool(self._server.send("setText", _selector(field), text))
        except Rejected:
            return False

    def _rewrite(self, field: Element, addition: str) -> bool:
        """Set the field to what it holds and more. The tree's copy of its text has lost emoji."""
        if field.password:
            return False
        try:
            held = self._server.read("getText", _selector(field)) or ""
        except Rejected:
            return False
        return self._set(field, ("" if held == field.hint else held) + addition)

    def _read_clipboard(self) -> str | None:
        """None where the phone forbids it."""
        try:
            return str(self._server.read("getClipboard") or "")
        except Rejected:
            return None

    @cached_property
    def _previews_clipboard(self) -> bool:
        api = self._adb.query("getprop ro.build.version.sdk").strip()
        return not api.isdecimal() or int(api) >= clipboard.FIRST_API

    def _paste(self, screen: Screen, text: str) -> bool:
        is_previewed = self._previews_clipboard
        if self._borrowed_clipboard is None:  # Otherwise it holds what was pasted last.
            self._borrowed_clipboard = self._read_clipboard()
        if self._borrowed_clipboard is None:
            return False
        try:
            self._server.read("setClipboard", None, text)
            if self._read_clipboard() != text:
                return False
            self._server.send("pasteClipboard")
            # The app reads the clipboard some time after the call has returned.
            self._watcher.until(lambda now: _held(now) != _held(screen), _PASTING)
        except Rejected:
            return False
        finally:
            with suppress(DeviceError):  # It is tried again on closing.
                self.return_clipboard()
            if is_previewed:
                self._watcher.look_away(clipboard.PREVIEW)
        return True

    def _press_keys(self, text: str) -> None:
        if "Exception" in self._adb.shell(key_commands(text)):
            raise DeviceError(f"{self._adb.serial} did not accept all of the key presses.")


def key_commands(text: str) -> str:
    """The shell commands that type a line of ASCII."""
    # `input text` reads %s as a space and has no escape for it, so it is split there.
    parts = (part.replace(" ", "%s") for part in re.split(r"(?<=%)(?=s)", text))
    return " && ".join(f"input text {shlex.quote(part)}" for part in parts)


def _selector(field: Element, mask: int = _BY_FOCUS_CLASS_AND_INSTANCE) -> dict[str, object]:
    return {
        "mask": mask,
        "focused": True,
        "className": field.class_name,
        "instance": 0,
        "childOrSibling": [],
        "childOrSiblingSelector": [],
    }


def _same(one: Element, other: Element) -> bool:
    """Whether this is one field at two moments. It may have moved, for the keyboard."""
    return (one.resource_id, one.label, one.text) == (other.resource_id, other.label, other.text)


def _held(screen: Screen) -> str | None:
    return screen.focused_field.text if screen.focused_field else None


def _holds_text(screen: Screen) -> bool:
    return bool(screen.focused_field and screen.focused_field.value)
