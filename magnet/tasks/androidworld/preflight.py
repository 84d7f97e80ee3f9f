"""Make sure that a phone can run AndroidWorld at all, before any task does.

It needs API level 33 and `adb root`. A task is unsupported if its app is not set up, or if this
computer lacks ffmpeg (Retro Music) or SQLite's FTS4 (Joplin, Broccoli). Unsupported tasks, or a
screen that is not 1080x2400, make the report say that it is no AndroidWorld score.
"""

from collections.abc import Callable
from contextlib import suppress

from android_env.components.errors import AdbControllerError

from magnet.device import Device, DeviceError, Fault, InputError
from magnet.device.android import AndroidDevice
from magnet.tasks.androidworld.commands import run_adb
from magnet.tasks.androidworld.consent import AVD_NAME, ensure_expendable

API_LEVEL = "33"
_RIGHT_PHONE = f"Use --device avd:{AVD_NAME}, a Pixel 6 with the API {API_LEVEL} Google APIs image."


def prepare(device: Device, confirm: Callable[[str], bool | None] | None = None) -> AndroidDevice:
    """Refuse a phone that must not be wiped or will not do, and become root on one that will."""
    ensure_expendable(device, confirm)
    if not isinstance(device, AndroidDevice):
        raise InputError(f"AndroidWorld needs a phone that adb reaches. {_RIGHT_PHONE}")
    level = device.adb.query("getprop ro.build.version.sdk").strip()
    if level != API_LEVEL:
        raise Fault(
            f"{device.info.serial} has API level {level}, and AndroidWorld's tasks are written "
            f"for {API_LEVEL}. {_RIGHT_PHONE}"
        )
    if not _is_root(device):
        _become_root(device)
    return device


def _is_root(device: AndroidDevice) -> bool:
    return device.adb.query("whoami").strip() == "root"


def _become_root(device: AndroidDevice) -> None:
    said = b""
    with suppress(AdbControllerError):  # adbd may restart before it has answered.
        said = run_adb(device, ["root"])

    def rooted() -> None:
        if not _is_root(device):
            raise DeviceError(refusal)

    refusal = (
        f"{device.info.serial} does not allow `adb root`, which AndroidWorld needs and Google Play "
        f"images refuse. {_RIGHT_PHONE}"
    )
    if b"cannot run as root" in said:
        raise Fault(refusal)
    device.adb.retrying(rooted)
