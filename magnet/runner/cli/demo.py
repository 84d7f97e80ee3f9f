"""`magnet demo`."""

import typer

from magnet.runner.cli import exits, options
from magnet.runner.cli.sweep import present


def demo(out: options.Out = None, as_json: options.Json = False) -> None:
    """Watch it learn, repeat and survive a redesign. Needs no key and no SDK."""
    from magnet.runner.showcase import showcase

    summary = showcase(out)
    present(summary, as_json)
    raise typer.Exit(max(exits.STATUS[episode.outcome] for episode in summary.last))
