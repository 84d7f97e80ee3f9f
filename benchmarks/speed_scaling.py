"""What grows with the length of a task, and with the size of a screen.

The screens are those of `speed_apps.py`. Each case runs in a fresh process, and each figure is
that of the worst shape. Times are the process's CPU time after a small warm-up, so that imports
do not flatter the ratio; the sandbox's worker is outside it. A case fails unless a workflow was
learned, or the task was done. All shapes were in view during development but `Table`, and
`ManySwitches` for `learn_growth`.

`step_growth_mb`: the kernel's peak of resident memory with 500 steps, less that with 10. Every
screenshot is another 1080x2400 JPEG. A run is `Agent.run` with a scripted policy and a check, so it
is learned in full and reported on. An import is that of `magnet memory import`, of the run's demo.

`learn_growth`: loading a demo and learning it into an empty memory, 500 steps against 50. The demos
have no pictures, whose cost for each step would hide whatever grows faster.

`page_growth`: 3,000 elements against 300, for learning a demo and for an episode that recalls it
with another value: parsing, the page, the decision, the gate and the log. The app's own time for
writing its dump is taken off. Each is the least of three tries, on screens that are parsed anew.
"""

import resource
import sys
from collections.abc import Callable
from pathlib import Path
from time import process_time

import speed_apps as apps
from speed_rig import Measured, Rig
from trials import in_parallel

from magnet import Agent
from magnet.device import Screen, Trajectory
from magnet.device.demo import MANIFEST, save_demo
from magnet.device.formats.hierarchy import parse_screen
from magnet.memory import Memory
from magnet.policies.protocol import Decision, Situation
from magnet.runner.datasets.importing import import_paths
from magnet.runner.episode.event_log import EventLog
from magnet.runner.episode.events import Job
from magnet.runner.episode.limits import Budget
from magnet.runner.episode.loop import Episode, User
from magnet.runner.episode.policies import TieredPolicies
from magnet.runner.settings import Settings

HEAVY = (apps.SameButton, apps.ManySwitches)
LONG = (apps.SameButton, apps.SameThreeSteps, apps.ManyFields, apps.ManySwitches)
LARGE = (apps.LongList, apps.Grid, apps.WebPage, apps.Form, apps.Table)
TRIES = 3


def step_growth_mb(rig: Rig) -> Measured:
    grown, peaks = {}, {}
    for shape in HEAVY:
        folders = {steps: rig.new_folder() for steps in (10, 500)}
        for kind, work in (("run", peak_of_run), ("import", peak_of_import)):
            few, many = (_apart(work, shape, n, folder) for n, folder in folders.items())
            key = f"{shape.__name__} {kind}"
            grown[key], peaks[f"{key} peak_mb"] = many - few, [few, many]
    return max(grown.values()), peaks


def learn_growth(rig: Rig) -> Measured:
    return _worst(
        {
            shape.__name__: [_apart(time_to_learn, shape, n, rig.new_folder()) for n in (50, 500)]
            for shape in LONG
        }
    )


def page_growth(rig: Rig) -> Measured:
    seconds = {}
    for shape in LARGE:
        few, many = (_apart(times_on_page, shape, n, rig.new_folder()) for n in (300, 3000))
        seconds |= {f"{shape.__name__} {kind}": [few[kind], many[kind]] for kind in few}
    return _worst(seconds)


def _apart(work: Callable[..., list], *arguments: object):
    return in_parallel(work, [arguments], 1)[0]


def _worst(seconds: dict[str, list[float]]) -> Measured:
    details = {
        key: {"seconds": [round(few, 3), round(many, 3)], "times": round(many / few, 1)}
        for key, (few, many) in seconds.items()
    }
    return max(many / few for few, many in seconds.values()), dict(details)


class Script:
    def __init__(self, app: apps.App) -> None:
        self._actions = app.script()

    def decide(self, situation: Situation) -> Decision:
        return Decision(next(self._actions, apps.DONE), "policy", "It is the script's next step.")


def peak_of_run(shape: type[apps.App], steps: int, folder: Path) -> list[int]:
    app = shape(steps, pictures=True)
    with Agent(app, memory=folder / "memory", policy=Script(app), max_steps=2 * steps) as agent:
        result = agent.run(app.goal, expect="Finished", out=folder / "run")
        if result.outcome != "passed" or not agent.memory.stats().workflows:
            raise RuntimeError(f"The run was not learned: {result.outcome}. {result.reason}")
    return [_peak_mb()]


def peak_of_import(shape: type[apps.App], steps: int, folder: Path) -> list[int]:
    _learn(next(folder.rglob(MANIFEST)).parent, folder / "imported")
    return [_peak_mb()]


def _peak_mb() -> int:
    """Linux lets `getrusage` inherit the parent's peak, and so is asked in another way."""
    if sys.platform == "linux":
        status = Path("/proc/self/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) >> 10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 20


def time_to_learn(shape: type[apps.App], steps: int, folder: Path) -> list[float]:
    _learn(_saved(shape(10), folder / "warm-up"), folder / "warm")
    return [_learn(_saved(shape(steps), folder / "demo"), folder / "memory")]


def times_on_page(shape: type[apps.Large], size: int, folder: Path) -> list[dict[str, float]]:
    _learn(_saved(shape(100), folder / "warm-up"), folder / "warm")
    _recall(shape(100, 3), folder / "warm", folder / "episode")
    demo, memories = _saved(shape(size), folder / "demo"), [folder / str(n) for n in range(TRIES)]
    learning = min(_learn(demo, memory) for memory in memories)
    step = min(_recall(shape(size, 20), memory, folder / "episode") for memory in memories)
    return [{"learning": learning, "step": step}]


def _saved(app: apps.App, folder: Path) -> Path:
    save_demo(Trajectory(app.goal, tuple(app.shown()), "passed", apps.NOW), folder)
    return folder


def _learn(demo: Path, folder: Path) -> float:
    with Memory(folder) as memory:
        began = process_time()
        (imported,) = import_paths(memory, [demo])
        seconds = process_time() - began
    if imported.result != "imported":
        raise RuntimeError(f"The demo was not learned: {imported.detail}")
    return seconds


def _recall(app: apps.Large, memory_folder: Path, folder: Path) -> float:
    """Seconds a step."""
    own: list[float] = []

    def observe() -> Screen:
        began = process_time()
        dump = app.dump()
        own.append(process_time() - began)
        return parse_screen(*dump)

    app.observe = observe
    with Memory(memory_folder) as memory:
        policies = TieredPolicies(Settings(), None, memory, memory.snapshot())
        began = process_time()
        log = EventLog(folder, Job(name="large", task=app.goal), app.info, None)
        finished = Episode(app.goal, app, policies, log, Budget(), User()).run()
        seconds = process_time() - began - sum(own)
    if finished.outcome != "unverified" or not app.at:
        raise RuntimeError(f"Recall did not do the task: {finished.reason}")
    return seconds / len(own)
