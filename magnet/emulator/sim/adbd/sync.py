"""File transfer: what `adb push`, `adb pull` and `adb ls` speak."""

import io
import posixpath
import struct

from magnet.emulator.sim.adbd.transport import Stream, read_exactly
from magnet.emulator.sim.state import State

_REQUEST = struct.Struct("<4sI")
_CHUNK = 64 * 1024


def serve_sync(state: State, stream: Stream) -> None:
    reader = io.BufferedReader(stream)
    while True:
        request, length = _REQUEST.unpack(read_exactly(reader, _REQUEST.size))
        path = read_exactly(reader, length).decode(errors="replace")
        try:
            match request:
                case b"STAT":
                    reply = b"STAT" + _stat(state, path)
                case b"LIST":
                    reply = _list(state, path)
                case b"RECV":
                    reply = _chunks(state.storage.path(path).read_bytes())
                case b"SEND":
                    reply = _store(state, path.rpartition(",")[0], reader)
                case _:
                    return
        except OSError as error:
            stream.send(_packet(b"FAIL", f"open failed: {error.strerror}".encode()))
            return
        stream.send(reply)


def _packet(kind: bytes, data: bytes = b"") -> bytes:
    return _REQUEST.pack(kind, len(data)) + data


def _stat(state: State, path: str) -> bytes:
    try:
        stat = state.storage.path(path).stat()
    except OSError:
        return bytes(12)
    return struct.pack("<3I", stat.st_mode, stat.st_size, int(stat.st_mtime))


def _list(state: State, path: str) -> bytes:
    folder = state.storage.path(path)
    names = sorted(child.name for child in folder.iterdir()) if folder.is_dir() else []
    entries = (
        b"DENT"
        + _stat(state, posixpath.join(path, name))
        + struct.pack("<I", len(name.encode()))
        + name.encode()
        for name in names
    )
    return b"".join(entries) + b"DONE" + bytes(16)


def _chunks(data: bytes) -> bytes:
    chunks = (
        _packet(b"DATA", data[start : start + _CHUNK]) for start in range(0, len(data), _CHUNK)
    )
    return b"".join(chunks) + _packet(b"DONE")


def _store(state: State, path: str, reader: io.BufferedIOBase) -> bytes:
    data = bytearray()
    while True:
        kind, length = _REQUEST.unpack(read_exactly(reader, _REQUEST.size))
        if kind != b"DATA":
            break
        data += read_exactly(reader, length)
    target = state.storage.path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(data)
    state.stamp(target)
    return _packet(b"OKAY")
