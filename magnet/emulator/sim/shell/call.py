"""What a command is given when it runs."""

import getopt
import posixpath
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from errno import ENOENT
from pathlib import Path
from typing import Protocol

from magnet.emulator.sim.system import System


class CommandError(Exception):
    """Ends a command with a message on standard error."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


class Reader(Protocol):
    def __call__(self, size: int = -1, /) -> bytes:
        """That many bytes of input, or all of it."""


@dataclass(frozen=True)
class Pipes:
    read: Reader
    write: Callable[[bytes], object]
    write_error: Callable[[bytes], object]


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


@dataclass
class Call:
    """One run of a command. It succeeds unless it sets `status` or raises."""

    name: str
    args: list[str]
    system: System
    pipes: Pipes
    directory: str
    ended: threading.Event
    pid: int
    status: int = 0

    def print(self, *lines: str) -> None:
        self.pipes.write(encode("".join(f"{line}\n" for line in lines)))

    def fail(self, message: str, status: int = 1) -> None:
        self.pipes.write_error(encode(f"{message}\n"))
        self.status = status

    def unsupported(self) -> CommandError:
        return CommandError(
            f"{self.name}: the simulated phone does not know '{' '.join(self.args)}'"
        )

    def options(self, letters: str, *names: str) -> tuple[dict[str, str], list[str]]:
        """The options, given in getopt's notation, by their bare name; and the other arguments."""
        found, rest = getopt.gnu_getopt(self.args, letters, names)
        return {option.lstrip("-"): value for option, value in found}, rest

    def absolute(self, name: str) -> str:
        return posixpath.join(self.directory, name)

    def path(self, name: str) -> Path:
        if not name:
            raise FileNotFoundError(ENOENT, "No such file or directory")
        return self.system.state.storage.path(self.absolute(name))

    def each(self, names: Iterable[str], work: Callable[[str], object]) -> None:
        """Work on each file, reporting those that fail by their name on the phone."""
        for name in names:
            try:
                work(name)
            except BrokenPipeError:
                raise
            except OSError as error:
                self.fail(f"{self.name}: {name}: {error.strerror}")

    def read(self, name: str) -> bytes:
        """A file's bytes, or standard input for `-`."""
        if name == "/dev/null":
            return b""
        return self.pipes.read() if name == "-" else self.path(name).read_bytes()

    def save(self, name: str, data: bytes) -> None:
        self.path(name).write_bytes(data)
        self.system.state.stamp(self.path(name))


Program = Callable[[Call], None]
