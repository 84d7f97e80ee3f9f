"""Choose a device, and keep other runs off it."""

import re
from contextlib import suppress

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_cache_path

from magnet.device.adb import Adb, Patience, list_devices
from magnet.device.errors import DeviceError, InputError


def only_emulator(patience: Patience | None = None) -> str:
    """The serial to use when none was named. It is never a phone's, and never a guess."""
    emulators, phones, unusable = [], [], []
    for attached in list_devices():
        if attached.state != "device":
            unusable.append(f"{attached.serial} is {attached.state}")
        elif Adb(attached.serial, patience).identify().kind == "physical":
            phones.append(attached.serial)
        else:
            emulators.append(attached.serial)
    if len({_identity(serial) for serial in emulators}) == 1:
        return emulators[0]
    if emulators:
        raise InputError(
            f"Several emulators are running: {', '.join(emulators)}. Name one with --device."
        )
    if phones:
        raise InputError(
            f"A physical phone is used only when it is named. Pass --device {' or '.join(phones)}."
        )
    found = f" ({'; '.join(unusable)})" if unusable else ""
    raise DeviceError(
        f"No device is ready{found}. Start one with `magnet emulator start`, "
        "or try the simulated phone with --device sim."
    )


def reserve(serial: str, hardware_serial: str = "") -> BaseFileLock:
    """Lock a device until the lock is released or the process ends, however it ends.

    A phone is known by its hardware serial, which is the same over USB and Wi-Fi.
    """
    name = re.sub(r"[^\w.-]", "_", hardware_serial or _identity(serial))
    path = user_cache_path("magnet") / "devices" / f"{name}.lock"
    lock = FileLock(path, thread_local=False)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0)
    except Timeout:
        raise DeviceError(
            f"Another magnet run is using {serial}. Wait for it, or name another --device."
        ) from None
    except OSError as error:
        raise DeviceError(f"Cannot create the lock {path}: {error.strerror}.") from error
    return lock


def _identity(serial: str) -> str:
    """One name for an emulator, which adb lists by its console port or by its address."""
    with suppress(ValueError):
        if serial.startswith("emulator-"):
            return f"127.0.0.1:{int(serial.removeprefix('emulator-')) + 1}"
    return serial.replace("localhost:", "127.0.0.1:")
