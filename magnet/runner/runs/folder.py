"""A run's folder: run.json, one folder for each episode, and the reports derived from them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError

from magnet.device import Fault, InputError
from magnet.device.formats.files import replace_file
from magnet.runner.episode.events import EpisodeLog, Job, read_log
from magnet.runner.runs.plan import RunPlan, RunRequest, differences, new_id, slug
from magnet.runner.settings import data_folder

PLAN, EPISODES, COPIES, LOCKS = "run.json", "episodes", ".memory", ".locks"
REPORT, PATCHES, SUMMARY = "report.html", "report-patches", "summary.json"
MADE = (PLAN, EPISODES, COPIES, SUMMARY, "summary.md", "junit.xml", REPORT, PATCHES)


@dataclass(frozen=True)
class RunFolder:
    path: Path
    plan: RunPlan

    @classmethod
    def open(cls, path: Path) -> RunFolder:
        try:
            return cls(path, RunPlan.model_validate_json((path / PLAN).read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            raise InputError(
                f"{path} is not a run: it has no {PLAN}. Name the --out folder of a run or sweep."
            ) from None
        except ValidationError:
            raise InputError(
                f"{path / PLAN} is damaged, or not from this version of magnet. "
                "Name another folder."
            ) from None

    @classmethod
    def find(cls, path: Path, request: RunRequest) -> RunFolder | None:
        """The run to go on with, or None where a new one may be made. Refuses all else."""
        if not (path / PLAN).exists():
            if taken := [name for name in MADE if (path / name).exists()]:
                raise InputError(
                    f"{path} is not a run, and its {taken[0]} would be overwritten. "
                    "Name another --out."
                )
            return None
        run = cls.open(path)
        if (command := run.plan.request.command) != request.command:
            raise InputError(f"{path} holds the output of `magnet {command}`. Name another --out.")
        run.refuse(differences(run.plan.request, request))
        return run

    @classmethod
    def create(cls, path: Path, plan: RunPlan) -> RunFolder:
        path.mkdir(parents=True, exist_ok=True)
        replace_file(path / PLAN, plan.model_dump_json(indent=2).encode())
        return cls(path, plan)

    def refuse(self, changes: list[str]) -> None:
        if changes:
            raise InputError(
                f"{self.path} holds a run with another configuration: {'; '.join(changes)}. "
                "Repeat its command to resume it, or name another --out."
            )

    def episode(self, job: Job) -> Path:
        return self.path / EPISODES / job.name

    def add_job(self, job: Job) -> Job:
        """Named as the next one, in a run that has no suite."""
        jobs = (job.model_copy(update={"name": f"{number:04}"}) for number in count(1))
        return next(one for one in jobs if not self.episode(one).exists())

    def log(self, job: Job) -> EpisodeLog:
        if log := read_log(self.episode(job)):
            return log
        raise Fault(f"The log in {self.episode(job)} is gone. Run the same command again.")

    def logs(self, iteration: int) -> Iterator[EpisodeLog]:
        """The iteration's finished episodes, in the plan's order, read one at a time."""
        if self.plan.request.command == "run":
            folders = sorted((self.path / EPISODES).glob("*/"))
        else:
            folders = [self.episode(job) for job in self.plan.jobs(iteration)]
        return filter(None, map(read_log, folders))

    def is_finished(self) -> bool:
        last = self.plan.iterations[-1]
        learns = self.plan.request.settings.learn
        done = sum(1 for log in self.logs(last) if log.learned or not learns)
        return done == len(self.plan.jobs(last))

    def is_reported(self) -> bool:
        """Whether it is finished, and the command that finished it lived to write its reports."""
        with suppress(OSError, ValueError, KeyError):
            return self.is_finished() and bool(
                json.loads((self.path / SUMMARY).read_bytes())["complete"]
            )
        return False


class FinishedAlready(InputError):
    """Repeating it would run nothing, and old results must not pass for new ones."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is finished already, so nothing was run. Name another --out to run again, "
            "or use `magnet report` to see its results or put them to a gate."
        )


def runs_in(paths: Iterable[Path]) -> list[RunFolder]:
    """Each path is a run, or a folder of runs. One that is named twice comes once."""
    folders = []
    for path in (path.expanduser().resolve() for path in paths):
        inside = [] if (path / PLAN).exists() else sorted(path.glob(f"*/{PLAN}"))
        folders += [plan.parent for plan in inside] or [path]
    return [RunFolder.open(folder) for folder in dict.fromkeys(folders)]


def default_path(request: RunRequest, resumes: bool = True) -> Path:
    """Where an unfinished run of this request lies, or else a new folder."""
    runs = data_folder() / "runs"
    name = "-".join([request.command, *([slug(Path(request.suite).stem)] if request.suite else [])])
    earlier = runs.glob(f"{name}-[0-9]*") if request.suite and resumes else []
    for path in sorted(earlier, reverse=True):
        with suppress(InputError):
            if run := RunFolder.find(path, request):
                if run.is_finished():
                    break
                return path
    return runs / f"{name}-{new_id()}"


@contextmanager
def exclusively(path: Path) -> Iterator[None]:
    """Keep other commands out of a folder. The system lifts the lock if this process is killed."""
    if path.is_file():
        raise InputError(f"{path} is a file. Name a folder with --out.")
    path.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path / LOCKS / "run")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(
            f"Another magnet is working in {path}. Wait for it, or name another --out."
        ) from None
    try:
        yield
    finally:
        lock.release()
