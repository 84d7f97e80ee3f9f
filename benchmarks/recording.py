"""Record every starter task through raw touches, then replay it with new values and no model.

The touches are scripted: 300 ms apart, key by key, with one corrected typo in each task that types.
`--tree-ms` and `--picture-ms` slow the recorder's reading down, as a real phone would. They add
only waiting, whereas overlapping dumps on a real phone may also slow each other.

A dump does not say at which moment it looked, so the recorder has to work that out. `--moment` sets
how far into a slow dump the phone looks; try 0.1, 0.3, 0.5, 0.7 and 0.9. A bad recording that the
review gave no warning about is the fault to look for.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil
from trials import opened

from magnet.device.android import AndroidDevice
from magnet.memory import Memory
from magnet.runner.episode.event_log import EventLog
from magnet.runner.episode.events import Job
from magnet.runner.episode.limits import Budget
from magnet.runner.episode.loop import Episode, User
from magnet.runner.episode.policies import TieredPolicies
from magnet.runner.recording import review, touch
from magnet.runner.recording.screen_history import ScreenHistory
from magnet.runner.recording.scripted import record_scripted
from magnet.runner.settings import Settings

GAP = 0.3
ROTATIONS = {"portrait": 0, "landscape": 1}


class SlowReading:
    """Answers late, with what was true `moment` of the way through the wait."""

    def __init__(self, device: AndroidDevice, options: argparse.Namespace) -> None:
        self._device, self._options = device, options
        self.locked = device.locked

    def glance(self, picture: bool):
        return self._late(lambda: self._device.glance(picture), self._options.tree_ms)

    def picture(self):
        return self._late(self._device.picture, self._options.picture_ms)

    def _late(self, read, milliseconds: int):
        time.sleep(milliseconds / 1000 * self._options.moment)
        result = read()
        time.sleep(milliseconds / 1000 * (1 - self._options.moment))
        return result


def measure(rotation: int, options: argparse.Namespace, folder: Path) -> dict:
    gaps, misses, doubted, steps, pictured = [], [], [], 0, 0
    with opened("starter") as (suite, device), Memory(folder / "memory") as memory:
        device.shell(f"settings put system user_rotation {rotation}")
        tasks = suite.select(options.tasks.split(",") if options.tasks else None)
        for task in tasks:
            recording = record_scripted(suite, task, 0, device, folder / "demos" / task, GAP, gaps)
            if any(step.screen.rotation != rotation for step in recording.steps):
                raise SystemExit(f"{task} turned the screen.")
            review.keep(recording, memory)
            steps += len(recording.steps)
            pictured += sum(step.screen.screenshot is not None for step in recording.steps)
            doubted += [task] if review.doubted(recording) else []
        policies = TieredPolicies(Settings(), None, memory, memory.snapshot())
        replays = [(task, seed) for task in tasks for seed in range(1, options.seeds + 1)]
        for task, seed in replays:
            job = Job(name=f"{task}-{seed}", task=task, seed=seed)
            event_log = EventLog(folder / "replays" / job.name, job, device.info, None)
            ending = Episode(
                suite.tasks[task](seed), device, policies, event_log, Budget(), User()
            ).run()
            if ending.outcome != "passed":
                misses.append(job.name)
                print(f"{job.name}: {ending.outcome}: {ending.reason}", file=sys.stderr)
    return {
        "load": round(psutil.getloadavg()[0], 1),
        "tasks": len(tasks),
        "touches": len(gaps) + len(tasks),
        "median_gap_ms": round(statistics.median(gaps) * 1000),
        "steps": steps,
        "steps_with_picture": pictured,
        "warned_of": doubted,
        "replays": len(replays),
        "passed": len(replays) - len(misses),
        "missed": misses,
        "bad_and_not_warned_of": sorted({name.rpartition("-")[0] for name in misses} - {*doubted}),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", help="names, joined by commas (default: all)")
    parser.add_argument("--seeds", type=int, default=3, help="replays of each task")
    parser.add_argument("--only", choices=ROTATIONS)
    parser.add_argument("--tree-ms", type=int, default=0)
    parser.add_argument("--picture-ms", type=int, default=0)
    parser.add_argument("--moment", type=float, default=0.5, help="when in a slow read it looks")
    parser.add_argument("--out", type=Path, help="keep the demos and replays here")
    options = parser.parse_args()
    touch.ScreenHistory = lambda device, failed: ScreenHistory(SlowReading(device, options), failed)
    with tempfile.TemporaryDirectory() as scratch:
        results = {
            name: measure(rotation, options, (options.out or Path(scratch)) / name)
            for name, rotation in ROTATIONS.items()
            if options.only in (None, name)
        }
    print(json.dumps({"device": "Simulated phone", "model": None, **results}))


if __name__ == "__main__":
    main()
