"""Film the screen with Android's own `screenrecord`.

Android ends a recording after three minutes, so a longer episode has several clips, with a moment
missing between them. The simulated phone's clips play in a video player, but not in a browser.
"""

import socket
import threading
import time
from collections.abc import Callable

from magnet.device.adb import Adb, cut
from magnet.device.errors import DeviceError

LONGEST = 180  # seconds. Before Android 14, screenrecord refuses more.
_FILES = "/data/local/tmp/magnet-video-"
_BIT_RATE = 2_000_000
_STARTING = 3.0  # seconds


class Screenrecord:
    """A `Camera`. Where a clip reaches the time limit the next begins, a moment later.

    A recording ends with its stream, so none outlives this process.
    """

    def __init__(self, adb: Adb, save: Callable[[bytes], None]) -> None:
        self._adb, self._save = adb, save
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._stream: socket.socket | None = None
        self._files: list[str] = []
        self._pid = self._said = ""
        self._is_stopping = False

    def start(self) -> None:
        if self._thread is None:
            self._adb.query(f"rm -f {_FILES}*")
            self._files, self._is_stopping = [], False
            self._begin_clip()
            self._thread = threading.Thread(target=self._film, daemon=True)
            self._thread.start()

    def stop(self, keep: bool = True) -> None:
        thread, self._thread = self._thread, None
        if thread is None:
            return
        with self._lock:
            self._is_stopping = True
        try:
            if thread.is_alive():  # No other signal lets it finish its file.
                self._adb.run(f"kill -INT {self._pid}", self._adb.patience.call)
                thread.join(self._adb.patience.call)
            for file in self._files if keep else ():
                clip = self._adb.run(f"cat {file}").stdout
                if b"moov" not in clip:
                    raise DeviceError(f"screenrecord failed: {self._said or 'it wrote no file'}")
                self._save(clip)
        finally:
            if self._stream:
                cut(self._stream)
            self._adb.run(f"rm -f {_FILES}*", self._adb.patience.call)

    def _begin_clip(self) -> None:
        """Returns once it has opened its file, from when it can be stopped cleanly."""
        file = f"{_FILES}{len(self._files)}.mp4"
        self._files.append(file)
        options = f"--bit-rate {_BIT_RATE} --time-limit {LONGEST}"
        self._stream = stream = self._adb.open(f"shell:echo $$; exec screenrecord {options} {file}")
        try:
            stream.settimeout(self._adb.patience.call)
            with stream.makefile("rb", buffering=0) as lines:
                self._pid = str(int(lines.readline()))
            stream.settimeout(None)
        except (OSError, ValueError) as error:
            stream.close()
            raise DeviceError(f"screenrecord did not start: {error}") from error
        deadline = time.monotonic() + _STARTING
        while self._adb.run(f"ls {file}").status and time.monotonic() < deadline:
            time.sleep(0.05)

    def _film(self) -> None:
        try:
            while self._stream:
                began = time.monotonic()
                with self._stream as stream, stream.makefile("rb") as output:
                    self._said = " ".join(output.read().decode(errors="replace").split())
                with self._lock:
                    if self._is_stopping or time.monotonic() - began < LONGEST / 2:
                        return
                    self._begin_clip()
        except (OSError, DeviceError) as error:
            self._said = str(error)
