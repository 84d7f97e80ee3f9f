"""Record what a finger does on the phone itself."""

import queue
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from time import monotonic
from typing import NamedTuple, Self

from magnet.device import InputError
from magnet.device.android import AndroidDevice
from magnet.device.touch.touches import Gesture, Touch
from magnet.runner.recording.gestures import HOME, Key, meaning
from magnet.runner.recording.pairing import REACTION, Frame, Pairing
from magnet.runner.recording.recording import Recording
from magnet.runner.recording.screen_history import ScreenHistory
from magnet.runner.recording.timing import Contact, Moment, moment_of, pair_by

# All in seconds.
_IDLE = 0.3
_HELD = 1.0  # A finger may be down this long before its gesture is reported.
_CAUSED = 0.6  # For which a change on the screen is put down to the last touch.
_IN_FLIGHT = 0.3
_PATIENCE = 8.0  # For which a gesture may wait for later ones to tell when the phone looks.
_AROUND = 3.0


class _Check(NamedTuple):
    text: str
    at: float
    refused: Callable[[str], None]


class TouchRecorder:
    """Records while its block runs. `broken` is set if the phone is lost; leaving then raises."""

    def __init__(self, device: AndroidDevice, recording: Recording) -> None:
        self._device, self._recording = device, recording
        self._gestures: queue.SimpleQueue[Gesture | _Check | None] = queue.SimpleQueue()
        self._contacts: list[Contact] = []
        self._last: Pairing | None = None
        self._fed = self._lifted = 0.0
        self._errors: list[Exception] = []
        self.broken = threading.Event()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._touches = stack.enter_context(self._device.touches())
            self.screens = ScreenHistory(self._device, self._fail)
            stack.callback(self.screens.stop)
            self.screens.catch_up()
            self._threads = [self._start(self._listen), self._start(self._transcribe)]
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        with self._cleanup:
            self.broken.wait(_IN_FLIGHT)
            self._touches.close()
            for thread in self._threads:
                thread.join()
            locked = self.screens.frames()[-1].locked
        if kind is None and self._errors:
            raise self._errors[0]
        if kind is None:
            self._recording.end(None if locked else self._device.observe())

    def check(self, text: str, refused: Callable[[str], None]) -> None:
        """Mark a check on the screen as it is now. `refused` is told why, if it is not added."""
        self._gestures.put(_Check(text, monotonic(), refused))

    def _start(self, work: Callable[[], None]) -> threading.Thread:
        def guarded() -> None:
            try:
                work()
            except Exception as error:
                self._fail(error)

        thread = threading.Thread(target=guarded, daemon=True)
        thread.start()
        return thread

    def _fail(self, error: Exception) -> None:
        self._errors.append(error)
        self.broken.set()

    def _listen(self) -> None:
        try:
            for gesture in self._touches:
                self._contacts.append(Contact(gesture))
                self._gestures.put(gesture)
        finally:
            self._gestures.put(None)

    def _transcribe(self) -> None:
        while True:
            with suppress(queue.Empty):
                if (gesture := self._gestures.get(timeout=_IDLE)) is None:
                    break
                if isinstance(gesture, _Check):
                    self._mark(gesture)
                else:
                    self._take(gesture)
            if self._gestures.empty():
                self._feed(self.screens.frames(), monotonic() - _HELD)
                self._recording.save()
        self._feed(self.screens.frames(), monotonic())
        self._recording.save()

    def _mark(self, check: _Check) -> None:
        frames = self.screens.frames(until=check.at)
        frame = next((frame for frame in frames if frame.asked >= check.at), frames[-1])
        self._feed(frames, frame.asked)
        try:
            self._recording.transcript.check(self.screens.pictured(frame, frame.got), check.text)
        except InputError as error:
            check.refused(str(error))

    def _take(self, gesture: Gesture) -> None:
        touch = gesture if isinstance(gesture, Touch) else None
        lands = Contact(gesture).lands
        frames, moment = self._frames_for(lands)
        near = [frame for frame in frames if frame.got > lands - _AROUND] or frames[-1:]
        pairing, before = pair_by(moment, near, lands, self._last)
        after = pairing.after
        self._feed(frames, before.asked)
        meant = meaning(gesture, before.screen)
        stays = before.screen.page.is_home and meant == HOME
        self._last = None if stays else replace(pairing, lands=gesture.up, typed=meant is Key.EDIT)
        self._lifted = gesture.up
        if before.locked or after.locked:
            return
        transcript = self._recording.transcript
        count = len(transcript.closed)
        transcript.did(
            gesture, self.screens.pictured(before, gesture.down), after.screen, pairing.sure
        )
        if touch and not pairing.sure and len(transcript.closed) > count:
            step = transcript.closed[-1]
            pressed = before.screen.at(touch.start)
            on_keypad = pressed and len(pressed.label) == 1  # Its keys stay where they are.
            if step.action.point and step.action.action_type != "scroll" and not on_keypad:
                self._recording.doubted.append(step.screen)

    def _frames_for(self, lands: float) -> tuple[list[Frame], Moment]:
        """Evenly spaced taps fit a dump that looks early as well as one that looks a tap later.
        Their first and their last tell which it is."""
        until = lands + REACTION
        while True:
            frames = self.screens.frames(until)
            moment, read = moment_of(frames, list(self._contacts)), frames[-1].asked
            has_paused = read > max(contact.lifts for contact in self._contacts) + _CAUSED
            if moment.is_known or has_paused or not until <= read < lands + _PATIENCE:
                return frames, moment
            until = read + _IDLE

    def _feed(self, frames: list[Frame], until: float) -> None:
        """Show the transcript what came between the gestures, once and in order."""
        for frame in frames:
            if self._fed < frame.asked <= until:
                self._fed = frame.asked
                by_itself = frame.asked > self._lifted + _CAUSED
                if not frame.locked:
                    self._recording.transcript.saw(frame.screen, by_itself)
