"""`pm`, `appops` and `cmd locale`: installed packages, their permissions and their languages."""

from magnet.emulator.sim import apk
from magnet.emulator.sim.shell.apps import disable_keyboard, list_activities
from magnet.emulator.sim.shell.call import Call, CommandError, Program
from magnet.emulator.sim.state import KEYBOARD
from magnet.emulator.sim.system import ADB_KEYBOARD

_ADB_KEYBOARD_PACKAGE = ADB_KEYBOARD.partition("/")[0]
_BUILT_IN = ("android", "com.android.", "com.google.")
_RUNTIME = """ACCESS_BACKGROUND_LOCATION ACCESS_COARSE_LOCATION ACCESS_FINE_LOCATION
    ACCESS_MEDIA_LOCATION ACTIVITY_RECOGNITION BLUETOOTH_CONNECT BLUETOOTH_SCAN BODY_SENSORS
    CALL_PHONE CAMERA GET_ACCOUNTS NEARBY_WIFI_DEVICES POST_NOTIFICATIONS READ_CALENDAR
    READ_CALL_LOG READ_CONTACTS READ_EXTERNAL_STORAGE READ_MEDIA_AUDIO READ_MEDIA_IMAGES
    READ_MEDIA_VIDEO READ_PHONE_STATE READ_SMS RECEIVE_SMS RECORD_AUDIO SEND_SMS WRITE_CALENDAR
    WRITE_CALL_LOG WRITE_CONTACTS WRITE_EXTERNAL_STORAGE"""
_AT_INSTALL = "ACCESS_NETWORK_STATE INTERNET MANAGE_EXTERNAL_STORAGE VIBRATE WAKE_LOCK"


def _permissions(names: str) -> set[str]:
    return {f"android.permission.{name}" for name in names.split()}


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
        case ["grant" | "revoke" as verb, *_, package, permission]:
            _permit(call, verb, package, permission)
        case ["resolve-activity" | "query-activities" as verb, *words]:
            list_activities(call, words, single=verb == "resolve-activity")
        case ["install", *words] if words:
            _install(call, words)
        case ["uninstall", *_, package]:
            if package != _ADB_KEYBOARD_PACKAGE or package not in packages:
                raise CommandError("Failure [DELETE_FAILED_INTERNAL_ERROR]")
            disable_keyboard(system, ADB_KEYBOARD)
            system.keyboards.remove(ADB_KEYBOARD)
            call.print("Success")
        case _:
            raise call.unsupported()


def _permit(call: Call, verb: str, package: str, permission: str) -> None:
    """Every app is taken to request every permission."""
    system, failed = call.system, f"\nException occurred while executing '{verb}':\njava.lang."
    if package not in system.packages():
        raise CommandError("Failure [package not found]")
    if permission in _permissions(_AT_INSTALL):
        raise CommandError(
            f"{failed}SecurityException: Permission {permission} requested by {package}"
            " is not a changeable permission type",
            255,
        )
    if permission not in _permissions(_RUNTIME):
        raise CommandError(
            f"{failed}IllegalArgumentException: Unknown permission: {permission}", 255
        )
    granted = system.permissions.setdefault(package, set())
    if verb == "grant":
        granted.add(permission)
    elif permission in granted:
        granted.remove(permission)
        system.phone.force_stop(package, "permissions revoked")


def _install(call: Call, words: list[str]) -> None:
    """Install uiautomator2's keyboard, or one of the phone's apps again, which keeps its data."""
    system = call.system
    if "-S" in words[:-1]:
        data = call.pipes.read(int(words[words.index("-S") + 1]))
    elif call.path(words[-1]).is_file():
        data = call.read(words[-1])
    else:
        raise CommandError(f"Error: Unable to open file: {words[-1]}", 255)
    package = apk.package_of(data)
    if package == _ADB_KEYBOARD_PACKAGE:
        system.keyboards = [KEYBOARD, ADB_KEYBOARD]
    elif package is None or package not in system.packages():
        refusal = "INSTALL_FAILED_USER_RESTRICTED: the simulated phone runs only its own apps"
        reason = refusal if package else "INSTALL_PARSE_FAILED_NOT_APK: Failed to parse base.apk"
        call.print(f"Failure [{reason}]")
        call.status = 1
        return
    system.phone.force_stop(package, f"stop {package} due to installPackageLI")
    if "-g" in words:
        system.permissions[package] = _permissions(_RUNTIME)
    call.print("Success")


def appops(call: Call) -> None:
    system = call.system
    match [word for word in call.args if word != "--uid"]:
        case ["set" | "get", package, *_] if package not in system.packages():
            raise CommandError(f"Error: No UID for {package} in user 0", 255)
        case ["set", package, operation, "allow" | "ignore" | "deny" | "default" as mode]:
            system.app_ops.setdefault(package, {})[_operation(operation)] = mode
        case ["get", package, operation]:
            held = system.app_ops.get(package, {}).get(_operation(operation))
            call.print(f"{_operation(operation)}: {held}" if held else "No operations.")
        case ["write-settings"]:
            system.write_app_ops()
            call.print("Current settings written.")
        case _:
            raise call.unsupported()


def _operation(name: str) -> str:
    return name.removeprefix("android:").upper()


def locale(call: Call) -> None:
    """The choice is kept, but the apps have no translations."""
    system = call.system
    options, words = call.options("", "locales=", "user=")
    match words:
        case ["set-app-locales" | "get-app-locales", package] if package not in system.packages():
            call.print(f"Unknown package {package} for userId 0")
        case ["set-app-locales", package]:
            system.locales[package] = options.get("locales", "")
        case ["get-app-locales", package]:
            call.print(f"Locales for {package} for user 0 are [{system.locales.get(package, '')}]")
        case ["set-app-locales" | "get-app-locales"]:
            raise CommandError("Error: no package specified", 255)
        case _:
            raise call.unsupported()


PROGRAMS: dict[str, Program] = {"appops": appops, "pm": pm}
