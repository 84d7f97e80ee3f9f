"""Carry out on the phone what the recording page asks for, and record it."""

import hashlib
import threading
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, TypeAdapter

from magnet.device import Action, InputError, MagnetError, Point, Step
from magnet.device.android import AndroidDevice
from magnet.device.page.lists import in_reading_order
from magnet.device.touch.strokes import scroll_stroke
from magnet.device.touch.touches import Gesture, KeyPress, Touch
from magnet.memory import Memory, Workflow
from magnet.memory.record import Record
from magnet.runner.recording import review
from magnet.runner.recording.fields import fields
from magnet.runner.recording.gestures import BACK, HOME, literally, meaning
from magnet.runner.recording.recording import Recording, Undo, in_words
from magnet.runner.recording.text_box import Focus, TextBox
from magnet.runner.reports.memory_words import needs

Stage = Literal["recording", "review", "kept", "discarded"]

_FINISH = "Finish"
_KEYS = {"BACK": BACK, "HOMEPAGE": HOME, "ENTER": Action(action_type="keyboard_enter")}


class Stroke(Record):
    """A `pick` touches nothing, and checks the text at its start."""

    do: Literal["tap", "long_press", "swipe", "pick"]
    start: tuple[NonNegativeInt, NonNegativeInt]
    end: tuple[NonNegativeInt, NonNegativeInt]


class Press(Record):
    do: Literal["press"]
    key: Literal["BACK", "HOMEPAGE", "ENTER"]


class Words(Record):
    """`type` sets the focused field to the text, `add` adds to it, and `hold` keeps it for later.

    `field` is the one that the user meant. In a password, dots stand for what was typed before.
    `foresee` tells of a password that is not finished, and types nothing.
    The others make the text the goal, fix the slot of that name, or check that the screen shows it.
    """

    do: Literal["type", "add", "hold", "foresee", "reword", "fix", "check"]
    text: str
    field: str | None = None


class Remove(Record):
    """`words` are the step's as the page shows it, which another tab may have outdated."""

    do: Literal["remove"]
    number: int
    words: str | None = None


class Plain(Record):
    do: Literal[
        "look", "next_field", "previous_field", "type_held", "drop_held",
        "finish", "resume", "undo", "keep", "discard",
    ]  # fmt: skip


Command = Stroke | Press | Words | Remove | Plain
COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="do")])


class View(Record):
    """All that the page shows. `picture` changes when the screen's picture does.

    `texts` are those that could be checked, and `held` was typed but has reached no field.
    """

    stage: Stage
    goal: str
    folder: str | None
    steps: tuple[str, ...]
    size: tuple[int, int]
    picture: str | None
    focus: Focus | None
    texts: tuple[str, ...]
    held: str
    undo: str | None
    learned: review.Preview | None
    problem: str | None


