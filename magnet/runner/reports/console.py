"""Episodes and runs as the terminal shows them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from rich import box
from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)
from rich.table import Table
from rich.text import Text

from magnet.runner.episode.events import USER, EpisodeLog, Event, Stepped
from magnet.runner.reports import words
from magnet.runner.reports.summary import EpisodeResult, Summary, result_of
from magnet.runner.runs.folder import REPORT
from magnet.runner.terminal import console, printable

_COLOURS: dict[str, str] = {
    "warning": "yellow",
    "flaky": "yellow",
    "passed": "green",
    "unverified": "cyan",
    "failed": "red",
    "stuck": "yellow",
    "error": "magenta",
}


def show_event(event: Event) -> None:
    if isinstance(event, Stepped) and (event.sent or event.problem):
        decision = event.decision
        notes = [decision.reason, "(repaired)" if decision.repair else None, event.problem]
        console().print(
            Text.assemble(
                (f"  {decision.by:<7}", "blue"),
                printable(f" {decision.action}  "),
                (printable(" ".join(filter(None, notes))), "dim"),
            )
        )


def show_result(result: EpisodeResult, out: Console) -> None:
    out.print(Text.assemble((result.outcome, _COLOURS[result.outcome]), f" ({_effort(result)})"))
    answer = None if result.answer is None else f"Answer: {result.answer}"
    learned = (
        f"Learned: {result.learned}" if result.learned and result.outcome == "passed" else None
    )
    others = [name for name in result.workflows_by if name not in (USER, result.model)]
    whose = f"The workflow was earned by {', '.join(others)}." if others else None
    flaky = f"Flaky. {words.flakiness(result)}" if result.flaky else None
    for line in filter(None, (result.reason, flaky, result.warning, answer, learned, whose)):
        out.print(printable(line))
    repairs = [f"Repair: {one}" for one in result.repaired]
    for line in repairs if result else words.details(result):
        out.print(printable(line), style="dim")
    if result.learned and result.outcome == "unverified":
        out.print(f'If it worked, let it be recalled: magnet memory approve "{result.folder}"')
    else:
        out.print(f"Log and screens: {result.folder}", style="dim")
    out.print(f"Open {(Path(result.folder).absolute().parents[1] / REPORT).as_uri()}", style="dim")


@contextmanager
def progress(title: str, done: int, total: int) -> Iterator[Callable[[EpisodeLog], None]]:
    """A bar where there is a terminal, and everywhere a line for each episode that ends."""
    out = console()
    out.print(title + (f" (resuming: {done} of {total} are done)" if done else ""), style="bold")
    with _bar(out) as bar:
        task = bar.add_task(title, total=total, completed=done)

        def tick(log: EpisodeLog) -> None:
            result = result_of(log)
            kind = "flaky" if result.flaky else result.outcome
            bar.advance(task)
            out.print(
                Text.assemble(
                    f"  {bar.tasks[0].completed:>{len(str(total))}}/{total} ",
                    (f"{kind:<6} ", _COLOURS[kind]),
                    printable(f"{result.goal or result.task} ")[:200],
                    (f"({_effort(result)})", "dim"),
                )
            )

        yield tick


@contextmanager
def counting(title: str, total: int) -> Iterator[Callable[[], None]]:
    """A bar alone, for work whose pieces are too many to list."""
    out = console()
    out.print(f"{title} ({total:,})", style="bold")
    with _bar(out) as bar:
        yield partial(bar.advance, bar.add_task(title, total=total))


def _bar(out: Console) -> Progress:
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
    )
    return Progress(*columns, console=out, transient=True, disable=not out.is_terminal)


def show_summary(summary: Summary, out: Console) -> None:
    out.print()
    if len(summary.iterations) > 1:
        show_table(words.iterations(summary), out)
    for kind, tasks, why, where in words.troubles(summary).rows:
        out.print(Text.assemble((kind, _COLOURS[kind]), printable(f": {tasks}")))
        out.print(printable(f"  {why}"))
        if where:
            out.print(printable(f"  Where: {where}"), style="dim")
    if summary.approve:
        out.print(printable(f"The report lists the repairs. To accept them: {summary.approve}"))
    for line in (*words.left_out(summary), *words.headline(summary)):
        out.print(printable(line))
    for line in summary.shortfalls:
        out.print(printable(line), style="bold red")
    out.print(f"Logs and reports: {summary.folder}")
    out.print(f"Open {Path(summary.folder, REPORT).absolute().as_uri()}")


def show_table(table: words.Table, out: Console) -> None:
    shown = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for column in table.columns:
        shown.add_column(column, justify="right")
    for row in table.rows:
        shown.add_row(*row)
    out.print(shown, "", soft_wrap=False)


def _effort(result: EpisodeResult) -> str:
    parts = [words.counted(result.steps, "step"), words.counted(result.model_calls, "model call")]
    parts += [words.counted(result.repairs, "repair")] if result.repairs else []
    parts += [f"${result.cost:.3f}"] if result.cost else []
    return ", ".join([*parts, f"{result.seconds:.1f} s"])
