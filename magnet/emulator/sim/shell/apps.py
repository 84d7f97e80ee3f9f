"""Commands that start, stop, list and signal apps: `am`, `monkey` and `ime`."""

import base64
from dataclasses import dataclass, field, replace

from magnet.emulator.sim.inputs import KEYCODES
from magnet.emulator.sim.processes import component
from magnet.emulator.sim.screenless import MUSIC_PLAYER
from magnet.emulator.sim.shell.call import Call, CommandError, Program
from magnet.emulator.sim.state import KEYBOARD
from magnet.emulator.sim.system import ADB_KEYBOARD, System

_LAUNCHER = (
    "com.google.android.apps.nexuslauncher",
    "com.google.android.apps.nexuslauncher.NexusLauncherActivity",
)
_HOME = "android.intent.category.HOME"
_CLIPPER = "ca.zgrs.clipper"


@dataclass(frozen=True)
class _Intent:
    action: str | None = None
    category: str | None = None
    data: str | None = None
    target: str = ""
    extras: dict[str, str] = field(default_factory=dict)

    @property
    def package(self) -> str | None:
        return self.target.partition("/")[0] or None

    @property
    def activity(self) -> str:
        package, _, activity = self.target.partition("/")
        return package + activity if activity.startswith(".") else activity

    def __str__(self) -> str:
        target = "cmp" if "/" in self.target else "pkg"
        fields = {"act": self.action, "dat": self.data, target: self.target}
        shown = " ".join(f"{key}={value}" for key, value in fields.items() if value)
        return f"Intent {{ {shown} }}"


def _intent(words: list[str]) -> _Intent:
    intent = _Intent()
    while words:
        match words:
            case ["-a", value, *words]:
                intent = replace(intent, action=value)
            case ["-c", value, *words]:
                intent = replace(intent, category=value)
            case ["-d", value, *words]:
                intent = replace(intent, data=value)
            case ["-n" | "-p", value, *words]:
                intent = replace(intent, target=value)
            case ["-e" | "--es" | "--ei" | "--el" | "--ez" | "--ef", key, value, *words]:
                intent.extras[key] = value
            case ["-t" | "-f" | "--user", _, *words]:
                pass
            case [word, *words]:
                if ":" in word:
                    intent = replace(intent, data=word)
                elif word and not word.startswith("-"):
                    intent = replace(intent, target=word)
    return intent


def tasks(system: System) -> dict[int, tuple[str, str]]:
    """The package and activity of each task by its id, the one in front first."""
    numbered = {
        app.package: (10 + index, app.activity) for index, app in enumerate(system.phone.apps)
    }
    front = system.phone.foreground
    found = {numbered.get(front[0], (1, ""))[0]: front}
    for package in system.phone.running:
        if package in numbered:
            found.setdefault(numbered[package][0], (package, numbered[package][1]))
    return found


def am(call: Call) -> None:
    system = call.system
    match call.args:
        case ["start" | "start-activity", *words]:
            _start(call, _intent(words))
        case ["broadcast", *words]:
            intent = _intent(words)
            data = _receive(system, intent)
            result = "result=0" if data is None else f'result=-1, data="{data}"'
            call.print(f"Broadcasting: {intent}", f"Broadcast completed: {result}")
        case ["force-stop", *_, package]:
            system.phone.force_stop(package)
        case ["crash", *_, package]:
            system.phone.crash(package)
        case ["stack", "list"]:
            for index, (number, (package, activity)) in enumerate(tasks(system).items()):
                name = f"{package}/{activity}"
                call.print(
                    f"RootTask id={number} displayId=0 userId=0",
                    f"  taskId={number}: {name} userId=0 visible={str(index == 0).lower()} "
                    f"topActivity=ComponentInfo{{{name}}}",
                )
        case ["stack", "remove", task_id]:
            if task := tasks(system).get(int(task_id)):
                system.phone.force_stop(task[0])
        case _:
            raise call.unsupported()


