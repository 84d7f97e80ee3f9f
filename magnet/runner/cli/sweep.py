"""`magnet sweep`, `magnet evolve` and `magnet report`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from magnet.device import InputError
from magnet.runner.cli import exits, options
from magnet.runner.runs import DEFAULT_SEED
from magnet.runner.terminal import console, note_new_memory, print_json, printable

if TYPE_CHECKING:
    from magnet.runner.reports import Summary
    from magnet.runner.runs.plan import RunRequest
    from magnet.runner.settings import Settings

Suite = Annotated[
    str,
    typer.Argument(
        metavar="SUITE", help="starter, a YAML file, androidworld, androidworld-easy or miniwob."
    ),
]
Tasks = Annotated[list[str] | None, typer.Option(metavar="A,B", help="Run only these tasks.")]
Tags = Annotated[
    list[str] | None, typer.Option(metavar="A,B", help="Run only tasks with one of these tags.")
]
ExcludeTags = Annotated[
    list[str] | None, typer.Option(metavar="A,B", help="Leave out the tasks with these tags.")
]
Seed = Annotated[
    int, typer.Option(metavar="N", min=0, help="The first seed that task values are drawn from.")
]
Repeats = Annotated[
    int, typer.Option(metavar="N", min=1, max=10_000, help="Episodes of each task, a seed each.")
]
MaxSweepCost = Annotated[
    float | None, typer.Option(metavar="USD", help="Start no more episodes once this is spent.")
]
Ray = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Use the phones that this Ray cluster's nodes offer."),
]
MinSuccess = Annotated[
    float | None, typer.Option(metavar="RATE", help="Exit with 1 below this rate, from 0 to 1.")
]
Baseline = Annotated[
    Path | None,
    typer.Option(metavar="RUN", help="Exit with 1 if a task does worse than in this earlier run."),
]


def sweep(
    context: typer.Context,
    suite: Suite,
    tasks: Tasks = None,
    tags: Tags = None,
    exclude_tags: ExcludeTags = None,
    seed: Seed = DEFAULT_SEED,
    repeats: Repeats = 1,
    shard: Annotated[
        str | None,
        typer.Option(metavar="I/N", help="Run part I of N; `magnet report` merges the parts."),
    ] = None,
    ablate: options.Ablate = False,
    device: options.Devices = None,
    ray: Ray = None,
    drift: options.Drift = None,
    model: options.Model = None,
    planner: options.Planner = None,
    actor: options.Actor = None,
    temperature: options.Temperature = None,
    model_seed: options.ModelSeed = None,
    reasoning_effort: options.ReasoningEffort = None,
    look_ahead: options.LookAhead = None,
    look_ahead_when: options.LookAheadWhen = None,
    world_model: options.WorldModel = None,
    image_model: options.ImageModel = None,
    memory: options.Memory = None,
    workflows: options.Workflows = None,
    recall: options.Recall = None,
    learn: options.Learn = None,
    repairs: options.Repairs = None,
    retries: options.Retries = None,
    video: options.Video = None,
    max_steps: options.MaxSteps = None,
    max_seconds: options.MaxSeconds = None,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    max_sweep_cost: MaxSweepCost = None,
    min_success: MinSuccess = None,
    baseline: Baseline = None,
    yes: options.Yes = False,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Run a suite's tasks, then learn from them. The same command resumes."""
    from magnet.runner.runs.plan import RunRequest, selection

    part = None if shard is None else _part(shard)
    request = RunRequest(
        command="sweep",
        suite=suite,
        **selection(tasks or None, tags or None, exclude_tags or None),
        seed=seed,
        repeats=repeats,
        shard=part,
    )
    settings = options.settings(context, **({"learn": False} if part else {}))
    if ablate:
        if part or recall or learn or baseline or min_success is not None:
            raise InputError(
                "--ablate compares four whole sweeps that neither recall nor learn. Leave out "
                "--shard, --recall, --learn, --min-success and --baseline."
            )
        _ablate(request, settings, yes, ray, out, as_json)
    _carry_out(request, settings, min_success, baseline, yes, ray, out, as_json)


def evolve(
    context: typer.Context,
    suite: Suite,
    iterations: Annotated[
        int, typer.Option(metavar="N", min=0, max=1000, help="Run iterations 0 to N.")
    ] = 3,
    tasks: Tasks = None,
    tags: Tags = None,
    exclude_tags: ExcludeTags = None,
    seed: Seed = DEFAULT_SEED,
    repeats: Repeats = 1,
    device: options.Devices = None,
    ray: Ray = None,
    drift: options.Drift = None,
    model: options.Model = None,
    planner: options.Planner = None,
    actor: options.Actor = None,
    temperature: options.Temperature = None,
    model_seed: options.ModelSeed = None,
    reasoning_effort: options.ReasoningEffort = None,
    look_ahead: options.LookAhead = None,
    look_ahead_when: options.LookAheadWhen = None,
    world_model: options.WorldModel = None,
    image_model: options.ImageModel = None,
    memory: options.Memory = None,
    workflows: options.Workflows = None,
    recall: options.Recall = None,
    repairs: options.Repairs = None,
    retries: options.Retries = None,
    video: options.Video = None,
    max_steps: options.MaxSteps = None,
    max_seconds: options.MaxSeconds = None,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    max_sweep_cost: MaxSweepCost = None,
    min_success: MinSuccess = None,
    baseline: Baseline = None,
    yes: options.Yes = False,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Sweep several times with new seeds, learning in between."""
    from magnet.runner.runs.plan import RunRequest, selection

    request = RunRequest(
        command="evolve",
        suite=suite,
        **selection(tasks or None, tags or None, exclude_tags or None),
        seed=seed,
        repeats=repeats,
        iterations=iterations,
    )
    _carry_out(
        request,
        options.settings(context, learn=True),
        min_success,
        baseline,
        yes,
        ray,
        out,
        as_json,
    )


def report(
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
    min_success: MinSuccess = None,
    baseline: Baseline = None,
    as_json: options.Json = False,
) -> None:
    """Write a run's reports again, or merge a sweep's shards."""
    from magnet.runner.episode.policies import Models
    from magnet.runner.reports import Gates
    from magnet.runner.settings import load_settings
    from magnet.runner.sweeps.merge import report_on

    gates = Gates.load(min_success, baseline)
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
    min_success: float | None,
    baseline: Path | None,
    yes: bool,
    ray: str | None,
    out: Path | None,
    as_json: bool,
) -> NoReturn:
    from magnet.runner.reports import Gates
    from magnet.runner.sweeps.launch import run_sweep

    gates = Gates.load(min_success, baseline)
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
