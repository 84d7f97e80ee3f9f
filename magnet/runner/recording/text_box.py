"""The page's text box, seen from the phone: where its text goes, and what could not go there."""

import re

from magnet.device import Action, ActionRefused, Element, MagnetError, Screen
from magnet.device.android import AndroidDevice
from magnet.memory.record import Record
from magnet.runner.recording.fields import FieldId, held
from magnet.runner.recording.transcript import Transcript

_DOT = "•"
# The page shows any character of a password as a dot. Each stands in for its place in the password,
# so that an edit anywhere among the dots can be made to the password. They begin the private area.
_FIRST_STAND_IN = 0xE000


class Focus(Record):
    id: str
    label: str
    value: str
    secret: bool


class TextBox:
    """It `is_astray` after a failed Tab or tap: what the user types next is for another field."""

    def __init__(self, device: AndroidDevice, transcript: Transcript) -> None:
        self._device, self._transcript = device, transcript
        self._passwords: dict[FieldId, str] = {}
        self._held, self._holds_secret = "", False
        self.is_astray = False

    @property
    def held(self) -> str:
        """The text that has reached no field, as the page may show it."""
        return _DOT * len(self._held) if self._holds_secret else self._transcript.hide(self._held)

    def hold(self, text: str) -> None:
        self._held += text

    def take_held(self) -> str:
        text, self._held, self._holds_secret = self._held, "", False
        return text

    def focus(self, screen: Screen) -> Focus | None:
        if self.is_astray or (field := screen.focused_field) is None:
            return None
        return Focus(
            id=str(FieldId.of(screen, field)),
            label=field.label or screen.page.caption(field),
            value=self._contents(screen, field),
            secret=self._is_secret(screen, field),
        )

    def type(self, screen: Screen, text: str, adds: bool, meant: str | None = None) -> None:
        """Into the focused field, if that is the one `meant`. Otherwise the text is held."""
        focus, field = self.focus(screen), screen.focused_field
        try:
            if focus is None or field is None or meant not in (None, focus.id):
                why = "its field has lost the focus" if meant else "click a text field first"
                raise ActionRefused(f"Nothing was typed: {why}.")
            self._set(screen, field, focus.value + text if adds else text)
        except MagnetError:
            is_secret = any(str(id) == meant for id in self._passwords)
            self.hold(re.sub("[\ue000-\uf8ff]", "", text) if is_secret else text)
            self._holds_secret |= is_secret
            raise

    def foresee(self, screen: Screen, text: str, meant: str | None) -> None:
        """A password is known before it is sent, in case the recording ends before that."""
        privacy, focus, field = self._transcript.privacy, self.focus(screen), screen.focused_field
        if field and focus and focus.secret and focus.id == meant:
            value = _filled_in(text, self._passwords[FieldId.of(screen, field)])
            privacy.unsent = {value: privacy.name_for(screen, field)} if value.strip() else {}

    def _set(self, screen: Screen, field: Element, text: str) -> None:
        if self._is_secret(screen, field):
            id = FieldId.of(screen, field)
            text = _filled_in(text, self._passwords.get(id, ""))
            self._device.type_privately(text)
            self._passwords[id], self._transcript.privacy.unsent = text, {}
        elif self._transcript.holds_secret(text):
            self._device.type_privately(text)
        elif text != held(field):
            adds = text.startswith(held(field))  # Setting it anew would turn its emoji into dots.
            typed = text.removeprefix(held(field)) if adds else text
            self._device.act(Action(action_type="input_text", text=typed, clear_text=not adds))
        self._transcript.set_text(screen, text)

    def _is_secret(self, screen: Screen, field: Element) -> bool:
        return field in self._transcript.privacy.secret_fields(screen)

    def _contents(self, screen: Screen, field: Element) -> str:
        """A password never goes back to the page. One that was not typed here is replaced."""
        if not self._is_secret(screen, field):
            return held(field)
        typed = self._passwords.setdefault(FieldId.of(screen, field), "")
        return "".join(map(chr, _stand_ins(typed))) if held(field) else ""


def _stand_ins(password: str) -> dict[int, str]:
    return dict(enumerate(password, _FIRST_STAND_IN))


def _filled_in(text: str, typed: str) -> str:
    """With the characters that were typed before in place of their stand-ins."""
    return text.translate(_stand_ins(typed))
