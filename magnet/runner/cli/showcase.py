"""The story that `magnet demo` tells: learn, repeat with new values, survive a redesign.

Run again on the same folder, it moves the earlier demo to `earlier/`. It refuses a folder whose
`memory` it did not make.
"""

from functools import partial
from itertools import count
from pathlib import Path

from magnet.device import Device, InputError
from magnet.memory import Memory
from magnet.runner import phones
from magnet.runner.reports import Summary, write_reports
from magnet.runner.reports.console import progress
from magnet.runner.runs.folder import MADE, default_path, exclusively
from magnet.runner.runs.plan import RunRequest
from magnet.runner.settings import Settings
from magnet.runner.sweeps.schedule import begin, iterate
from magnet.runner.sweeps.worker import Worker
from magnet.runner.terminal import console, printable
from magnet.tasks.suites import open_suite

SUITE, DRIFT, ITERATIONS = "starter", "appearance:1", 3
_REPEATED = 3  # Tasks to run again in each iteration; every task is demonstrated.
_MARK = ".magnet-demo"
_OURS = ("memory", "demos", *MADE)


def showcase(out: Path | None) -> Summary:
    path = out.expanduser().absolute() if out else default_path(RunRequest(command="demo"))
    say = console().print
    with exclusively(path):
        _make_room(path)
        say("The phone is simulated and driven through real adb. No model is used.\n")
        with phones.open_phone(phones.SIM) as device:
            say("Recording each task once, from scripted touches on the glass", style="bold")
            tasks = _seed(path, device)
            request = RunRequest(
                command="demo",
                suite=SUITE,
                tasks=tuple(tasks[:: max(1, len(tasks) // _REPEATED)][:_REPEATED]),
                seed=1,
                iterations=ITERATIONS,
                settings=Settings(memory=path / "memory"),
            )
            worker = Worker(request, device)
            run = begin(path, request, worker.offer)
            title = "Iteration 0: some of the same tasks with new values, from memory"
            iterate(run, 0, worker, None, partial(progress, title))

        say(f"\nThe apps are redesigned ({DRIFT}): new theme, icons, ids, wording and positions.")
        with phones.open_phone(phones.SIM, DRIFT) as device:
            worker = Worker(request, device, drift=DRIFT)
            for iteration in run.plan.iterations[1:]:
                iterate(run, iteration, worker, None, partial(progress, f"Iteration {iteration}"))
        say(
            "\nBelow, old memory is the share of what was used that the demonstrations gave. "
            "Workflows (procedural) stay; the variants of targets (stationary) give way to repairs."
        )
        return write_reports(run)


def _seed(path: Path, device: Device) -> list[str]:
    from magnet.runner.recording.review import keep
    from magnet.runner.recording.scripted import record_scripted

    suite = open_suite(SUITE, device)
    tasks = suite.select(None)
    with Memory(path / "memory") as memory:
        for number, task in enumerate(tasks, 1):
            shown = record_scripted(suite, task, 0, device, path / "demos" / task)
            keep(shown, memory, "checked")
            place = f"{number:>{len(str(len(tasks)))}}/{len(tasks)}"
            console().print(printable(f"  {place} {shown.goal} ({len(shown.steps)} steps)"))
    return tasks


def _make_room(path: Path) -> None:
    """An earlier demo is set aside and never deleted: its memory may have been used since."""
    found = [name for name in _OURS if (path / name).exists()]
    if found and not (path / _MARK).exists():
        raise InputError(
            f"{path / found[0]} was not made by `magnet demo`, and is left alone. "
            "Name another --out."
        )
    (path / _MARK).touch()
    if found:
        remarks = (path / "earlier" / str(number) for number in count(1))
        aside = next(aside for aside in remarks if not aside.exists())
        aside.mkdir(parents=True)
        for name in found:
            (path / name).rename(aside / name)
        console().print(f"The earlier demo was moved to {aside}")
