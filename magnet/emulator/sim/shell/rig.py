"""`sim`: the one command that no real phone has, for tests and demos."""

from datetime import UTC, datetime

from magnet.emulator.sim.console import run_console
from magnet.emulator.sim.delays import Delays
from magnet.emulator.sim.drift import Drift
from magnet.emulator.sim.shell.call import Call, CommandError, Program

_USAGE = """usage: sim drift appearance:SEED|workflow:SEED|none
       sim delays splash:MS,spinner:MS,dump:MS,screenshot:MS|none
       sim dialog permission|anr
       sim lock [pin]|unlock
       sim clock stop YYYY-MM-DDThh:mm|run
       sim actions [clear]
       sim fault [NAME [COUNT [MATCH]]|clear]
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


PROGRAMS: dict[str, Program] = {"sim": sim}
