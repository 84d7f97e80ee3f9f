"""A demo in the making: its steps, and the folder that always holds them."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from magnet.device import Action, InputError, Screen, Step, Trajectory
from magnet.device.action import secret_reference
from magnet.device.demo import MANIFEST, DemoWriter
from magnet.memory.targets.traits import label_of
from magnet.policies.learning.tidy import Shown
from magnet.runner.recording.transcript import Transcript
from magnet.runner.runs.plan import new_id, slug
from magnet.runner.settings import data_folder

DONE = Action(action_type="status", goal_status="complete")

_VERBS = {
    "click": "Tap",
    "double_tap": "Double-tap",
    "long_press": "Long-press",
    "keyboard_enter": "Press Enter",
    "navigate_back": "Go back",
    "navigate_home": "Go home",
    "open_app": "Open",
    "status": "Finish",
}


class Undo(NamedTuple):
    """`what` completes "Undo …"."""

    what: str
    run: Callable[[], None]


class Recording:
    """Feed `transcript`, then call `save`. With no folder, nothing is written.

    `doubted` are the screens that may have been paired with the wrong gesture.
    """

    def __init__(self, goal: str, now: datetime | None, folder: Path | None) -> None:
        self.transcript = Transcript(goal)
        self.now = now
        self.folder: Path | None = None
        self.fixed: tuple[str, ...] = ()
        self.doubted: list[Screen] = []
        self.undos: list[Undo] = []
        self._end: list[Step] = []
        self._writer: DemoWriter | None = None
        if folder:
            self.save_in(folder)

    @property
    def goal(self) -> str:
        return self.transcript.public_goal

    @property
    def steps(self) -> list[Step]:
        return self.transcript.steps

    @property
    def trajectory(self) -> Trajectory:
        steps = tuple(kept.step for kept in self.transcript.kept(*self._end))
        goal = self.goal  # After the steps, which may show what in it is a secret.
        fixed = tuple(words for words in self.fixed if words in goal)
        return Trajectory(goal, steps, "passed", self.now, fixed)

    def save_in(self, folder: Path) -> None:
        self.folder, self._made_folder = folder, not folder.exists()
        self._writer = DemoWriter(folder, self.goal, self.now)
        self.save()

    def save(self) -> None:
        """The first letters of a secret cannot be told from other text, so then an entry waits
        for its end."""
        is_waiting = self.transcript.privacy.wanted and self.transcript.is_typing
        if self._writer:
            whole, closed = self.trajectory, self.transcript.closed
            kept = self.transcript.kept() if is_waiting else ()
            steps = [k.step for k in kept if k.source in closed] if is_waiting else whole.steps
            self._writer.revise(whole.goal, steps, whole.fixed)

    def end(self, screen: Screen | None) -> None:
        """`screen` shows what the last step did."""
        if screen:
            self.transcript.saw(screen)
        self.transcript.close_entry()
        self._end = [Step(screen, DONE)] if screen else []
        self.save()

    def resume(self) -> None:
        """Take back `end`."""
        self._end = []
        self.save()

    def remove(self, number: int) -> None:
        """Take out a step, counted from 1."""
        transcript = self.transcript
        if not 1 <= number <= len(self.steps):
            raise InputError(f"There is no step {number}. The steps are 1 to {len(self.steps)}.")
        transcript.close_entry()
        source = transcript.kept()[number - 1].source
        at = next(n for n, step in enumerate(transcript.closed) if step is source)

        def put_back() -> None:
            transcript.close_entry()
            transcript.closed.insert(at, transcript.removed.pop())

        transcript.removed.append(transcript.closed.pop(at))
        self.undos.append(Undo(f"removing step {number}", put_back))
        self.save()

    def revise(self, what: str, goal: str, fixed: tuple[str, ...]) -> None:
        transcript, old_goal, old_fixed = self.transcript, self.transcript.goal, self.fixed
        names, self.fixed = transcript.reword(goal), fixed

        def restore() -> None:
            transcript.rename({new: old for old, new in names.items()})
            transcript.reword(old_goal)
            self.fixed = old_fixed

        self.undos.append(Undo(what, restore))
        self.save()

    def undo(self) -> None:
        if not self.undos:
            raise InputError("There is nothing to undo.")
        self.undos.pop().run()
        self.save()

    def mark_passed(self) -> None:
        if self._writer:
            self._writer.finish("passed")

    def discard(self) -> None:
        """Delete what was written, and nothing else that the folder holds."""
        if self._writer and self.folder:
            self._writer.revise(self.goal, [], ())
            (self.folder / MANIFEST).unlink()
            if self._made_folder and not any(self.folder.iterdir()):
                self.folder.rmdir()
        self._writer = None


def default_folder(goal: str) -> Path:
    """Named by the goal's first word only, since any later one may be a private value."""
    return data_folder() / "demos" / f"{slug(goal.split()[0])[:30]}-{new_id()}"


def in_words(step: Step) -> str:
    action, element = step.action, Shown(step.screen, step.action, None).element
    label = label_of(step.screen, element) if element else ""
    place = f"“{label}”" if label else f"({action.x}, {action.y})" if action.point else ""
    if step.check:
        return f"Check that the screen shows “{step.check}”"
    if action.action_type == "input_text":
        if action.text == "":
            return f"Clear {place or 'the focused field'}"
        text = secret_reference(action.secret) if action.secret else f"“{action.text}”"
        return f"Type {text} into {place or 'the focused field'}"
    verb = _VERBS.get(action.action_type, action.action_type.capitalize())
    return f"{verb} {action.app_name or action.direction or place}".strip()
