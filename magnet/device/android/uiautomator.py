"""The uiautomator2 server on the phone: start it, call it, stop it.

Only the server comes from uiautomator2. Its Python client resends a tap after an error, and puts
typed text into its logs and exceptions.
"""

import hashlib
import http.client
import json
import shlex
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from magnet.device.adb import Adb, Unreachable, cut
from magnet.device.errors import ActionRefused, DeviceError

_JAR = "/data/local/tmp/u2.jar"
_PORT = 9008
_LAUNCH = f"CLASSPATH={_JAR} app_process / com.wetest.uia2.Main -p {_PORT}"
_POLL = 0.05
_LOG_TAGS = ("UIAutomatorStub", "UiObject2", "UiObject")
_BROKEN = ("UiAutomation not connected", "DeadObjectException", "DeadSystem")
_NO_INJECTION = (
    "The phone does not let adb touch it. In its developer options, turn on "
    '"USB debugging (Security settings)".'
)


class Rejected(ActionRefused):
    """The server is well, and threw an exception instead of doing what was asked."""


class Uiautomator:
    def __init__(self, adb: Adb) -> None:
        self._adb = adb
        self._process: socket.socket | None = None
        self._suspect = False
        self._levels: dict[str, str] = {}  # Of its log tags, before they were muted.
        self._restarting = threading.Lock()

    def start(self, meanwhile: Callable[[], object] | None = None) -> None:
        if self._alive():
            return
        self._hang_up()
        bundled = distribution("uiautomator2").locate_file("uiautomator2/assets/u2.jar")
        jar = Path(str(bundled)).read_bytes()
        digest = hashlib.md5(jar, usedforsecurity=False).hexdigest()
        if digest not in self._adb.run(f"toybox md5sum {_JAR}", self._adb.patience.call).text:
            self._adb.push(jar, _JAR)
        self._process = self._adb.open(f"shell:{_LAUNCH}")
        output = bytearray()
        reader = threading.Thread(target=_drain, args=(self._process, output), daemon=True)
        reader.start()
        if meanwhile:
            meanwhile()
        deadline = time.monotonic() + self._adb.patience.recovery
        while not self._alive():
            ended = not reader.is_alive()
            if b"already registered" in output:
                raise DeviceError(
                    f"Another automation tool, such as Appium, is using {self._adb.serial}. "
                    "Stop it or restart the device."
                )
            if ended or time.monotonic() > deadline:
                said = output.decode(errors="replace").strip()[-300:] or "it printed nothing"
                raise DeviceError(f"uiautomator2 did not start on {self._adb.serial}: {said}")
            reader.join(_POLL)

    def stop(self) -> None:
        """It listens on every interface of the phone with no password, so it must not linger."""
        with suppress(DeviceError):
            self._http("GET", "/stop", None, self._adb.patience.call / 10)
        self._hang_up()

    def mute(self) -> None:
        """Keep the server's requests, which hold what is typed, out of logcat until `unmute`."""
        if not self._levels:
            self._levels = {t: self._adb.query(f"getprop log.tag.{t}").strip() for t in _LOG_TAGS}
        self._set_levels(dict.fromkeys(_LOG_TAGS, "S"))

    def unmute(self) -> None:
        if self._levels:
            self._set_levels(self._levels)

    def read(self, method: str, *params: object) -> Any:
        """Call something that is safe to repeat, restoring the link and the server as needed."""
        return self._adb.retrying(lambda: self._call(method, params), restart=self._restart)

    def ask(self, method: str, *params: object) -> Any:
        """Call something once, leaving a broken link or server as it is."""
        return self._call(method, params)

    def send(self, method: str, *params: object) -> Any:
        """Call something that acts. It is tried again only if the request never left."""
        return self._adb.retrying(lambda: self._call(method, params), Unreachable, self._restart)

    def inject(self, method: str, *params: object) -> None:
        """Send a touch or a key, for which the server answers whether Android took it."""
        try:
            taken = self.send(method, *params)
        except Rejected as error:
            raise DeviceError(f"{error} It may still have landed.") from None
        if not taken:
            raise DeviceError(
                f"{self._adb.serial} did not accept the {method}, or only part of it."
            )

    def _set_levels(self, levels: dict[str, str]) -> None:
        commands = (f"setprop log.tag.{tag} {shlex.quote(level)}" for tag, level in levels.items())
        self._adb.query("; ".join(commands))

    def _restart(self) -> None:
        """One failure may be the link's. After two in a row, the server is started afresh."""
        with self._restarting:
            if self._suspect:
                self.stop()
            self._suspect = not self._suspect
            self.start()

    def _call(self, method: str, params: tuple[object, ...]) -> Any:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        body = self._http("POST", "/jsonrpc/0", json.dumps(request), self._adb.patience.call)
        failed = f"uiautomator2 failed at {method} on {self._adb.serial}"
        try:
            answer = json.loads(body)
            if "error" not in answer:
                self._suspect = False
                return answer["result"]
            # The trace may quote typed text, so only the exception's class is passed on.
            thrown = str(answer["error"]["message"]).partition(":")[0][:100]
        except (ValueError, KeyError, TypeError):
            raise DeviceError(f"{failed}: its answer was cut short or garbled.") from None
        if b"INJECT_EVENTS" in body:
            raise DeviceError(_NO_INJECTION)
        if any(sign.encode() in body for sign in _BROKEN):
            raise DeviceError(f"{failed}: {thrown}.")
        raise Rejected(f"{failed}: {thrown}.")

    def _http(self, verb: str, path: str, body: str | None, seconds: float) -> bytes:
        with self._adb.stream(f"tcp:{_PORT}", seconds) as stream:
            connection = http.client.HTTPConnection("localhost", _PORT)
            connection.sock = stream
            try:
                connection.request(verb, path, body, {"Content-Type": "application/json"})
                with connection.getresponse() as response:
                    content = response.read()
            except http.client.HTTPException as error:
                raise EOFError("the answer was cut short") from error
        if response.status != http.client.OK:
            raise DeviceError(
                f"uiautomator2 on {self._adb.serial} answered HTTP {response.status}."
            )
        return content

    def _alive(self) -> bool:
        try:
            return self._http("GET", "/ping", None, self._adb.patience.call / 4) == b"pong"
        except DeviceError:
            return False

    def _hang_up(self) -> None:
        """Closing its shell ends the server that was started from it."""
        if self._process:
            cut(self._process)
            self._process.close()
            self._process = None


def _drain(process: socket.socket, output: bytearray) -> None:
    """Keep the server's first words, and read the rest so that it never blocks on printing."""
    with suppress(OSError):
        while chunk := process.recv(4096):
            if len(output) < 10_000:
                output.extend(chunk)
