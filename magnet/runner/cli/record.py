"""`magnet record` and `magnet mcp`: the two ways of showing a task."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from magnet.device import InputError, MagnetError
from magnet.device.extras import require_extra
from magnet.runner.cli import exits, options
from magnet.runner.terminal import attended, console, print_json, printable

if TYPE_CHECKING:
    from magnet.memory import Memory
    from magnet.runner.recording.recording import Recording


def record(
    context: typer.Context,
    goal: Annotated[
        str, typer.Argument(metavar="GOAL", help="What you will do, with the values you will use.")
    ],
    web: Annotated[
        bool, typer.Option("--web", help="Use the phone through a page in your browser.")
    ] = False,
    port: Annotated[
        int,
        typer.Option(metavar="P", min=0, max=65535, help="The page's port. 0 is any free one."),
    ] = 0,
    device: options.Device = None,
    drift: options.Drift = None,
    memory: options.Memory = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The demo's folder. Default: in your data folder."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Learn a task that you show once. Do it on the phone or in a browser."""
    from magnet.device.android import AndroidDevice
    from magnet.memory import Memory
    from magnet.runner import phones
    from magnet.runner.agent import checked_goal
    from magnet.runner.recording import dialogue, review
    from magnet.runner.recording.recording import Recording, default_folder

    goal, settings = checked_goal(goal), options.settings(context)
    folder = out.expanduser().absolute() if out else default_folder(goal)
    if folder.is_file():
        raise InputError(f"{folder} is a file. Name a folder for the demo.")
    with (
        phones.open_phone(phones.choose_one(settings), settings.drift) as phone,
        Memory(settings.memory_folder(phone.info.is_practice)) as store,
    ):
        if not isinstance(phone, AndroidDevice):
            raise InputError("Only an Android phone can be recorded.")
        store.stats()  # A memory that cannot be read is better found now than afterwards.
        if not web and not phones.has_window(phone):
            console().print(dialogue.NO_WINDOW)
            web = True
        recording = Recording(goal, phone.now(), folder)
        try:
            if web:
                kept = dialogue.record_on_page(phone, recording, port)
            else:
                dialogue.record_touches(phone, recording, "the task")
                _require_steps(recording)
                kept = dialogue.correct(recording) if attended() else True
        except (MagnetError, KeyboardInterrupt):
            _set_aside(recording)
            raise
        if kept:
            trusted = web or attended() or not review.doubted(recording)
            runs = _keep(recording, store, trusted, shown=attended() and not web, as_json=as_json)
            given = {"device": device, "memory": memory}
            flags = "".join(f' --{flag} "{value}"' for flag, value in given.items() if value)
            if runs:
                replay = f'Replay it, with any values: magnet run "{recording.goal}"{flags}'
                console(stderr=as_json).print(printable(replay))
            return
        recording.discard()
    console(stderr=as_json).print("Discarded. Nothing was kept.")
    if as_json:
        print_json({"outcome": "failed", "steps": 0, "model_calls": 0, "workflow": None})
    raise typer.Exit(exits.FAILED)


def mcp(
    device: options.Device = None,
    drift: options.Drift = None,
    model: options.Model = None,
    memory: options.Memory = None,
    workflows: options.Workflows = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where demos and runs go. Default: your data folder."),
    ] = None,
    secret: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="An environment variable that the client may have typed."
        ),
    ] = None,
    yes: options.Yes = False,
) -> None:
    """Serve the phone and the memory to another agent. It uses standard input and output."""
    require_extra("mcp", "mcp")
    from magnet.runner.agent import Agent
    from magnet.runner.cli.mcp_server import serve

    agent = Agent(device, model, memory, yes=yes, drift=drift, workflows=workflows)
    serve(agent, out, secret or (), yes)


def _require_steps(recording: Recording) -> None:
    if not recording.steps:
        raise InputError(
            "No touch was seen. Input from scrcpy or `adb shell input` does not pass the touch "
            "panel: use the phone itself or the emulator's window, or record with --web."
        )


def _set_aside(recording: Recording) -> None:
    if not recording.steps:
        recording.discard()
        return
    console().print(
        f"\nThe steps so far are saved. If they did the task, learn them with:\n"
        f'  magnet memory approve "{recording.folder}"'
    )


def _keep(recording: Recording, memory: Memory, trusted: bool, shown: bool, as_json: bool) -> bool:
    """Whether it can be replayed. One with doubtful steps that nobody reviewed awaits approval."""
    from magnet.runner.recording import dialogue, review
    from magnet.runner.reports.memory_words import needs

    learned, out = review.preview(recording), console(stderr=as_json)
    workflow = review.keep(recording, memory, "vouched" if trusted else "unverified")
    if not shown:
        dialogue.show(recording, replace(learned, needs=()), out)
    out.print(printable(f"Kept as {workflow.id} in {memory.folder}"), style="green")
    out.print(printable(f"The demo is in {recording.folder}"))
    for need in needs(workflow):
        out.print(printable(need), style="yellow")
    if not trusted:
        out.print(
            f"If its steps are right, let it be recalled: magnet memory approve {workflow.id}"
        )
    if as_json:
        print_json(
            {
                "outcome": "passed" if trusted else "unverified",
                "steps": len(recording.steps),
                "model_calls": 0,
                "workflow": workflow.id,
                "pattern": workflow.wording,
                "source": workflow.source,
                "review": workflow.review,
                "slots": {slot.name: slot.example for slot in learned.slots},
                "notes": learned.notes,
                "folder": recording.folder,
                "memory": memory.folder,
            }
        )
    return trusted and workflow.is_complete
