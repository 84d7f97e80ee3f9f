"""Commands for the system's settings, properties, clock and processes."""

import re
from datetime import UTC, datetime

from magnet.emulator.sim.shell import apps, packages
from magnet.emulator.sim.shell.call import Call, CommandError, Program
from magnet.emulator.sim.state import Settings

_PROPERTIES = {
    "dev.bootcomplete": "1",
    "init.svc.bootanim": "stopped",
    "persist.sys.locale": "en-US",
    "persist.sys.timezone": "UTC",
    "ro.boot.qemu": "1",
    "ro.build.characteristics": "emulator",
    "ro.build.type": "userdebug",
    "ro.build.version.release": "13",
    "ro.build.version.sdk": "33",
    "ro.debuggable": "1",
    "ro.hardware": "ranchu",
    "ro.kernel.qemu": "1",
    "ro.magnet.simulated": "1",
    "ro.product.cpu.abi": "x86_64",
    "ro.product.manufacturer": "magnet",
    "ro.product.model": "Simulated phone",
    "ro.product.name": "magnet_sim",
    "ro.serialno": "MAGNETSIM",
    "sys.boot_completed": "1",
}
_RADIOS = {"wifi": "wifi_on", "bluetooth": "bluetooth_on", "data": "mobile_data"}
_SERVICES = ("activity", "alarm", "input", "input_method", "package", "settings", "window")
_SERVER_PID = "4242"
_SERVER_COMMAND = "app_process / com.wetest.uia2.Main -p 9008"


def settings(call: Call) -> None:
    store = call.system.state.settings
    match call.args:
        case [_, namespace, *_] if namespace not in Settings.NAMESPACES:
            raise CommandError(f"Invalid namespace '{namespace}'", 255)
        case ["get", namespace, key]:
            value = store.get(namespace, key)
            call.print("null" if value is None else value)
        case ["put", namespace, key, value, *_]:
            store.put(namespace, key, value)
        case ["delete", namespace, key]:
            call.print(f"Deleted {int(store.get(namespace, key) is not None)} rows")
            store.put(namespace, key, None)
        case ["list", namespace]:
            call.print(*(f"{key}={value}" for key, value in sorted(store.all(namespace).items())))
        case _:
            raise call.unsupported()


def svc(call: Call) -> None:
    match call.args:
        case [radio, "enable" | "disable" as change] if radio in _RADIOS:
            call.system.state.settings.put("global", _RADIOS[radio], str(int(change == "enable")))
        case ["power", "stayon", _]:
            pass
        case _:
            raise call.unsupported()


def cmd(call: Call) -> None:
    forwards = {
        "activity": apps.am,
        "appops": packages.appops,
        "input_method": apps.ime,
        "locale": packages.locale,
        "package": packages.pm,
        "settings": settings,
    }
    match call.args:
        case [name, *words] if name in forwards:
            call.args = words
            forwards[name](call)
        case ["connectivity", "airplane-mode", "enable" | "disable" as change]:
            call.system.state.settings.put(
                "global", "airplane_mode_on", str(int(change == "enable"))
            )
        case ["statusbar", "collapse"]:
            pass
        case _:
            raise call.unsupported()


def service(call: Call) -> None:
    match call.args:
        case ["check", name]:
            call.print(f"Service {name}: {'found' if name in _SERVICES else 'not found'}")
        case ["list"]:
            call.print(f"Found {len(_SERVICES)} services:")
            call.print(*(f"{index}\t{name}: []" for index, name in enumerate(_SERVICES)))
        case ["call", "alarm", "3", "s16", "UTC"]:
            call.print("Result: Parcel(00000000    '....')")
        case _:
            raise call.unsupported()


def getprop(call: Call) -> None:
    properties = _PROPERTIES | {"ro.boot.qemu.avd_name": call.system.name} | call.system.properties
    match call.args:
        case [name, *default]:
            call.print(properties.get(name, "".join(default)))
        case _:
            call.print(*(f"[{name}]: [{value}]" for name, value in sorted(properties.items())))


def setprop(call: Call) -> None:
    name, value = call.args
    if name.startswith("ro."):
        raise CommandError(f"Failed to set property '{name}' to '{value}'.")
    call.system.properties[name] = value


