"""Write an episode's folder as it goes: the event log, and a demo that holds each step's screen."""

import shutil
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from magnet.device import Action, DeviceInfo, Screen, Step
from magnet.device.demo import DemoWriter
from magnet.device.formats.pictures import picture_suffix
from magnet.runner.episode.events import Briefed, Event, Finished, Job, Started, append

Watch = Callable[[Event], None]


class Journal:
    """Replaces whatever an attempt that was cut short left in `folder`."""

    def __init__(
        self,
        folder: Path,
        job: Job,
        device: DeviceInfo,
        model: str | None,
        watch: Watch | None = None,
    ) -> None:
        self._folder, self._watch = folder, watch
        self._demo: DemoWriter | None = None
        self._screen: Screen | None = None
        self._picture: str | None = None
        if folder.exists() and any(folder.iterdir()):
            shutil.rmtree(folder)
        folder.mkdir(parents=True, exist_ok=True)
        self.write(Started(job=job, device=device, model=model, at=datetime.now(UTC)))

    def write(self, event: Event) -> None:
        append(self._folder, event)
        if self._watch:
            self._watch(event)

    def begin(self, briefed: Briefed, now: datetime) -> None:
        self._demo = DemoWriter(self._folder, briefed.goal, now)
        self.write(briefed)

    def saw(self, screen: Screen) -> Screen:
        self._screen, self._picture = screen, None
        return screen

    def keep(self, screen: Screen, action: Action | None) -> str | None:
        """Save a step before it is sent, or a screen that got none. Returns the picture's name."""
        if self._demo and action:
            stem = f"{len(self._demo.trajectory.steps):02}"
            self._demo.append(Step(screen, action))
        else:
            stem = "last"
            (self._folder / "last.xml").write_bytes(screen.hierarchy.encode(errors="replace"))
        self._screen = None
        self._picture = stem + picture_suffix(screen.screenshot) if screen.screenshot else None
        if self._picture and screen.screenshot and stem == "last":
            (self._folder / self._picture).write_bytes(screen.screenshot)
        return self._picture

    def finish(self, finished: Finished) -> Finished:
        """A pass that verified nothing is saved as an unverified demo, so importing it is safe."""
        if self._screen:
            self.keep(self._screen, None)
        if self._demo:
            earned = finished.outcome != "passed" or finished.lesson is not None
            self._demo.finish(finished.outcome if earned else "unverified")
        finished = finished.model_copy(update={"screenshot": self._picture})
        self.write(finished)
        return finished
