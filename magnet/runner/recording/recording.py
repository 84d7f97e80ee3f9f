"""A demo in the making: its steps, and the folder that always holds them."""

from datetime import datetime
from pathlib import Path

from magnet.device import Action, InputError, Screen, Step, Trajectory
from magnet.device.action import secret_reference
from magnet.device.demo import MANIFEST, DemoWriter
from magnet.memory.targets.traits import label_of
from magnet.policies.learning.tidy import Shown
from magnet.runner.recording.transcript import Transcript
from magnet.runner.settings import data_folder
from magnet.runner.sweeps.plan import new_id, slug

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


class Recording:
    """Feed `transcript`, then call `save`. With no folder, nothing is written."""

    def __init__(self, goal: str, now: datetime | None, folder: Path | None) -> None:
        self.transcript = Transcript(goal)
        self.now = now
        self.folder: Path | None = None
        self.fixed: tuple[str, ...] = ()
        self.doubted: list[Step] = []
        self._end: list[Step] = []
        self._writer: DemoWriter | None = None
        if folder:
            self.save_in(folder)

    @property
    def goal(self) -> str:
        return self.transcript.privacy.hide(self.transcript.goal)

    @property
    def steps(self) -> list[Step]:
        return self.transcript.steps

    @property
    def trajectory(self) -> Trajectory:
        return Trajectory(self.goal, (*self.steps, *self._end), "passed", self.now, self.fixed)

    def save_in(self, folder: Path) -> None:
        self.folder, self._made_folder = folder, not folder.exists()
        self._writer = DemoWriter(folder, self.goal, self.now)
        self.save()

    def save(self) -> None:
        """Half of a secret cannot be told from other text, so then an entry waits for its end."""
        if self._writer:
            steps = self.transcript.closed if self.transcript.privacy.wanted else self.steps
            self._writer.revise(self.goal, [*steps, *self._end], self.fixed)

    def end(self, screen: Screen | None) -> None:
        """`screen` shows what the last step did."""
        if screen:
            self.transcript.saw(screen)
        self.transcript.close_entry()
        self._end = [Step(self.transcript.privacy.fit_to_keep(screen), DONE)] if screen else []
        self.save()

    def remove(self, number: int) -> None:
        """Take out a step, counted from 1."""
        if not 1 <= number <= len(self.steps):
            raise InputError(f"There is no step {number}. The steps are 1 to {len(self.steps)}.")
        self.transcript.close_entry()
        del self.transcript.closed[number - 1]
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
    """Named by the goal's first words only, since its values come later and may be private."""
    return data_folder() / "demos" / f"{slug(' '.join(goal.split()[:2]))[:30]}-{new_id()}"


def in_words(step: Step) -> str:
    action, element = step.action, Shown(step.screen, step.action, None).element
    label = label_of(step.screen, element) if element else ""
    place = f"“{label}”" if label else f"({action.x}, {action.y})" if action.point else ""
    if action.action_type == "input_text":
        text = secret_reference(action.secret) if action.secret else f"“{action.text}”"
        return f"Type {text} into {place or 'the focused field'}"
    verb = _VERBS.get(action.action_type, action.action_type.capitalize())
    return f"{verb} {action.app_name or action.direction or place}".strip()