def date(call: Call) -> None:
    clock = call.system.state.clock
    layout = "%a %b %e %H:%M:%S UTC %Y"
    for word in call.options("u")[1]:
        if word.startswith("+"):
            layout = word[1:]
        else:
            clock.set(_moment(word, clock.now().year))
    now = clock.now()
    # Not every host's strftime has these, and none knows the phone's zone.
    special = {
        "%s": str(int(now.timestamp())),
        "%N": f"{now.microsecond:06}000",
        "%e": f"{now.day:2}",
    }
    call.print(re.sub("%.", lambda code: special.get(code[0]) or now.strftime(code[0]), layout))


def _moment(word: str, this_year: int) -> datetime:
    if word.startswith("@"):
        return datetime.fromtimestamp(float(word[1:]), UTC)
    found = re.fullmatch(r"(\d\d)(\d\d)(\d\d)(\d\d)(\d\d|\d{4})?(?:\.(\d\d))?", word)
    if not found:
        raise CommandError(f"date: bad date '{word}'")
    month, day, hour, minute, year, second = (int(number or 0) for number in found.groups())
    year = this_year if found[5] is None else year + 2000 * (len(found[5]) == 2)
    return datetime(year, month, day, hour, minute, second, tzinfo=UTC)


def whoami(call: Call) -> None:
    call.print(call.system.user)


def id_(call: Call) -> None:
    user = call.system.user
    number = 0 if user == "root" else 2000
    call.print(str(number) if call.args == ["-u"] else f"uid={number}({user}) gid={number}({user})")


def app_process(call: Call) -> None:
    """Be uiautomator2's server until the stream that started it closes, or it is killed."""
    system = call.system
    if "com.wetest.uia2.Main" not in call.args or not call.path("/data/local/tmp/u2.jar").exists():
        raise CommandError("Aborted", 134)
    starting = "[server] INFO: [UiAutomator2Server] Starting Server"
    if system.automated:
        raise CommandError(
            f"{starting}\njava.lang.IllegalStateException: UiAutomationService already registered!"
        )
    system.automation = call.ended
    call.print(starting)
    call.ended.wait()


def _processes(call: Call) -> dict[str, str]:
    pids = call.system.phone.processes.pids
    running = {str(pid): package for package, pid in pids.copy().items()}
    running |= {str(pid): job.command for pid, job in call.system.jobs.copy().items()}
    return running | ({_SERVER_PID: _SERVER_COMMAND} if call.system.automated else {})


def ps(call: Call) -> None:
    full = any("f" in word or "ARGS" in word.upper() for word in call.args)
    call.print("USER PID PPID VSZ RSS WCHAN ADDR S NAME")
    for pid, command in _processes(call).items():
        call.print(f"shell {pid} 1 0 0 0 0 S {command if full else command.split()[0]}")


def signal_or_find(call: Call) -> None:
    """kill, killall, pkill, pgrep and pidof."""
    line = " ".join(call.args)
    named = re.search(r"(?:^| )-(?:[sl] ?)?(?:SIG)?([A-Z]{3,}|\d+)\b", line)
    signal = named[1] if named else "TERM"
    wanted = [word for word in call.args if not word.startswith("-") and word != signal]

    def chosen(pid: str, command: str) -> bool:
        name = command if "-f" in call.args else command.split()[0]
        if call.name in ("pkill", "pgrep"):
            return any(re.search(pattern, name) for pattern in wanted)
        return (pid if call.name == "kill" else name) in wanted

    found = {pid: command for pid, command in _processes(call).items() if chosen(pid, command)}
    call.status = int(not found)
    for pid, command in found.items():
        if "kill" not in call.name:
            call.print(pid)
        elif pid == _SERVER_PID:
            call.system.stop_automation()
        elif job := call.system.jobs.get(int(pid)):
            if signal != "0":
                job.signal = signal
                job.signalled.set()
        else:
            call.system.phone.force_stop(command)


PROGRAMS: dict[str, Program] = {
    "app_process": app_process,
    "cmd": cmd,
    "date": date,
    "getprop": getprop,
    "id": id_,
    "kill": signal_or_find,
    "killall": signal_or_find,
    "pgrep": signal_or_find,
    "pidof": signal_or_find,
    "pkill": signal_or_find,
    "ps": ps,
    "service": service,
    "setprop": setprop,
    "settings": settings,
    "svc": svc,
    "whoami": whoami,
}
