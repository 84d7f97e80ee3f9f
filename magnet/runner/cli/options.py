"""Options that several commands share, alone or in groups that `with_groups` spreads out.

None means "not given", so that settings can apply.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from magnet.runner.settings import Settings

_PHONES = "SERIAL|HOST:PORT|avd:NAME|sim|browser"


def _model(flag: str, text: str) -> object:
    return typer.Option(flag, metavar="PROVIDER:NAME", help=text)


Device = Annotated[
    str | None,
    typer.Option(
        "--device",
        metavar=_PHONES,
        help="The phone. Default: the only running emulator, or else the simulated phone.",
    ),
]
Devices = Annotated[
    list[str] | None,
    typer.Option(
        "--device",
        metavar=_PHONES,
        help="A phone; repeat it to use several at once. "
        "Default: the only running emulator, or else the simulated phone.",
    ),
]
Drift = Annotated[
    str | None,
    typer.Option(
        "--drift",
        metavar="appearance:SEED|workflow:SEED",
        help="Redesign the simulated phone's apps.",
    ),
]
Model = Annotated[str | None, _model("--model", "The model for steps that memory does not cover.")]
Memory = Annotated[
    Path | None,
    typer.Option(
        "--memory",
        metavar="DIR",
        help="The memory folder. Default: in your data folder, apart for simulated phones.",
    ),
]
Workflows = Annotated[
    Path | None,
    typer.Option(
        "--workflows",
        metavar="DIR",
        help="A folder of functions that you wrote, or a pack. They come before memory's.",
    ),
]
Out = Annotated[
    Path | None, typer.Option("--out", metavar="DIR", help="The folder for logs and reports.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object on standard output.")]
Recall = Annotated[
    bool | None,
    typer.Option(
        "--recall/--no-recall",
        help="With --no-recall, memory only advises the model and is never replayed.",
    ),
]
Learn = Annotated[
    bool | None,
    typer.Option("--learn/--no-learn", help="With --no-learn, memory is left as it is."),
]
Ablate = Annotated[
    bool,
    typer.Option("--ablate", help="Compare the model with no memory, each memory, and both."),
]
Yes = Annotated[
    bool,
    typer.Option(
        "--yes", help="On a physical phone, pay, send, delete and grant access without asking."
    ),
]


@dataclass
class Models:
    model: Model = None
    planner: Annotated[
        str | None, _model("--planner", "Plan with this model instead of --model.")
    ] = None
    actor: Annotated[str | None, _model("--actor", "Act with this model instead of --model.")] = (
        None
    )


@dataclass
class Deciding(Models):
    """Who decides each step, and with which knowledge."""

    temperature: Annotated[
        float | None,
        typer.Option(
            "--temperature", metavar="T", help="From 0 to 2. Default: the provider's advice."
        ),
    ] = None
    model_seed: Annotated[
        int | None, typer.Option("--model-seed", metavar="N", help="Seeds the model's sampling.")
    ] = None
    reasoning_effort: Annotated[
        str | None,
        typer.Option(
            "--reasoning-effort",
            metavar="LEVEL",
            help="How long the model thinks: none, minimal, low, medium, high, xhigh or max.",
        ),
    ] = None
    look_ahead: Annotated[
        str | None,
        typer.Option(
            "--look-ahead",
            metavar="off|none|text|image|both",
            help="What the model is shown of each candidate step's result. Default: text.",
        ),
    ] = None
    look_ahead_when: Annotated[
        str | None,
        typer.Option(
            "--look-ahead-when",
            metavar="risky|always",
            help="Default: risky, before a step that cannot be undone or after one with no effect.",
        ),
    ] = None
    world_model: Annotated[
        str | None,
        typer.Option(
            "--world-model",
            metavar="PROVIDER:NAME|tuned:DIR|memory",
            help="Predicts the results that memory does not know. Default: the planner.",
        ),
    ] = None
    image_model: Annotated[
        str | None,
        typer.Option(
            "--image-model", metavar="NAME|DIR", help="A Qwen-Image-Edit model that draws them."
        ),
    ] = None
    memory: Memory = None
    workflows: Workflows = None
    recall: Recall = None


@dataclass
class Episodes:
    """The rules and limits of each episode."""

    repairs: Annotated[
        str | None,
        typer.Option(
            "--repairs",
            metavar="accept|fail",
            help="With fail, an episode that needs a repair fails, until `magnet memory approve`.",
        ),
    ] = None
    retries: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Try a task up to N more times. One that then passes is flaky."
        ),
    ] = None
    video: Annotated[
        bool | None, typer.Option("--video/--no-video", help="Record the screen of each episode.")
    ] = None
    max_steps: Annotated[
        int | None, typer.Option("--max-steps", metavar="N", help="Steps for one episode.")
    ] = None
    max_seconds: Annotated[
        float | None, typer.Option("--max-seconds", metavar="S", help="Time for one episode.")
    ] = None
    max_tokens: Annotated[
        int | None, typer.Option("--max-tokens", metavar="N", help="Model tokens for one episode.")
    ] = None
    max_cost: Annotated[
        float | None,
        typer.Option("--max-cost", metavar="USD", help="Model cost for one episode."),
    ] = None


def settings(context: typer.Context, **fixed: object) -> "Settings":
    """The settings, given those of a command's options that bear a setting's name."""
    from magnet.runner.settings import Settings, load_settings

    flags = {
        name: value
        for name, value in context.params.items()
        if name in Settings.model_fields and value not in ((), [])
    }
    return load_settings(**flags | fixed)
