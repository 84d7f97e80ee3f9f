"""`logcat` and `log`."""

import getopt
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime

from magnet.emulator.sim.log import BUFFERS, PRIORITIES, Entry
from magnet.emulator.sim.shell.call import Call, CommandError, Program

_DEFAULT = ("main", "system", "crash")
_LAYOUTS = {
    "brief": "{priority}/{tag:<8}({pid:5}): {line}",
    "process": "{priority}({pid:5}) {line}  ({tag})",
    "raw": "{line}",
    "tag": "{priority}/{tag:<8}: {line}",
    "thread": "{priority}({pid:5}:{pid:5}) {line}",
    "threadtime": "{time} {pid:5} {pid:5} {priority} {tag:<8}: {line}",
    "time": "{time} {priority}/{tag:<8}({pid:5}): {line}",
}
_MODIFIERS = ("epoch", "printable", "usec", "UTC", "year", "zone")
_LONG = {"buffer": "b", "clear": "c", "dump": "d", "format": "v", "max-count": "m", "regex": "e"}
_POLL_SECONDS = 0.05


def logcat(call: Call) -> None:
    names = ["buffer=", "clear", "dump", "format=", "max-count=", "pid=", "regex="]
    found, filters = getopt.gnu_getopt(call.args, "b:cde:m:qst:T:v:", names)
    pairs = [(_LONG.get(name.lstrip("-"), name.lstrip("-")), value) for name, value in found]
    options, log = dict(pairs), call.system.state.log

    def listed(option: str) -> list[str]:
        return [
            word for name, value in pairs if name == option for word in re.split("[, ]+", value)
        ]

    buffers, style = _buffers(listed("b")), listed("v")
    if unknown := [word for word in style if word not in (*_LAYOUTS, *_MODIFIERS)]:
        raise CommandError(f"logcat: Invalid parameter '{unknown[0]}' to -v.")
    if "c" in options:
        log.clear(buffers)
        return
    passes = _filter(["*:S"] * ("s" in options) + " ".join(filters).split())
    pattern, left = re.compile(options.get("e", "")), int(options.get("m", -1))
    begun = set(buffers) if len(buffers) == 1 or "q" in options else set()
    for entry in _entries(call, buffers, options):
        if entry.buffer not in begun:
            begun.add(entry.buffer)
            call.print(f"--------- beginning of {entry.buffer}")
        if passes(entry) and pattern.search(entry.message):
            call.print(*_lines(entry, style))
            if not (left := left - 1):
                return


def _buffers(names: list[str]) -> set[str]:
    groups = {"all": BUFFERS, "default": _DEFAULT, "kernel": (), "security": ()}
    if unknown := [name for name in names if name not in (*BUFFERS, *groups)]:
        raise CommandError(f"logcat: Unknown buffer '{unknown[0]}' listed for -b.")
    return {buffer for name in names or ["default"] for buffer in groups.get(name, (name,))}


def _entries(call: Call, buffers: Iterable[str], options: dict[str, str]) -> Iterator[Entry]:
    log, tail = call.system.state.log, options.get("t", options.get("T", ""))
    pid = int(options.get("pid", 0))
    fresh = log.read(buffers)
    last = fresh[-1].number if fresh else 0
    fresh = [entry for entry in fresh if pid in (0, entry.pid)]
    if tail.isdecimal():
        fresh = fresh[-max(1, int(tail)) :]
    elif tail:
        since = _moment(tail, call.system.state.clock.now().year)
        fresh = [entry for entry in fresh if entry.time >= since]
    yield from fresh
    while not (options.keys() & {"d", "t"} or call.ended.wait(_POLL_SECONDS)):
        for entry in log.read(buffers, last):
            last = entry.number
            if pid in (0, entry.pid):
                yield entry


def _moment(text: str, year: int) -> datetime:
    if re.fullmatch(r"\d+\.\d+", text):
        return datetime.fromtimestamp(float(text), UTC)
    if found := re.fullmatch(r"(\d{4}-)?(\d\d-\d\d \d\d:\d\d:\d\d\.\d+)", text):
        with suppress(ValueError):
            return datetime.fromisoformat(f"{found[1] or f'{year}-'}{found[2]}Z")
    raise CommandError(f"logcat: -T '{text}' not in time format.")


def _filter(specs: list[str]) -> Callable[[Entry], bool]:
    lowest = {"*": 0}
    for spec in specs:
        tag, _, priority = spec.partition(":")
        if priority.upper()[:1] not in PRIORITIES:
            raise CommandError(f"logcat: Invalid filter expression '{spec}'.")
        lowest[tag] = PRIORITIES.index(priority.upper()[:1])
    return lambda entry: PRIORITIES.index(entry.priority) >= lowest.get(entry.tag, lowest["*"])


def _lines(entry: Entry, style: list[str]) -> list[str]:
    layout = _LAYOUTS[next((word for word in reversed(style) if word in _LAYOUTS), "threadtime")]
    if "epoch" in style:
        time = f"{int(entry.time.timestamp()):19}"
    else:
        time = f"{entry.time:{'%Y-' * ('year' in style)}%m-%d %H:%M:%S}"
    time += f".{entry.time:%f}"[: 7 if "usec" in style else 4]
    if {"UTC", "zone"} & {*style} and "epoch" not in style:
        time += " +0000"
    fields = vars(entry) | {"time": time}
    return [layout.format(line=line, **fields) for line in entry.message.split("\n")]


def log(call: Call) -> None:
    options, words = call.options("p:t:")
    priority = options.get("p", "i").upper()[:1]
    if not priority or priority not in PRIORITIES:
        raise CommandError(f"log: bad -p '{options['p']}'")
    call.system.state.log.write(priority, options.get("t", "log"), " ".join(words), call.pid)


PROGRAMS: dict[str, Program] = {"log": log, "logcat": logcat}
