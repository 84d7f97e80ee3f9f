"""`magnet compare`, `magnet export` and `magnet continual`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from magnet.runner.cli import exits, options
from magnet.runner.cli.groups import with_groups
from magnet.runner.cli.sweep import MaxSweepCost, Seeds, present
from magnet.runner.terminal import console, print_json, printable

Runs = Annotated[
    list[Path], typer.Argument(metavar="RUN...", help="A run's folder, or a folder of runs.")
]


class Format(StrEnum):
    SFT = "sft"


class Prompts(StrEnum):
    RECORDED = "recorded"
    SHORT = "short"


def compare(
    runs: Runs,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The page's folder.")] = None,
    as_json: options.Json = False,
) -> None:
    """Put runs side by side, and test each against the first."""
    from magnet.runner.reports.comparison import configurations, figures, views

    comparison = views.write(figures.compare(configurations.gather(runs)), _folder(out, "compare"))
    views.show(comparison, console(stderr=as_json))
    if as_json:
        print_json(comparison.model_dump(mode="json"))


def export(
    runs: Runs,
    form: Annotated[
        Format, typer.Option("--format", help="Chats with images, as trl's SFTTrainer reads.")
    ] = Format.SFT,
    prompts: Annotated[
        Prompts | None,
        typer.Option(
            help="recorded: a model's steps, as it was asked and answered. short: every step, "
            "recall's too, under a short prompt. Default: recorded, where the runs have any."
        ),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="A new folder.")] = None,
    as_json: options.Json = False,
) -> None:
    """Write the passed episodes of runs as training data."""
    from magnet.runner.datasets.sft import export_sft
    from magnet.runner.reports.words import counted
    from magnet.runner.runs.folder import runs_in

    done = export_sft(runs_in(runs), _folder(out, form.value), prompts.value if prompts else None)
    lines = [
        f"{counted(done.examples, 'example')} with {done.prompts} prompts, from "
        f"{counted(done.steps, 'step')} of {counted(done.episodes, 'passed episode')}."
    ]
    for noun, causes in ("Episodes", done.episodes_left_out), ("Steps", done.steps_left_out):
        if causes:
            lines.append(
                f"{noun} left out: {', '.join(f'{n} {why}' for why, n in causes.items())}."
            )
    if done.prompts == "short":
        lines.append("These prompts were made now, for every step, whoever took it.")
    elif "taken by recall" in done.steps_left_out:
        lines.append("Recall sends no prompt. --prompts short exports its steps too.")
    for line in *lines, f"Load it with datasets.load_dataset({done.folder!r}, split='train')":
        console(stderr=as_json).print(printable(line))
    if as_json:
        print_json(done.model_dump(mode="json"))


@with_groups
def continual(
    context: typer.Context,
    *,
    suite: Annotated[
        str | None,
        typer.Argument(metavar="[SUITE]", help="Default: six errands on a redesigned phone."),
    ] = None,
    demos: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH",
            help="Demos, a pack or a data set to start from. Default: scripted ones of starter.",
        ),
    ] = None,
    iterations: Annotated[
        int, typer.Option(metavar="N", min=1, max=1000, help="Run iterations 0 to N.")
    ] = 3,
    seeds: Seeds,
    device: options.Devices = None,
    drift: options.Drift = None,
    models: options.Models,
    recall: options.Recall = None,
    max_sweep_cost: MaxSweepCost = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Seed a memory from demos, and evolve it on another suite."""
    from magnet.runner.reports.console import show_table
    from magnet.runner.runs.plan import RunRequest
    from magnet.runner.sweeps.continual import by_origin, run_continual

    request = RunRequest(command="evolve", suite=suite or "", iterations=iterations, **vars(seeds))
    path = _folder(out, "continual")
    settings = options.settings(context, learn=True, memory=path / "memory")
    if out is None:
        console().print(f'To resume, add --out "{path}"')
    summary = run_continual(request, settings, demos or [], path)
    present(summary, as_json)
    if table := by_origin(summary):
        console(stderr=as_json).print()
        show_table(table, console(stderr=as_json))
    if summary.model is None:
        console(stderr=as_json).print(
            "With no model, nothing can work out a task that no demonstration showed. "
            "Add --model to let success grow."
        )
    is_measured = summary.complete and {e.outcome for e in summary.last} != {"error"}
    raise typer.Exit(exits.OK if is_measured else exits.ERROR)


def _folder(out: Path | None, name: str) -> Path:
    from magnet.device import InputError
    from magnet.runner.runs.plan import new_id
    from magnet.runner.settings import data_folder

    if out and out.expanduser().is_file():
        raise InputError(f"{out} is a file. Name a folder with --out.")
    return out.expanduser().resolve() if out else data_folder() / "runs" / f"{name}-{new_id()}"
