"""Commands that start, stop, list and signal apps: `am`, `pm`, `monkey` and `ime`."""

import base64
import zipfile
from dataclasses import dataclass, field, replace

from magnet.emulator.sim.inputs import KEYCODES
from magnet.emulator.sim.shell.call import Call, CommandError, Program
from magnet.emulator.sim.state import KEYBOARD
from magnet.emulator.sim.system import ADB_KEYBOARD, System

_LAUNCHER = (
    "com.google.android.apps.nexuslauncher",
    "com.google.android.apps.nexuslauncher.NexusLauncherActivity",
)
_HOME = "android.intent.category.HOME"
_CLIPPER = "ca.zgrs.clipper"
_ADB_KEYBOARD_PACKAGE = ADB_KEYBOARD.partition("/")[0]
_BUILT_IN = ("android", "com.android.", "com.google.")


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
        fields = {"act": self.action, "dat": self.data, "cmp": self.target}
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


def component(package: str, activity: str) -> str:
    """An activity's name as Android abbreviates it."""
    return f"{package}/{activity}".replace(f"/{package}.", "/.")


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


def pm(call: Call) -> None:
    system = call.system
    packages = system.packages()
    match call.args:
        case ["list", "packages", *words]:
            wanted = next((word for word in words if not word.startswith("-") and word != "0"), "")
            hidden = {"-3": True, "-s": False}
            for flag in hidden.keys() & words:
                packages = [name for name in packages if name.startswith(_BUILT_IN) != hidden[flag]]
            call.print(*(f"package:{name}" for name in packages if wanted in name))
        case ["path", package]:
            call.status = int(package not in packages)
            call.print(*[f"package:/data/app/{package}/base.apk"] * (package in packages))
        case ["clear", *_, package]:
            if package not in packages:
                raise CommandError("Failed")
            system.clear_app(package)
            call.print("Success")
        case ["grant" | "revoke", package, _]:
            if package not in packages:
                raise CommandError("Failure [package not found]")
        case ["resolve-activity" | "query-activities" as verb, *words]:
            _list_activities(call, _intent(words), single=verb == "resolve-activity")
        case ["install", *_, apk]:
            _install(call, apk)
        case ["uninstall", *_, package]:
            if package != _ADB_KEYBOARD_PACKAGE or package not in packages:
                raise CommandError("Failure [DELETE_FAILED_INTERNAL_ERROR]")
            _disable_keyboard(system, ADB_KEYBOARD)
            system.keyboards.remove(ADB_KEYBOARD)
            call.print("Success")
        case _:
            raise call.unsupported()


def _list_activities(call: Call, intent: _Intent, *, single: bool) -> None:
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


def _install(call: Call, apk: str) -> None:
    """The only app that can be installed is uiautomator2's keyboard."""
    try:
        with zipfile.ZipFile(call.path(apk)) as archive:
            manifest = archive.read("AndroidManifest.xml")
    except (zipfile.BadZipFile, KeyError) as error:
        raise CommandError("Failure [INSTALL_PARSE_FAILED_NOT_APK]") from error
    if _ADB_KEYBOARD_PACKAGE.encode("utf-16-le") not in manifest:
        raise CommandError(
            "Failure [INSTALL_FAILED_USER_RESTRICTED: the simulated phone runs only its own apps]"
        )
    call.system.keyboards = [KEYBOARD, ADB_KEYBOARD]
    call.print("Success")


def _enabled_keyboards(system: System) -> list[str]:
    return (system.state.settings.get("secure", "enabled_input_methods") or KEYBOARD).split(":")


def _disable_keyboard(system: System, keyboard: str) -> None:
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
            _disable_keyboard(system, keyboard)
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


PROGRAMS: dict[str, Program] = {"am": am, "ime": ime, "monkey": monkey, "pm": pm}
