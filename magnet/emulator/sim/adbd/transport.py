"""The adb wire protocol: one TCP connection from the adb server carries many streams."""

import io
import itertools
import os
import queue
import socket
import struct
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from magnet.emulator.sim.faults import FaultKind, Faults

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_HEADER = struct.Struct("<4s5I")
_VERSION = 0x01000001
_MAX_PAYLOAD = 1 << 20
_AUTH_TOKEN, _AUTH_PUBLIC_KEY = 1, 3
_BANNER = (
    b"device::ro.product.name=magnet_sim;ro.product.model=Simulated_phone;features=shell_v2,cmd"
)

Service = Callable[["Stream"], None]


class Stream(io.RawIOBase):
    """One conversation with a service. Writing to it once it has ended raises BrokenPipeError."""

    def __init__(self, connection: "Connection", own_id: int, peer_id: int) -> None:
        self.connection = connection
        self.ids = (own_id, peer_id)
        self.ended = threading.Event()
        self.acknowledged = threading.Semaphore(0)
        self.inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._unread = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if not self._unread and not (self.ended.is_set() and self.inbox.empty()):
            self._unread = memoryview(self.inbox.get())
        target = memoryview(buffer)
        count = min(len(target), len(self._unread))
        target[:count], self._unread = self._unread[:count], self._unread[count:]
        return count

    def send(self, data: bytes) -> None:
        for start in range(0, len(data), _MAX_PAYLOAD):
            if self.ended.is_set():
                raise BrokenPipeError
            self.connection.send(b"WRTE", *self.ids, data[start : start + _MAX_PAYLOAD])
            self.acknowledged.acquire()

    def end(self) -> None:
        """Wake whatever waits on this stream."""
        self.ended.set()
        self.inbox.put(b"")
        self.acknowledged.release()


class Connection:
    """Serves one adb server, with a thread for each stream that it opens."""

    def __init__(
        self, peer: socket.socket, faults: Faults, find: Callable[[str], Service | None]
    ) -> None:
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._peer = peer
        self._faults = faults
        self._find = find
        self._sending = threading.Lock()
        self._streams: dict[int, Stream] = {}
        self._ids = itertools.count(1)

    def serve(self) -> None:
        """Answer packets until either side hangs up."""
        with suppress(OSError, struct.error), self._peer.makefile("rb") as reader:
            while True:
                command, first, second, length, _, _ = _HEADER.unpack(reader.read(_HEADER.size))
                if length > _MAX_PAYLOAD:
                    break
                self._receive(command, first, second, reader.read(length))
        self.drop()

    def send(self, command: bytes, first: int, second: int, payload: bytes = b"") -> None:
        magic = int.from_bytes(command, "little") ^ 0xFFFFFFFF
        with self._sending:
            self._peer.sendall(
                _HEADER.pack(command, first, second, len(payload), 0, magic) + payload
            )

    def drop(self) -> None:
        """Vanish, as when the cable is pulled. The adb server reconnects by itself."""
        with suppress(OSError):
            self._peer.shutdown(socket.SHUT_RDWR)
        for stream in list(self._streams.values()):
            stream.end()

    def drop_if_unreachable(self) -> None:
        if self._faults.lasts(FaultKind.OFFLINE) or self._faults.lasts(FaultKind.UNAUTHORIZED):
            self.drop()

    def _receive(self, command: bytes, first: int, second: int, payload: bytes) -> None:
        if command in (b"CNXN", b"AUTH"):
            self._greet(asked_user=(command, first) == (b"AUTH", _AUTH_PUBLIC_KEY))
        elif command == b"OPEN":
            stream = Stream(self, next(self._ids), first)
            self._streams[stream.ids[0]] = stream
            name = payload.rstrip(b"\0").decode(errors="replace")
            threading.Thread(target=self._open, args=(stream, name), daemon=True).start()
        elif (addressed := self._streams.get(second)) is not None:
            self._deliver(command, addressed, payload)

    def _deliver(self, command: bytes, stream: Stream, payload: bytes) -> None:
        if command == b"WRTE":
            self.send(b"OKAY", *stream.ids)
            if payload:
                stream.inbox.put(payload)
        elif command == b"OKAY":
            stream.acknowledged.release()
        elif command == b"CLSE":
            stream.end()

    def _greet(self, *, asked_user: bool) -> None:
        self._faults.wait_out(FaultKind.OFFLINE)
        if self._faults.lasts(FaultKind.UNAUTHORIZED) and not asked_user:
            self.send(b"AUTH", _AUTH_TOKEN, 0, os.urandom(20))
            return
        self._faults.wait_out(FaultKind.UNAUTHORIZED)
        self.send(b"CNXN", _VERSION, _MAX_PAYLOAD, _BANNER)

    def _open(self, stream: Stream, name: str) -> None:
        self.drop_if_unreachable()
        self._faults.wait_out(FaultKind.FROZEN)
        service = self._find(name)
        own_id, peer_id = stream.ids
        try:
            with suppress(OSError, EOFError):
                if service:
                    self.send(b"OKAY", own_id, peer_id)
                    service(stream)
        finally:
            stream.end()
            del self._streams[own_id]
            with suppress(OSError):
                self.send(b"CLSE", own_id if service else 0, peer_id)
        self.drop_if_unreachable()


def read_exactly(reader: io.BufferedIOBase, count: int) -> bytes:
    data = reader.read(count)
    if len(data) < count:
        raise EOFError
    return data
