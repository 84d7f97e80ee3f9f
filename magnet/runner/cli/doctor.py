"""`magnet doctor`."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from magnet.device import InputError
from magnet.runner.cli import exits, options
from magnet.runner.cli.groups import with_groups
from magnet.runner.terminal import console, print_json, printable

if TYPE_CHECKING:
    from magnet.runner.cli.probes.results import Finding
    from magnet.runner.settings import Settings

_COLOURS = {"ok": "green", "note": "yellow", "problem": "red"}


@with_groups
def doctor(
    context: typer.Context,
    *,
    device: options.Devices = None,
    models: options.Models,
    memory: options.Memory = None,
    full: Annotated[
        bool,
        typer.Option(
            "--full",
            help="Also try everything on the phone, in its Settings app, changing nothing, "
            "and write a file that is safe to attach to a bug report.",
        ),
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The file of --full. Default: magnet-doctor.json."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Check the set-up. That is adb, the device, the model, memory, the encoder and the SDK."""
    from magnet.runner.cli.checkup import checks

    if out and not full:
        raise InputError("Only --full writes a file. Add it, or leave out --out.")
    terminal, results = console(stderr=as_json), []

    def show(found: Finding) -> None:
        results.append({"name": found.name, "status": found.status, "detail": found.detail})
        terminal.print(f"{found.status:<8}", style=_COLOURS[found.status], end="")
        terminal.print(printable(f"{found.name:<{10 if full else 8}} {found.detail}"))

    settings, written = options.settings(context), {}
    if full:
        written["report"] = path = _examine(settings, out, show)
        terminal.print(
            printable(f"Attach {path} to a bug report. Unlike the lines above, it holds no ")
            + "screen text, serial, path or key."
        )
    else:
        for check in checks(settings):
            show(check)
    well = all(result["status"] != "problem" for result in results)
    if as_json:
        print_json({"ok": well, "checks": results, **written})
    raise typer.Exit(exits.OK if well else exits.ERROR)


def _examine(settings: Settings, out: Path | None, show: Callable[[Finding], None]) -> Path:
    from magnet.runner import phones
    from magnet.runner.cli.checkup import checks
    from magnet.runner.cli.probes import bug_report
    from magnet.runner.cli.probes.tour import tour

    if phones.BROWSER in settings.device:
        raise InputError("--full examines Android, which the browser is not. Name a phone.")
    path = (out or bug_report.DEFAULT_PATH).expanduser()
    bug_report.check_place(path)
    set_up: list[Finding] = []
    toured: list[list[Finding]] = []
    for check in checks(settings, devices=False):
        show(check)
        set_up.append(check)
    has_adb = set_up[0].status == "ok"
    try:
        for spec in dict.fromkeys(phones.choose(settings)) if has_adb else ():
            toured.append([])
            for finding in tour(spec, settings.drift):
                show(finding)
                toured[-1].append(finding)
    finally:  # Ctrl-C is how a user ends a probe that hangs, which is worth reporting too.
        bug_report.write(path, set_up, toured)
    return path