class Remote:
    """Without `reviewed`, finishing keeps the steps at once.

    With a `memory`, the stage is `kept` only once `workflow` has been written into it.
    """

    def __init__(
        self,
        device: AndroidDevice,
        recording: Recording,
        reviewed: bool = True,
        memory: Memory | None = None,
    ) -> None:
        self._device, self._recording, self._reviewed = device, recording, reviewed
        self._memory, self._transcript = memory, recording.transcript
        self._lock = threading.Lock()
        self._box = TextBox(device, recording.transcript)
        self._failed: Command | None = None  # The user's last command, if it did.
        self._tabbed: Step | None = None
        self.learned: review.Preview | None = None
        self.workflow: Workflow | None = None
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
            if command.do not in ("look", "foresee"):
                self._failed = command if problem else None
            return self._view(problem)

    def _do(self, command: Command) -> None:
        match command:
            case Plain(do="look"):
                if self.stage == "recording":
                    self._observe()
            case Plain(do="discard"):
                self.stage = "discarded"
            case Plain(do="drop_held"):
                self._box.take_held()
            case Words(do="hold", text=text):
                self._box.hold(text)
            case Words(do="foresee", text=text, field=field):
                self._box.foresee(self.screen, text, field)
                self._recording.save()
            case Plain(do="keep") if self.learned and self.learned.source:
                if self._memory:
                    self.workflow = review.keep(self._recording, self._memory)
                    still = needs(self.workflow, memory=self._memory.folder)
                    self.learned = replace(self.learned, needs=still)
                self.stage = "kept"
            case _:
                try:
                    if not self._correct(command):
                        self._record(command)
                finally:  # A change counts even if the demo could not be saved.
                    is_due = self.stage == "review"
                    self.learned = review.preview(self._recording, self._memory) if is_due else None

    def _correct(self, command: Command) -> bool:
        recording, is_review = self._recording, self.stage == "review"
        match command:
            case Remove(number=number, words=words):
                if words and words not in map(in_words, recording.steps[number - 1 : number]):
                    raise InputError("Nothing was removed, as the steps have changed. Look again.")
                recording.remove(number)
            case Plain(do="undo"):
                recording.undo()
            case Words(do="reword", text=text) if is_review:
                review.reword(recording, text)
            case Words(do="fix", text=name) if is_review:
                review.keep_fixed(recording, name)
            case Plain(do="resume") if is_review:
                recording.undos[:] = [undo for undo in recording.undos if undo.what != _FINISH]
                self._resume()
            case _:
                return False
        return True

    def _record(self, command: Command) -> None:
        match command if self.stage == "recording" else None:
            case Stroke(do="pick", start=start):
                self._check(self._text_at(Point(*start)))
            case Stroke(do="tap" | "long_press" | "swipe" as kind, start=start, end=end):
                self._touch(Touch(kind, Point(*start), Point(*end), 0, 0))
            case Press(key="ENTER") if self._failed and self._failed.do in ("type", "add"):
                raise InputError("Enter was not pressed, as the text before it was not typed.")
            case Press(key=key):
                self._send(KeyPress(key, 0, 0), _KEYS[key])
            case Words(do="type" | "add" as how, text=text, field=field):
                self._box.type(self.screen, text, how == "add", field)
                self._observe()
            case Plain(do="type_held"):
                self._box.type(self.screen, self._box.take_held(), adds=True)
                self._observe()
            case Plain(do="previous_field") if self._box.is_astray and self.screen.focused_field:
                self._box.is_astray = False
            case Plain(do="next_field" | "previous_field" as way):
                self._move_focus(forward=way == "next_field")
            case Words(do="check", text=text):
                self._check(text)
            case Plain(do="finish"):
                with suppress(MagnetError):  # The steps are worth keeping without the phone.
                    self.screen = self._device.observe()
                self.stage = "review" if self._reviewed else "kept"
                self._recording.undos.append(Undo(_FINISH, self._resume))
                self._recording.end(self.screen)
            case _:
                raise InputError(f"Cannot {command.do.replace('_', ' ')} now.")

    def _resume(self) -> None:
        self.stage = "recording"
        self._recording.resume()

    def _observe(self) -> None:
        self.screen = self._device.observe()
        self._transcript.saw(self.screen)
        self._recording.save()

    def _touch(self, touch: Touch) -> None:
        means = meaning(touch, self.screen)
        self._send(touch, next((a for a in (BACK, HOME) if a == means), literally(touch)))

    def _send(self, gesture: Gesture, action: Action) -> None:
        before, self._box.is_astray = self.screen, True
        self._device.act(action)
        self._box.is_astray = False
        try:
            self.screen = self._device.observe()
        finally:
            self._transcript.did(gesture, before, self.screen)
            self._transcript.saw(self.screen)
            self._recording.save()

    def _check(self, text: str) -> None:
        self._transcript.check(self.screen, text)
        self._recording.save()

    def _text_at(self, point: Point) -> str:
        if element := self.screen.at(point):
            page = self.screen.page
            labels = page.labels(element) or page.labels(page.holder(element))
            if text := element.value or next(iter(labels), ""):
                return text
        raise InputError("No check was added: there is no text at that place.")

    def _move_focus(self, forward: bool) -> None:
        """By a tap, as a replay will. A field that is out of view is scrolled to, once."""
        closed, self._box.is_astray = self._transcript.closed, True
        if closed and closed[-1] is self._tabbed and not self._transcript.is_typing:
            closed.pop()  # That field was only passed through.
        for may_scroll in (True, False):
            screen, now = self.screen, self.screen.focused_field
            order = in_reading_order([field for field in fields(screen) if field.enabled])
            order = order if forward else order[::-1]
            following = order[order.index(now) + 1 :] if now and now in order else order
            if following and (point := screen.page.aim(following[0])):
                self._touch(Touch("tap", point, point, 0, 0))
                self._tabbed = next(reversed(self._transcript.closed), None)
                return
            if not (may_scroll and now and screen.page.lists.scroller(now)):
                break
            stroke = scroll_stroke(screen, "down" if forward else "up", now.bounds.centre)
            swipe = Touch("swipe", *stroke, 0, 0)
            self._device.act(literally(swipe))
            self.screen = self._device.observe()
            if self.screen != screen:
                self._transcript.did(swipe, screen, self.screen)
        raise InputError(
            f"There is no {'next' if forward else 'earlier'} field in view. Click one."
        )

    def _view(self, problem: str | None) -> View:
        screen, recording, steps = self.screen, self._recording, self._recording.steps
        return View(
            stage=self.stage,
            goal=recording.goal,
            folder=str(recording.folder) if recording.folder else None,
            steps=tuple(map(in_words, steps)),
            size=(screen.width, screen.height),
            picture=hashlib.sha256(screen.screenshot).hexdigest() if screen.screenshot else None,
            focus=self._box.focus(screen),
            texts=tuple(text for text in screen.page.texts if self._transcript.hide(text) == text),
            held=self._box.held,
            undo=recording.undos[-1].what if recording.undos else None,
            learned=self.learned,
            problem=problem,
        )
