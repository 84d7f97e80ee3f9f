"""Start an emulator, and wait until Android is ready for use.

It is ready when Android has booted and its activity, package and window services answer. The lock
screen is then lifted, animations are turned off, and the on-screen keyboard is shown in spite of
the hardware one. A writable AVD keeps these settings.
"""

import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from filelock import FileLock

from magnet.device import DeviceError, InputError, adb
from magnet.emulator.avd import ledger
from magnet.emulator.avd.avds import Avd, prepare_window
from magnet.emulator.avd.failures import failure
from magnet.emulator.avd.keeper import detached, kept
from magnet.emulator.avd.ledger import Identity, StartedEmulator
from magnet.emulator.avd.sdk import Sdk

BOOT_SECONDS = 600
_FIRST_PORT, _PORT_PAIRS = 5554, 64
_STAGGER_SECONDS, _POLL_SECONDS = 30, 0.25
_SERVICES = ("activity", "package", "window")
_ANIMATIONS = ("window_animation_scale", "transition_animation_scale", "animator_duration_scale")


@dataclass(frozen=True)
class Boot:
    """How to start. Without a `snapshot` it is a cold boot. `extra` goes to the emulator as is."""

    read_only: bool = False
    snapshot: str | None = None
    window: bool = False
    seconds: float = BOOT_SECONDS
    extra: tuple[str, ...] = ()

    def flags(self) -> list[str]:
        flags = ["-no-boot-anim"]
        if not self.window:
            flags.append("-no-window")
            if "-gpu" not in self.extra:
                flags += ["-gpu", "swiftshader_indirect"]
        if self.read_only:
            flags.append("-read-only")
        if self.snapshot:  # Unforced, a snapshot that fails to load silently gives a cold boot.
            flags += ["-snapshot", self.snapshot, "-no-snapshot-save", "-force-snapshot-load"]
        else:
            flags.append("-no-snapshot")
        return [*flags, *self.extra]


def start(sdk: Sdk, avd: Avd, how: Boot) -> StartedEmulator:
    """An emulator that runs until it is stopped."""
    with ExitStack() as stack:
        emulator = _boot(sdk, avd, how, stack).model_copy(update={"owner": None})
        emulator.save()
    return emulator


@contextmanager
def booted(sdk: Sdk, avd: Avd, how: Boot) -> Iterator[StartedEmulator]:
    """An emulator that ends with the block, or with this process."""
    with ExitStack() as stack:
        emulator = _boot(sdk, avd, how, stack)
        stack.callback(emulator.stop)
        yield emulator


def wait_until_ready(serial: str, seconds: float, ours: StartedEmulator | None = None) -> None:
    deadline = time.monotonic() + seconds
    while waiting := _not_ready(serial):
        if ours and not ours.is_alive:
            log = ledger.log_of(ours.port)
            raise failure(
                f"{ours.avd} ended while starting (log: {log})",
                log.read_text("utf-8", errors="replace"),
            )
        if time.monotonic() > deadline:
            see = f" Its log is {ledger.log_of(ours.port)}." if ours else ""
            raise DeviceError(
                f"{serial} was not ready after {seconds:g} s: {waiting}.{see} Run fewer emulators "
                "at once, or give it longer with `magnet emulator start --timeout`."
            )
        time.sleep(_POLL_SECONDS)


def _boot(sdk: Sdk, avd: Avd, how: Boot, stack: ExitStack) -> StartedEmulator:
    if how.snapshot:
        avd.require_snapshot(how.snapshot)
    if how.window:
        prepare_window(avd)
    with ExitStack() as on_failure:
        # One at a time until adb lists it: emulators that start together trip over each other.
        with FileLock(ledger.folder() / "starting.lock"):
            emulator = _spawn(sdk, avd, how, _free_port(ledger.clear_ended()))
            on_failure.callback(emulator.stop)
            stack.enter_context(kept(emulator))
            deadline = time.monotonic() + min(_STAGGER_SECONDS, how.seconds)
            while emulator.is_alive and time.monotonic() < deadline:
                if emulator.serial in _listed():
                    break
                time.sleep(_POLL_SECONDS)
        wait_until_ready(emulator.serial, how.seconds, emulator)
        # The menu key lifts the lock screen; where there was none, Home closes the menu.
        commands = [] if how.snapshot else ["input keyevent 82", "input keyevent 3"]
        commands += [f"settings put global {animation} 0" for animation in _ANIMATIONS]
        # As on a phone, although the emulator has a hardware keyboard.
        commands.append("settings put secure show_ime_with_hard_keyboard 1")
        adb.Adb(emulator.serial).shell("; ".join(commands))
        on_failure.pop_all()
    return emulator


def _spawn(sdk: Sdk, avd: Avd, how: Boot, port: int) -> StartedEmulator:
    with ledger.log_of(port).open("wb") as log:
        process = subprocess.Popen(
            [sdk.tool("emulator"), "-avd", avd.name, "-port", str(port), *how.flags()],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            env=sdk.environment,
            start_new_session=True,
            creationflags=detached(),
        )
    emulator = StartedEmulator(
        avd=avd.name,
        port=port,
        read_only=how.read_only,
        process=Identity.of(process.pid),
        owner=Identity.of(os.getpid()),
    )
    emulator.save()
    threading.Thread(target=process.wait, daemon=True).start()  # So that it leaves no zombie.
    return emulator


def _not_ready(serial: str) -> str | None:
    """Android says that it has booted a little before its services answer."""
    checks = ["getprop sys.boot_completed", "getprop init.svc.bootanim"]
    checks += [f"service check {service}" for service in _SERVICES]
    try:
        said = adb.Adb(serial).run("; ".join(checks), seconds=10).text.splitlines()
    except DeviceError:
        return "adb cannot reach it"
    if said[:1] != ["1"] or "running" in said:
        return "Android is still booting"
    absent = [service for service in _SERVICES if f"Service {service}: found" not in said]
    return f"its {absent[0]} service has not started" if absent else None


def _listed() -> set[str]:
    return {device.serial for device in adb.list_devices()}


def _free_port(ours: Sequence[StartedEmulator]) -> int:
    """A console port: an even one, with adb's above it."""
    named = os.environ.get("MAGNET_EMULATOR_PORT", "").strip() or str(_FIRST_PORT)
    if not named.isdecimal() or int(named) % 2 or not 1024 <= int(named) <= 65_400:
        raise InputError(f"MAGNET_EMULATOR_PORT is {named}. Give an even port, such as 5554.")
    taken = _listed() | {emulator.serial for emulator in ours}
    for port in range(int(named), int(named) + 2 * _PORT_PAIRS, 2):
        if f"emulator-{port}" not in taken and _is_free(port) and _is_free(port + 1):
            return port
    raise DeviceError(
        f"No console port is free from {named} on. Stop an emulator, or set MAGNET_EMULATOR_PORT."
    )


def _is_free(port: int) -> bool:
    with socket.socket() as probe:
        if sys.platform != "win32":  # There, this would make a port in use look free.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", port))
        except OSError:
            return False
    return True
