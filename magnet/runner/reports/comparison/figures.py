"""The figures of a comparison: the contents of compare.json."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean

from magnet.memory.record import Record
from magnet.runner.episode.events import USER
from magnet.runner.reports.comparison.configurations import ComparedRun, Trial
from magnet.runner.reports.comparison.paired import sign_flip
from magnet.runner.reports.summary import EpisodeResult, wilson
from magnet.runner.runs.folder import REPORT
from magnet.runner.runs.plan import RunPlan, differences

Trials = dict[Trial, EpisodeResult]


class Side(Record):
    """The last iteration of its runs. Calls, tokens, cost and time are an episode's mean.

    `changes` says how its configuration differs from the first side's.
    """

    name: str
    runs: tuple[str, ...]
    device: str
    model: str | None
    workflows_by: dict[str, int]
    changes: tuple[str, ...]
    seeds: tuple[int, ...]
    planned: int
    passed: int
    errors: int
    success_rate: float
    interval: tuple[float, float]
    model_calls: float
    tokens: float
    cost: float
    unpriced_calls: int
    seconds: float


class Contrast(Record):
    """A side against the first, on the `pairs` of episodes that share their task and seed.

    `p_episodes` takes each pair as independent. `p_tasks` takes each task's seeds together.
    """

    name: str
    pairs: int
    wins: int
    losses: int
    difference: float | None
    p_episodes: float | None
    p_tasks: float | None


class Score(Record):
    """One side's episodes of one task. The link is into a report: to a failure, if there is one."""

    passed: int
    episodes: int
    report: str
    episode: str


class TaskRow(Record):
    task: str
    scores: tuple[Score | None, ...]


class Comparison(Record):
    """`differing` holds the tasks on which the sides did not do alike, the widest gap first.

    `tasks` counts those that more than one side ran.
    """

    sides: tuple[Side, ...]
    contrasts: tuple[Contrast, ...]
    differing: tuple[TaskRow, ...]
    tasks: int
    cautions: tuple[str, ...]
    page: str = ""


def compare(sides: dict[str, list[ComparedRun]]) -> Comparison:
    trials = {
        name: {trial: result for run in runs for trial, result in run.trials.items()}
        for name, runs in sides.items()
    }
    first, *others = sides
    plan = sides[first][0].folder.plan
    contrasts = [_contrast(name, trials[first], trials[name]) for name in others]
    scores = [_scores(runs) for runs in sides.values()]
    rows = [
        TaskRow(task=task, scores=tuple(side.get(task) for side in scores))
        for task in dict.fromkeys(task for side in scores for task in side)
    ]
    flipped = {
        task for name in others for task, gain in _gains(trials[first], trials[name]) if gain
    }
    differing = [row for row in rows if _gap(row) or row.task in flipped]
    return Comparison(
        sides=tuple(_side(name, runs, trials[name], plan) for name, runs in sides.items()),
        contrasts=tuple(contrasts),
        differing=tuple(sorted(differing, key=_gap, reverse=True)),
        tasks=sum(sum(map(bool, row.scores)) > 1 for row in rows),
        cautions=tuple(dict.fromkeys(_cautions(sides, trials, contrasts))),
    )


def _side(name: str, runs: list[ComparedRun], trials: Trials, first: RunPlan) -> Side:
    results, plan = list(trials.values()), runs[0].folder.plan
    planned = sum(run.summary.iterations[-1].planned for run in runs)
    outcomes = Counter(result.outcome for result in results)
    shared = {key: getattr(first.request, key) for key in ("seed", "repeats", "shard")}
    changes = differences(first.request, plan.request.model_copy(update=shared))
    if plan.magnet_version != first.magnet_version:
        was, now = (one.magnet_version or "unrecorded" for one in (first, plan))
        changes.append(f"magnet was {was} and is now {now}")
    return Side(
        name=name,
        runs=tuple(str(run.folder.path) for run in runs),
        device=runs[0].summary.device,
        model=runs[0].summary.model,
        workflows_by=dict(Counter(who for result in results for who in result.workflows_by)),
        changes=tuple(changes),
        seeds=tuple(sorted({r.seed for r in results if r.seed is not None})),
        planned=planned,
        passed=outcomes["passed"],
        errors=outcomes["error"],
        success_rate=outcomes["passed"] / planned,
        interval=wilson(outcomes["passed"], planned),
        model_calls=fmean(result.model_calls for result in results),
        tokens=fmean(result.tokens for result in results),
        cost=fmean(result.cost for result in results),
        unpriced_calls=sum(result.unpriced_calls for result in results),
        seconds=fmean(result.seconds for result in results),
    )


def _gains(first: Trials, other: Trials) -> list[tuple[str, int]]:
    """For each pair, its task, and 1, 0 or -1 as the other side did better, alike or worse."""
    return [
        (result.task, (other[trial].outcome == "passed") - (result.outcome == "passed"))
        for trial, result in first.items()
        if trial in other
    ]


def _contrast(name: str, first: Trials, other: Trials) -> Contrast:
    pairs = _gains(first, other)
    gains = [gain for _, gain in pairs]
    by_task: dict[str, int] = defaultdict(int)
    for task, gain in pairs:
        by_task[task] += gain
    return Contrast(
        name=name,
        pairs=len(gains),
        wins=gains.count(1),
        losses=gains.count(-1),
        difference=fmean(gains) if gains else None,
        p_episodes=sign_flip(gains) if gains else None,
        p_tasks=sign_flip(by_task.values()) if gains else None,
    )


def _scores(runs: list[ComparedRun]) -> dict[str, Score]:
    episodes = defaultdict(list)
    for run in runs:
        for result in run.summary.last:
            episodes[result.task].append((run, result))
    scores = {}
    for task, found in episodes.items():
        run, shown = min(found, key=lambda pair: pair[1].outcome == "passed")
        scores[task] = Score(
            passed=sum(result.outcome == "passed" for _, result in found),
            episodes=len(found),
            report=str(run.folder.path / REPORT),
            episode=shown.folder.rpartition("/")[2],
        )
    return scores


def _gap(row: TaskRow) -> float:
    rates = [score.passed / score.episodes for score in row.scores if score]
    return max(rates) - min(rates)


def _cautions(
    sides: dict[str, list[ComparedRun]], trials: dict[str, Trials], contrasts: list[Contrast]
) -> Iterator[str]:
    first = next(iter(sides))
    for contrast in contrasts:
        if not contrast.pairs:
            yield (
                f"{contrast.name} shares no task and seed with {first}, so nothing is tested. "
                "Sweep both with the same --seed and --repeats."
            )
        elif contrast.pairs < max(len(trials[first]), len(trials[contrast.name])):
            yield (
                f"{contrast.name} and {first} ran different episodes. "
                f"Only those that they share are tested: {contrast.pairs}."
            )
    for name, runs in sides.items():
        model = runs[0].summary.model
        earners = {who for result in trials[name].values() for who in result.workflows_by}
        if model and (others := sorted(earners - {USER, model})):
            yield f"{name} is no score of {model} alone: it ran workflows of {', '.join(others)}."
        for run in runs:
            if not run.summary.complete:
                yield f"{name} is unfinished. Episodes not run count as not passed."
            if run.summary.caveat:
                yield run.summary.caveat
