"""Run a task's shell commands and compare what they print."""

from collections import Counter
from dataclasses import dataclass

from magnet.device import Device, Fault

_STATUS = "magnet-status:"
_NOT_FOUND = "127"


@dataclass(frozen=True)
class Result:
    succeeded: bool
    output: str


def run(device: Device, command: str) -> Result:
    """A command that the phone does not have, or cannot parse, is a fault and no verdict."""
    reply = device.shell(f"(\n{command}\n) 2>&1; echo {_STATUS}$?").replace("\r\n", "\n")
    output, found, status = reply.rpartition(_STATUS)
    if not found or status.strip() == _NOT_FOUND:
        raise Fault(f"The phone cannot run `{command}`: {(output if found else reply).strip()}")
    return Result(status.strip() == "0", output)


def must_run(device: Device, command: str) -> str:
    result = run(device, command)
    if not result.succeeded:
        raise Fault(
            f"The task's command `{command}` failed: {result.output.strip() or 'no output'}. "
            "Mend it, or end it with `|| true` if it may fail."
        )
    return result.output


def difference(before: str, after: str) -> list[str]:
    """The lines that went (-) and came (+), whatever their order."""
    old, new = Counter(before.splitlines()), Counter(after.splitlines())
    went, came = (old - new).elements(), (new - old).elements()
    return [*(f"- {line}" for line in went), *(f"+ {line}" for line in came)]
