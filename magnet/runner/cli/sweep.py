"""`magnet sweep`, `magnet evolve` and `magnet report`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from magnet.device import InputError
from magnet.runner.cli import exits, options
from magnet.runner.cli.groups import with_groups
from magnet.runner.runs import DEFAULT_SEED
from magnet.runner.terminal import console, note_new_memory, print_json, printable

if TYPE_CHECKING:
    from magnet.runner.reports import Gates, Summary
    from magnet.runner.runs.plan import RunRequest
    from magnet.runner.settings import Settings

Suite = Annotated[
    str,
    typer.Argument(
        metavar="SUITE", help="starter, a YAML file, androidworld, androidworld-easy or miniwob."
    ),
]
MaxSweepCost = Annotated[
    float | None, typer.Option(metavar="USD", help="Start no more episodes once this is spent.")
]


@dataclass
class Tasks:
    tasks: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Run only these tasks.")
    ] = None
    tags: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Run only tasks with one of these tags.")
    ] = None
    exclude_tags: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Leave out the tasks with these tags.")
    ] = None

    def chosen(self) -> dict[str, Any]:
        from magnet.runner.runs.plan import selection

        return selection(self.tasks or None, self.tags or None, self.exclude_tags or None)


@dataclass
class Seeds:
    seed: Annotated[
        int,
        typer.Option(metavar="N", min=0, help="The first seed that task values are drawn from."),
    ] = DEFAULT_SEED
    repeats: Annotated[
        int,
        typer.Option(metavar="N", min=1, max=10_000, help="Episodes of each task, a seed each."),
    ] = 1


@dataclass
class Phones:
    device: options.Devices = None
    ray: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Use the phones that this Ray cluster's nodes offer."),
    ] = None
    drift: options.Drift = None


@dataclass
class Gating:
    min_success: Annotated[
        float | None, typer.Option(metavar="RATE", help="Exit with 1 below this rate, from 0 to 1.")
    ] = None
    baseline: Annotated[
        Path | None,
        typer.Option(
            metavar="RUN", help="Exit with 1 if a task does worse than in this earlier run."
        ),
    ] = None

    def gates(self) -> Gates | None:
        from magnet.runner.reports import Gates

        return Gates.load(self.min_success, self.baseline)


@with_groups
def sweep(
    context: typer.Context,
    suite: Suite,
    *,
    selected: Tasks,
    seeds: Seeds,
    shard: Annotated[
        str | None,
        typer.Option(metavar="I/N", help="Run part I of N; `magnet report` merges the parts."),
    ] = None,
    ablate: options.Ablate = False,
    phones: Phones,
    deciding: options.Deciding,
    learn: options.Learn = None,
    episodes: options.Episodes,
    max_sweep_cost: MaxSweepCost = None,
    gating: Gating,
    yes: options.Yes = False,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Run a suite's tasks, then learn from them. The same command resumes."""
    from magnet.runner.runs.plan import RunRequest

    part = None if shard is None else _part(shard)
    request = RunRequest(
        command="sweep", suite=suite, shard=part, **selected.chosen(), **vars(seeds)
    )
    settings = options.settings(context, **({"learn": False} if part else {}))
    if ablate:
        if part or deciding.recall or learn or gating != Gating():
            raise InputError(
                "--ablate compares four whole sweeps that neither recall nor learn. Leave out "
                "--shard, --recall, --learn, --min-success and --baseline."
            )
        _ablate(request, settings, yes, phones.ray, out, as_json)
    _carry_out(request, settings, gating, yes, phones.ray, out, as_json)


@with_groups
def evolve(
    context: typer.Context,
    suite: Suite,
    *,
    iterations: Annotated[
        int, typer.Option(metavar="N", min=0, max=1000, help="Run iterations 0 to N.")
    ] = 3,
    selected: Tasks,
    seeds: Seeds,
    phones: Phones,
    deciding: options.Deciding,
    episodes: options.Episodes,
    max_sweep_cost: MaxSweepCost = None,
    gating: Gating,
    yes: options.Yes = False,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Sweep several times with new seeds, learning in between."""
    from magnet.runner.runs.plan import RunRequest

    request = RunRequest(
        command="evolve", suite=suite, iterations=iterations, **selected.chosen(), **vars(seeds)
    )
    settings = options.settings(context, learn=True)
    _carry_out(request, settings, gating, yes, phones.ray, out, as_json)


@with_groups
def report(
    *,
    runs: Annotated[
        list[Path], typer.Argument(metavar="RUN...", help="A run's folder, or a sweep's shards.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder to merge shards into.")
    ] = None,
    memory: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Learn from the episodes not yet learned into this memory."
        ),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="PROVIDER:NAME", help="Helps --memory learn, as a sweep's does."),
    ] = None,
    gating: Gating,
    as_json: options.Json = False,
) -> None:
    """Write a run's reports again, or merge a sweep's shards."""
    from magnet.runner.episode.policies import Models
    from magnet.runner.settings import load_settings
    from magnet.runner.sweeps.merge import report_on

    gates = gating.gates()
    models = Models.open(load_settings(model=model)) if model else None
    summary = report_on(runs, out, memory, gates, models)
    present(summary, as_json)
    if gates:
        _exit(summary, gated=True)


def present(summary: Summary, as_json: bool) -> None:
    from magnet.runner.reports.console import show_summary

    show_summary(summary, console(stderr=as_json))
    if as_json:
        print_json(summary.model_dump(mode="json"))


def _carry_out(
    request: RunRequest,
    settings: Settings,
    gating: Gating,
    yes: bool,
    ray: str | None,
    out: Path | None,
    as_json: bool,
) -> NoReturn:
    from magnet.runner.sweeps.launch import run_sweep

    gates = gating.gates()
    note_new_memory(settings.memory)
    summary = run_sweep(request, settings, out, gates, yes, ray)
    present(summary, as_json)
    _exit(summary, gated=gates is not None)


def _ablate(
    request: RunRequest,
    settings: Settings,
    yes: bool,
    ray: str | None,
    out: Path | None,
    as_json: bool,
) -> NoReturn:
    """Failures are what it measures, so they do not decide the status."""
    from magnet.runner.reports.console import show_table
    from magnet.runner.sweeps.ablation import ablate

    ablation, shown = ablate(request, settings, out, yes, ray), console(stderr=as_json)
    show_table(ablation.table(), shown)
    for line in ablation.label, f"A report for each is in {ablation.folder}":
        shown.print(printable(line))
    if as_json:
        print_json(ablation.model_dump(mode="json"))
    raise typer.Exit(exits.OK if ablation.complete else exits.ERROR)


def _exit(summary: Summary, gated: bool) -> NoReturn:
    """Gates decide where there are any, unless the run is no measurement at all."""
    statuses = {exits.STATUS[episode.outcome] for episode in summary.last}
    if not summary.complete or statuses == {exits.ERROR}:
        raise typer.Exit(exits.ERROR)
    if gated:
        raise typer.Exit(exits.FAILED if summary.shortfalls else exits.OK)
    raise typer.Exit(max(statuses, default=exits.OK))


def _part(shard: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,6})\s*/\s*(\d{1,6})\s*", shard)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise InputError(f"--shard {shard}: write I/N with I from 1 to N, such as 1/4.")
    return int(found[1]), int(found[2])
