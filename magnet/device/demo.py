"""Demo folders: a trajectory as `demo.json` and the dumps and pictures that it names."""

import itertools
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from magnet.device.action import Action
from magnet.device.errors import Fault, InputError
from magnet.device.formats.files import explain, read_text, refuse_newer, replace_file
from magnet.device.formats.hierarchy import load_screen
from magnet.device.formats.pictures import picture_suffix
from magnet.device.trajectory import MAX_GOAL, Outcome, Step, Trajectory, overlong_text

FORMAT = 1
MANIFEST = "demo.json"
MAX_MANIFEST_BYTES = 5_000_000
MAX_DEMO_BYTES = 2_000_000_000
MAX_STEPS = 2_000


class _SavedStep(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    hierarchy: str
    screenshot: str | None = None
    action: Action


class _Manifest(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Annotated[int, Field(ge=1, le=FORMAT)]
    goal: Annotated[str, Field(min_length=1, max_length=MAX_GOAL)]
    outcome: Outcome
    now: datetime | None = None
    fixed: tuple[Annotated[str, Field(min_length=1)], ...] = ()
    steps: Annotated[list[_SavedStep], Field(max_length=MAX_STEPS)]

    @field_validator("goal")
    @classmethod
    def _says_something(cls, goal: str) -> str:
        if not goal.strip():
            raise ValueError("is empty. Say what the demo does")
        return goal

    @field_validator("now")
    @classmethod
    def _wall_clock(cls, now: datetime | None) -> datetime | None:
        return now and now.replace(tzinfo=None)


def load_demo(folder: str | Path) -> Trajectory:
    folder = Path(folder)
    if folder.name == MANIFEST and folder.is_file():
        folder = folder.parent
    manifest = _read_manifest(folder)
    if problem := overlong_text(saved.action for saved in manifest.steps):
        raise InputError(f"{folder / MANIFEST}: {problem}.")
    steps, size = [], 0
    for saved in manifest.steps:
        picture = _inside(folder, saved.screenshot) if saved.screenshot else None
        screen = load_screen(_inside(folder, saved.hierarchy), picture)
        size += len(screen.hierarchy) + len(screen.screenshot or b"")
        if size > MAX_DEMO_BYTES:
            raise InputError(f"{folder} is larger than the limit of {MAX_DEMO_BYTES / 1e9:g} GB.")
        steps.append(Step(screen, saved.action))
    return Trajectory(manifest.goal, tuple(steps), manifest.outcome, manifest.now, manifest.fixed)


def save_demo(trajectory: Trajectory, folder: str | Path) -> None:
    writer = DemoWriter(folder, trajectory.goal, trajectory.now)
    writer.revise(trajectory.goal, trajectory.steps, trajectory.fixed)
    writer.finish(trajectory.outcome)


class DemoWriter:
    """Keeps a folder loadable after every change. It is `unverified` until it is finished.

    A demo that is already in the folder is never written over.
    """

    def __init__(self, folder: str | Path, goal: str, now: datetime | None = None) -> None:
        self.folder = Path(folder)
        if (self.folder / MANIFEST).exists():
            raise InputError(f"{self.folder} already holds a demo. Choose another folder.")
        if not goal.strip():
            raise InputError("A demo needs a goal that says what it does.")
        self._goal, self._now = goal, now
        self._fixed: tuple[str, ...] = ()
        self._outcome: Outcome = "unverified"
        self._steps: list[tuple[Step, _SavedStep]] = []
        self._stems = (f"{number:02}" for number in itertools.count())
        with self._saving():
            self.folder.mkdir(parents=True, exist_ok=True)

    @property
    def trajectory(self) -> Trajectory:
        steps = tuple(step for step, _ in self._steps)
        return Trajectory(self._goal, steps, self._outcome, self._now, self._fixed)

    def append(self, step: Step) -> None:
        self._check_length(len(self._steps) + 1)
        with self._saving():
            self._steps.append(self._written(step))

    def remove(self, index: int) -> None:
        """Take out a step, counted from 0, and delete its files."""
        steps = list(self.trajectory.steps)
        del steps[index]
        self.revise(self._goal, steps, self._fixed)

    def revise(self, goal: str, steps: Sequence[Step], fixed: tuple[str, ...]) -> None:
        """Make the folder hold these, all at once. Only the steps that differ are written."""
        self._check_length(len(steps))
        was = self._goal, self._fixed, self._steps
        held = [_content(step) for step, _ in self._steps]
        if (goal, fixed, list(map(_content, steps))) == (self._goal, self._fixed, held):
            return
        spare, new = dict(zip(held, self._steps, strict=True)), []
        try:
            with self._saving():
                for step in steps:
                    key = _content(step)
                    new.append(spare.pop(key) if key in spare else self._written(step))
                self._goal, self._fixed, self._steps = goal, fixed, new
        except Fault:
            self._goal, self._fixed, self._steps = was
            raise
        finally:
            kept = {saved.hierarchy for _, saved in self._steps}
            for _, saved in (*was[2], *new):
                files = () if saved.hierarchy in kept else (saved.hierarchy, saved.screenshot)
                for name in filter(None, files):
                    (self.folder / name).unlink(missing_ok=True)

    def finish(self, outcome: Outcome) -> Trajectory:
        with self._saving():
            self._outcome = outcome
        return self.trajectory

    @staticmethod
    def _check_length(steps: int) -> None:
        if steps > MAX_STEPS:
            raise InputError(f"A demo holds at most {MAX_STEPS} steps. Record shorter tasks.")

    def _written(self, step: Step) -> tuple[Step, _SavedStep]:
        stem = next(stem for stem in self._stems if not any(self.folder.glob(f"{stem}.*")))
        hierarchy, screenshot = f"{stem}.xml", None
        (self.folder / hierarchy).write_bytes(step.screen.hierarchy.encode(errors="replace"))
        if picture := step.screen.screenshot:
            screenshot = stem + picture_suffix(picture)
            (self.folder / screenshot).write_bytes(picture)
        return step, _SavedStep(hierarchy=hierarchy, screenshot=screenshot, action=step.action)

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
            manifest = _Manifest(
                format=FORMAT,
                goal=self._goal,
                outcome=self._outcome,
                now=self._now,
                fixed=self._fixed,
                steps=[saved for _, saved in self._steps],
            )
            text = manifest.model_dump_json(indent=1, exclude_defaults=True)
            replace_file(self.folder / MANIFEST, f"{text}\n".encode())
        except OSError as error:
            raise Fault(f"Cannot save the demo in {self.folder}: {error.strerror}.") from error


def _content(step: Step) -> tuple[Action, str, bytes | None]:
    """Equal screens may still differ in their keys and their pictures."""
    return step.action, step.screen.hierarchy, step.screen.screenshot


def _read_manifest(folder: Path) -> _Manifest:
    path = folder / MANIFEST
    if not path.exists():
        raise InputError(f"{folder} is not a demo folder: it has no {MANIFEST}.")
    try:
        content = json.loads(read_text(_inside(folder, MANIFEST), MAX_MANIFEST_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from error
    refuse_newer(content, FORMAT, path)
    try:
        return _Manifest.model_validate(content)
    except ValidationError as error:
        raise explain(error, _Manifest, path) from error


def _inside(folder: Path, name: str) -> Path:
    """The file that a manifest names. Neither `..` nor a link may lead out of the folder."""
    path = folder / name.replace("\\", "/")
    try:
        inside = path.resolve().is_relative_to(folder.resolve())
    except (OSError, ValueError, RuntimeError):
        inside = False
    if not inside:
        raise InputError(f"{folder / MANIFEST} names {name!r}, which is not inside its folder.")
    return path
