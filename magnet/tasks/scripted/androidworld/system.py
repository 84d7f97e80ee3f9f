"""Settings, opening apps, the clipboard, contacts, the clock and the camera."""

from typing import Any

from magnet.tasks.scripted import routes
from magnet.tasks.scripted.hand import Hand, named, with_id


def _wifi(hand: Hand, task: Any) -> None:
    routes.set_wifi(hand, task.params["on_or_off"] == "on")


def _bluetooth(hand: Hand, task: Any) -> None:
    routes.set_bluetooth(hand, task.params["on_or_off"] == "on")


def _brightness(hand: Hand, task: Any) -> None:
    hand.open("Settings")
    hand.tap("Display", "Brightness level")
    hand.slide(with_id("slider"), "right" if task.params["max_or_min"] == "max" else "left")


def _wifi_off_bluetooth_on(hand: Hand, task: Any) -> None:
    routes.set_wifi(hand, False)
    hand.tap("Navigate up", "Navigate up")
    routes.turn_bluetooth(hand, True)


def _open_app(hand: Hand, task: Any) -> None:
    hand.open(task.params["app_name"])


def _wifi_on_then_open(hand: Hand, task: Any) -> None:
    routes.set_wifi(hand, True)
    _open_app(hand, task)


def _copy(hand: Hand, task: Any) -> None:
    hand.open("Settings")
    hand.tap("Search settings")
    hand.type("Search settings", task.params["clipboard_content"])
    hand.hold("Search settings")
    hand.tap("Select all", "Copy")


def _add_contact(hand: Hand, task: Any) -> None:
    first, _, last = task.params["name"].partition(" ")
    routes.draft_contact(hand, first, last, task.params["number"])
    hand.tap("Save")


def _draft_contact(hand: Hand, task: Any) -> None:
    params = task.params
    routes.draft_contact(hand, params["first"], params["last"], params["phone"])
    hand.close_keyboard()
    hand.tap("Mobile Phone", params["phone_label"])


def _timer(hand: Hand, task: Any) -> None:
    hand.open("Clock")
    hand.tap("Timer")
    digits = "{hours:02}{minutes:02}{seconds:02}".format(**task.params)
    hand.tap(*(named(digit, f"timer_setup_digit_{digit}") for digit in digits))


def _show_stopwatch(hand: Hand, task: Any) -> None:
    hand.open("Clock")
    hand.tap("Stopwatch")


def _run_stopwatch(hand: Hand, task: Any) -> None:
    _show_stopwatch(hand, task)
    hand.tap("Start")


def _take_photo(hand: Hand, task: Any) -> None:
    hand.open("Camera")
    hand.tap("Shutter")


SCRIPTS = {
    **{
        f"{name}{verify}": script
        for name, script in (
            ("SystemWifiTurnOn", _wifi),
            ("SystemWifiTurnOff", _wifi),
            ("SystemBluetoothTurnOn", _bluetooth),
            ("SystemBluetoothTurnOff", _bluetooth),
            ("SystemBrightnessMax", _brightness),
            ("SystemBrightnessMin", _brightness),
        )
        for verify in ("", "Verify")
    },
    "CameraTakePhoto": _take_photo,
    "ClockStopWatchPausedVerify": _show_stopwatch,
    "ClockStopWatchRunning": _run_stopwatch,
    "ClockTimerEntry": _timer,
    "ContactsAddContact": _add_contact,
    "ContactsNewContactDraft": _draft_contact,
    "OpenAppTaskEval": _open_app,
    "SystemCopyToClipboard": _copy,
    "TurnOffWifiAndTurnOnBluetooth": _wifi_off_bluetooth_on,
    "TurnOnWifiAndOpenApp": _wifi_on_then_open,
}
