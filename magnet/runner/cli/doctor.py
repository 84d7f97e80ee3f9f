"""`magnet doctor`."""

from dataclasses import asdict

import typer

from magnet.runner.cli import exits, options
from magnet.runner.terminal import console, print_json, printable

_COLOURS = {"ok": "green", "note": "yellow", "problem": "red"}


def doctor(
    context: typer.Context,
    device: options.Devices = None,
    model: options.Model = None,
    planner: options.Planner = None,
    actor: options.Actor = None,
    memory: options.Memory = None,
    as_json: options.Json = False,
) -> None:
    """Check the set-up. That is adb, the device, the model, memory, the encoder and the SDK."""
    from magnet.runner.cli.checkup import checks

    out, results = console(stderr=as_json), []
    for check in checks(options.settings(context)):
        results.append(check)
        out.print(f"{check.status:<8}", style=_COLOURS[check.status], end="")
        out.print(printable(f"{check.name:<8} {check.detail}"))
    well = all(check.status != "problem" for check in results)
    if as_json:
        print_json({"ok": well, "checks": [asdict(check) for check in results]})
    raise typer.Exit(exits.OK if well else exits.ERROR)
