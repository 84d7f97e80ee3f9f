"""`magnet train`."""

from pathlib import Path
from typing import Annotated

import typer

from magnet.runner.cli import options
from magnet.runner.cli.world_model import world_model

app = typer.Typer(help="Tune local models on demos, runs and data sets.", no_args_is_help=True)

Data = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[PATH]...", help="Demos, runs, or folders that hold them."),
]
Base = Annotated[
    str, typer.Option("--base", metavar="NAME", help="The model to tune, on the hub or a folder.")
]
Out = Annotated[
    Path,
    typer.Option("--out", metavar="DIR", help="The adapter's folder. The same command resumes it."),
]
Epochs = Annotated[int, typer.Option("--epochs", metavar="N", help="Passes over the examples.")]
Steps = Annotated[
    int | None, typer.Option("--steps", metavar="N", help="Updates, in place of --epochs.")
]
Batch = Annotated[int, typer.Option("--batch", metavar="N", help="Examples for one update.")]
MicroBatch = Annotated[
    int, typer.Option("--micro-batch", metavar="N", help="Examples in memory at a time.")
]
LearningRate = Annotated[float, typer.Option("--learning-rate", metavar="RATE", help="For AdamW.")]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="For the order and all chance.")]


def _number(text: str, metavar: str = "N") -> object:
    return typer.Option(metavar=metavar, help=text)


@app.command()
def simpagent(
    data: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Demos, runs, or AITZ, GUI-Odyssey or AMEX."),
    ],
    out: Out,
    base: Base = "Qwen/Qwen2-VL-2B-Instruct",
    unverified: Annotated[
        bool, typer.Option("--unverified", help="Also learn from episodes that nothing checked.")
    ] = False,
    screenshots: Annotated[int, _number("Earlier screens that it sees.")] = 4,
    drop_after: Annotated[int, _number("Layers that earlier screens pass through.", "K")] = 3,
    full_history: Annotated[
        bool, typer.Option("--full-history", help="Let them pass through every layer.")
    ] = False,
    consistency: Annotated[
        float, _number("The consistency loss's weight; 0 leaves out the full branch.", "ALPHA")
    ] = 1.0,
    masking: Annotated[float, _number("How often the present screen is masked.", "SHARE")] = 0.5,
    mask_sides: Annotated[
        tuple[float, float], _number("The least and most of each side that a mask covers.", "A B")
    ] = (0.3, 0.5),
    guided: Annotated[
        float, _number("How often the step is also given in words, as by a planner.", "SHARE")
    ] = 0.25,
    patches: Annotated[int, _number("A screenshot's size, in 28-pixel squares.")] = 256,
    rank: Annotated[int, _number("The rank of LoRA.")] = 8,
    epochs: Epochs = 10,
    steps: Steps = None,
    batch: Batch = 64,
    micro_batch: MicroBatch = 1,
    learning_rate: LearningRate = 3e-5,
    cosine: Annotated[
        bool, typer.Option("--cosine", help="Let the learning rate fall to zero.")
    ] = False,
    seed: Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Tune an actor that sees earlier screens cheaply. Use it with --actor hf:DIR."""
    from magnet.policies.simpagent.examples import examples_in
    from magnet.policies.simpagent.recipe import Recipe
    from magnet.policies.simpagent.training import train
    from magnet.policies.training.loop import Schedule, require_training
    from magnet.runner.datasets.training import find_trajectories, from_flags, showing_progress
    from magnet.runner.runs.folder import exclusively
    from magnet.runner.terminal import console, print_json

    recipe = from_flags(
        Recipe,
        screenshots=screenshots,
        drop_after=None if full_history else drop_after,
        patches=patches,
        consistency=consistency,
        masking=masking,
        mask_sides=mask_sides,
        guided=guided,
        rank=rank,
    )
    schedule = from_flags(
        Schedule,
        epochs=epochs,
        steps=steps,
        batch=batch,
        micro_batch=micro_batch,
        learning_rate=learning_rate,
        cosine=cosine,
        seed=seed,
    )
    require_training("peft")
    trajectories, out = find_trajectories(data, datasets=True), out.expanduser()
    with showing_progress("Reading") as watch:
        examples = examples_in(trajectories, unverified, watch)
    episodes = len(trajectories) - sum(examples.skipped.values())
    skipped = "".join(f" Left out: {n} {why}." for why, n in examples.skipped.items())
    console().print(f"{len(examples.places)} examples from {episodes} episodes.{skipped}")
    with exclusively(out), showing_progress("Training") as watch:
        history = train(base, examples, recipe, schedule, out, watch)
    first, last = history[0].losses["loss"], history[-1].losses["loss"]
    console(stderr=as_json).print(
        f"The loss went from {first:.3f} to {last:.3f} in {len(history)} steps. "
        f"Use the adapter with --actor hf:{out}"
    )
    if as_json:
        print_json(
            {"adapter": out, "episodes": episodes, "examples": len(examples.places)}
            | {"skipped": examples.skipped, "steps": len(history)}
            | {"first_loss": first, "last_loss": last}
        )


app.command("world-model")(world_model)
