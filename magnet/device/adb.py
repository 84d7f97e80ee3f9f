"""The one gateway to adb. Every call has a deadline, and every failure is a `DeviceError`.

adbutils finds adb and pushes files, and is imported only for that, since it is slow to load. Its
own time limits are per read, ten minutes long or ignored, so every stream is opened here, and is
cut when its time is up.
"""

import os
import re
import shutil
import socket
import struct
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from loguru import logger

from magnet.device.errors import DeviceError, InputError
from magnet.device.protocol import DeviceInfo
from magnet.device.sdk_folders import sdk_folders

T = TypeVar("T")

MAX_COMMAND_BYTES = 60_000
MAX_OUTPUT_BYTES = 200_000_000

_ADDRESS = re.compile(r"(\[[0-9a-fA-F:.%\w]+\]|[\w.-]+):\d{1,5}")
_PROPERTY = re.compile(r"^\[(.+?)\]: \[(.*)\]\s*$", re.MULTILINE)
_FAILURES = (OSError, EOFError, struct.error, subprocess.SubprocessError)
_EXIT_FRAME, _STDERR_FRAME = 3, 2
_RETRY_PAUSE = 0.2
_USUAL_PORT = 5037


class Unreachable(DeviceError):
    """A stream could not be opened, so nothing was sent and trying again is safe."""


@dataclass(frozen=True)
class Patience:
    """Seconds to wait for one answer, one shell command, and a device that has gone away."""

    call: float = 20
    shell: float = 120
    recovery: float = 30


@dataclass(frozen=True)
class Attached:
    """A line of `adb devices`. The state is `device`, `offline`, `unauthorized` or the like."""

    serial: str
    state: str


@dataclass(frozen=True)
class ShellResult:
    stdout: bytes
    stderr: bytes
    status: int

    @property
    def text(self) -> str:
        return (self.stdout + self.stderr).decode(errors="replace")


def find_adb() -> str:
    """adbutils looks on PATH and in its own wheel, which has no adb for ARM computers."""
    import adbutils

    with suppress(adbutils.AdbError):
        return str(adbutils.adb_path())
    for folder in sdk_folders():
        if found := shutil.which("adb", path=folder / "platform-tools"):
            return found
    raise DeviceError(
        "adb was not found. Install Android's platform-tools, as `magnet emulator create` does, "
        "and put adb on PATH, or set ANDROID_HOME or ADBUTILS_ADB_PATH."
    )


def server_port() -> int:
    return int(os.environ.get("ANDROID_ADB_SERVER_PORT") or _USUAL_PORT)


def list_devices() -> list[Attached]:
    lines = _ask_server("host:devices", Patience.call).splitlines()
    return [Attached(*line.split("\t", 1)) for line in lines if "\t" in line]


def is_address(serial: str) -> bool:
    return _ADDRESS.fullmatch(serial) is not None


def connect(address: str, seconds: float = Patience.call) -> None:
    """`adb connect`, which reports failure only in words."""
    answer = _ask_server(f"host:connect:{address}", seconds)
    if "authenticate" in answer:
        raise Unreachable(_advice(address, "unauthorized"))
    if not answer.startswith(("connected", "already connected")):
        raise Unreachable(f"adb {answer.strip()}. Check that the device is running there.")


def disconnect(address: str) -> None:
    with suppress(DeviceError):
        _ask_server(f"host:disconnect:{address}", Patience.call)


def identify_by(serial: str, properties: str) -> DeviceInfo:
    """What `getprop` says a device is. A serial proves nothing: phones have addresses too."""
    known = dict(_PROPERTY.findall(properties))
    kind: Literal["physical", "emulator", "simulated"] = "physical"
    if known.get("ro.magnet.simulated") == "1":
        kind = "simulated"
    elif "1" in (known.get("ro.kernel.qemu"), known.get("ro.boot.qemu")):
        kind = "emulator"
    locale = known.get("persist.sys.locale") or known.get("ro.product.locale", "")
    return DeviceInfo(serial, known.get("ro.product.model", "unknown"), kind, locale)


