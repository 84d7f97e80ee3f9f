"""What grows with use: a sweep's process, and a memory that learns one task again and again."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import datetime
from pathlib import Path
from threading import Event, Thread

import psutil
from speed_rig import Measured, Rig, resident_mb
from trials import in_parallel

from magnet.device import Action, DeviceInfo, Screen
from magnet.memory import Memory
from magnet.policies.learning import learn_trajectory
from magnet.runner.reports import write_reports
from magnet.runner.runs.plan import RunRequest, new_id
from magnet.runner.settings import Settings
from magnet.runner.sweeps.schedule import begin, iterate
from magnet.runner.sweeps.worker import Worker
from tests.policies.toy import NOW, Form, Hand, Shelf

FEW, MANY = 100, 1000
SUITE = """
name: notes
params: {code: {pattern: "N########"}}
tasks:
  note:
    goal: Note {code}
    checks: [{shell: cat saved, equals: "{code}"}]
"""


class StandIn:
    """A device in this process, with one form."""

    info = DeviceInfo("stand-in", "Stand-in", "simulated")

    def __init__(self) -> None:
        self._app = Form("Note")

    def observe(self) -> Screen:
        return self._app.screen()

    def act(self, action: Action) -> None:
        if action.action_type == "navigate_home":
            self._app = Form("Note")
        else:
            self._app.act(action)

    def shell(self, command: str) -> str:
        """Every command succeeds. Tasks end theirs with an `echo` of the status."""
        output = "".join(note for (note,) in self._app.saved) if "cat saved" in command else ""
        return output + command.rpartition("echo ")[2].replace("$?", "0")

    def now(self) -> datetime:
        return NOW

    def apps(self) -> tuple[str, ...]:
        return (Form.name,)


def sweep_growth(rig: Rig) -> Measured:
    """Further megabytes at the peak of a process that is a sweep's worker, parent and reporter."""
    (few,), (many,) = (in_parallel(_sweep, [(rig.new_folder(), n)], 1) for n in (FEW, MANY))
    return many - few, {f"peak_mb_of_{FEW}_episodes": few, f"peak_mb_of_{MANY}_episodes": many}


def _sweep(folder: Path, episodes: int) -> list[int]:
    suite, settings = folder / "suite.yaml", Settings(memory=folder / "memory")
    suite.write_text(SUITE)
    with Memory(settings.memory) as memory:
        Hand(Form("Note")).tap("New record").type("Note", "N1").tap("Save").teach(memory, "Note N1")
    request = RunRequest(command="sweep", suite=str(suite), repeats=episodes, settings=settings)
    worker = Worker(request, StandIn())
    with _watching_memory() as samples:
        run = begin(folder / "run", request, worker.offer)
        iterate(run, 0, worker, None, lambda *_: nullcontext(lambda _: None))
        summary = write_reports(run)
    if summary.success_rate != 1:
        raise RuntimeError(f"The sweep did not pass: {summary.episodes[0].reason}")
    return [max(samples)]


@contextmanager
def _watching_memory() -> Iterator[set[int]]:
    samples, done = set(), Event()

    def watch() -> None:
        while not done.wait(0.01):
            samples.add(resident_mb(psutil.Process()))

    Thread(target=watch, daemon=True).start()
    yield samples
    done.set()


def store_growth(rig: Rig) -> Measured:
    """Entries that one task adds after its 100th lesson, each with other values and other rows."""
    with Memory(rig.new_folder()) as memory:
        for lesson in range(MANY):
            if lesson == FEW:
                before = memory.stats()
            names = [f"item{lesson}x{row}" for row in range(4)]
            hand = Hand(Shelf(*names)).tap("bin", lesson % 4).tap("OK")
            origin = f"{rig.folder / 'episodes' / str(lesson)} (run {new_id()})"
            learn_trajectory(
                memory, origin, hand.trajectory(f"Remove {names[lesson % 4]}"), (), "checked"
            )
        after = memory.stats()
    kinds = ("workflows", "targets", "variants", "transitions", "repairs")
    return sum(getattr(after, kind) - getattr(before, kind) for kind in kinds), {
        "lessons": MANY,
        "bytes_a_lesson": (after.size_bytes - before.size_bytes) // (MANY - FEW),
    }
