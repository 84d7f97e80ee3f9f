"""A running emulator's console."""

import subprocess

from magnet.device import DeviceError, adb
from magnet.emulator.avd.failures import failure


def tell(serial: str, *words: str, seconds: float = 10) -> list[str]:
    """The lines of the reply. `adb emu` exits with 0 on a refusal too, so the reply decides."""
    command = [adb.find_adb(), "-P", str(adb.server_port()), "-s", serial, "emu", *words]
    what = f"{serial} did not carry out `{' '.join(words)}`"
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise DeviceError(f"{what} in {seconds:g} s. Restart it if it stays frozen.") from None
    lines = [line.strip() for line in done.stdout.splitlines() if line.strip()]
    refused = any(line.startswith("KO") for line in lines)
    if refused or not lines or not lines[-1].startswith("OK"):
        raise failure(what, done.stdout + done.stderr)
    return lines[:-1]
