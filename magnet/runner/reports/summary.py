"""A run's figures: the contents of summary.json."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from pathlib import Path
from statistics import fmean
from typing import Self

from pydantic import Field

from magnet.device import Outcome
from magnet.device.protocol import Crash
from magnet.memory.record import Record
from magnet.memory.store.retention import Bank
from magnet.runner.episode.events import ATTEMPTS, EpisodeLog, Job, MemoryEffect
from magnet.runner.reports import findings
from magnet.runner.reports.commands import nearby, pasted, repeating
from magnet.runner.reports.findings import Attempt, Repaired
from magnet.runner.runs.folder import EPISODES, RunFolder

_Z = 1.96  # 95% confidence


class EpisodeResult(Record):
    """`folder` lies inside the run's folder. `steps` counts actions, declaring done included.

    `workflows_by` says whose workflows took its steps. `attempts` are the tries before this one,
    and an episode that passed after any is `flaky`. `logcat` and `videos` are paths like `folder`.
    `again` is the command that repeats it, and `approve` the one that accepts its repairs.
    It is true unless the episode failed, was stuck or ended in an error, so it can be asserted.
    """

    task: str
    goal: str | None
    seed: int | None
    iteration: int
    outcome: Outcome
    reason: str
    warning: str | None
    changes: tuple[str, ...]
    lesson: MemoryEffect | None
    learned: str | None
    answer: str | None
    score: float | None
    idle_score: float | None
    seen: bool
    steps: int
    decided_by: dict[str, int]
    repairs: int
    model_calls: int
    tokens: int
    cost: float
    unpriced_calls: int
    seconds: float
    device: str
    model: str | None
    folder: str
    workflows_by: tuple[str, ...] = ()
    where: str | None = None
    crash: Crash | None = None
    repaired: tuple[Repaired, ...] = ()
    flaky: bool = False
    attempts: tuple[Attempt, ...] = ()
    logcat: str | None = None
    videos: tuple[str, ...] = ()
    drift: str | None = None
    again: str | None = None
    approve: str | None = None

    def inside(self, run: Path) -> Self:
        """With paths that lead to its files from anywhere."""

        def placed(one: Self | Attempt) -> dict[str, object]:
            return {"folder": str(run / one.folder), "logcat": one.logcat and str(run / one.logcat)}

        attempts = tuple(one.model_copy(update=placed(one)) for one in self.attempts)
        videos = tuple(str(run / video) for video in self.videos)
        return self.model_copy(update=placed(self) | {"attempts": attempts, "videos": videos})

    def __bool__(self) -> bool:
        return self.outcome in ("passed", "unverified")

    def __repr__(self) -> str:
        return f"<{self.outcome}: {self.reason}>"


class Group(Record):
    """Some episodes' success, and what one of them took on average."""

    episodes: int
    success_rate: float
    model_calls: float
    tokens: float
    cost: float
    seconds: float


class Figures(Record):
    """One iteration. Errors, and episodes that were not run, count against `success_rate`.

    `idle_rate` is what doing nothing would have passed. `warm` episodes used a remembered
    workflow and `cold` ones did not. `seen` goals were known to memory word for word.
    """

    iteration: int
    planned: int
    passed: int
    not_run: int
    outcomes: dict[Outcome, int]
    success_rate: float
    interval: tuple[float, float]
    idle_rate: float
    model_calls: int
    tokens: int
    cost: float
    repairs: int
    old_procedural: float | None
    old_stationary: float | None
    cold: Group | None
    warm: Group | None
    seen: Group | None
    unseen: Group | None
    flaky: int = 0


