"""`getevent` and `sendevent`: raw input, as a finger or a button makes it."""

import queue
from contextlib import suppress

from magnet.emulator.sim.shell.call import Call, CommandError, Program
from magnet.emulator.sim.touch import AXES, EV_ABS, EV_KEY, EV_SYN, KEYS, NODES, PANEL, Event

_TYPES = {EV_SYN: "EV_SYN", EV_KEY: "EV_KEY", EV_ABS: "EV_ABS"}
_POLL_SECONDS = 0.2


def sendevent(call: Call) -> None:
    node, type_, code, value = call.args
    if node not in NODES:
        raise CommandError(f"sendevent: {node}: No such file or directory")
    signed = (int(value) + 2**31) % 2**32 - 2**31
    call.system.hardware.send(node, int(type_), int(code), signed)


def getevent(call: Call) -> None:
    options, named = call.options("c:ilpqt")
    if not NODES.keys() >= set(named):
        raise CommandError(f"could not open {named[0]}, No such file or directory")
    describe = "p" in options or "i" in options
    # Listen first, so that whoever has read the list of devices misses nothing.
    with call.system.hardware.listen() as events:
        if describe or not (named or "q" in options):
            for number, node in enumerate(named or NODES, 1):
                call.print(f"add device {number}: {node}", f'  name:     "{NODES[node]}"')
                call.print(*(_capabilities(node, labels="l" in options) if describe else ()))
        left = 0 if describe else int(options.get("c", -1))
        while left and not call.ended.is_set():
            with suppress(queue.Empty):
                event = events.get(timeout=_POLL_SECONDS)
                if event.node in (named or NODES):
                    time = f"[{event.time:15.6f}] " if "t" in options else ""
                    source = "" if named else f"{event.node}: "
                    call.print(time + source + _format(event, labels="l" in options))
                    left -= 1


def _capabilities(node: str, *, labels: bool) -> list[str]:
    if node != PANEL:
        keys = " ".join(
            f"{label:<21}" if labels else f"{code:04x} " for code, (label, _) in KEYS.items()
        )
        return ["  events:", f"    KEY (0001): {keys}", "  input props:", "    <none>"]
    limits = "value 0, min 0, max {}, fuzz 0, flat 0, resolution 0"
    axes = [
        f"{f'{label:<20}' if labels else f'{code:04x}'}  : {limits.format(top)}"
        for code, (label, top) in AXES.items()
    ]
    first, *others = axes
    listed = [f"    ABS (0003): {first}", *(" " * 16 + axis for axis in others)]
    return ["  events:", *listed, "  input props:", "    INPUT_PROP_DIRECT"]


def _format(event: Event, *, labels: bool) -> str:
    value = f"{event.value & 0xFFFFFFFF:08x}"
    if not labels:
        return f"{event.type:04x} {event.code:04x} {value}"
    if event.type == EV_KEY:
        code, value = KEYS[event.code][0], "DOWN" if event.value else "UP"
    else:
        code = AXES[event.code][0] if event.type == EV_ABS else "SYN_REPORT"
    return f"{_TYPES[event.type]:<12} {code:<20} {value:<20}"


PROGRAMS: dict[str, Program] = {"getevent": getevent, "sendevent": sendevent}