class Adb:
    """One device, as adb sees it."""

    def __init__(self, serial: str, patience: Patience | None = None) -> None:
        self.serial = serial
        self.patience = patience or Patience()

    def identify(self) -> DeviceInfo:
        return identify_by(self.serial, self.run("getprop", self.patience.call).text)

    def run(self, command: str, seconds: float | None = None) -> ShellResult:
        """Run a shell command, once. Output that ends without an exit status is an error."""
        if len(command.encode()) > MAX_COMMAND_BYTES:
            raise InputError(f"A shell command may be at most {MAX_COMMAND_BYTES:,} bytes long.")
        stdout, stderr = bytearray(), bytearray()
        with (
            self.stream(f"shell,v2,raw:{command}", seconds or self.patience.shell) as stream,
            stream.makefile("rb") as frames,
        ):
            while len(header := frames.read(5)) == 5:
                kind, length = struct.unpack("<BI", header)
                if len(stdout) + len(stderr) + length > MAX_OUTPUT_BYTES:
                    raise DeviceError(f"A command printed over {MAX_OUTPUT_BYTES / 1e6:g} MB.")
                data = frames.read(length)
                if kind == _EXIT_FRAME and data:
                    return ShellResult(bytes(stdout), bytes(stderr), data[0])
                (stderr if kind == _STDERR_FRAME else stdout).extend(data)
            raise EOFError("the command's output was cut short")

    def shell(self, command: str) -> str:
        """What a command printed. It waits for a device that is away, but never runs twice."""
        return self.retrying(lambda: self.run(command), Unreachable).text

    def query(self, command: str) -> str:
        """What a command that changes nothing printed. It is run again after a fault."""
        return self.retrying(lambda: self.run(command, self.patience.call)).text

    def push(self, content: bytes, path: str) -> None:
        with self._sync() as sync:
            sync.push(content, path, mode=0o644, check=True)

    def open(self, service: str) -> socket.socket:
        """A stream with no deadline, for what runs until the caller closes it."""
        stream = self._open(service, self.patience.call)
        stream.settimeout(None)
        return stream

    @contextmanager
    def stream(self, service: str, seconds: float) -> Iterator[socket.socket]:
        stream = self._open(service, min(seconds, self.patience.call))
        stream.settimeout(seconds)
        with stream, self._deadline(seconds, [stream]):
            yield stream

    def retrying(
        self,
        attempt: Callable[[], T],
        after: type[DeviceError] = DeviceError,
        restart: Callable[[], None] | None = None,
    ) -> T:
        """Try again after such errors, reconnecting first, until the recovery time is up."""
        try:
            return attempt()
        except after as error:
            failure: DeviceError = error
        deadline = time.monotonic() + self.patience.recovery
        while time.monotonic() < deadline:
            logger.debug("Trying {} again: {}", self.serial, failure)
            try:
                self._reconnect()
                if restart:
                    restart()
            except DeviceError as error:
                failure = error
            else:
                try:
                    return attempt()
                except after as error:
                    failure = error
            time.sleep(_RETRY_PAUSE)
        raise failure

    def _reconnect(self) -> None:
        """Renew a network link that is dead or frozen. adb itself renews one over USB."""
        if not is_address(self.serial):
            return
        try:
            self.run("true", self.patience.call / 4)
        except DeviceError:
            disconnect(self.serial)
            connect(self.serial, self.patience.call)

    def _open(self, service: str, seconds: float) -> socket.socket:
        connection = _to_server(seconds)
        failure: type[DeviceError] = Unreachable
        try:
            _request(connection, f"host:transport:{self.serial}")
            # Asking for a shell runs its command, whether or not the answer gets back.
            failure = DeviceError if service.startswith("shell") else Unreachable
            _request(connection, service)
        except _FAILURES as error:
            connection.close()
            raise failure(_advice(self.serial, error)) from error
        return connection

    @contextmanager
    def _deadline(self, seconds: float, streams: list[socket.socket]) -> Iterator[None]:
        def expire() -> None:
            for stream in streams:
                cut(stream)

        started = time.monotonic()
        watchdog = threading.Timer(seconds, expire)
        watchdog.daemon = True
        watchdog.start()
        try:
            yield
        except _FAILURES as error:
            late = time.monotonic() - started >= seconds
            raise DeviceError(_advice(self.serial, "timeout" if late else error)) from error
        finally:
            watchdog.cancel()

    @contextmanager
    def _sync(self) -> Iterator[Any]:
        import adbutils

        streams: list[socket.socket] = []

        def open_transport(timeout: None) -> Any:
            connection = adbutils.AdbClient().make_connection(self.patience.call)
            streams.append(_undelayed(connection.conn))
            _request(connection.conn, f"host:transport:{self.serial}")
            return connection

        device = adbutils.AdbClient().device(self.serial)
        device.open_transport = open_transport
        try:
            with self._deadline(self.patience.shell, streams):
                yield device.sync
        except adbutils.AdbError as error:
            raise DeviceError(_advice(self.serial, error)) from error
        except AssertionError as error:  # How adbutils reports a stream that ends early.
            raise DeviceError(_advice(self.serial, "the transfer was cut short")) from error
        finally:
            for stream in streams:
                stream.close()


