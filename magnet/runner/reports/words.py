"""The sentences and tables that the console, the Markdown summary and the page share."""

from collections import defaultdict
from dataclasses import dataclass

from magnet.runner.reports.findings import Attempt, Repaired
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
    others += [f"{last.flaky} flaky"] if last.flaky else []
    others += [f"{len(summary.skipped)} skipped"] if summary.skipped else []
    others += [f"{last.not_run} not run"] if last.not_run else []
    others += [counted(last.repairs, "repair")] if last.repairs else []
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


def to_look_into(summary: Summary) -> dict[tuple[str, str], list[EpisodeResult]]:
    """By kind and cause: what did not pass in the last iteration or was flaky, and warnings."""
    episodes = defaultdict(list)
    for episode in summary.last:
        if episode.outcome != "passed":
            episodes[str(episode.outcome), episode.reason].append(episode)
    for episode in summary.last:
        if episode.flaky:
            episodes["flaky", flakiness(episode)].append(episode)
    for episode in summary.episodes:
        if episode.warning:
            episodes["warning", episode.warning].append(episode)
    return episodes


def troubles(summary: Summary) -> Table:
    """With like causes in one row, and the place of the first."""
    rows: list[tuple[str, ...]] = []
    for (kind, why), found in to_look_into(summary).items():
        rows.append((kind, _with_seeds(found), why, place_of(kind, found[0]) or ""))
    return Table(("Outcome", "Tasks", "Why", "Where"), rows)


def place_of(kind: str, episode: EpisodeResult) -> str | None:
    if kind == "flaky":
        return episode.attempts[0].where
    return None if kind == "warning" else episode.where


def flakiness(episode: EpisodeResult) -> str:
    return f"It passed at try {len(episode.attempts) + 1}. At first: {episode.attempts[0].reason}"


def like_repairs(summary: Summary) -> list[list[tuple[EpisodeResult, Repaired]]]:
    """One change of one control is one group, in however many episodes it was met."""
    groups = defaultdict(list)
    for episode in summary.episodes:
        for one in episode.repaired:
            groups[one.control, one.change, one.fate].append((episode, one))
    return list(groups.values())


def repairs(summary: Summary) -> Table:
    rows: list[tuple[str, ...]] = []
    for group in like_repairs(summary):
        (_, one), tasks = group[0], dict.fromkeys(episode.task for episode, _ in group)
        times = f" ({len(group)} times)" if len(group) > 1 else ""
        rows.append((", ".join(tasks) + times, one.control, one.change, one.line, one.fate))
    return Table(("Tasks", "Control", "Change", "Line", "Memory"), rows)


def properties(episode: EpisodeResult) -> list[tuple[str, str]]:
    """What a CI server should show of an episode even when it passed."""
    flaky = [("flaky", flakiness(episode))] if episode.flaky else []
    return [*flaky, *(("repair", str(one)) for one in episode.repaired)]


def details(one: EpisodeResult | Attempt) -> list[str]:
    """All that follows the reason of an episode that did not pass."""
    lines = [f"Where: {one.where}"] if one.where else []
    lines += one.crash.trace.expandtabs(4).splitlines() if one.crash else []
    if isinstance(one, EpisodeResult):
        lines += [f"Repair: {repair}" for repair in one.repaired]
        lines += [f"To accept the repairs: {one.approve}"] if one.approve else []
        lines += [f"To repeat it: {one.again}"] if one.again else []
    return lines


def _with_seeds(episodes: list[EpisodeResult]) -> str:
    tasks = defaultdict(list)
    for episode in episodes:
        tasks[episode.seed].append(episode.task)
    return "; ".join(
        ", ".join(names) + ("" if seed is None else f" (seed {seed})")
        for seed, names in tasks.items()
    )


def left_out(summary: Summary) -> list[str]:
    """The unsupported and the skipped tasks, with one line for each reason."""
    tasks = defaultdict(list)
    for word, reasons in (("Unsupported", summary.unsupported), ("Skipped", summary.skipped)):
        for task, why in reasons.items():
            tasks[f"{word} ({why.rstrip('.')})"].append(task)
    return [f"{why}: {', '.join(names)}." for why, names in tasks.items()]
