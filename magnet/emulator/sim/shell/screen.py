"""Commands that see and touch the screen without uiautomator2."""

import re

from magnet.emulator.sim.faults import FaultKind
from magnet.emulator.sim.inputs import KEYCODES
from magnet.emulator.sim.shell.call import Call, CommandError, Program

_WARNING = b"[Warning] Multiple displays were found, but no display id was specified!\n"
_CONTROL_KEYS = (KEYCODES["CTRL_LEFT"], KEYCODES["CTRL_RIGHT"])
_TYPED_KEYS = {"\n": KEYCODES["ENTER"], "\t": KEYCODES["TAB"]}


def input_(call: Call) -> None:
    inputs = call.system.inputs
    match call.args[1:] if call.args[:1] in (["touchscreen"], ["keyboard"]) else call.args:
        case ["tap", x, y]:
            inputs.tap(int(float(x)), int(float(y)))
        case ["swipe" | "draganddrop", *numbers] if len(numbers) in (4, 5):
            x1, y1, x2, y2, duration, *_ = (int(float(number)) for number in [*numbers, "300"])
            inputs.swipe(x1, y1, x2, y2, duration)
        case ["keyevent", *keys] if keys:
            for key in keys:
                if not key.startswith("--"):
                    inputs.key(_keycode(key))
        case ["keycombination", modifier, key]:
            inputs.key(_keycode(key), control=_keycode(modifier) in _CONTROL_KEYS)
        case ["text", text, *_]:
            _type(call, text)
        case _:
            raise call.unsupported()


def _keycode(key: str) -> int:
    return int(key) if key.isdecimal() else KEYCODES.get(key.removeprefix("KEYCODE_"), 0)


def _type(call: Call, text: str) -> None:
    """Type by key events, which exist only for ASCII."""
    if not re.fullmatch(r"[ -~\n\t]*", text):
        raise CommandError(
            "Exception occurred while executing 'text':\n"
            "java.lang.NullPointerException: Attempt to get length of null array",
            255,
        )
    for piece in re.findall(r"[\n\t]|[ -~]+", text.replace("%s", " ")):
        if piece in _TYPED_KEYS:
            call.system.inputs.key(_TYPED_KEYS[piece])
        else:
            call.system.inputs.type(piece)


def screencap(call: Call) -> None:
    options, names = call.options("pd:")
    if "p" not in options and not "".join(names).endswith(".png"):
        raise CommandError("screencap: the simulated phone takes only PNG screenshots: add -p")
    image = call.system.capture.screenshot("PNG")
    if call.system.faults.strikes(FaultKind.SCREENSHOT_WARNING):
        call.pipes.write(_WARNING)
    if names:
        call.save(names[0], image)
    else:
        call.pipes.write(image)


def uiautomator(call: Call) -> None:
    _, words = call.options("", "compressed")
    if words[:1] != ["dump"]:
        raise call.unsupported()
    if call.system.automated:  # Android admits one automation client.
        raise CommandError("Killed", 137)
    name = words[1] if words[1:] else "/sdcard/window_dump.xml"
    dump = call.system.capture.dump().encode()
    if name == "/dev/tty":
        call.pipes.write(dump)
    else:
        call.save(name, dump)
    call.print(f"UI hierchary dumped to: {name}")  # Android's spelling.


def wm(call: Call) -> None:
    phone = call.system.phone
    match call.args:
        case ["size"]:
            call.print(f"Physical size: {min(phone.size)}x{max(phone.size)}")
        case ["density"]:
            call.print("Physical density: 420")
        case ["user-rotation", "lock", "0" | "1" | "2" | "3" as turns]:
            phone.state.settings.put("system", "accelerometer_rotation", "0")
            phone.state.settings.put("system", "user_rotation", turns)
        case ["dismiss-keyguard"]:
            phone.locked = phone.locked and call.system.inputs.needs_pin
        case _:
            raise call.unsupported()


PROGRAMS: dict[str, Program] = {
    "input": input_,
    "screencap": screencap,
    "uiautomator": uiautomator,
    "wm": wm,
}
