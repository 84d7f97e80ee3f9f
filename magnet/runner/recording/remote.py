"""Carry out on the phone what the recording page asks for, and record it."""

import hashlib
import threading
from contextlib import suppress
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, TypeAdapter

from magnet.device import Action, ActionRefused, InputError, MagnetError, Point
from magnet.device.android import AndroidDevice
from magnet.device.touch.touches import Gesture, KeyPress, Touch
from magnet.memory.store.record import Record
from magnet.runner.recording import review
from magnet.runner.recording.fields import FieldId, held
from magnet.runner.recording.gestures import BACK, HOME, literally, meaning
from magnet.runner.recording.recording import Recording, in_words

Stage = Literal["recording", "review", "kept", "discarded"]

_KEYS = {"BACK": BACK, "HOMEPAGE": HOME, "ENTER": Action(action_type="keyboard_enter")}


class Stroke(Record):
    do: Literal["tap", "long_press", "swipe"]
    start: tuple[NonNegativeInt, NonNegativeInt]
    end: tuple[NonNegativeInt, NonNegativeInt]


class Press(Record):
    do: Literal["press"]
    key: Literal["BACK", "HOMEPAGE", "ENTER"]


class Words(Record):
    """Set the focused field to the text, make it the goal, or fix the slot of that name."""

    do: Literal["type", "reword", "fix"]
    text: str


class Remove(Record):
    do: Literal["remove"]
    number: int


class Plain(Record):
    do: Literal["look", "finish", "keep", "discard"]


Command = Stroke | Press | Words | Remove | Plain
COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="do")])


class Focus(Record):
    id: str
    label: str
    value: str
    secret: bool


class View(Record):
    """All that the page shows. `picture` changes when the screen's picture does."""

    stage: Stage
    goal: str
    steps: tuple[str, ...]
    size: tuple[int, int]
    picture: str | None
    focus: Focus | None
    learned: review.Preview | None
    problem: str | None


class Remote:
    """Without `reviewed`, finishing keeps the steps at once."""

    def __init__(self, device: AndroidDevice, recording: Recording, reviewed: bool = True) -> None:
        self._device, self._recording, self._reviewed = device, recording, reviewed
        self._transcript = recording.transcript
        self._lock = threading.Lock()
        self._learned: review.Preview | None = None
        self.stage: Stage = "recording"
        self.screen = device.observe()
        self._transcript.saw(self.screen)

    @property
    def is_over(self) -> bool:
        return self.stage in ("kept", "discarded")

    def do(self, command: Command) -> View:
        with self._lock:
            problem = None
            try:
                if not self.is_over:
                    self._do(command)
            except MagnetError as error:
                problem = str(error)
            return self._view(problem)

    def _do(self, command: Command) -> None:
        recording, live = self._recording, self.stage == "recording"
        match command:
            case Plain(do="look"):
                if live:
                    self._look()
                return
            case Plain(do="discard"):
                self.stage = "discarded"
            case Remove(number=number):
                recording.remove(number)
            case Stroke() if live:
                touch = Touch(command.do, Point(*command.start), Point(*command.end), 0, 0)
                means = meaning(touch, self.screen)
                self._send(touch, next((a for a in (BACK, HOME) if a == means), literally(touch)))
            case Press(key=key) if live:
                self._send(KeyPress(key, 0, 0), _KEYS[key])
            case Words(do="type", text=text) if live:
                self._type(text)
            case Plain(do="finish") if live:
                with suppress(MagnetError):  # The steps are worth keeping without the phone.
                    self.screen = self._device.observe()
                recording.end(self.screen)
                self.stage = "review" if self._reviewed else "kept"
            case Words(do="reword", text=text) if not live:
                review.reword(recording, text)
            case Words(do="fix", text=name) if not live:
                review.keep_fixed(recording, name)
            case Plain(do="keep") if self._learned and self._learned.source:
                self.stage = "kept"
            case _:
                raise InputError(f"Cannot {command.do.replace('_', ' ')} now.")
        if self.stage == "review":
            self._learned = review.preview(recording)

    def _look(self) -> None:
        self.screen = self._device.observe()
        self._transcript.saw(self.screen)
        self._recording.save()

    def _send(self, gesture: Gesture, action: Action) -> None:
        before = self.screen
        self._device.act(action)
        try:
            self.screen = self._device.observe()
        finally:
            self._transcript.did(gesture, before, self.screen)
            self._transcript.saw(self.screen)
            self._recording.save()

    def _type(self, text: str) -> None:
        if (field := self.screen.focused_field) is None:
            raise ActionRefused("Nothing was typed: click a text field first.")
        privacy = self._transcript.privacy
        if field in privacy.secret_fields(self.screen) or privacy.hide(text) != text:
            self._device.type_privately(text)
        elif text != held(field):
            adds = text.startswith(held(field))  # Setting it anew would turn its emoji into dots.
            typed = text.removeprefix(held(field)) if adds else text
            self._device.act(Action(action_type="input_text", text=typed, clear_text=not adds))
        self._transcript.set_text(self.screen, text)
        self._look()

    def _view(self, problem: str | None) -> View:
        screen, focus = self.screen, None
        if field := screen.focused_field:
            secret = field in self._transcript.privacy.secret_fields(screen)
            focus = Focus(
                id=str(FieldId.of(screen, field)),
                label=field.label,
                value="" if secret else held(field),
                secret=secret,
            )
        return View(
            stage=self.stage,
            goal=self._recording.goal,
            steps=tuple(map(in_words, self._recording.steps)),
            size=(screen.width, screen.height),
            picture=hashlib.sha256(screen.screenshot).hexdigest() if screen.screenshot else None,
            focus=focus,
            learned=self._learned,
            problem=problem,
        )
