"""The sentences and tables that the console, the Markdown summary and the page share."""

from collections import defaultdict
from dataclasses import dataclass

from magnet.runner.reports.summary import EpisodeResult, Summary


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    rows: list[tuple[str, ...]]


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def share(value: float | None) -> str:
    return "-" if value is None else f"{value:.0%}"


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def headline(summary: Summary) -> list[str]:
    last = summary.iterations[-1]
    low, high = last.interval
    where = f"Iteration {last.iteration}: " if len(summary.iterations) > 1 else ""
    others = [f"{n} {outcome}" for outcome, n in last.outcomes.items() if outcome != "passed"]
    others += [f"{last.not_run} not run"] if last.not_run else []
    lines = [
        f"{where}{last.passed} of {last.planned} passed: {share(last.success_rate)} "
        f"(95% interval {share(low)} to {share(high)}; doing nothing passes "
        f"{share(last.idle_rate)}).",
        ", ".join([*others, counted(last.model_calls, "model call")])
        + (f", {last.tokens:,} tokens" if last.tokens else "")
        + (f", ${last.cost:.2f}." if last.cost else "."),
    ]
    for group, kind in ((last.seen, "had seen word for word"), (last.unseen, "had not seen")):
        if group and last.seen:
            episodes = counted(group.episodes, "episode")
            lines.append(f"Goals that memory {kind}: {share(group.success_rate)} of {episodes}.")
    if unpriced := sum(episode.unpriced_calls for episode in summary.episodes):
        lines.append(f"The price of {counted(unpriced, 'call')} is unknown; set MAGNET_PRICE.")
    if not summary.complete:
        lines.append(f"Unfinished: {counted(len(summary.not_run), 'episode')} left to run.")
    return [*lines, summary.label]


def iterations(summary: Summary) -> Table:
    return Table(
        ("Iteration", "Passed", "Model calls", "Repairs", "Old procedural", "Old stationary"),
        [
            (
                str(figures.iteration),
                f"{figures.passed}/{figures.planned}",
                str(figures.model_calls),
                str(figures.repairs),
                share(figures.old_procedural),
                share(figures.old_stationary),
            )
            for figures in summary.iterations
        ],
    )


def troubles(summary: Summary) -> Table:
    """What did not pass in the last iteration, and every warning, with like causes in one row."""
    episodes = defaultdict(list)
    for episode in summary.last:
        if episode.outcome != "passed":
            episodes[str(episode.outcome), episode.reason].append(episode)
    for episode in summary.episodes:
        if episode.warning:
            episodes["warning", episode.warning].append(episode)
    return Table(
        ("Outcome", "Tasks", "Why"),
        [(kind, _with_seeds(found), why) for (kind, why), found in episodes.items()],
    )


def _with_seeds(episodes: list[EpisodeResult]) -> str:
    tasks = defaultdict(list)
    for episode in episodes:
        tasks[episode.seed].append(episode.task)
    return "; ".join(
        ", ".join(names) + ("" if seed is None else f" (seed {seed})")
        for seed, names in tasks.items()
    )


def unsupported(summary: Summary) -> list[str]:
    """One line for each reason."""
    tasks = defaultdict(list)
    for task, why in summary.unsupported.items():
        tasks[why].append(task)
    return [f"Unsupported ({why.rstrip('.')}): {', '.join(names)}." for why, names in tasks.items()]
