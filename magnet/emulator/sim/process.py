"""A simulated phone as a process of its own."""

import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from magnet.emulator.sim.delays import Delays
from magnet.emulator.sim.drift import Drift
from magnet.emulator.sim.simulator import AVD_NAME, TRANSITION_MS, SimulatedPhone, StartError

_STOP_SECONDS = 10
_WAKE_SECONDS = 1


def serve(phone: SimulatedPhone, ready: Callable[[SimulatedPhone], object] | None = None) -> None:
    """Run a phone in the main thread until Ctrl-C, SIGTERM or the console's `kill`."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt), phone:
            if ready:
                ready(phone)
            while not phone.system.switched_off.wait(_WAKE_SECONDS):
                pass  # On Windows, an endless wait would not notice Ctrl-C.
    finally:
        signal.signal(signal.SIGTERM, previous)


@dataclass(frozen=True)
class LaunchedPhone:
    """A phone in a child process, which ends with `stop`, a `with` block or its parent."""

    address: str
    serial: str
    process: subprocess.Popen[str]

    def stop(self) -> None:
        try:
            self.process.communicate(timeout=_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.communicate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.returncode is None:
            self.stop()


def launch(
    port: int = 0,
    drift: Drift | str | None = None,
    folder: Path | str | None = None,
    transition_ms: int = TRANSITION_MS,
    *,
    console_port: int | None = None,
    adb_server_port: int | None = None,
    name: str = AVD_NAME,
    delays: Delays | str | None = None,
) -> LaunchedPhone:
    """Start a `SimulatedPhone` in a child process, and return once it listens."""
    options = {
        "port": port,
        "drift": Drift.parse(drift) if isinstance(drift, str) else drift,
        "folder": folder and Path(folder).resolve(),
        "transition-ms": transition_ms,
        "console-port": console_port,
        "adb-server-port": adb_server_port,
        "name": name,
        "delays": Delays.parse(delays) if isinstance(delays, str) else delays,
    }
    arguments = [f"--{option}={value}" for option, value in options.items() if value is not None]
    process = subprocess.Popen(
        [sys.executable, "-m", "magnet.emulator.sim", "--child", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        # The same copy of magnet as ours, whatever the working directory holds.
        cwd=Path(__file__).parents[3],
        # Ctrl-C is for the parent, which may still need the phone to clean up.
        start_new_session=True,
    )
    greeting = process.stdout.readline() if process.stdout else ""
    match greeting.split():
        case ["ready", address, serial]:
            return LaunchedPhone(address, serial, process)
    process.communicate()
    raise StartError(
        greeting.strip() or f"the simulated phone exited with status {process.returncode}"
    )
