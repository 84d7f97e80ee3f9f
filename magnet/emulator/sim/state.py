"""Everything the phone remembers apart from what is on its screen."""

import json
import os
import threading
import time
from datetime import UTC, datetime
from pathlib import Path

from magnet.emulator.sim.log import Log
from magnet.emulator.sim.providers import Contact, Contacts, Message, Messages
from magnet.emulator.sim.storage import Storage

__all__ = ["KEYBOARD", "Clock", "Contact", "Message", "Settings", "State"]

KEYBOARD = "com.google.android.inputmethod.latin/com.android.inputmethod.latin.LatinIME"
_DEFAULT_SETTINGS = {
    "global": {
        "airplane_mode_on": "0",
        "animator_duration_scale": "1.0",
        "auto_time": "1",
        "auto_time_zone": "1",
        "bluetooth_on": "1",
        "mobile_data": "1",
        "transition_animation_scale": "1.0",
        "wifi_on": "1",
        "window_animation_scale": "1.0",
    },
    "secure": {"default_input_method": KEYBOARD, "enabled_input_methods": KEYBOARD},
    "system": {
        "accelerometer_rotation": "0",
        "screen_brightness": "102",
        "user_rotation": "0",
    },
}


class Settings:
    """Android's settings provider: strings by namespace (global, secure, system) and key."""

    NAMESPACES = tuple(_DEFAULT_SETTINGS)

    def __init__(self, file: Path) -> None:
        self._file = file
        self._lock = threading.RLock()
        self._values = {name: dict(values) for name, values in _DEFAULT_SETTINGS.items()}
        if file.exists():
            self.load(file)

    def load(self, file: Path) -> None:
        with self._lock:
            self._values = json.loads(file.read_text("utf-8"))
            self.save(self._file)

    def save(self, file: Path) -> None:
        with self._lock:
            draft = file.with_suffix(".new")
            draft.write_text(json.dumps(self._values), "utf-8")
            draft.replace(file)

    def get(self, namespace: str, key: str) -> str | None:
        return self._values[namespace].get(key)

    def all(self, namespace: str) -> dict[str, str]:
        return dict(self._values[namespace])

    def put(self, namespace: str, key: str, value: str | None) -> None:
        """Set a key, or delete it with None."""
        with self._lock:
            if value is None:
                self._values[namespace].pop(key, None)
            else:
                self._values[namespace][key] = value
            self.save(self._file)


class Clock:
    """The phone's time, in UTC. It runs on from where it is set, until it is stopped."""

    def __init__(self) -> None:
        self._offset = 0.0
        self._stopped: datetime | None = None
        self._booted = time.monotonic()

    def now(self) -> datetime:
        return self._stopped or datetime.fromtimestamp(time.time() + self._offset, UTC)

    def set(self, moment: datetime) -> None:
        self._offset, self._stopped = moment.timestamp() - time.time(), None

    def stop_at(self, moment: datetime) -> None:
        self._stopped = moment

    def resume(self) -> None:
        """Show the time that it would have shown had it not been stopped."""
        self._stopped = None

    def uptime(self) -> float:
        """Seconds since the phone started."""
        return time.monotonic() - self._booted


class State:
    """The files, settings, clock, log, clipboard and content providers of one phone."""

    def __init__(self, folder: Path) -> None:
        self.storage = Storage(folder / "files")
        self.settings = Settings(folder / "settings.json")
        self.clock = Clock()
        self.log = Log(self.clock.now)
        self._clipboard = ""
        self.copied_at: float | None = None  # By `time.monotonic`, until its preview is dismissed.
        self.contacts = Contacts(self.storage)
        self.sms = Messages(self.storage, self.clock.now)
        self.start_providers()

    @property
    def clipboard(self) -> str:
        return self._clipboard

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        self._clipboard, self.copied_at = text, time.monotonic()

    def start_providers(self) -> None:
        """Create the providers' databases where they are missing."""
        self.contacts.list()
        self.sms.list()

    def stamp(self, path: Path) -> None:
        """Date a file that was just written by the phone's clock instead of the host's."""
        now = self.clock.now().timestamp()
        os.utime(path, (now, now))
