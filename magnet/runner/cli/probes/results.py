"""What a probe found. The terminal may show anything, and the bug report only `facts`."""

import time
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median
from typing import Literal, TypeVar

import magnet
from magnet.runner.episode.events import cause_of

T = TypeVar("T")
Status = Literal["ok", "note", "problem"]


@dataclass(frozen=True)
class Finding:
    """`detail` may quote the phone. `facts` never hold its text, a name or a path."""

    status: Status
    detail: str
    facts: Mapping[str, object] = field(default_factory=dict)
    name: str = ""
    seconds: float = 0


class Skipped(Exception):
    """A probe cannot be tried here. The message is a fixed sentence, which the report quotes."""


def attempt(name: str, probe: Callable[[], Finding]) -> Finding:
    started = time.monotonic()
    try:
        finding = probe()
    except Skipped as why:
        finding = Finding("note", f"Not tried. {why}", {"skipped": str(why)})
    except Exception as error:
        finding = Finding("problem", cause_of(error), {"errors": _origins(error)})
    return replace(finding, name=name, seconds=round(time.monotonic() - started, 2))


def timed(call: Callable[[], T], times: int = 1) -> tuple[T, int]:
    """The last result, and the median time in milliseconds."""
    seconds = []
    for _ in range(times):
        started = time.perf_counter()
        result = call()
        seconds.append(time.perf_counter() - started)
    return result, round(1000 * median(seconds))


def _origins(error: BaseException) -> list[dict[str, object]]:
    """A message can quote serials, paths and screens. The line that raised it tells as much."""
    root = Path(magnet.__file__).parent
    lines = [
        f"{Path(frame.filename).relative_to(root).as_posix()}:{frame.lineno} {frame.name}"
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).is_relative_to(root)
    ]
    causes = _origins(error.__cause__) if error.__cause__ else []
    return [{"type": type(error).__name__, "at": lines[-4:]}, *causes]
