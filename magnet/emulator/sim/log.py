"""Android's log buffers, which `logcat` reads."""

import itertools
import threading
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime

BUFFERS = ("main", "radio", "events", "system", "crash")
PRIORITIES = "VDIWEFS"
SYSTEM_SERVER = 561  # its process id
_ENTRIES_KEPT = 5000  # in each buffer
_PAYLOAD_BYTES = 4068


@dataclass(frozen=True)
class Entry:
    number: int
    time: datetime
    buffer: str
    pid: int
    priority: str
    tag: str
    message: str


class Log:
    """Ring buffers, dated by the phone's clock. Safe to use from any thread."""

    def __init__(self, now: Callable[[], datetime]) -> None:
        self._now = now
        self._lock = threading.Lock()
        self._numbers = itertools.count(1)
        self._buffers = {name: deque[Entry](maxlen=_ENTRIES_KEPT) for name in BUFFERS}

    def write(
        self, priority: str, tag: str, message: str, pid: int = SYSTEM_SERVER, buffer: str = "main"
    ) -> None:
        message = message.encode(errors="replace")[:_PAYLOAD_BYTES].decode(errors="ignore")
        with self._lock:
            entry = Entry(next(self._numbers), self._now(), buffer, pid, priority, tag, message)
            self._buffers[buffer].append(entry)

    def system(self, priority: str, tag: str, message: str) -> None:
        self.write(priority, tag, message, buffer="system")

    def event(self, tag: str, *values: object) -> None:
        self.write("I", tag, f"[{','.join(map(str, values))}]", buffer="events")

    def read(self, buffers: Iterable[str], after: int = 0) -> list[Entry]:
        """The entries written since the one numbered `after`, oldest first."""
        with self._lock:
            found = [
                entry
                for name in buffers
                for entry in itertools.takewhile(
                    lambda entry: entry.number > after, reversed(self._buffers[name])
                )
            ]
        return sorted(found, key=lambda entry: entry.number)

    def clear(self, buffers: Iterable[str]) -> None:
        with self._lock:
            for name in buffers:
                self._buffers[name].clear()
