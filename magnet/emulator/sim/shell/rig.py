"""`sim`: the one command that no real phone has, for tests and demos."""

import re
from datetime import UTC, datetime
from typing import Literal

from magnet.emulator.sim.console import run_console
from magnet.emulator.sim.delays import Delays
from magnet.emulator.sim.drift import Drift
from magnet.emulator.sim.faults import AppFault
from magnet.emulator.sim.shell.call import Call, CommandError, Program

_USAGE = """usage: sim drift appearance:SEED|workflow:SEED|none
       sim delays splash:MS,spinner:MS,dump:MS,screenshot:MS|none
       sim dialog permission|anr
       sim lock [pin]|unlock
       sim clock stop YYYY-MM-DDThh:mm|run
       sim actions [clear]
       sim fault [NAME [COUNT [MATCH]]|clear]
       sim fault crash|anr PACKAGE [touch N|start] [once [NAME]]
       sim emu CONSOLE COMMAND"""


def sim(call: Call) -> None:
    system = call.system
    match call.args:
        case ["drift", drift]:
            system.phone.redesign(Drift.parse(drift))
        case ["delays", delays]:
            system.phone.delays = Delays.parse(delays)
        case ["dialog", "permission"]:
            system.phone.ask_permission()
        case ["dialog", "anr"]:
            system.phone.stop_responding()
        case ["lock"] | ["lock", "pin"] | ["unlock"]:
            system.phone.locked = "lock" in call.args
            system.inputs.needs_pin = "pin" in call.args
        case ["clock", "stop", moment]:
            system.state.clock.stop_at(datetime.fromisoformat(moment).replace(tzinfo=UTC))
        case ["clock", "run"]:
            system.state.clock.resume()
        case ["actions"]:
            call.print(*system.inputs.log)
        case ["actions", "clear"]:
            system.inputs.log.clear()
        case ["fault"]:
            call.print(*(f"{fault} {count}" for fault, count in system.faults.pending().items()))
            call.print(*(f"{fault.kind} {fault.package}" for fault in system.faults.pending_apps()))
        case ["fault", "crash" | "anr" as kind, *words]:
            _arm_app(call, "crash" if kind == "crash" else "anr", " ".join(words))
        case ["fault", "clear"]:
            system.faults.clear()
        case ["fault", name]:
            system.faults.arm(name)
        case ["fault", name, count, *match]:
            system.faults.arm(name, int(count), " ".join(match))
        case ["emu", *words]:
            call.print(*run_console(system, " ".join(words)))
        case _:
            raise CommandError(_USAGE, 2)


def _arm_app(call: Call, kind: Literal["crash", "anr"], words: str) -> None:
    found = re.fullmatch(r"(\S+)(?: touch ([1-9]\d*)|( start))?( once(?: \S+)?)?", words)
    if not found:
        raise CommandError(_USAGE, 2)
    package, touch, start, once = found.groups()
    apps = sorted({app.package for app in call.system.phone.apps})
    if package not in apps:
        raise CommandError(f"sim: no app has the package {package}: choose from {', '.join(apps)}")
    call.system.faults.arm_app(AppFault(kind, package, 0 if start else int(touch or 1), once))


PROGRAMS: dict[str, Program] = {"sim": sim}
