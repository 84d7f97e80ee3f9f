"""Read a phone's log: which apps crashed or hung, and all that was logged meanwhile.

What is new is told by comparing with what was there before. Times would not do, since set-up may
turn the clock back, and the log is the user's and is never cleared.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from magnet.device.adb import Adb
from magnet.device.protocol import Crash

_LOGCAT = "logcat -d -v threadtime -v UTC"
_TROUBLE = (
    f"{_LOGCAT} -b crash -b system -b events "
    "AndroidRuntime:E DEBUG:F ActivityManager:E am_anr:I am_proc_start:I '*:S'"
)
_MOST_LINES = 20_000
_MOST_TRACE_LINES = 200
_LINE = re.compile(r".*?\s(\d+)\s+\d+ [VDIWEFA] (.*?)\s*: ?(.*)")
_OPENINGS = {
    "AndroidRuntime": "FATAL EXCEPTION",
    "DEBUG": "*** *** ***",
    "ActivityManager": "ANR in",
}
_JAVA_PROCESS = re.compile(r"Process: ([\w.]+)\S*, PID: (\d+)")
_NATIVE_PROCESS = re.compile(r"pid: (\d+), .*>>> ([\w.]+)\S* <<<")
_STARTED_FOR_A_PAGE = re.compile(
    r"^.* am_proc_start\s*: \[\d+,(\d+),\d+,[^,]*,[\w-]*activity,", re.M
)
_HANG = re.compile(r"\[\d+,(\d+),([\w.]+)[^,]*,-?\d+,(.*?)\]?$")


@dataclass(frozen=True)
class LoggedCrash:
    """A crash as it was logged. `line` is its first line, with the time."""

    line: str
    pid: str
    package: str
    kind: Literal["crash", "hang"]
    cause: str
    trace: list[str]


class Logcat:
    """A `Log`. `hide` takes the secrets out of a text."""

    def __init__(self, adb: Adb, hide: Callable[[str], str], is_personal: bool) -> None:
        self._adb, self._hide, self._is_personal = adb, hide, is_personal
        self.opened: set[str] = set()
        trouble, _, last = adb.query(f"{_TROUBLE}; echo magnet-last:; {_LOGCAT} -t 1").rpartition(
            "magnet-last:"
        )
        self._known = Counter(entry.line for entry in entries(trouble))
        self._started = {found[0] for found in _STARTED_FOR_A_PAGE.finditer(trouble)}
        self._last_line = last.rstrip("\r\n").rpartition("\n")[2]
        self._pids: dict[str, str] = {}

    def crashes(self) -> list[Crash]:
        """An app that a link or a tap started counts as opened, even if it died unseen."""
        known, found, log = self._known.copy(), [], self._read(_TROUBLE)
        started = {s[1] for s in _STARTED_FOR_A_PAGE.finditer(log) if s[0] not in self._started}
        for entry in entries(log):
            known[entry.line] -= 1
            if known[entry.line] < 0:
                self._pids[entry.pid] = entry.package
                self.opened.update([entry.package] * (entry.pid in started))
                stack = self._main_thread(entry.pid) if entry.kind == "hang" else []
                trace = "\n".join([*stack, *entry.trace][:_MOST_TRACE_LINES])
                cause = self._hide(entry.cause)
                found.append(Crash(entry.package, entry.kind, cause, self._hide(trace)))
        return found

    def text(self, packages: Collection[str]) -> str:
        lines = self._read(f"{_LOGCAT} -t {_MOST_LINES}").removesuffix("\n").split("\n")
        if self._last_line and self._last_line in lines:
            lines = lines[len(lines) - lines[::-1].index(self._last_line) :]
        if self._is_personal:
            lines = self._about(packages, lines)
        return self._hide("".join(f"{line}\n" for line in lines if line))

    def _about(self, packages: Collection[str], lines: list[str]) -> list[str]:
        """The lines of these apps' processes, and what the system says of starting and ending."""
        names = [name for name in packages if re.fullmatch(r"[\w.]+", name)]
        if not names:
            return []
        app = rf"(?<![\w.])(?:{'|'.join(map(re.escape, names))})(?![\w.])"
        pids = {pid for pid, package in self._pids.items() if package in names}
        pids.update(self._read(f"pidof {' '.join(names)}").split())
        pids.update(re.findall(rf"Start proc (\d+):{app}", "\n".join(lines)))
        return [
            line
            for line in lines
            if (parts := _LINE.match(line))
            and (parts[1] in pids or (parts[2].startswith("Activity") and re.search(app, parts[3])))
        ]

    def _main_thread(self, pid: str) -> list[str]:
        """Where a hung app stood. Android files that a little later, and not on every phone."""
        filed = self._read(
            "dumpsys dropbox --print data_app_anr; dumpsys dropbox --print system_app_anr"
        )
        stacks = re.findall(rf'----- pid {pid} at .*?\n("main" .*?)\n\s*\n', filed, re.DOTALL)
        return [*stacks[-1].splitlines(), ""] if stacks else []

    def _read(self, command: str) -> str:
        """Once: the caller knows whether a phone that has gone away is worth waiting for."""
        return self._adb.run(command, self._adb.patience.call).text.replace("\r\n", "\n")


def entries(log: str) -> Iterator[LoggedCrash]:
    """The crashes of Java and of native code, and the hangs, in a log of the form `threadtime`."""
    blocks = _blocks(log)
    for line, tag, said in blocks:
        whole = "\n".join(said)
        if tag == "AndroidRuntime" and (process := _JAVA_PROCESS.search(whole)):
            thrown = whole[process.end() :].strip().partition("\n")[0]
            roots = re.findall(r"^Caused by: (.*)", whole, re.MULTILINE)
            yield LoggedCrash(line, process[2], process[1], "crash", [thrown, *roots][-1], said)
        elif tag == "DEBUG" and (process := _NATIVE_PROCESS.search(whole)):
            cause = ". ".join(one for one in said if one.startswith(("signal ", "Abort message")))
            yield LoggedCrash(line, process[1], process[2], "crash", cause, said)
        elif tag == "am_anr" and (hang := _HANG.match(whole)):
            told = [s for _, t, s in blocks if t == "ActivityManager" and f"PID: {hang[1]}" in s]
            yield LoggedCrash(
                line, hang[1], hang[2], "hang", hang[3], told[-1] if told else [hang[3]]
            )


def _blocks(log: str) -> list[tuple[str, str, list[str]]]:
    """Each message's first line, its tag and what it says. Processes may log in turns."""
    blocks: list[tuple[str, str, list[str]]] = []
    writing: dict[tuple[str, str], list[str]] = {}
    for line in log.replace("\r\n", "\n").split("\n"):
        if parts := _LINE.match(line):
            pid, tag, said = parts.groups()
            if tag == "am_anr" or (tag in _OPENINGS and said.startswith(_OPENINGS[tag])):
                writing[pid, tag] = []
                blocks.append((line, tag, writing[pid, tag]))
            writing.get((pid, tag), []).append(said)
    return blocks
