"""The `magnet` command: one module for each command or group, mounted here.

Command modules import the rest of magnet inside their functions, so that `--help` stays quick.
"""

import io
import sys
from collections.abc import Sequence
from copy import copy
from typing import Annotated

import typer

from magnet.runner.cli import (
    androidworld,
    demo,
    doctor,
    emulator,
    evaluate,
    exits,
    memory,
    prune,
    record,
    research,
    run,
    sweep,
    train,
)
from magnet.runner.cli.repeats import refuse_repeats

app = typer.Typer(
    help="An Android agent runner that learns a task once, then repeats it with no model.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(demo.demo)
app.command()(record.record)
app.command()(run.run)
app.command()(sweep.sweep)
app.command()(sweep.evolve)
app.command()(sweep.report)
app.command()(prune.prune)
app.command()(research.compare)
app.command()(research.export)
app.command()(research.continual)
app.command()(record.mcp)
app.command()(doctor.doctor)
app.add_typer(memory.app, name="memory")
app.add_typer(emulator.app, name="emulator")
app.add_typer(androidworld.app, name="androidworld")
app.add_typer(evaluate.app, name="eval")
app.add_typer(train.app, name="train")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"magnet {version('magnet-android')}")
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    from magnet.runner.terminal import set_up_logging

    set_up_logging()


def _cut_down(name: str) -> typer.Typer:
    """The app with only this command, since building every parser is slow. Else the whole app."""
    part = copy(app)
    part.registered_groups = [group for group in app.registered_groups if group.name == name]
    part.registered_commands = [
        one for one in app.registered_commands if one.callback and one.callback.__name__ == name
    ]
    return part if part.registered_groups or part.registered_commands else app


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows takes only its code page.
        sys.stdout.reconfigure(errors="backslashreplace")
    args = list(sys.argv[1:] if argv is None else argv)

    def carry_out() -> None:
        command = typer.main.get_command(_cut_down(args[0]) if args else app)
        refuse_repeats(command, args)
        command(args, prog_name="magnet")

    return exits.guarded(carry_out, as_json="--json" in args)
