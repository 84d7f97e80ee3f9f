"""A simulated phone on a loopback port, served by threads of this process."""

import shutil
import socket
import socketserver
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Self

from magnet.emulator.sim.adbd.services import find_service
from magnet.emulator.sim.adbd.transport import Connection
from magnet.emulator.sim.console import serve_console
from magnet.emulator.sim.delays import Delays
from magnet.emulator.sim.drift import Drift
from magnet.emulator.sim.system import System

TRANSITION_MS = 150
AVD_NAME = "magnet_sim"
_HOST = "127.0.0.1"
_ANNOUNCE_SECONDS = 0.25
_PAIR_ATTEMPTS = 20


class StartError(Exception):
    """The simulated phone could not start; the message says why."""


class _Listener(socketserver.ThreadingTCPServer):
    daemon_threads = True
    # On Windows this option would let two phones share a port.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, port: int, serve: Callable[[socket.socket], None]) -> None:
        try:
            super().__init__((_HOST, port), socketserver.BaseRequestHandler)
        except (OSError, OverflowError) as error:
            raise StartError(
                f"cannot listen on {_HOST}:{port} ({error}): choose another port"
            ) from error
        self.port = int(self.server_address[1])
        self._serve = serve

    def finish_request(
        self, request: socket.socket | tuple[bytes, socket.socket], _: object
    ) -> None:
        if isinstance(request, socket.socket):
            with suppress(ConnectionError):
                self._serve(request)

    def stop(self) -> None:
        """Stop accepting, without waiting for the next poll."""
        stopping = threading.Thread(target=self.shutdown)
        stopping.start()
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)
        stopping.join()


class SimulatedPhone:
    """Starts on entering a `with` block; `adb connect` its `address`.

    Port 0 is any free one. Without a `folder`, the phone's files are temporary. With a
    `console_port` it is also an emulator, `emulator-CONSOLE_PORT`, whose adb port is the next one
    up; like the real emulator, it then makes itself known to the adb server on `adb_server_port`.
    """

    def __init__(
        self,
        port: int = 0,
        drift: Drift | str | None = None,
        folder: Path | str | None = None,
        transition_ms: int = TRANSITION_MS,
        *,
        console_port: int | None = None,
        adb_server_port: int | None = None,
        name: str = AVD_NAME,
        delays: Delays | str | None = None,
    ) -> None:
        if port and console_port is not None and port != console_port + 1:
            raise ValueError(
                "an emulator's adb port is its console port plus one: give only the console port"
            )
        if adb_server_port and console_port is None:
            raise ValueError("only an emulator announces itself to adb: give a console port too")
        self.port = port
        self.console_port = console_port
        self._boot = partial(
            System,
            drift=Drift.parse(drift) if isinstance(drift, str) else drift,
            transition_ms=transition_ms,
            name=name,
            delays=Delays.parse(delays) if isinstance(delays, str) else delays,
        )
        self._folder = folder
        self._adb_server_port = adb_server_port
        self._connections: set[Connection] = set()
        self._cleanup = ExitStack()

    @property
    def address(self) -> str:
        return f"{_HOST}:{self.port}"

    @property
    def serial(self) -> str:
        """What adb calls this phone."""
        return self.address if self.console_port is None else f"emulator-{self.console_port}"

    @property
    def actions(self) -> list[str]:
        """Every input received so far, such as `tap 540 479`."""
        return self.system.inputs.log

    def fault(self, name: str, count: int = 1, match: str = "") -> None:
        """Arm a fault, as `adb shell sim fault` does."""
        self.system.faults.arm(name, count, match)
        for connection in list(self._connections):
            connection.drop_if_unreachable()

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            listeners = [cleanup.enter_context(listener) for listener in self._listen()]
            if self._folder is None:
                folder = Path(tempfile.mkdtemp(prefix="magnet-sim-"))
                cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
            else:
                folder = Path(self._folder)
            try:
                self.system = self._boot(folder)
            except OSError as error:
                raise StartError(
                    f"cannot keep the phone's files in {folder}: {error.strerror}"
                ) from error
            cleanup.callback(self._switch_off)
            for listener in listeners:
                threading.Thread(target=listener.serve_forever, daemon=True).start()
                cleanup.callback(listener.stop)
            if self._adb_server_port:
                threading.Thread(
                    target=self._announce, args=(self._adb_server_port,), daemon=True
                ).start()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def _listen(self) -> list[_Listener]:
        if self.console_port is None:
            adbd = _Listener(self.port, self._serve_adb)
            self.port = adbd.port
            return [adbd]
        attempts = 1 if self.console_port else _PAIR_ATTEMPTS
        while True:
            console = _Listener(self.console_port, lambda peer: serve_console(self.system, peer))
            try:
                adbd = _Listener(console.port + 1, self._serve_adb)
            except StartError:
                console.server_close()
                attempts -= 1
                if not attempts:
                    raise
            else:
                self.console_port, self.port = console.port, adbd.port
                return [console, adbd]

    def _serve_adb(self, peer: socket.socket) -> None:
        connection = Connection(peer, self.system.faults, partial(find_service, self.system))
        self._connections.add(connection)
        try:
            if not self.system.switched_off.is_set():
                connection.serve()
        finally:
            self._connections.discard(connection)

    def _announce(self, adb_server_port: int) -> None:
        request = f"host:emulator:{self.port}"
        while not self.system.switched_off.is_set():
            if not self._connections:
                with (
                    suppress(OSError),
                    socket.create_connection((_HOST, adb_server_port), timeout=1) as server,
                ):
                    server.sendall(f"{len(request):04x}{request}".encode())
                    server.recv(4)
            self.system.switched_off.wait(_ANNOUNCE_SECONDS)

    def _switch_off(self) -> None:
        self.system.switched_off.set()
        for connection in list(self._connections):
            connection.drop()
        self.system.faults.clear()
