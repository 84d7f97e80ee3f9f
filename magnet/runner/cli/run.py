"""`magnet run`. Printing and recording are imported late, so as not to delay the first tap."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from magnet.runner.cli import exits, options
from magnet.runner.cli.groups import with_groups
from magnet.runner.terminal import ask, attended, console, note_new_memory, print_json

if TYPE_CHECKING:
    from collections.abc import Sequence

    from magnet.device import Device, Step
    from magnet.runner.episode.events import Event


@with_groups
def run(
    *,
    goal: Annotated[
        str,
        typer.Argument(
            metavar="GOAL|NAME", help="What to do in plain words, or a workflow's name."
        ),
    ],
    values: Annotated[
        list[str] | None,
        typer.Argument(metavar="[KEY=VALUE]...", help="The named workflow's arguments."),
    ] = None,
    expect: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Pass only if the last screen shows this text."),
    ] = None,
    device: options.Device = None,
    drift: options.Drift = None,
    deciding: options.Deciding,
    learn: options.Learn = None,
    episodes: options.Episodes,
    yes: options.Yes = False,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Do one goal on a phone, from memory or with a model."""
    from magnet.runner.agent import Agent
    from magnet.runner.cli.suggesting import run_asking

    goal = _as_call(goal, values) if values else goal
    with Agent(
        device,
        yes=yes,
        ask=ask if attended() else None,
        show=_offer_to_show if attended() else None,
        watch=_tell_of_step,
        drift=drift,
        learn=learn,
        **vars(deciding),
        **vars(episodes),
    ) as agent:
        note_new_memory(agent.settings.memory)
        do = partial(agent.run, expect=expect, out=out, retries=episodes.retries or 0)
        result = run_asking(agent, goal, ask, do) if attended() else do(goal)

    from magnet.runner.reports.console import show_result

    show_result(result, console(stderr=as_json))
    if as_json:
        print_json(result.model_dump(mode="json"))
    raise typer.Exit(exits.STATUS[result.outcome])


def _tell_of_step(event: "Event") -> None:
    from magnet.runner.episode.events import Stepped

    if isinstance(event, Stepped):
        from magnet.runner.reports.console import show_event

        show_event(event)


def _offer_to_show(device: "Device", goal: str, reason: str, helped: bool) -> "Sequence[Step]":
    from magnet.runner.recording.dialogue import show_step

    return show_step(device, goal, reason, helped)


def _as_call(name: str, values: list[str]) -> str:
    from magnet.device import InputError
    from magnet.device.trajectory import call_goal

    name = name.replace("-", "_")
    arguments: dict[str, str] = {}
    for given in values:
        key, equals, value = given.partition("=")
        if not (equals and key.isidentifier() and name.isidentifier()):
            raise InputError(
                f"Unexpected argument {given!r}. Put quotes around a goal, and a key before each "
                'value: magnet run "Turn wifi off", or magnet run NAME key="two words".'
            )
        if key in arguments:
            raise InputError(f"{key} is given twice. Put commas between the items of a list.")
        arguments[key] = value
    return call_goal(name, arguments)
