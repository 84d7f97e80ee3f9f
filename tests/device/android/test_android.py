"""The Android back end, through real adb against the simulated phone."""

import itertools
import subprocess
import sys
from datetime import datetime

import pytest

from magnet.device import Action, ActionRefused, DeviceError, InputError, adb
from magnet.device.android import AndroidDevice, settling
from magnet.device.android import device as android
from magnet.device.touch.touches import KeyPress
from magnet.emulator.sim import SimulatedPhone

STEADY = settling._STEADY
SETTINGS = "com.android.settings"


def labels(screen):
    return [element.label for element in screen.elements if element.label]


def test_a_screen_has_a_tree_and_a_picture_but_no_bars(device):
    screen = device.observe()
    assert (screen.width, screen.height) == screen.image.size == (1080, 2400)
    assert {element.package for element in screen.elements} == {screen.package}
    assert device.info.kind == "simulated"


def test_landscape(device):
    device.shell("settings put system user_rotation 1")
    screen = device.observe()
    assert (screen.width, screen.height, screen.rotation) == (2400, 1080, 1)


def test_the_clock_is_the_phones(device):
    device.shell("date 101515342023.00")
    assert device.now().replace(second=0) == datetime(2023, 10, 15, 15, 34)


SENT = [
    ({"action_type": "click", "x": 0, "y": 900}, ["tap 0 900"]),
    ({"action_type": "double_tap", "x": 5, "y": 900}, ["tap 5 900"] * 2),
    ({"action_type": "long_press", "x": 5, "y": 900}, ["long_press 5 900"]),
    ({"action_type": "navigate_back"}, ["key 4"]),
    ({"action_type": "navigate_home"}, ["key 3"]),
    ({"action_type": "keyboard_enter"}, ["key 66"]),
    ({"action_type": "swipe", "direction": "left"}, ["swipe 837 1200 243 1200"]),
    (
        {"action_type": "swipe", "direction": "up", "x": 9, "y": 900, "end_x": 7, "end_y": 600},
        ["swipe 9 900 7 600"],
    ),
    ({"action_type": "wait"}, []),
    ({"action_type": "answer", "text": "42"}, []),
    ({"action_type": "status", "goal_status": "complete"}, []),
]


def test_what_each_action_sends(device, phone, monkeypatch):
    monkeypatch.setattr(android, "REACTION", 0)
    for fields, sent in SENT:
        phone.actions.clear()
        device.act(Action(**fields))
        assert phone.actions == sent


def test_a_point_off_the_screen_is_refused(device, phone):
    with pytest.raises(ActionRefused, match="outside the 1080x2400 screen"):
        device.act(Action(action_type="click", x=1080, y=5))
    assert phone.actions == []


def test_scrolling_moves_on_and_skips_no_row(do):
    before = labels(do("open_app", app_name="Settings"))
    after = labels(do("scroll", direction="down"))
    assert "About phone" in after and "About phone" not in before
    assert before[-1] in after


def test_a_slow_transition_is_waited_out(device, phone, do, monkeypatch):
    monkeypatch.setattr(settling, "_STEADY", STEADY)
    phone.system.phone.transition_ms = 700
    screen = do("open_app", app_name="Settings")
    phone.system.phone.transition_ms = 0
    assert screen.package == SETTINGS
    assert screen == device.observe()


def test_a_screen_that_never_rests_is_still_returned(device, phone, monkeypatch):
    monkeypatch.setattr(settling, "_RESTLESS", 0.3)
    ticks = itertools.count(1)
    moving = '<hierarchy><node text="{0}" bounds="[0,{0}][1080,2400]"/></hierarchy>'
    monkeypatch.setattr(phone.system.phone, "hierarchy", lambda **_: moving.format(next(ticks)))
    assert int(device.observe().elements[0].text) > 1


def test_a_stopwatch_is_not_waited_on_to_the_limit(device, phone, monkeypatch):
    monkeypatch.setattr(settling, "_RESTLESS", 3600)
    ticks = itertools.count(1)
    ticking = '<hierarchy><node text="{}" bounds="[0,0][1080,2400]"/></hierarchy>'
    monkeypatch.setattr(phone.system.phone, "hierarchy", lambda **_: ticking.format(next(ticks)))
    assert int(device.observe().elements[0].text) > 1


def test_a_step_takes_one_screenshot_and_no_shell(device, do, monkeypatch):
    do("open_app", app_name="Settings")
    calls, call = [], device._server._call
    monkeypatch.setattr(device._server, "_call", lambda *a: calls.append(a[0]) or call(*a))
    monkeypatch.setattr(device.adb, "run", lambda *a: calls.append("shell"))
    do("click", on="Display")
    assert [name for name in calls if name != "dumpWindowHierarchy"] == ["click", "takeScreenshot"]


