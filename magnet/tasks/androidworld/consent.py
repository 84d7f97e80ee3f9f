"""Which phones AndroidWorld may wipe."""

from collections.abc import Callable

from magnet.device import Device, InputError
from magnet.tasks.yaml.commands import must_run, run

AVD_NAME = "magnet-androidworld"
_MARK = "/data/local/tmp/magnet-androidworld-allowed"
_WIPES = "AndroidWorld erases shared storage, contacts, messages and its apps' data"


def ensure_expendable(device: Device, confirm: Callable[[str], bool | None] | None = None) -> None:
    """Raise unless the phone is simulated, was created for AndroidWorld, or was given up for it.

    A yes is kept on the emulator, so that it goes when the emulator's data does.
    """
    serial, kind = device.info.serial, device.info.kind
    if kind == "simulated":
        return
    if kind != "emulator":
        raise InputError(
            f"{_WIPES}, so it runs only on emulators, and {serial} is not one. "
            f"Use --device avd:{AVD_NAME}."
        )
    avd = run(device, "getprop ro.boot.qemu.avd_name").output.strip()
    if avd == AVD_NAME or run(device, f"[ -f {_MARK} ]").succeeded:
        return
    emulator = f"{serial} ({avd})" if avd else serial
    if confirm is None:
        raise InputError(
            f"{_WIPES}, and {emulator} was not created for it. Use --device avd:{AVD_NAME}, or "
            f"allow it once with `magnet androidworld setup --device {serial} --yes`."
        )
    if not confirm(f"{_WIPES}, and {emulator} was not created for it. Use it from now on?"):
        raise InputError(f"{emulator} was left alone. Use --device avd:{AVD_NAME} instead.")
    must_run(device, f"echo allowed > {_MARK}")