class Summary(Record):
    """`success_rate` is the last iteration's. `shortfalls` says which gates it did not meet.

    `workflows_by` counts the episodes in which the user's workflows ran, and each model's.
    """

    command: str
    suite: str
    device: str
    model: str | None
    caveat: str
    folder: str
    complete: bool
    success_rate: float
    model_calls: int
    tokens: int
    cost: float
    iterations: tuple[Figures, ...]
    episodes: tuple[EpisodeResult, ...]
    not_run: tuple[str, ...]
    unsupported: dict[str, str]
    regressed: tuple[str, ...] = ()
    shortfalls: tuple[str, ...] = ()
    workflows_by: dict[str, int] = Field(default_factory=dict)
    skipped: dict[str, str] = Field(default_factory=dict)
    drift: str | None = None
    approve: str | None = None

    @property
    def label(self) -> str:
        """What every figure must be read with."""
        whose = f"Workflows that ran were earned by {self.earners}." if self.earners else ""
        drift = f"Drift: {self.drift}." if self.drift else ""
        parts = (f"Device: {self.device}.", drift, f"Model: {self.model or 'none'}.")
        return " ".join(filter(None, (*parts, whose, self.caveat)))

    @property
    def earners(self) -> str:
        """Whose workflows ran, and in how many episodes."""
        total = len(self.episodes)
        counts = self.workflows_by.items()
        return ", ".join(f"{name} ({n} of {total} episodes)" for name, n in counts)

    @property
    def last(self) -> list[EpisodeResult]:
        """The episodes of the last iteration."""
        return [e for e in self.episodes if e.iteration == self.iterations[-1].iteration]


class _Tally:
    """What an iteration's figures need of its logs, which are too large to hold all at once."""

    def __init__(self) -> None:
        self.done: set[Job] = set()
        self.results: list[EpisodeResult] = []
        self.cold: list[EpisodeResult] = []
        self.warm: list[EpisodeResult] = []
        self._uses: Counter[tuple[Bank, bool | None]] = Counter()

    def add(self, log: EpisodeLog, result: EpisodeResult) -> None:
        is_warm = any(use.bank == "procedural" for use in log.uses)
        self.done.add(log.started.job)
        self.results.append(result)
        (self.warm if is_warm else self.cold).append(result)
        for step in log.steps:
            self._uses.update(zip((use.bank for use in step.decision.uses), step.old, strict=True))

    def old_share(self, bank: Bank) -> float | None:
        old, new = self._uses[bank, True], self._uses[bank, False]
        return old / (old + new) if old or new else None


def summarise(run: RunFolder) -> Summary:
    plan = run.plan
    iterations: list[Figures] = []
    episodes: list[EpisodeResult] = []
    not_run: list[str] = []
    for iteration in plan.iterations:
        jobs, tally = plan.jobs(iteration), _Tally()
        for log in run.logs(iteration):
            tally.add(log, result_in(run, log))
        not_run += [job.name for job in jobs if job not in tally.done]
        episodes += tally.results
        if tally.results or not iterations:
            iterations.append(_figures(iteration, tally, max(len(jobs), len(tally.results))))
    return Summary(
        command=plan.request.command,
        suite=plan.request.suite,
        device=", ".join(sorted({e.device for e in episodes})) or plan.offer.device,
        model=", ".join(sorted({e.model for e in episodes if e.model})) or None,
        caveat=plan.offer.caveat,
        folder=str(run.path),
        complete=not not_run,
        success_rate=iterations[-1].success_rate,
        model_calls=sum(figures.model_calls for figures in iterations),
        tokens=sum(figures.tokens for figures in iterations),
        cost=sum(figures.cost for figures in iterations),
        iterations=tuple(iterations),
        episodes=tuple(episodes),
        not_run=tuple(not_run),
        unsupported=plan.offer.unsupported,
        workflows_by=dict(Counter(name for e in episodes for name in e.workflows_by)),
        skipped=plan.offer.skipped,
        drift=", ".join(sorted({e.drift for e in episodes if e.drift})) or None,
        approve=_approving(run.path, run) if any(e.approve for e in episodes) else None,
    )


def result_in(run: RunFolder, log: EpisodeLog) -> EpisodeResult:
    """With the commands that only its run can give."""
    request, started, result = run.plan.request, log.started, result_of(log)
    drift, again = started.drift or request.settings.drift, started.again
    if request.suite and not request.own:
        settings = request.settings.model_copy(update={"drift": drift})
        job = ["--tasks", started.job.task, "--seed", str(started.job.seed or 0)]
        again = repeating(["sweep", request.suite, *job], settings, started.device)
    approve = _approving(log.folder, run) if log.waits else None
    return result.model_copy(update={"drift": drift, "again": again, "approve": approve})


def _approving(folder: Path, run: RunFolder) -> str:
    memory = ["--memory", nearby(run.plan.offer.memory)] if run.plan.offer.memory else []
    return pasted(["magnet", "memory", "approve", nearby(folder), *memory])


