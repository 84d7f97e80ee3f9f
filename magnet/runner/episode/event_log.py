"""Write an episode's folder as it goes: the event log, and a demo that holds each step's screen."""

import shutil
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from magnet.device import Action, DeviceInfo, Screen, Step
from magnet.device.demo import DemoWriter
from magnet.device.formats.pictures import picture_suffix
from magnet.runner.episode.events import Briefed, Event, Finished, Job, Reached, Started, append

Watch = Callable[[Event], None]


class EventLog:
    """Replaces whatever an attempt that was cut short left in `folder`."""

    def __init__(
        self,
        folder: Path,
        job: Job,
        device: DeviceInfo,
        model: str | None,
        watch: Watch | None = None,
        *,
        drift: str | None = None,
        again: str | None = None,
    ) -> None:
        self.folder, self._watch = folder, watch
        self._demo: DemoWriter | None = None
        self._screen: Screen | None = None
        self._picture: str | None = None
        if folder.exists() and any(folder.iterdir()):
            shutil.rmtree(folder)
        folder.mkdir(parents=True, exist_ok=True)
        now = datetime.now(UTC)
        self.write(Started(job=job, device=device, model=model, at=now, drift=drift, again=again))

    def write(self, event: Event) -> None:
        append(self.folder, event)
        if self._watch:
            self._watch(event)

    def begin(self, briefed: Briefed, now: datetime) -> None:
        if briefed.goal:
            self._demo = DemoWriter(self.folder / briefed.demo, briefed.goal, now)
        self.write(briefed)

    def saw(self, screen: Screen) -> None:
        self._screen, self._picture = screen, None

    def keep(self, screen: Screen, action: Action | None) -> str | None:
        """Save a step before it is sent, or a screen that got none. Returns the picture's name."""
        if self._demo and action:
            first = self._demo.folder / f"{len(self._demo.trajectory.steps):02}"
            stem = first.relative_to(self.folder).as_posix()
            self._demo.append(Step(screen, action))
        else:
            stem = "last"
            (self.folder / "last.xml").write_bytes(screen.hierarchy.encode(errors="replace"))
        self._screen = None
        self._picture = stem + picture_suffix(screen.screenshot) if screen.screenshot else None
        if self._picture and screen.screenshot and stem == "last":
            (self.folder / self._picture).write_bytes(screen.screenshot)
        return self._picture

    def reach(self, ending: Finished) -> None:
        """Close a goal that is not the task's last."""
        self._close_demo(ending)
        self.write(Reached(outcome=ending.outcome, reason=ending.reason, lesson=ending.lesson))

    def finish(self, finished: Finished) -> Finished:
        if self._screen:
            self.keep(self._screen, None)
        self._close_demo(finished)
        finished = finished.model_copy(update={"screenshot": self._picture})
        self.write(finished)
        return finished

    def _close_demo(self, ending: Finished) -> None:
        """A pass that verified nothing is saved as an unverified demo, so importing it is safe."""
        demo, self._demo = self._demo, None
        if demo:
            earned = ending.outcome != "passed" or ending.lesson is not None
            demo.finish(ending.outcome if earned else "unverified")
