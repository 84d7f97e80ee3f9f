"""`magnet eval`."""

from pathlib import Path
from typing import Annotated

import typer

from magnet.runner.cli import options
from magnet.runner.terminal import console, print_json, printable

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
    from magnet.runner.phones import memory_folder
    from magnet.runner.recall_eval import predict

    trajectory = load_demo(demo)
    with Memory(memory_folder(options.settings(context))) as opened:
        if not opened.database.path.exists():
            console().print(f"{opened.folder} holds no memory yet, so recall knows nothing.")
        predictions = predict(trajectory, opened)

    out = console(stderr=as_json)
    for number, (step, made) in enumerate(zip(trajectory.steps, predictions, strict=True)):
        line = f"{number:>3} {made.verdict:<9} {step.action}"
        if made.verdict != "right":
            line += f"  <- {made.action or made.reason}"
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