def _start(call: Call, intent: _Intent) -> None:
    system = call.system
    call.print(f"Starting: {intent}")
    if "-S" in call.args and intent.package:
        system.phone.force_stop(intent.package)
    if intent.category == _HOME:
        system.inputs.key(KEYCODES["HOME"])
    elif "/" in intent.target and system.start_screenless(intent.package):
        system.state.log.system("W", "ActivityTaskManager", f"{intent.package} has no screens")
    elif not system.inputs.start(
        intent.package, intent.action, intent.data, intent.extras, intent.activity
    ):
        if "/" in intent.target:
            raise CommandError(
                f"Error type 3\nError: Activity class {{{intent.target}}} does not exist."
            )
        raise CommandError(f"Error: Activity not started, unable to resolve {intent}", 0)
    if "-W" in call.args:
        call.print("Status: ok", f"Activity: {component(*system.phone.foreground)}", "Complete")


def _receive(system: System, intent: _Intent) -> str | None:
    """What a broadcast's receiver answers, or None if nothing receives it."""
    clipper = system.phone.foreground[0] == _CLIPPER
    keyboard = system.state.settings.get("secure", "default_input_method") == ADB_KEYBOARD
    match intent.action:
        case "clipper.get" if clipper:
            return system.state.clipboard
        case "clipper.set" if clipper:
            system.state.clipboard = intent.extras.get("text", "")
            return "Text is copied into clipboard."
        case "android.intent.action.MEDIA_SCANNER_SCAN_FILE":
            system.start_screenless(MUSIC_PLAYER.package)  # Nobody can open it by hand.
            return None
        case "ADB_KEYBOARD_INPUT_TEXT" if keyboard:
            system.inputs.type(base64.b64decode(intent.extras.get("text", "")).decode())
        case "ADB_KEYBOARD_CLEAR_TEXT" if keyboard:
            system.inputs.clear_text()
        case "ADB_KEYBOARD_HIDE" if keyboard:
            if system.phone.keyboard_shown:
                system.phone.key(KEYCODES["BACK"])
        case _:
            return None
    return "success"


def monkey(call: Call) -> None:
    options, _ = call.options("p:c:v", "pct-syskeys=")
    if not call.system.inputs.start(options.get("p")):
        call.print("** No activities found to run, monkey aborted.")
        call.status = 252
        return
    call.print("Events injected: 1")


def list_activities(call: Call, words: list[str], *, single: bool) -> None:
    intent = _intent(words)
    apps = [
        (app.package, app.activity)
        for app in call.system.phone.apps
        if intent.package in (None, app.package)
    ]
    names = [component(*app) for app in ([_LAUNCHER] if intent.category == _HOME else apps)]
    detail = "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=true"
    if not names:
        call.print("No activity found" if single else "No activities found")
    elif "--components" in call.args:
        call.print(*(names[:1] if single else names))
    elif single:
        call.print(detail, names[0])
    else:
        call.print(f"{len(names)} activities found:")
        for index, name in enumerate(names):
            call.print(f"  Activity #{index}:", f"    {detail}", f"    {name}")


def _enabled_keyboards(system: System) -> list[str]:
    return (system.state.settings.get("secure", "enabled_input_methods") or KEYBOARD).split(":")


def disable_keyboard(system: System, keyboard: str) -> None:
    settings = system.state.settings
    others = [other for other in _enabled_keyboards(system) if other != keyboard]
    settings.put("secure", "enabled_input_methods", ":".join(others))
    if settings.get("secure", "default_input_method") == keyboard:
        settings.put("secure", "default_input_method", KEYBOARD)


def ime(call: Call) -> None:
    system, settings = call.system, call.system.state.settings
    enabled = _enabled_keyboards(system)
    match call.args:
        case ["list", *flags]:
            call.print(*(system.keyboards if "-a" in flags else enabled))
        case ["enable", keyboard] if keyboard in system.keyboards:
            settings.put(
                "secure", "enabled_input_methods", ":".join(dict.fromkeys([*enabled, keyboard]))
            )
            call.print(f"Input method {keyboard}: now enabled for user #0")
        case ["disable", keyboard] if keyboard in system.keyboards:
            disable_keyboard(system, keyboard)
            call.print(f"Input method {keyboard}: now disabled for user #0")
        case ["set", keyboard] if keyboard in enabled:
            settings.put("secure", "default_input_method", keyboard)
            call.print(f"Input method {keyboard} selected for user #0")
        case ["enable" | "disable" | "set", keyboard]:
            raise CommandError(
                f"Unknown input method {keyboard} cannot be selected for user #0", 255
            )
        case _:
            raise call.unsupported()


PROGRAMS: dict[str, Program] = {"am": am, "ime": ime, "monkey": monkey}
