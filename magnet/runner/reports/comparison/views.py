"""A comparison in words and tables, for the terminal and for its page."""

import os
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

import jinja2
from rich.console import Console

from magnet.device.formats.files import replace_file
from magnet.runner.reports import words
from magnet.runner.reports.comparison.figures import Comparison, Contrast, Side
from magnet.runner.reports.console import show_table
from magnet.runner.terminal import printable

PAGE, FIGURES = "compare.html", "compare.json"
_TASKS_SHOWN = 30
_TESTS = (
    "Each p is exact and two-sided. By episode, it asks whether the sides differ on these tasks; "
    "by task, whether they would on other such tasks."
)


def show(comparison: Comparison, out: Console) -> None:
    """Sides go by letter, so that long names leave room for the figures."""
    sides, letters = comparison.sides, _letters(comparison)
    for side in sides:
        out.print(printable(f"{letters[side.name]}: {side.name}"), style="bold")
        changes = [f"From A: {'; '.join(side.changes)}."] if side.changes else []
        for line in *_about(side), *changes:
            out.print(printable(f"   {line}"))
    out.print()
    columns = ("", "Passed", "Success", "95% interval", "Errors", "Calls", "Tokens", "Cost")
    rows = [
        (
            letters[side.name],
            f"{side.passed}/{side.planned}",
            words.share(side.success_rate),
            " to ".join(map(words.share, side.interval)),
            str(side.errors),
            f"{side.model_calls:.1f}",
            f"{side.tokens:,.0f}",
            _cost(side),
        )
        for side in sides
    ]
    show_table(words.Table(columns, list(rows)), out)
    contrasts = [(letters[one.name], *_cells(one)) for one in comparison.contrasts]
    show_table(words.Table(("Against A", *_CONTRAST), list(contrasts)), out)
    tasks = [
        (printable(row.task), *(f"{s.passed}/{s.episodes}" if s else "-" for s in row.scores))
        for row in comparison.differing[:_TASKS_SHOWN]
    ]
    if tasks:
        show_table(words.Table(("Task", *letters.values()), list(tasks)), out)
    more = " The page lists them all." * (len(comparison.differing) > _TASKS_SHOWN)
    out.print(f"{_differ(comparison)}.{more} Calls, tokens and cost are an episode's mean.")
    out.print(_TESTS, style="dim")
    for line in comparison.cautions:
        out.print(printable(line), style="yellow")
    out.print(f"Open {Path(comparison.page).as_uri()}")


def write(comparison: Comparison, folder: Path) -> Comparison:
    """The page links into the runs' reports by relative paths, so they can be moved together."""

    def link(report: str, episode: str = "") -> str:
        address = quote(Path(os.path.relpath(report, folder)).as_posix())
        return f"{address}#{quote(episode)}" if episode else address

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__ or "", "page"),
        undefined=jinja2.StrictUndefined,
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("compare.html.jinja").render(
        comparison=comparison,
        letters=_letters(comparison),
        style=files("magnet.runner.reports").joinpath("page/report.css").read_text("utf-8"),
        words=words,
        link=link,
        about=_about,
        cost=_cost,
        cells=_cells,
        columns=_CONTRAST,
        differ=_differ(comparison),
        tests=_TESTS,
    )
    comparison = comparison.model_copy(update={"page": str(folder / PAGE)})
    folder.mkdir(parents=True, exist_ok=True)
    replace_file(folder / PAGE, page.encode(errors="replace"))
    replace_file(folder / FIGURES, f"{comparison.model_dump_json(indent=2)}\n".encode())
    return comparison


_CONTRAST = ("Pairs", "Won", "Lost", "Points", "p by episode", "p by task")


def _cells(one: Contrast) -> tuple[str, ...]:
    points = "-" if one.difference is None else f"{one.difference * 100:+.1f}"
    chances = ("-" if p is None else f"{p:.2g}" for p in (one.p_episodes, one.p_tasks))
    return str(one.pairs), str(one.wins), str(one.losses), points, *chances


def _letters(comparison: Comparison) -> dict[str, str]:
    return {
        side.name: chr(ord("A") + number % 26) + str(number // 26 or "")
        for number, side in enumerate(comparison.sides)
    }


def _about(side: Side) -> list[str]:
    seeds = f" {words.counted(len(side.seeds), 'seed')}." if side.seeds else ""
    lines = [f"Device: {side.device}. Model: {side.model or 'none'}.{seeds}"]
    if side.workflows_by:
        whose = (f"{who} ({words.counted(n, 'episode')})" for who, n in side.workflows_by.items())
        lines.append(f"Workflows that ran were earned by {', '.join(whose)}.")
    return lines


def _cost(side: Side) -> str:
    if side.unpriced_calls:
        return f"over ${side.cost:.3f}" if side.cost else "unknown"
    return f"${side.cost:.3f}"


def _differ(comparison: Comparison) -> str:
    if not comparison.tasks:
        return "The sides share no task"
    tasks = words.counted(comparison.tasks, "shared task")
    return f"Results differ on {len(comparison.differing)} of {tasks}"
