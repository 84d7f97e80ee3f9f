"""The services that adbd offers, by the name that the host opens."""

import io
import struct
from functools import partial

from magnet.emulator.sim.adbd.sync import serve_sync
from magnet.emulator.sim.adbd.transport import Service, Stream, read_exactly
from magnet.emulator.sim.adbd.uiautomator import serve_http
from magnet.emulator.sim.faults import FaultKind
from magnet.emulator.sim.shell.call import Pipes
from magnet.emulator.sim.shell.interpreter import Shell
from magnet.emulator.sim.system import System

_FRAME = struct.Struct("<BI")
_STDIN, _STDOUT, _STDERR, _EXIT, _CLOSE_STDIN = range(5)
_NO_TERMINAL = (
    "echo 'The simulated phone has no interactive shell: use adb shell COMMAND.' >&2; exit 1"
)
_TRICKLE_SECONDS = 0.1


def find_service(system: System, name: str) -> Service | None:
    """The service of that name, or None to refuse the stream."""
    head, _, argument = name.partition(":")
    match head.split(","):
        case ["shell" | "exec", *options]:
            return partial(_serve_shell, system, argument or _NO_TERMINAL, "v2" in options)
        case ["sync"]:
            return partial(serve_sync, system.state)
        case ["tcp"] if argument == "9008" and system.automated:
            return partial(serve_http, system)
        case ["root"]:
            return partial(_restart_as, system, "root")
        case ["unroot"]:
            return partial(_restart_as, system, "shell")
    return None


def _restart_as(system: System, user: str, stream: Stream) -> None:
    if system.user == user:
        stream.send(
            b"adbd is already running as root\n"
            if user == "root"
            else b"adbd not running as root\n"
        )
        return
    system.user = user
    stream.send(
        b"restarting adbd as root\n" if user == "root" else b"restarting adbd as non root\n"
    )
    stream.connection.drop()


def _serve_shell(system: System, script: str, framed: bool, stream: Stream) -> None:
    def send(channel: int, data: bytes) -> None:
        stream.send(_FRAME.pack(channel, len(data)) + data if framed and data else data)

    def strikes(fault: FaultKind) -> bool:
        return not script.startswith("sim ") and system.faults.strikes(fault, script)

    shell = Shell(system, stream.ended)
    reader = io.BufferedReader(stream)
    stdin = partial(_read_frames, reader) if framed else reader.read
    if strikes(FaultKind.SHELL_HANG):
        stream.ended.wait()
    elif strikes(FaultKind.SHELL_TRICKLE):
        while not stream.ended.wait(_TRICKLE_SECONDS):
            send(_STDOUT, b".")
    elif strikes(FaultKind.VANISH_SHELL):
        output = bytearray()
        shell.run(script, Pipes(stdin, output.extend, output.extend))
        send(_STDOUT, bytes(output[: len(output) // 2]))
        stream.connection.drop()
    else:
        status = shell.run(script, Pipes(stdin, partial(send, _STDOUT), partial(send, _STDERR)))
        if framed:
            send(_EXIT, bytes([status % 256]))


def _read_frames(reader: io.BufferedIOBase, size: int = -1) -> bytes:
    data = bytearray()
    while not 0 <= size <= len(data):
        channel, length = _FRAME.unpack(read_exactly(reader, _FRAME.size))
        payload = read_exactly(reader, length)
        if channel == _CLOSE_STDIN:
            break
        if channel == _STDIN:
            data += payload
    return bytes(data)
