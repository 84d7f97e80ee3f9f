"""Demonstrate tasks and try them from memory, on several phones at once, with no model."""

import multiprocessing
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from magnet.device import Device
from magnet.device.demo import load_demo, save_demo
from magnet.memory import Memory
from magnet.policies.learning import learn_trajectory
from magnet.runner.episode.event_log import EventLog
from magnet.runner.episode.events import EpisodeLog, Job, read_log
from magnet.runner.episode.limits import Budget
from magnet.runner.episode.loop import Episode, User
from magnet.runner.episode.policies import TieredPolicies
from magnet.runner.phones import BROWSER, SIM, open_phone
from magnet.runner.settings import Settings
from magnet.tasks.protocol import Suite
from magnet.tasks.scripted import demonstrate, scripted_tasks
from magnet.tasks.suites import needs_browser, open_suite

Instance = tuple[str, int]
"""A task's name and a seed."""


@dataclass(frozen=True)
class Trial:
    """`wrong`: the task ended and its judge disagreed, or a miss changed what the task watches."""

    task: str
    seed: int
    goal: str
    outcome: str
    reason: str
    idle: bool
    wrong: bool


@contextmanager
def opened(
    suite: str, drift: str | None = None, delays: str | None = None
) -> Iterator[tuple[Suite, Device]]:
    with open_phone(BROWSER if needs_browser(suite) else SIM, drift, delays=delays) as device:
        yield open_suite(suite, device), device


def task_names(suite_name: str) -> tuple[list[str], list[str]]:
    """All that can run, and those that have a scripted demonstration."""
    with opened(suite_name) as (suite, _):
        return list(suite.tasks), scripted_tasks(suite)


def in_parallel(work: Callable[..., list], calls: Sequence[tuple], jobs: int) -> list:
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
        return [each for done in [pool.submit(work, *c) for c in calls] for each in done.result()]


def teach(suite: str, instances: list[Instance], folder: Path, jobs: int) -> Path:
    """One memory from scripted demonstrations. Those already in `folder` are used again."""
    demos = [folder / "demos" / f"{task}-{seed}" for task, seed in instances]
    missing = [(i, demo) for i, demo in zip(instances, demos, strict=True) if not demo.exists()]
    shares = [(suite, missing[n::jobs]) for n in range(min(jobs, len(missing)))]
    in_parallel(_demonstrate, shares, jobs)
    with Memory(folder / "memory") as memory:
        for demo in demos:
            trajectory = load_demo(demo)
            if trajectory.outcome == "passed":
                learn_trajectory(memory, demo.name, trajectory, (), "checked")
    return folder / "memory"


def attempt(
    suite: str,
    instances: list[Instance],
    memory: Path,
    folder: Path,
    jobs: int,
    drift: str | None = None,
    delays: str | None = None,
) -> list[Trial]:
    shares = [(suite, instances[n::jobs], memory, folder, drift, delays) for n in range(jobs)]
    trials = in_parallel(_attempt, [share for share in shares if share[1]], jobs)
    return sorted(trials, key=lambda trial: (trial.task, trial.seed))


def trial_of(log: EpisodeLog) -> Trial:
    ending, job = log.finished, log.started.job
    declared = ending.outcome == "failed" and ending.score is not None
    return Trial(
        task=job.task,
        seed=job.seed or 0,
        goal=log.briefed.goal if log.briefed else "",
        outcome=ending.outcome,
        reason=ending.reason.partition(". Show the task")[0],
        idle=bool(log.briefed and log.briefed.idle_score == 1),
        wrong=declared or bool(ending.changes),
    )


def _demonstrate(suite_name: str, wanted: list[tuple[Instance, Path]]) -> list:
    with opened(suite_name) as (suite, device):
        for (task, seed), folder in wanted:
            save_demo(demonstrate(suite, task, seed, device), folder)
    return []


def _attempt(
    suite_name: str,
    instances: list[Instance],
    memory_folder: Path,
    folder: Path,
    drift: str | None,
    delays: str | None,
) -> list[Trial]:
    trials = []
    with opened(suite_name, drift, delays) as (suite, device), Memory(memory_folder) as memory:
        policies = TieredPolicies(Settings(), None, memory, memory.snapshot())
        for name, seed in instances:
            task, job = suite.tasks[name](seed), Job(name=f"{name}-{seed}", task=name, seed=seed)
            event_log = EventLog(folder / job.name, job, device.info, None)
            Episode(task, device, policies, event_log, Budget(), User()).run()
            trial = trial_of(read_log(folder / job.name))
            if trial.outcome != "passed" and "No verified workflow" not in trial.reason:
                tell(trial, drift or delays)
            trials.append(trial)
    return trials


def tell(trial: Trial, drift: str | None) -> None:
    """Say why a trial missed, as the benchmark goes."""
    words = ("WRONG" * trial.wrong, drift, f"{trial.task}-{trial.seed}:", trial.reason)
    print(*filter(None, words), file=sys.stderr)