def cut(stream: socket.socket) -> None:
    """End a stream, waking any thread that is reading it."""
    with suppress(OSError):
        stream.shutdown(socket.SHUT_RDWR)


def _to_server(seconds: float) -> socket.socket:
    address = os.environ.get("ANDROID_ADB_SERVER_HOST") or "127.0.0.1", server_port()
    with suppress(OSError):
        return _undelayed(socket.create_connection(address, seconds))
    try:
        subprocess.run([find_adb(), "start-server"], timeout=Patience.call, check=False)
        return _undelayed(socket.create_connection(address, seconds))
    except _FAILURES as error:
        raise Unreachable(f"The adb server ({find_adb()}) did not start: {error}") from error


def _undelayed(connection: socket.socket) -> socket.socket:
    """Without this, each request waits 40 ms for an acknowledgement."""
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


def _request(connection: socket.socket, request: str) -> None:
    encoded = request.encode()
    connection.sendall(b"%04x%s" % (len(encoded), encoded))
    if (status := _read(connection, 4)) != b"OKAY":
        raise OSError(_read_text(connection) if status == b"FAIL" else f"adb said {status!r}")


def _read_text(connection: socket.socket) -> str:
    """The server puts a text's length before it, in four hexadecimal digits."""
    return _read(connection, int(_read(connection, 4), 16)).decode(errors="replace")


def _read(connection: socket.socket, length: int) -> bytes:
    data = b""
    while len(data) < length:
        if not (more := connection.recv(length - len(data))):
            raise EOFError("adb closed the connection")
        data += more
    return data


def _ask_server(request: str, seconds: float) -> str:
    connection = _to_server(seconds)
    try:
        _request(connection, request)
        return _read_text(connection)
    except _FAILURES as error:
        raise Unreachable(f"adb failed at {request.removeprefix('host:')}: {error}") from error
    finally:
        connection.close()


def _advice(serial: str, cause: object) -> str:
    reason = str(cause)
    if "unauthorized" in reason or "authorizing" in reason:
        return f"{serial} is unauthorized. Unlock it and accept the USB debugging prompt."
    if "permissions" in reason:
        return (
            f"adb has no permission to open {serial}. Add a udev rule for it and plug it in again."
        )
    if "offline" in reason:
        return f"{serial} is offline. Let it finish booting, or plug it in again."
    if reason.startswith("device") and "not found" in reason:
        return f"{serial} is not connected. `adb devices` lists those that are."
    if "timeout" in reason or "timed out" in reason:
        return f"{serial} did not answer in time. Restart it if it stays frozen."
    return f"The exchange with {serial} broke off ({reason}). Check that it is still connected."
