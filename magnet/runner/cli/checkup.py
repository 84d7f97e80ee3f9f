"""Check what a run needs, and say how to fix each thing that is wrong."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from magnet.device import Fault, adb
from magnet.memory import Memory
from magnet.runner import phones
from magnet.runner.cli.probes.results import Finding, Status, attempt
from magnet.runner.episode.events import label
from magnet.runner.episode.policies import Models
from magnet.runner.reports.words import counted
from magnet.runner.settings import Settings


def checks(settings: Settings, devices: bool = True) -> Iterator[Finding]:
    """Nothing is tapped and nothing is learned. A configured model is called."""
    yield (server := _check("adb", _adb))
    if devices and server.status == "ok":
        for spec in dict.fromkeys(settings.device) or (None,):
            yield _check("device", partial(_device, settings, spec))
    yield _check("model", partial(_model, settings))
    yield _check("memory", partial(_memory, settings))
    encoder = _check("encoder", _encoder)
    if encoder.status == "problem" and not (settings.model or settings.planner or settings.actor):
        encoder = _as_note(encoder, "Recall works without it.")
    yield encoder
    sdk = _check("sdk", _sdk)
    if sdk.status == "problem" and not any(spec.startswith(phones.AVD) for spec in settings.device):
        sdk = _as_note(sdk, "Only `magnet emulator` and avd:NAME need it.")
    yield sdk


def _check(name: str, examine: Callable[[], tuple[Status, str]]) -> Finding:
    return attempt(name, lambda: Finding(*examine()))


def _as_note(problem: Finding, why: str) -> Finding:
    """For something missing that a run can do without."""
    return replace(problem, status="note", detail=f"{problem.detail} {why}")


def _adb() -> tuple[Status, str]:
    path = adb.find_adb()
    listed = ", ".join(f"{device.serial} ({device.state})" for device in adb.list_devices())
    return "ok", f"{path} lists {listed or 'no device'}."


def _sdk() -> tuple[Status, str]:
    from magnet.emulator.avd.avds import list_avds
    from magnet.emulator.avd.sdk import Sdk

    sdk = Sdk.find()
    sdk.run("emulator", "-accel-check", seconds=30)
    if names := ", ".join(avd.name for avd in list_avds(sdk)):
        return "ok", f"{sdk.root} can run emulators, and has the AVDs {names}."
    return "note", f"{sdk.root} has no AVD. Make one with `magnet emulator create`."


def _device(settings: Settings, named: str | None) -> tuple[Status, str]:
    spec = named or phones.default()
    with phones.open_phone(spec, settings.drift) as device:
        screen = device.observe()
        found = f"{spec} ({label(device.info)}) is {screen.width}x{screen.height}"
    if not screen.elements:
        return "problem", f"{found}, but its screen has no elements. Unlock it and go Home."
    if screen.screenshot is None:
        return "note", f"{found}, but gave no screenshot. Leave any secure screen and try again."
    if named is None and spec == phones.SIM:
        return "note", f"{found}. For real Android, start an emulator or pass --device SERIAL."
    return "ok", f"{found}; its screen can be read."


def _model(settings: Settings) -> tuple[Status, str]:
    models = Models.open(settings)
    if models is None:
        return "note", (
            "None is set, so only what memory knows can be done. "
            "For new tasks, pass --model PROVIDER:NAME or set MAGNET_MODEL."
        )

    from magnet.policies.models.protocol import Message
    from magnet.policies.planner import check_aim

    if models.planner is not models.actor:
        models.planner.complete([Message("user", ("Reply with the word OK.",))])
    aim = check_aim(models.actor)
    return "ok" if aim.landed else "problem", f"{models.name}: {aim.detail}"


def _memory(settings: Settings) -> tuple[Status, str]:
    folder = phones.memory_folder(settings)
    with Memory(folder) as memory:
        stats = memory.stats()
    _try_writing(folder)
    if not stats.workflows:
        return "note", f"{folder} is empty. Teach it a task with `magnet record GOAL`."
    held = f"{counted(stats.workflows, 'workflow')} and {counted(stats.targets, 'target')}"
    return "ok", f"{folder} holds {held}."


def _try_writing(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise Fault(
            f"Cannot write in {nearest}: {error.strerror}. Name another folder with --memory."
        ) from None


def _encoder() -> tuple[Status, str]:
    from magnet.memory.search.encoder import default_encoder

    encoder = default_encoder()
    encoder.encode(["Turn wifi off."])
    return "ok", f"{encoder.name} is ready, and works offline."
