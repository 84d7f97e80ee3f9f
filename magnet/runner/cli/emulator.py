"""`magnet emulator`."""

from pathlib import Path
from typing import Annotated

import typer

from magnet.device import InputError
from magnet.runner.cli import avds, options
from magnet.runner.terminal import console

app = typer.Typer(help="Start and manage phones to run on.", no_args_is_help=True)
app.command("list")(avds.list_)
for command in avds.create, avds.start, avds.stop, avds.snapshot:
    app.command()(command)


@app.command()
def sim(
    port: Annotated[
        int, typer.Option(metavar="P", min=0, max=65535, help="On loopback; 0 takes a free one.")
    ] = 0,
    drift: options.Drift = None,
    folder: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the phone's files here. Default: until it stops."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Serve a simulated phone for `adb connect`, until Ctrl-C."""
    import json

    from magnet.emulator.sim import SimulatedPhone, StartError, serve

    def ready(phone: SimulatedPhone) -> None:
        console(stderr=as_json).print(
            f"A simulated phone is listening on {phone.address}. Ctrl-C stops it.\n"
            f"Use it with --device {phone.address}, or with: adb connect {phone.address}"
        )
        if as_json:  # On one line, for a reader that cannot wait for the end.
            print(json.dumps({"address": phone.address, "port": phone.port}), flush=True)

    try:
        serve(SimulatedPhone(port, drift, folder), ready)
    except (StartError, ValueError) as error:
        raise InputError(f"The simulated phone did not start: {error}.") from None
