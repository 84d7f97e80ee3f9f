"""The emulators that magnet started, which are the only ones that it stops."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path

import psutil
from platformdirs import user_data_path
from pydantic import BaseModel, ConfigDict, ValidationError

from magnet.device import DeviceError, adb
from magnet.device.formats.files import replace_file
from magnet.emulator.avd.console import tell

_STOP_SECONDS, _KILL_SECONDS, _POLL_SECONDS = 25, 5, 0.05
_CLOCK_SLACK = 2  # seconds by which the system's idea of when a process began may wander


class Identity(BaseModel):
    """A process. Its number alone could by now belong to another."""

    model_config = ConfigDict(frozen=True)

    pid: int
    began: float

    @classmethod
    def of(cls, pid: int) -> Identity:
        try:
            return cls(pid=pid, began=psutil.Process(pid).create_time())
        except psutil.NoSuchProcess:
            return cls(pid=pid, began=0)

    def find(self) -> psutil.Process | None:
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            same = abs(process.create_time() - self.began) < _CLOCK_SLACK
            if same and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None


class StartedEmulator(BaseModel):
    """An emulator of ours. One with an `owner` is to end when that process does."""

    model_config = ConfigDict(frozen=True)

    avd: str
    port: int
    read_only: bool
    process: Identity
    owner: Identity | None

    @property
    def serial(self) -> str:
        return f"emulator-{self.port}"

    @property
    def is_alive(self) -> bool:
        return self.process.find() is not None

    @property
    def is_abandoned(self) -> bool:
        return self.owner is not None and self.owner.find() is None

    def save(self) -> None:
        replace_file(self._entry, self.model_dump_json().encode())

    def stop(self) -> None:
        """Ask first, so that it leaves its disks in order."""
        if process := self.process.find():
            with suppress(psutil.NoSuchProcess):
                # On Windows the virtual machine is a child. So may be an adb server, which stays.
                machines = [child for child in process.children() if "qemu" in child.name()]
                if not self._ask_to_end():
                    process.terminate()
                self._wait(_STOP_SECONDS)
                for straggler in [*machines, process]:
                    with suppress(psutil.NoSuchProcess):
                        straggler.kill()
            self._wait(_KILL_SECONDS)
        self._entry.unlink(missing_ok=True)

    @property
    def _entry(self) -> Path:
        return folder() / f"{self.port}-{self.process.pid}.json"

    def _ask_to_end(self) -> bool:
        try:
            if tell(self.serial, "avd", "name", seconds=3) != [self.avd]:
                return False
            if not self.read_only:  # `kill` pulls the plug, and the last writes would be lost.
                with suppress(DeviceError):
                    # Android holds a grant such as "all files" in memory for up to 30 minutes.
                    adb.Adb(self.serial).run("appops write-settings; sync", seconds=20)
            tell(self.serial, "kill", seconds=3)
        except DeviceError:
            return False
        return True

    def _wait(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self.is_alive and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)


def folder() -> Path:
    path = user_data_path("magnet", appauthor=False) / "emulators"
    path.mkdir(parents=True, exist_ok=True)
    return path


def log_of(port: int) -> Path:
    return folder() / f"emulator-{port}.log"


def entries() -> list[StartedEmulator]:
    """Those that have died since are among them, until they are stopped."""
    found = []
    for path in sorted(folder().glob("*.json")):
        with suppress(FileNotFoundError, ValidationError):
            found.append(StartedEmulator.model_validate_json(path.read_bytes()))
    return found


def clear_ended() -> list[StartedEmulator]:
    """Stop what killed commands left behind, forget the dead that nobody owns, give the rest."""
    for entry in entries():
        if entry.is_abandoned or not (entry.is_alive or entry.owner):
            entry.stop()
    return entries()
