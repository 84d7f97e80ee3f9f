"""The continual-learning experiment: a new memory, seeded from demos, evolves on another suite.

By default it seeds four scripted demonstrations of `starter`, redesigns the apps, and poses six
tasks, of which three are of the kinds that were shown. With no model, nothing can learn the others.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path

from magnet.device import Fault, InputError
from magnet.device.demo import save_demo
from magnet.memory import Memory
from magnet.runner import phones
from magnet.runner.datasets.importing import import_paths
from magnet.runner.episode.policies import Models
from magnet.runner.reports import Summary
from magnet.runner.reports.words import Table
from magnet.runner.runs.folder import PLAN, RunFolder, exclusively
from magnet.runner.runs.plan import RunRequest
from magnet.runner.settings import Settings
from magnet.runner.sweeps.launch import run_sweep
from magnet.runner.terminal import console, printable
from magnet.tasks.scripted import demonstrate
from magnet.tasks.suites import STARTER, check_suite, open_suite

ERRANDS = STARTER.with_name("errands.yaml")
SHOWN = ("add_contact", "wifi_off", "bluetooth_on", "create_note")
DRIFT = "appearance:1"
_SEEDS = ".seeded-from"


def run_continual(
    request: RunRequest, settings: Settings, demos: Sequence[Path], path: Path
) -> Summary:
    """With no suite it is the small one, and with no `demos` some of starter's are scripted."""
    if not request.suite:
        request = request.model_copy(update={"suite": str(ERRANDS)})
        small = {"drift": settings.drift or DRIFT, "device": settings.device or (phones.SIM,)}
        settings = settings.model_copy(update=small)
    check_suite(request.suite)
    Models.open(settings)
    assert settings.memory
    with exclusively(path):
        if (path / PLAN).exists():
            _check_seeds(path, demos)
        else:
            RunFolder.find(path, request)
            if not settings.memory.exists():
                (path / _SEEDS).write_text(_sources(demos), "utf-8")
            _check_seeds(path, demos)
            with Memory(settings.memory) as memory:
                import_paths(memory, demos or _scripted(path / "demos"))
                stats = memory.stats()
            console().print(f"Seeded {stats.workflows} workflows and {stats.targets} targets.")
    return run_sweep(request, settings, path, None, yes=False)


def by_origin(summary: Summary) -> Table | None:
    """The tasks that the seeds could do apart from the rest, which only learning can win."""
    first = (episode for episode in summary.episodes if episode.iteration == 0)
    seeded = {episode.task for episode in first if episode.workflows_by}
    if not seeded or seeded == {episode.task for episode in summary.episodes}:
        return None

    def cells(iteration: int, is_seeded: bool) -> tuple[str, ...]:
        found = [
            episode
            for episode in summary.episodes
            if episode.iteration == iteration and (episode.task in seeded) == is_seeded
        ]
        passed = sum(episode.outcome == "passed" for episode in found)
        return f"{passed}/{len(found)}", str(sum(episode.model_calls for episode in found))

    numbers = (figures.iteration for figures in summary.iterations)
    return Table(
        ("Iteration", "Seeded tasks passed", "Calls", "New tasks passed", "Calls"),
        [(str(number), *cells(number, True), *cells(number, False)) for number in numbers],
    )


def _check_seeds(path: Path, demos: Sequence[Path]) -> None:
    """Old-memory usage means nothing unless these demos are all that memory began with."""
    if not (path / _SEEDS).exists() or (path / _SEEDS).read_text("utf-8") != _sources(demos):
        raise InputError(f"{path} was not seeded from these demos. Name another --out.")


def _sources(demos: Sequence[Path]) -> str:
    return "\n".join(str(demo.expanduser().resolve()) for demo in demos)


def _scripted(folder: Path) -> list[Path]:
    console().print("Scripted demonstrations of starter, before the redesign", style="bold")
    with phones.open_phone(phones.SIM) as device:
        suite = open_suite("starter", device)
        for task in (task for task in SHOWN if not (folder / task).exists()):
            shown = demonstrate(suite, task, 0, device)
            if shown.outcome != "passed":
                raise Fault(f"The scripted demonstration of {task} ended as {shown.outcome}.")
            draft = folder / f".{task}.part"
            shutil.rmtree(draft, ignore_errors=True)
            save_demo(shown, draft)
            draft.rename(folder / task)
            console().print(printable(f"  {shown.goal}"))
    return [folder / task for task in SHOWN]
