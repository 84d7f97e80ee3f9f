"""The commands of `magnet emulator` that manage Android virtual devices."""

from enum import StrEnum
from typing import Annotated

import typer

from magnet.device import InputError
from magnet.runner.cli import options
from magnet.runner.terminal import console, print_json, printable

Name = Annotated[
    str | None, typer.Argument(metavar="NAME", help="The AVD. Default: magnet-androidworld.")
]


class Verb(StrEnum):
    SAVE = "save"
    LOAD = "load"
    DELETE = "delete"


def list_(as_json: options.Json = False) -> None:
    """List the AVDs, their snapshots and the running emulators."""
    from magnet.emulator.avd import avds, fleet
    from magnet.emulator.avd.sdk import Sdk

    sdk = Sdk.find()
    known, running = avds.list_avds(sdk), fleet.running()
    lines = [] if known else [f"{sdk.avd_home} has no AVD. Make one with `magnet emulator create`."]
    for avd in known:
        saved = f"  snapshots: {', '.join(avd.snapshots())}" if avd.snapshots() else ""
        lines.append(f"{avd.name}  {avd.profile}  {avd.image}{saved}")
    for each in running:
        mode = " read-only" if each.ours and each.ours.read_only else ""
        origin = "started by magnet" if each.ours else "not started by magnet"
        lines.append(f"{each.serial} runs {each.avd}{mode}, {origin}")
    listed = [
        {"name": a.name, "profile": a.profile, "image": a.image, "snapshots": a.snapshots()}
        for a in known
    ]
    emulators = [{"serial": e.serial, "avd": e.avd, "ours": e.ours is not None} for e in running]
    _tell(as_json, lines, sdk=sdk.root, avds=listed, running=emulators)


def create(
    name: Name = None,
    api: Annotated[
        int | None, typer.Option(metavar="N", min=21, help="Android's API level. Default: 33.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Create a Pixel 6, as AndroidWorld needs it. An existing AVD is never overwritten."""
    from magnet.emulator.avd import avds
    from magnet.emulator.avd.sdk import Sdk

    name = avds.DEFAULT_NAME if name is None else _plain(name)
    created = avds.create_avd(Sdk.find(), name, api or avds.DEFAULT_API)
    done = f"Created {name}." if created else f"{name} exists already, and is left as it is."
    _tell(as_json, [f"{done} Use it with --device avd:{name}"], name=name, created=created)


def start(
    name: Name = None,
    extra: Annotated[
        list[str] | None, typer.Argument(metavar="-- FLAG", help="For the emulator itself.")
    ] = None,
    copies: Annotated[
        int, typer.Option(metavar="N", min=1, max=64, help="Several copies are read-only.")
    ] = 1,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Discard changes when it stops.")
    ] = False,
    snapshot: Annotated[
        str | None,
        typer.Option("--snapshot", metavar="SNAPSHOT", help="Go back to it instead of booting."),
    ] = None,
    window: Annotated[bool, typer.Option("--window", help="Show its screen.")] = False,
    timeout: Annotated[
        int, typer.Option(metavar="S", min=1, help="Time for each to get ready.")
    ] = 600,
    as_json: options.Json = False,
) -> None:
    """Start an AVD, wait until it is ready, and leave it running."""
    from magnet.emulator.avd import avds, fleet
    from magnet.emulator.avd.boot import Boot

    flags = tuple(extra or ())
    if name and name.startswith("-"):  # Flags, with no name before them.
        flags = (name, *flags)
        name = None
    if flags and not flags[0].startswith("-"):
        raise InputError(f"Start one AVD at a time: {flags[0]} is no flag of the emulator's.")
    name = avds.DEFAULT_NAME if name is None else _plain(name)
    serials = fleet.start(
        name, Boot(read_only or copies > 1, snapshot, window, timeout, flags), copies
    )
    _tell(as_json, [f"{serial} is ready." for serial in serials], name=name, serials=serials)


def stop(
    target: Annotated[
        str | None,
        typer.Argument(metavar="NAME|SERIAL", help="Default: all that `start` started."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Stop emulators that magnet started, and no others."""
    from magnet.emulator.avd import fleet

    stopped = fleet.stop(target and _plain(target))
    lines = [f"Stopped {serial}." for serial in stopped] or ["There was nothing to stop."]
    _tell(as_json, lines, stopped=stopped)


def snapshot(
    verb: Annotated[Verb, typer.Argument(metavar="save|load|delete")],
    name: Annotated[str, typer.Argument(metavar="SNAPSHOT")],
    device: Annotated[
        str | None,
        typer.Option(metavar="SERIAL|avd:NAME", help="Default: the only running emulator."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Save, load or delete a running emulator's whole state."""
    from magnet.emulator.avd import fleet

    emulator = fleet.the_one(device and _plain(device))
    fleet.snapshot(emulator, verb.value, name)
    done = {Verb.SAVE: "Saved", Verb.LOAD: "Loaded", Verb.DELETE: "Deleted"}[verb]
    _tell(as_json, [f"{done} {name} on {emulator.serial}."], serial=emulator.serial, snapshot=name)


def _plain(name: str) -> str:
    return name.strip().removeprefix("avd:")


def _tell(as_json: bool, lines: list[str], **facts: object) -> None:
    for line in lines:
        console(stderr=as_json).print(printable(line))
    if as_json:
        print_json(facts)
