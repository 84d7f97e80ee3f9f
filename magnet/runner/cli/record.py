"""`magnet record` and `magnet mcp`: the two ways of showing a task.

Without a terminal, a line on standard input or its end stops a recording, which is kept unreviewed.
Recording a task again adds its checks to those that the function has.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from magnet.device import InputError, MagnetError
from magnet.device.extras import require_extra
from magnet.runner.cli import exits, options
from magnet.runner.terminal import attended, console, print_json, printable

if TYPE_CHECKING:
    from magnet.memory import Memory, Workflow
    from magnet.memory.workflows.workflow import Standing
    from magnet.runner.recording.recording import Recording
    from magnet.runner.recording.review import Preview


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
    from magnet.runner.recording import dialogue
    from magnet.runner.recording.recording import Recording, default_folder
    from magnet.runner.reports.memory_words import command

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
                remote = dialogue.record_on_page(phone, recording, store, port)
                kept = remote.workflow and remote.learned and (remote.workflow, remote.learned)
            else:
                dialogue.record_touches(phone, recording, "the task")
                _require_steps(recording)
                is_wanted = dialogue.correct(recording, store) if attended() else True
        except (MagnetError, KeyboardInterrupt):
            _set_aside(recording, store)
            raise
        if not web:
            kept = _keep(recording, store) if is_wanted else None
        if kept:
            if _report(recording, store, *kept, shown=attended() and not web, as_json=as_json):
                flags = ("--device", device) if device else ()
                replay = command("run", recording.goal, *flags, memory=memory and store.folder)
                console(stderr=as_json).print(printable(f"Replay it, with any values: {replay}"))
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


def _set_aside(recording: Recording, memory: Memory) -> None:
    from magnet.runner.reports.memory_words import command

    recording.transcript.close_entry()  # It may show that an earlier step held a password.
    if not recording.steps:
        recording.discard()
        return
    with suppress(MagnetError):
        recording.save()
    approve = command("memory", "approve", recording.folder, memory=memory.folder)
    console().print("\nThe steps so far are saved. If they did the task, learn them with:")
    console().print(printable(f"  {approve}"))


def _keep(recording: Recording, memory: Memory) -> tuple[Workflow, Preview]:
    """One with doubtful steps that nobody reviewed awaits approval."""
    from magnet.runner.recording import review

    standing: Standing = (
        "vouched" if attended() or not review.is_unsure(recording) else "unverified"
    )
    learned = review.preview(recording, memory, standing)
    return review.keep(recording, memory, standing), learned


def _report(
    recording: Recording,
    memory: Memory,
    workflow: Workflow,
    learned: Preview,
    shown: bool,
    as_json: bool,
) -> bool:
    """Whether it can be replayed."""
    from magnet.runner.recording import dialogue
    from magnet.runner.reports.memory_words import command, needs

    out, trusted = console(stderr=as_json), workflow.standing != "unverified"
    if not shown:
        dialogue.show(recording, replace(learned, needs=(), effect=""), out)
    out.print(
        printable(f"Kept as {workflow.name} ({workflow.id}) in {memory.folder}"), style="green"
    )
    out.print(printable(f"The demo is in {recording.folder}"))
    for need in needs(workflow, memory=memory.folder):
        out.print(printable(need), style="yellow")
    if not trusted:
        approve = command("memory", "approve", workflow.id, memory=memory.folder)
        out.print(printable(f"If its steps are right, let it be recalled: {approve}"))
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
