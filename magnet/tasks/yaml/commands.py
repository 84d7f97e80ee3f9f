"""Run a task's shell commands and compare what they print."""

from collections import Counter
from dataclasses import dataclass

from magnet.device import Device, Fault

_STATUS = "magnet-status:"
_NOT_FOUND = 127


@dataclass(frozen=True)
class Result:
    status: int
    output: str

    @property
    def succeeded(self) -> bool:
        return self.status == 0


def run(device: Device, command: str, *, strict: bool = False) -> Result:
    """A command that the phone does not have, or cannot parse, is a fault and no verdict.

    With `strict`, the first of several commands that fails ends them, and gives the status.
    """
    script = f"set -e\n{command}" if strict else command
    reply = device.shell(f"(\n{script}\n) 2>&1; echo {_STATUS}$?").replace("\r\n", "\n")
    output, found, status = reply.rpartition(_STATUS)
    if not found or not status.strip().isdecimal() or int(status) == _NOT_FOUND:
        said = output if found else reply
        raise Fault(f"The phone cannot run `{command.strip()}`: {said.strip()}")
    return Result(int(status), output)


def must_run(device: Device, command: str) -> str:
    result = run(device, command, strict=True)
    if not result.succeeded:
        said = result.output.strip() or "no output"
        raise Fault(
            f"The task's command `{command.strip()}` failed: {said}. "
            "Fix it, or end it with `|| true` if it may fail."
        )
    return result.output


def difference(before: str, after: str) -> list[str]:
    """The lines that went (-) and came (+), whatever their order."""
    old, new = Counter(before.splitlines()), Counter(after.splitlines())
    went, came = (old - new).elements(), (new - old).elements()
    return [*(f"- {line}" for line in went), *(f"+ {line}" for line in came)]
