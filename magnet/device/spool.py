"""Keep the dumps and pictures of older screens on disk, so that a long run does not fill memory.

They go into temporary files that have no name, and that vanish with the last screen which needs
them. So a screen stays whole, whatever becomes of the folder that it was read from.
"""

import os
import tempfile
import weakref
from collections import deque
from contextlib import suppress
from threading import RLock

IN_MEMORY = 4_000_000  # The bytes of the latest dumps and pictures, which are not written yet.
_SMALLEST = 1_000
_FILE_BYTES = 128_000_000


class _File:
    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self.owner, self.size = os.getpid(), 0

    def append(self, content: bytes) -> int:
        """Returns where it begins."""
        start = self._file.seek(self.size)
        if self._file.write(content) != len(content):
            raise OSError("The disk is full.")
        self.size += len(content)
        return start

    def read(self, start: int, length: int) -> bytes:
        if hasattr(os, "pread"):  # A forked process shares the file's position.
            return os.pread(self._file.fileno(), length, start)
        with _spool.lock:
            self._file.seek(start)
            return self._file.read(length)


class _Parcel:
    """A text or a picture, which is in memory or else in a file."""

    __slots__ = ("__weakref__", "_content")

    def __init__(self, content: str | bytes) -> None:
        self._content: str | bytes | tuple[_File, int, int, bool] = content
        _spool.add(self, len(content))

    def __reduce__(self) -> tuple[object, ...]:
        return _Parcel, (self.open(),)

    def open(self) -> str | bytes:
        if not isinstance(content := self._content, tuple):
            return content
        file, start, length, is_text = content
        read = file.read(start, length)
        return read.decode(errors="surrogatepass") if is_text else read

    def move_to(self, file: _File) -> None:
        content = self.open()
        written = content.encode(errors="surrogatepass") if isinstance(content, str) else content
        self._content = (file, file.append(written), len(written), isinstance(content, str))


class _Spool:
    def __init__(self) -> None:
        self.lock = RLock()
        self._latest: deque[tuple[weakref.ref[_Parcel], int]] = deque()
        self._bytes = 0
        self._file: weakref.ref[_File] | None = None

    def add(self, parcel: _Parcel, size: int) -> None:
        with self.lock:
            while self._bytes > IN_MEMORY:
                oldest, freed = self._latest.popleft()
                self._bytes -= freed
                if (needed := oldest()) is not None:
                    with suppress(OSError):  # With no room on disk, it stays in memory.
                        needed.move_to(self._open_file())
            self._latest.append((weakref.ref(parcel), size))
            self._bytes += size

    def _open_file(self) -> _File:
        file = self._file() if self._file else None
        if file is None or file.size > _FILE_BYTES or file.owner != os.getpid():
            file = _File()
            self._file = weakref.ref(file)
        return file


_spool = _Spool()


class Spooled:
    """An attribute that reads as the text or bytes that it was given, wherever they are now."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __set__(self, owner: object, content: str | bytes | None) -> None:
        is_large = isinstance(content, str | bytes) and len(content) >= _SMALLEST
        vars(owner)[self._name] = _Parcel(content) if content and is_large else content

    def __get__(self, owner: object, _: type) -> object:
        if owner is None:
            return self
        content = vars(owner)[self._name]
        return content.open() if isinstance(content, _Parcel) else content
