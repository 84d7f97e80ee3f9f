"""`magnet androidworld`."""

import shlex
from collections.abc import Callable
from typing import Annotated

import typer

from magnet.device import Fault, InputError
from magnet.runner.cli import exits, options
from magnet.runner.terminal import ask, attended, console, print_json, printable

app = typer.Typer(help="Get an emulator ready for AndroidWorld.", no_args_is_help=True)

Yes = Annotated[
    bool,
    typer.Option("--yes", help="Let AndroidWorld wipe an emulator that was not created for it."),
]


@app.command()
def setup(
    context: typer.Context,
    apps: Annotated[
        list[str] | None,
        typer.Argument(metavar="[APP]...", help="Default: every app that is not set up yet."),
    ] = None,
    device: options.Device = None,
    keep: Annotated[
        bool,
        typer.Option("--keep", help="Save the named apps as they are, after setting up by hand."),
    ] = False,
    yes: Yes = False,
    as_json: options.Json = False,
) -> None:
    """Install and set up AndroidWorld's apps, once for each emulator."""
    from magnet.runner import phones
    from magnet.tasks.androidworld import require_androidworld

    require_androidworld()
    from magnet.tasks.androidworld.apps import Inventory, app_names, package_of
    from magnet.tasks.androidworld.environment import official_env
    from magnet.tasks.androidworld.first_run import keep_app, set_up_app
    from magnet.tasks.androidworld.preflight import prepare

    named = list(dict.fromkeys(name.casefold() for name in apps or ()))
    if unknown := [name for name in named if name not in app_names()]:
        raise InputError(f"AndroidWorld has no app {unknown[0]!r}, only {', '.join(app_names())}.")
    if keep and not named:
        raise InputError("--keep needs the names of the apps that you set up by hand.")
    spec = phones.choose_one(options.settings(context))
    if spec.startswith(phones.AVD) and "@" in spec:
        raise InputError(f"{spec} is a read-only copy. Use --device {spec.partition('@')[0]}.")

    out = console(stderr=as_json)
    notes: dict[str, list[str]] = {}
    failed: dict[str, str] = {}
    with phones.open_phone(spec) as opened:
        if opened.info.kind == "simulated":
            out.print("The simulated phone comes set up, and takes no further apps.")
            wanted = []
        else:
            phone = prepare(opened, _confirm(yes))
            env, inventory = official_env(phone), Inventory.of(phone)
            wanted = named or [name for name in app_names() if not inventory.is_set_up(name)]
            if keep and (absent := [n for n in named if package_of(n) not in inventory.installed]):
                raise InputError(f"{absent[0]} is not installed. Run this without --keep first.")
            if not named and (done := len(app_names()) - len(wanted)):
                out.print(f"{done} of {len(app_names())} apps are set up already.")
        for name in wanted:
            try:
                notes[name] = (keep_app if keep else set_up_app)(phone, env, name)
            except Fault as error:
                failed[name] = _with_picture(error, name)
                out.print(printable(f"problem  {name}: {failed[name]}"))
                prepare(phone)  # Raises if the emulator is gone, which would fail every other app.
            else:
                remarks = f" ({'; '.join(notes[name])})" if notes[name] else ""
                out.print(printable(f"ok       {name}{remarks}"))
    if failed:
        out.print(_advice(spec, next(iter(failed))))
    if as_json:
        noted = {name: said for name, said in notes.items() if said}
        print_json({"set_up": list(notes), "failed": failed, "notes": noted})
    raise typer.Exit(exits.ERROR if failed else exits.OK)


def _with_picture(error: Fault, name: str) -> str:
    """The emulator may have no window, so keep what it showed."""
    from magnet.runner.settings import data_folder
    from magnet.tasks.androidworld.main_screen import WrongScreen

    if not isinstance(error, WrongScreen) or error.screen.image is None:
        return str(error)
    path = data_folder() / "androidworld" / f"{name.replace(' ', '-')}.png"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        error.screen.image.save(path)
    except OSError:
        return str(error)
    return f"{error} (see {path})"


def _advice(spec: str, name: str) -> str:
    keep = f"magnet androidworld setup --device {spec} --keep {shlex.quote(name)}"
    steps = ["go through the app's first screens", keep]
    if spec.startswith("avd:"):
        steps.insert(0, f"magnet emulator start {spec.removeprefix('avd:')} --window")
    return "\n  ".join(["Run this again to retry only those apps. Or set one up by hand:", *steps])


@app.command()
def check(
    context: typer.Context,
    device: options.Device = None,
    yes: Yes = False,
    as_json: options.Json = False,
) -> None:
    """Say which tasks can run on a device, and why the others cannot."""
    from magnet.runner import phones
    from magnet.tasks.androidworld import open_androidworld, require_androidworld

    require_androidworld()
    from magnet.tasks.androidworld.apps import Inventory, app_names

    with phones.open_phone(phones.choose_one(options.settings(context))) as phone:
        suite = open_androidworld("androidworld", phone, _confirm(yes))
        inventory = Inventory.of(phone)
        complete = phone.info.kind == "simulated" or not suite.unsupported
    doubts = list(filter(None, map(inventory.doubt, filter(inventory.is_set_up, app_names()))))

    out = console(stderr=as_json)
    for reason in dict.fromkeys(suite.unsupported.values()):
        tasks = [task for task, why in suite.unsupported.items() if why == reason]
        out.print(f"Cannot run, as {reason}: {', '.join(tasks)}.")
    for doubt in doubts:
        out.print(f"Note: {doubt}. Open the app once, then run `setup --keep` for it.")
    total = len(suite.tasks) + len(suite.unsupported)
    out.print(f"{len(suite.tasks)} of {total} tasks can run. {suite.caveat}".strip())
    if as_json:
        print_json({"tasks": [*suite.tasks], "unsupported": {**suite.unsupported}, "notes": doubts})
    raise typer.Exit(exits.OK if complete else exits.ERROR)


def _confirm(yes: bool) -> Callable[[str], bool | None] | None:
    if yes:
        return lambda _: True
    return ask if attended() else None
