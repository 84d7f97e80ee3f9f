"""`magnet train world-model`."""

from pathlib import Path
from typing import Annotated

import typer

from magnet.device import InputError
from magnet.runner.cli import options
from magnet.runner.terminal import console, print_json


def _number(text: str) -> object:
    return typer.Option(metavar="N", min=1, help=text)


def _model(text: str) -> object:
    return typer.Option(metavar="PROVIDER:NAME", help=text)


def world_model(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Demos, runs, or folders that hold them."),
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The adapters' folder. The same command resumes it.")
    ],
    stages: Annotated[
        str, typer.Option(metavar="A,B", help="Some of words, grpo and pictures.")
    ] = "words,grpo",
    base: Annotated[
        str, typer.Option(metavar="NAME", help="The vision model that predicts in words.")
    ] = "Qwen/Qwen2.5-VL-7B-Instruct",
    image_base: Annotated[
        str, typer.Option(metavar="NAME", help="The pipeline that draws.")
    ] = "Qwen/Qwen-Image-Edit-2509",
    describer: Annotated[
        str | None, _model("Writes the references. Default: the difference between the trees.")
    ] = None,
    judge: Annotated[
        str | None, _model("Marks predictions, and acts on them. Default: word overlap.")
    ] = None,
    epochs: Annotated[int, _number("Passes over the examples, in each stage.")] = 3,
    steps: Annotated[int | None, _number("Updates in each stage, in place of --epochs.")] = None,
    batch: Annotated[
        int | None, _number("Examples for one update. Default: 64 words, 32 grpo, 1 pictures.")
    ] = None,
    learning_rate: Annotated[
        float, typer.Option(metavar="RATE", help="For words and pictures.")
    ] = 1e-4,
    grpo_learning_rate: Annotated[float, typer.Option(metavar="RATE", help="For grpo.")] = 3e-6,
    rank: Annotated[int, _number("LoRA's rank and alpha.")] = 32,
    side: Annotated[int, _number("The longer side of a screenshot, for words and grpo.")] = 1024,
    reply_tokens: Annotated[int, _number("The longest description that is generated.")] = 512,
    pixels: Annotated[int, _number("The area of a drawing.")] = 1024 * 1024,
    sampling_steps: Annotated[int, _number("Steps for one drawing.")] = 40,
    held_out: Annotated[
        int, typer.Option(metavar="N", min=0, help="The most examples to measure on.")
    ] = 32,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="For all chance.")] = 0,
    as_json: options.Json = False,
) -> None:
    """Tune the models that predict what a step will do."""
    from pydantic import ValidationError

    from magnet.device.formats.files import explain
    from magnet.policies.lookahead.training.pipeline import Course, train
    from magnet.policies.open_model import open_model
    from magnet.runner.datasets.training import find_trajectories, showing_progress

    def schedule(usual_batch: int, rate: float) -> dict[str, object]:
        length = {"epochs": epochs, "steps": steps}
        return {**length, "batch": batch or usual_batch, "learning_rate": rate, "seed": seed}

    given = {name: value for name, value in context.params.items() if name in Course.model_fields}
    worked_out = {
        "stages": [stage.strip().lower() for stage in stages.split(",") if stage.strip()],
        "base": _source(base),
        "image_base": _source(image_base),
        "words": schedule(64, learning_rate),
        "grpo": schedule(32, grpo_learning_rate),
        "pictures": schedule(1, learning_rate),
    }
    try:
        course = Course.model_validate(given | worked_out)
    except ValidationError as error:
        raise explain(error, Course, "Bad option") from None
    out = out.expanduser().absolute()
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Name a folder with --out.")
    models = (open_model(spec) if spec else None for spec in (describer, judge))
    outcome = train(find_trajectories(paths), course, out, showing_progress, *models)

    say = console(stderr=as_json).print
    say(f"{outcome.examples} examples, measured on {outcome.held_out} of other goals.")
    for name, stage in outcome.stages.items():
        moves = [f"{key} {was:.3f} -> {stage.after[key]:.3f}" for key, was in stage.before.items()]
        say(", ".join([f"{name}: {stage.steps} steps", *moves]))
        flag = "--look-ahead image --image-model " if name == "pictures" else "--world-model tuned:"
        say(f"  Use it with {flag}{out / name}")
    if as_json:
        print_json(outcome.model_dump(mode="json"))


def _source(name: str) -> str:
    """An adapter names its base, and must find a folder again from anywhere."""
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() else name
