"""The emulators on this computer: which are running, and which may be used, started or stopped."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Literal

from loguru import logger

from magnet.device import DeviceError, InputError, adb
from magnet.device.android.reservation import reserve
from magnet.emulator.avd import boot, ledger
from magnet.emulator.avd.avds import DEFAULT_NAME, Avd, check_name, create_avd, find_avd, list_avds
from magnet.emulator.avd.boot import BOOT_SECONDS, Boot
from magnet.emulator.avd.console import tell
from magnet.emulator.avd.ledger import StartedEmulator
from magnet.emulator.avd.sdk import Sdk

_SNAPSHOT_SECONDS, _WATCH_SECONDS = 300, 0.25


@dataclass(frozen=True)
class Running:
    """`ours` is None for an emulator that something else started."""

    serial: str
    avd: str
    ours: StartedEmulator | None

    @property
    def is_busy(self) -> bool:
        """Whether another command started it for itself."""
        return bool(self.ours and self.ours.owner and not self.ours.is_abandoned)


def running() -> list[Running]:
    found = {
        entry.serial: Running(entry.serial, entry.avd, entry)
        for entry in ledger.entries()
        if entry.is_alive
    }
    for device in adb.list_devices():
        if device.serial.startswith("emulator-") and device.serial not in found:
            with suppress(DeviceError):  # adb lists one for a moment after it has ended.
                name = "".join(tell(device.serial, "avd", "name", seconds=3))
                found[device.serial] = Running(device.serial, name, None)
    return [found[serial] for serial in sorted(found)]


def start(name: str, how: Boot, copies: int = 1) -> list[str]:
    """The serials of that many emulators of the AVD, starting only those that are missing."""
    sdk = Sdk.find()
    avd = _avd(sdk, name)
    instances = _instances(name)
    _refuse_clash(name, how, instances)
    serials = [instance.serial for instance in instances if not instance.is_busy][:copies]
    if serials and (how.snapshot or how.window or how.extra):
        raise InputError(
            f"{name} is running already as {serials[0]}, so it cannot start in another way. "
            "Stop it first."
        )
    for serial in serials:
        boot.wait_until_ready(serial, how.seconds)
    with ExitStack() as on_failure:
        while len(serials) < copies:
            emulator = boot.start(sdk, avd, how)
            on_failure.callback(emulator.stop)
            serials.append(emulator.serial)
        on_failure.pop_all()
    return serials


def stop(target: str | None = None) -> list[str]:
    """Stop ours: those of an AVD, one serial, or all that no command is using."""
    chosen = [each for each in running() if target in (None, each.serial, each.avd)]
    stoppable = [each.ours for each in chosen if each.ours and not each.is_busy]
    if target and chosen and not stoppable:
        serial = chosen[0].serial
        raise InputError(
            f"Another magnet command is using {serial}, and stops it when it ends."
            if chosen[0].ours
            else f"magnet did not start {serial}, so it leaves it alone. "
            f"To stop it yourself: adb -s {serial} emu kill"
        )
    if target and not chosen and not target.startswith("emulator-"):
        find_avd(Sdk.find(), target)  # A mistyped name is not "stopped already".
    for emulator in stoppable:
        emulator.stop()
    ledger.clear_ended()
    return [emulator.serial for emulator in stoppable]


def the_one(target: str | None) -> Running:
    """The emulator that a serial or an AVD's name means. Among several, none is guessed."""
    found = [each for each in running() if target in (None, each.serial, each.avd)]
    if not found:
        missing = f"{target} is not" if target else "No emulator is"
        raise InputError(f"{missing} running. Start it with `magnet emulator start`.")
    if len(found) > 1:
        serials = ", ".join(each.serial for each in found)
        raise InputError(f"Several emulators are running: {serials}. Name one by its serial.")
    return found[0]


def snapshot(emulator: Running, verb: Literal["save", "load", "delete"], name: str) -> None:
    check_name(name)
    if verb != "save":
        find_avd(Sdk.find(), emulator.avd).require_snapshot(name)
    lock = reserve(emulator.serial)  # Not under a run's feet.
    try:
        tell(emulator.serial, "avd", "snapshot", verb, name, seconds=_SNAPSHOT_SECONDS)
        boot.wait_until_ready(emulator.serial, _SNAPSHOT_SECONDS, emulator.ours)
    finally:
        lock.release()


@contextmanager
def lease(
    spec: str, copy: bool = False, on_death: Callable[[str], object] | None = None
) -> Iterator[str]:
    """The serial of `NAME` or `NAME@SNAPSHOT` for the length of the block.

    An AVD that is running is used and left running, unless a read-only `copy` or a snapshot is
    asked for. If an emulator that magnet started dies, a thread gives `on_death` the reason.
    """
    name, at, saved = spec.partition("@")
    for part in (name, saved) if at else (name,):
        check_name(part)
    how = Boot(read_only=copy or bool(saved), snapshot=saved or None)
    instances = _instances(name)
    if instances and not how.read_only:
        if (found := the_one(name)).is_busy:
            raise DeviceError(f"Another magnet command is using {name}. Wait for it to end.")
        boot.wait_until_ready(found.serial, BOOT_SECONDS, found.ours)
        with _watching(found.ours, on_death):
            yield found.serial
        return
    _refuse_clash(name, how, instances)
    sdk = Sdk.find()
    with boot.booted(sdk, _avd(sdk, name), how) as emulator, _watching(emulator, on_death):
        yield emulator.serial


def _instances(name: str) -> list[Running]:
    ledger.clear_ended()
    return [each for each in running() if each.avd == name]


def _avd(sdk: Sdk, name: str) -> Avd:
    """Only the default one is made unasked: any other unknown name is more likely a slip."""
    if name == DEFAULT_NAME and name not in (avd.name for avd in list_avds(sdk)):
        logger.warning("Creating the AVD {} in {}.", name, sdk.avd_home)
        create_avd(sdk)
    return find_avd(sdk, name)


def _refuse_clash(name: str, how: Boot, instances: list[Running]) -> None:
    """The emulator itself refuses these, but only after a while and without saying who has it."""
    for instance in instances:
        if instance.ours and instance.ours.read_only != how.read_only:
            mode = "as a read-only copy" if instance.ours.read_only else "and writable"
            raise InputError(
                f"{name} is running {mode} ({instance.serial}), and read-only copies cannot run "
                f"beside the AVD itself. Stop it with `magnet emulator stop {name}`."
            )


@contextmanager
def _watching(
    ours: StartedEmulator | None, on_death: Callable[[str], object] | None
) -> Iterator[None]:
    over = threading.Event()

    def watch(emulator: StartedEmulator, report: Callable[[str], object]) -> None:
        while not over.wait(_WATCH_SECONDS):
            if not emulator.is_alive and not over.is_set():
                log = ledger.log_of(emulator.port)
                kept = log.with_suffix(".died.log")  # The next start would overwrite it.
                with suppress(OSError):
                    log = log.replace(kept)
                report(f"{emulator.avd} ({emulator.serial}) died. Its log is {log}.")
                return

    if ours and on_death:
        threading.Thread(target=watch, args=(ours, on_death), daemon=True).start()
    try:
        yield
    finally:
        over.set()
