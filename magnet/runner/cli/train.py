"""`magnet train`."""

from pathlib import Path
from typing import Annotated

import typer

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
