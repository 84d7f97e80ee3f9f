"""Record a suite's scripted demonstration through the touch panel, as a person's would be."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from magnet.device import Device, Fault
from magnet.device.android import AndroidDevice
from magnet.runner.recording.recording import Recording
from magnet.runner.recording.touch import TouchRecorder
from magnet.tasks.protocol import Suite
from magnet.tasks.scripted import demonstrate
from magnet.tasks.scripted.fingers import Fingers


def record_scripted(
    suite: Suite,
    task: str,
    seed: int,
    device: Device,
    folder: Path,
    gap: float | None = None,
    gaps: list[float] | None = None,
) -> Recording:
    """Touches come `gap` seconds apart, or else as soon as the recorder has seen each screen.

    `gaps` is given the times that really passed between them.
    """
    if not isinstance(device, AndroidDevice):
        raise Fault(f"{device.info.serial} has no touch panel.")
    made: list[Recording] = []

    @contextmanager
    def fingers(goal: str) -> Iterator[Fingers]:
        made.append(Recording(goal, device.now(), folder))
        with TouchRecorder(device, made[0]) as recorder:
            hand = Fingers(device, gap) if gap else Fingers(device, ready=recorder.screens.catch_up)
            yield hand
        if gaps is not None:
            gaps.extend(hand.gaps)

    outcome = demonstrate(suite, task, seed, device, fingers).outcome
    if outcome != "passed":
        raise Fault(f"The scripted demonstration of {task} ended as {outcome}.")
    return made[0]
