"""`magnet eval`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from magnet.runner.cli import options
from magnet.runner.cli.groups import with_groups
from magnet.runner.terminal import console, note_new_memory, print_json, printable

if TYPE_CHECKING:
    from magnet.tasks.datasets import Dataset

app = typer.Typer(help="Score the agent on recordings, without a phone.", no_args_is_help=True)


@app.command()
def recall(
    context: typer.Context,
    demo: Annotated[Path, typer.Argument(metavar="DEMO", help="A demo folder.")],
    memory: options.Memory = None,
    device: options.Device = None,
    as_json: options.Json = False,
) -> None:
    """Show what recall would do at each step of a recorded demo."""
    from magnet.device.demo import load_demo
    from magnet.memory import Memory
    from magnet.runner.datasets.recall_eval import predict
    from magnet.runner.phones import memory_folder

    trajectory = load_demo(demo)
    with Memory(memory_folder(options.settings(context))) as opened:
        note_new_memory(opened.folder)
        predictions = predict(trajectory, opened)

    out = console(stderr=as_json)
    said = None
    for number, (step, made) in enumerate(zip(trajectory.steps, predictions, strict=True)):
        line = f"{number:>3} {made.verdict:<9} {step.action}"
        if made.verdict != "right":
            again = made.action is None and made.reason == said
            line += f"  <- {'likewise' if again else made.action or made.reason}"
        said = made.reason
        out.print(printable(line))
    verdicts = [made.verdict for made in predictions]
    counts = {verdict: verdicts.count(verdict) for verdict in ("right", "wrong", "abstained")}
    out.print(", ".join(f"{count} {verdict}" for verdict, count in counts.items()) + ". No model.")
    if as_json:
        actions = [
            made.action and made.action.model_dump(exclude_defaults=True) for made in predictions
        ]
        reasons = [made.reason for made in predictions]
        print_json(
            {"goal": trajectory.goal, "predictions": actions, "verdicts": verdicts}
            | {"reasons": reasons, "steps": len(predictions), **counts}
        )


@app.command("aitz", help="Score a model's steps on Android in the Zoo.")
@app.command("odyssey", help="Score a model's steps on GUI-Odyssey.")
@app.command("amex", help="Score a model's steps on AMEX.")
@with_groups
def dataset(
    context: typer.Context,
    *,
    path: Annotated[Path, typer.Argument(metavar="PATH", help="The unpacked data set.")],
    split: Annotated[
        list[str] | None,
        typer.Option(metavar="id,ts,as,ds", help="Only these splits. Default: all that it has."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="At most N episodes of each split.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Draws the splits.")] = 0,
    domains: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For AMEX: the packages of each domain.")
    ] = None,
    ablate: options.Ablate = False,
    models: options.Models,
    separate_calls: Annotated[
        bool,
        typer.Option(
            "--separate-calls/--one-call", help="Observe, plan and act apart, as the paper does."
        ),
    ] = True,
    describe: Annotated[
        bool,
        typer.Option("--describe", help="Let the planner describe the undescribed controls."),
    ] = False,
    memory: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Add the source split here. Default: a new memory."),
    ] = None,
    learn: Annotated[
        bool, typer.Option("--learn/--no-learn", help="With --no-learn, add nothing to memory.")
    ] = True,
    max_sweep_cost: Annotated[
        float | None, typer.Option(metavar="USD", help="Stop scoring once this is spent.")
    ] = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    from magnet.runner.datasets.evaluation import Exam, evaluate
    from magnet.runner.reports.console import show_table

    names = {name.strip().lower() for listed in split or () for name in listed.split(",")}
    exam = Exam(
        dataset=cast("Dataset", context.info_name),
        splits=tuple(sorted(names - {""})),
        limit=limit,
        seed=seed,
        ablate=ablate,
        describe=describe,
        # Only the flag names a memory here, so that a data set never lands in the everyday one.
        settings=options.settings(context).model_copy(
            update={"memory": memory and memory.expanduser().absolute()}
        ),
    )
    scores, shown = evaluate(exam, path, domains, out), console(stderr=as_json)
    show_table(scores.table(), shown)
    for line in scores.notes():
        shown.print(printable(line))
    if as_json:
        print_json(scores.model_dump(mode="json"))
