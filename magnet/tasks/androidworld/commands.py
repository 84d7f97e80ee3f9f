"""AndroidWorld's adb commands, sent through our device.

Its own controller meets any failure by restarting the adb server, which other phones share, and
sending the command again, which could tap twice.
"""

import re
import shlex
import subprocess

from android_env.components.errors import AdbControllerError

from magnet.device import DeviceError, adb
from magnet.device.android import AndroidDevice

_TRIES = 2
# Launches, copies and questions: sending one of these twice does what sending it once does.
_REPEATABLE = re.compile(
    r"""(pull|push)\ .*
    | shell\ (am\ start\ +-W\ -n|monkey\ -p|am\ force-stop|am\ stack\ list|cat|content\ query
        |dumpsys|ls|pm\ list|settings\ get|whoami)\b[^;&>\n]*
    | shell\s+if\ \[\ -[def]\ [^;]*\];\ then\s+echo\ "[\w ]+"\s+else\s+echo\ "[\w ]+"\s+fi\s*""",
    re.VERBOSE,
)


class NoAnswer(AdbControllerError, DeviceError):  # type: ignore[misc]
    """The phone did not answer. AndroidWorld's handlers know it, and so do ours."""


def run_adb(device: AndroidDevice, args: list[str], seconds: float | None = None) -> bytes:
    """A command's output. It gets at least the time of both of AndroidWorld's tries.

    Only a command that is safe to repeat is sent again, and only if it got no answer.
    """
    line = " ".join(args)
    if args[0] == "emu" and device.info.kind == "simulated":
        args = ["shell", "sim", shlex.join(args)]
    patience = device.adb.patience
    last = max(_TRIES * seconds, patience.call) if seconds else patience.shell
    if args[0] == "install":  # Its 30 s are too few for a large app on a slow emulator.
        last = max(last, _TRIES * patience.shell)
    for limit in (seconds or last, last) if _REPEATABLE.fullmatch(line) else (last,):
        try:
            status, output = _send(device, args, limit)
            break
        except DeviceError as error:
            silence = error
    else:
        raise NoAnswer(f"`adb {line}` got no answer: {silence}") from silence
    if status:  # Some tasks expect this very error, for instance from reading a missing file.
        said = output.decode(errors="replace").strip()
        raise AdbControllerError(f"`adb {line}` ended with status {status}: {said}")
    return output


def _send(device: AndroidDevice, args: list[str], seconds: float) -> tuple[int, bytes]:
    if args[0] == "shell":
        command = " ".join(args[1:])
        result = device.adb.retrying(lambda: device.adb.run(command, seconds), adb.Unreachable)
        return result.status, result.stdout + result.stderr
    prefix = [adb.find_adb(), "-P", str(adb.server_port()), "-s", device.info.serial]
    try:
        done = subprocess.run(
            [*prefix, *args], stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired as error:
        raise DeviceError(f"It did not end within {seconds:g} s.") from error
    return done.returncode, done.stdout + done.stderr