def result_of(log: EpisodeLog) -> EpisodeResult:
    job, briefed, finished = log.started.job, log.briefed, log.finished
    taken = [step.decision for step in log.steps if step.sent or step.problem]
    folder, repaired = f"{EPISODES}/{job.name}", tuple(findings.repaired(log))
    idle = [part.briefed.idle_score for part in log.parts if part.briefed.idle_score is not None]
    return EpisodeResult(
        task=job.task,
        goal=" Then: ".join(filter(None, (part.briefed.goal for part in log.parts))) or None,
        seed=job.seed,
        iteration=job.iteration,
        outcome=finished.outcome,
        reason=finished.reason,
        warning=finished.warning or (log.learned.warning if log.learned else None),
        changes=finished.changes,
        lesson=None if finished.held else finished.lesson,
        learned=log.learned.workflow if log.learned else None,
        answer=finished.answer,
        score=finished.score,
        idle_score=min(idle, default=None),
        seen=briefed.seen if briefed else False,
        steps=len(taken),
        decided_by=dict(Counter(decision.by for decision in taken)),
        repairs=len(repaired),
        model_calls=log.spend.calls,
        tokens=log.spend.tokens,
        cost=log.spend.cost,
        unpriced_calls=log.spend.unpriced_calls,
        seconds=round(finished.seconds, 3),
        device=log.started.device_label,
        model=log.started.model,
        folder=folder,
        workflows_by=log.earned_by,
        where=findings.where(log),
        crash=finished.crash,
        repaired=repaired,
        flaky=bool(log.earlier) and finished.outcome in ("passed", "unverified"),
        attempts=tuple(
            _attempt(one, f"{folder}/{ATTEMPTS}/{one.folder.name}") for one in log.earlier
        ),
        logcat=finished.logcat and f"{folder}/{finished.logcat}",
        videos=tuple(f"{folder}/{name}" for name in finished.videos),
    )


def _attempt(log: EpisodeLog, folder: str) -> Attempt:
    finished = log.finished
    return Attempt(
        outcome=finished.outcome,
        reason=finished.reason,
        where=findings.where(log),
        crash=finished.crash,
        logcat=finished.logcat and f"{folder}/{finished.logcat}",
        folder=folder,
    )


def wilson(passed: int, total: int) -> tuple[float, float]:
    """The 95% interval of a rate; unlike the normal one, it stays honest at 0 and at 1."""
    if total == 0:
        return 0, 1
    centre = (passed + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * sqrt(passed * (total - passed) / total + _Z**2 / 4) / (total + _Z**2)
    return round(max(0, centre - reach), 4), round(min(1, centre + reach), 4)


def _figures(iteration: int, tally: _Tally, planned: int) -> Figures:
    results = tally.results
    outcomes = Counter(result.outcome for result in results)
    return Figures(
        iteration=iteration,
        planned=planned,
        passed=outcomes["passed"],
        not_run=planned - len(results),
        outcomes=dict(sorted(outcomes.items())),
        success_rate=outcomes["passed"] / max(planned, 1),
        interval=wilson(outcomes["passed"], planned),
        idle_rate=sum(result.idle_score == 1 for result in results) / max(planned, 1),
        model_calls=sum(result.model_calls for result in results),
        tokens=sum(result.tokens for result in results),
        cost=sum(result.cost for result in results),
        repairs=sum(result.repairs for result in results),
        old_procedural=tally.old_share("procedural"),
        old_stationary=tally.old_share("stationary"),
        cold=_group(tally.cold),
        warm=_group(tally.warm),
        seen=_group([result for result in results if result.seen]),
        unseen=_group([result for result in results if not result.seen]),
        flaky=sum(result.flaky for result in results),
    )


def _group(results: Sequence[EpisodeResult]) -> Group | None:
    if not results:
        return None
    return Group(
        episodes=len(results),
        success_rate=fmean(result.outcome == "passed" for result in results),
        model_calls=fmean(result.model_calls for result in results),
        tokens=fmean(result.tokens for result in results),
        cost=fmean(result.cost for result in results),
        seconds=fmean(result.seconds for result in results),
    )
