"""What `--device` means: SERIAL, HOST:PORT, avd:NAME, sim or browser, and what none means."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from magnet.device import Device, DeviceError, DeviceInfo, InputError, adb
from magnet.runner.settings import Settings
from magnet.runner.terminal import console

SIM = "sim"
BROWSER = "browser"
AVD = "avd:"
DELAYS = "MAGNET_SIM_DELAYS"
_PRIVATE = "magnet_private"  # The AVD name of a simulated phone that one command has to itself.


def choose(settings: Settings, simulated_only: bool = False) -> tuple[str, ...]:
    """The named phones; or else the only emulator; or else the simulated phone, saying so."""
    specs = tuple(spec.strip() for spec in settings.device)
    if not specs:
        specs = (SIM,) if simulated_only or settings.drift else (default(),)
        if specs == (SIM,):
            console().print(
                "No device is named, so this runs on the simulated phone. "
                "A physical phone is used only when --device names it."
            )
    for spec in specs:
        if not spec:
            raise InputError("--device is empty. Name a serial, HOST:PORT, avd:NAME or sim.")
        if specs.count(spec) > 1 and not repeatable(spec):
            raise InputError(f"--device names {spec} twice. Name each phone once.")
        if settings.drift and spec != SIM:
            raise InputError(
                f"--drift redesigns only --device sim, not {spec}. To serve a redesigned phone, "
                "use `magnet emulator sim --drift`."
            )
    return specs


def repeatable(spec: str) -> bool:
    """Whether it names a phone that is started on demand, and so can be had several times."""
    return spec in (SIM, BROWSER) or spec.startswith(AVD)


def choose_one(settings: Settings) -> str:
    if len(settings.device) > 1:
        named = ", ".join(settings.device)
        raise InputError(f"This runs on one phone, but {named} are named. Pass one --device.")
    return choose(settings)[0]


@contextmanager
def open_phone(
    spec: str,
    drift: str | None = None,
    *,
    delays: str | None = None,
    repeated: bool = False,
    on_death: Callable[[str], object] | None = None,
    meanwhile: Callable[[], object] | None = None,
) -> Iterator[Device]:
    """Whatever is started for the phone ends with the block.

    An AVD that is `repeated` is a read-only copy. `on_death` hears of an emulator that dies.
    `delays` slows the simulated phone, and is by default what MAGNET_SIM_DELAYS says.
    `meanwhile` is called while an Android phone starts its server, if it has to.
    """
    from magnet.device.android import AndroidDevice

    if spec == BROWSER:
        from magnet.device.browser import BrowserDevice

        with BrowserDevice.launch() as browser:
            yield browser
        return
    with ExitStack() as stack:
        serial = spec
        if spec == SIM:
            serial = stack.enter_context(_simulated(drift, delays or os.environ.get(DELAYS, "")))
        elif spec.startswith(AVD):
            from magnet.emulator.avd.fleet import lease

            serial = stack.enter_context(lease(spec.removeprefix(AVD), repeated, on_death))
        yield stack.enter_context(AndroidDevice.connect(serial, meanwhile=meanwhile))


def memory_folder(settings: Settings) -> Path:
    """The memory that a run with these settings would use, found without starting a phone."""
    if settings.memory:
        return settings.memory
    spec = settings.device[0] if settings.device else default()
    if repeatable(spec):
        return settings.memory_folder(simulated=spec in (SIM, BROWSER))
    if adb.is_address(spec):
        adb.connect(spec)
    return settings.memory_folder(simulated=adb.Adb(spec).identify().kind == "simulated")


def has_window(device: Device) -> bool:
    """False for a simulated phone that this command started: nobody else can touch it."""
    return device.shell("getprop ro.boot.qemu.avd_name").strip() != _PRIVATE


def attached() -> list[DeviceInfo]:
    """The phones that answer, without the simulated ones that other commands started."""
    found = []
    for listed in adb.list_devices():
        if listed.state != "device":
            continue
        link = adb.Adb(listed.serial)
        try:
            if link.run("getprop ro.boot.qemu.avd_name").text.strip() != _PRIVATE:
                found.append(link.identify())
        except DeviceError:
            continue
    return found


def default() -> str:
    from magnet.device.android.reservation import only_emulator

    emulators = [info.serial for info in attached() if info.kind != "physical"]
    if len(emulators) == 1:
        return emulators[0]
    unready = any(listed.serial.startswith("emulator-") for listed in adb.list_devices())
    return only_emulator() if emulators or unready else SIM


@contextmanager
def _simulated(drift: str | None, delays: str) -> Iterator[str]:
    from magnet.emulator.sim import Delays, StartError, launch

    try:
        slowness = Delays.parse(delays)
    except ValueError as error:
        raise InputError(f"{DELAYS}: {error}.") from None
    try:
        phone = launch(drift=drift, name=_PRIVATE, delays=slowness)
    except ValueError as error:
        raise InputError(f"--drift: {error}.") from None
    except StartError as error:
        raise DeviceError(f"The simulated phone did not start: {error}") from None
    with phone:
        try:
            yield phone.address
        finally:
            adb.disconnect(phone.address)