@pytest.mark.parametrize(
    ("name", "package"),
    [
        ("settings", SETTINGS),
        ("Camera", "com.android.camera2"),
        ("Simple Calendar Pro", "com.simplemobiletools.calendar.pro"),
        ("net.gsantner.markor", "net.gsantner.markor"),
    ],
)
def test_an_app_is_opened_by_its_package_where_that_spells_its_name(do, phone, name, package):
    assert do("open_app", app_name=name).package == package
    assert phone.actions == [f"start {package}"]


def test_another_label_is_found_in_the_launcher_once(device, do, phone):
    assert do("open_app", app_name="Pro Expense").package == "com.arduia.expense"
    do("navigate_home")
    phone.actions.clear()
    assert do("open_app", app_name="pro expense").package == "com.arduia.expense"
    assert phone.actions == ["start com.arduia.expense"]
    assert {"Pro Expense", "Settings"} <= set(device.apps())


@pytest.mark.parametrize("name", ["Nope'; reboot #", "com.example.absent", " "])
def test_a_missing_app_is_refused(do, phone, name, monkeypatch):
    monkeypatch.setattr(android, "REACTION", 0.1)
    with pytest.raises(ActionRefused, match=r"No app called .* Installed: .*Settings"):
        do("open_app", app_name=name)
    assert not [line for line in phone.actions if line.startswith(("tap", "start"))]


@pytest.mark.parametrize(
    ("command", "why"),
    [("settings put system user_rotation 1", "rotated"), ("sim dialog permission", "in front")],
)
def test_a_tap_chosen_for_a_screen_that_has_gone_is_refused(device, phone, command, why):
    device.observe()
    device.adb.shell(command)
    with pytest.raises(ActionRefused, match=why):
        device.act(Action(action_type="click", x=500, y=900))
    assert phone.actions == []


def test_two_runs_never_share_a_device(device, phone):
    other = f"from {android.__name__} import AndroidDevice as A; A.connect({phone.address!r})"
    run = subprocess.run([sys.executable, "-c", other], capture_output=True, text=True, check=False)
    assert "Another magnet run is using" in run.stderr
    assert device._server._alive()


def test_closing_stops_the_server_and_frees_the_device(device, phone):
    device.close()
    assert not device._server._alive()
    with pytest.raises(InputError, match="closed"):
        device.observe()
    with AndroidDevice.connect(phone.address) as again:
        assert again.observe().elements


def test_without_a_serial_only_a_lone_emulator_is_used(phone, monkeypatch):
    ours = [phone.address]
    listed = adb.list_devices
    monkeypatch.setattr(
        "magnet.device.android.reservation.list_devices",
        lambda: [d for d in listed() if d.serial in ours],
    )
    with pytest.raises(DeviceError, match="No device is ready"):
        AndroidDevice.connect(None)
    adb.connect(phone.address)
    with AndroidDevice.connect(None) as device:
        assert device.info.serial == phone.address
    with SimulatedPhone() as second:
        ours.append(second.address)
        adb.connect(second.address)
        with pytest.raises(InputError, match="Several emulators"):
            AndroidDevice.connect(None)
        adb.disconnect(second.address)
    phone_properties = adb.ShellResult(b"[ro.product.model]: [Pixel 8]\n", b"", 0)
    monkeypatch.setattr(adb.Adb, "run", lambda *_: phone_properties)
    with pytest.raises(InputError, match="physical phone is used only when it is named"):
        AndroidDevice.connect(None)


def test_a_file_is_pushed_whole(device):
    content = bytes(range(256)) * 1000
    device.adb.push(content, "/sdcard/a file.bin")
    assert device.adb.run("cat '/sdcard/a file.bin'").stdout == content


def test_touches_are_streamed_until_closed(device):
    finger = ["3 57 0", "3 53 16384", "3 54 8192", "0 0 0", "3 57 -1", "0 0 0"]
    key = ["1 158 1", "0 0 0", "1 158 0", "0 0 0"]
    with device.touches() as touches:
        gestures = iter(touches)
        device.shell("; ".join(f"sendevent /dev/input/event1 {event}" for event in finger))
        device.shell("; ".join(f"sendevent /dev/input/event12 {event}" for event in key))
        touch, press = next(gestures), next(gestures)
    assert touch.start == (540, 600)
    assert isinstance(press, KeyPress) and press.key == "BACK"
    assert touch.down <= touch.up
    assert list(gestures) == []
