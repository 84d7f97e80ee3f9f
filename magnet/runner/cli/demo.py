"""`magnet demo`."""

from pathlib import Path

import typer

from magnet.runner.cli import exits, options
from magnet.runner.cli.sweep import present
from magnet.runner.terminal import console


def demo(out: options.Out = None, as_json: options.Json = False) -> None:
    """Watch it learn, repeat and survive a redesign. Needs no key and no SDK."""
    from magnet.runner.cli.showcase import showcase

    summary = showcase(out)
    present(summary, as_json)
    memory = Path(summary.folder, "memory")
    console(stderr=as_json).print(
        f'\nNow try your own values:\n  magnet run "{summary.last[0].goal}" '
        f'--device sim --memory "{memory}"'
    )
    raise typer.Exit(max(exits.STATUS[episode.outcome] for episode in summary.last))
