"""However adb and uiautomator2 fail, nothing is sent twice, hangs, or passes for the screen."""

import socket
import subprocess

import pytest

from magnet.device import Action, DeviceError, adb
from magnet.device.adb import Patience
from magnet.device.android import AndroidDevice, uiautomator
from magnet.emulator.sim.adbd.rpc import JavaError

TAP = Action(action_type="click", x=5, y=900)
BRIEF = Patience(call=0.4, shell=0.4, recovery=0.4)
BRIEF_CALLS = Patience(call=0.6, shell=5, recovery=60)


@pytest.mark.parametrize(
    ("fault", "taps"),
    [
        ("http-500", 1),
        ("dead-object", 1),
        ("vanish-action", 1),
        ("cut-body", 1),
        ("click-false", 0),
    ],
)
def test_a_tap_that_fails_is_reported_and_not_sent_again(device, phone, fault, taps):
    device.observe()
    phone.fault(fault, match="click")
    with pytest.raises(DeviceError):
        device.act(TAP)
    assert device.glance().elements
    assert phone.actions == ["tap 5 900"] * taps


def test_a_tap_that_hangs_is_given_up(device, phone):
    device.observe()
    device.adb.patience = BRIEF_CALLS
    phone.fault("rpc-hang", match="click")
    with pytest.raises(DeviceError, match="did not answer in time"):
        device.act(TAP)
    assert phone.actions == []


def test_a_tap_that_never_left_is_sent_once_the_server_is_back(device, phone):
    device.observe()
    phone.system.stop_automation()
    device.act(TAP)
    assert phone.actions == ["tap 5 900"]


@pytest.mark.parametrize(
    ("fault", "count"),
    [
        ("vanish-rpc", 1),
        ("rpc-hang", 1),
        ("cut-body", 3),
        ("hierarchy-empty", 4),
        ("hierarchy-null", 2),
        ("screenshot-null", 2),
        ("screenshot-empty", 2),
        ("screenshot-truncated", 2),
        ("frozen", 1),
        ("offline", 1),
    ],
)
def test_reading_outlasts_a_passing_fault(device, phone, fault, count):
    expected = device.glance(picture=False)
    device.adb.patience = BRIEF_CALLS
    phone.fault(fault, count)
    screen = device.observe()
    assert not phone.system.faults.pending()
    assert screen == expected
    assert screen.image.size == (1080, 2400)


def test_an_empty_tree_is_waited_out_in_landscape_too(device, phone):
    device.shell("settings put system user_rotation 1")
    phone.fault("hierarchy-empty", 2)
    assert device.observe().elements


def test_a_warning_before_the_picture_is_skipped(device, phone):
    phone.fault("screenshot-null", 2)
    phone.fault("screenshot-warning")
    assert device.picture().startswith(b"\x89PNG")
    assert not phone.system.faults.pending()


@pytest.mark.parametrize("fault", ["screenshot-black", "screenshot-empty", "screenshot-truncated"])
def test_a_black_or_cut_picture_is_left_out(device, phone, fault):
    phone.fault(fault, 100)
    screen = device.observe()
    assert screen.screenshot is None
    assert screen.elements and (screen.width, screen.height) == (1080, 2400)


@pytest.mark.parametrize("fault", ["rpc-hang", "frozen", "offline", "hierarchy-empty"])
def test_a_lasting_fault_ends_in_an_error_that_names_the_device(device, phone, fault):
    device.adb.patience = BRIEF
    phone.fault(fault, 1000)
    with pytest.raises(DeviceError, match=phone.address):
        device.observe()


def test_half_of_a_commands_output_is_an_error_and_it_is_not_run_again(device, phone):
    phone.fault("vanish-shell")
    with pytest.raises(DeviceError, match="broke off"):
        device.shell("input tap 5 900; echo some output")
    assert device.shell("echo back") == "back\n"
    assert phone.actions == ["tap 5 900"]


@pytest.mark.parametrize("fault", ["shell-hang", "shell-trickle", "frozen"])
def test_a_command_has_an_overall_deadline(device, phone, fault):
    device.adb.patience = BRIEF
    phone.fault(fault, 1000)
    with pytest.raises(DeviceError, match="did not answer in time"):
        device.shell("echo hello")


def test_the_adb_server_dies(device):
    expected = device.observe()
    subprocess.run([adb.find_adb(), "kill-server"], check=True)
    assert device.observe() == expected


def test_adbd_restarts_as_root(device):
    expected = device.observe()
    subprocess.run(
        [adb.find_adb(), "-s", device.info.serial, "root"], capture_output=True, check=True
    )
    assert device.observe() == expected


def test_an_unauthorized_phone_says_so(phone):
    phone.fault("unauthorized", 1000)
    with pytest.raises(DeviceError, match="accept the USB debugging prompt"):
        AndroidDevice.connect(phone.address)


def test_an_unknown_serial_says_so():
    with pytest.raises(DeviceError, match="no-such-serial is not connected"):
        AndroidDevice.connect("no-such-serial")


def test_an_address_where_nothing_listens_says_so():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(DeviceError, match="failed to connect"):
            AndroidDevice.connect(f"127.0.0.1:{ours.getsockname()[1]}")


@pytest.mark.parametrize("command", ["sim lock", "input keyevent 223", "sim dialog anr"])
def test_a_lock_a_dark_screen_or_a_hung_app_is_got_past(device, do, phone, command):
    expected = do("open_app", app_name="Settings")
    device.shell(command)
    screen = device.observe()
    assert screen == expected and screen.screenshot
    assert screen.interruption and not device.observe().interruption


def test_a_pin_is_never_tried(device, phone):
    device.shell("sim lock pin")
    device.adb.patience = Patience(recovery=0.3)
    with pytest.raises(DeviceError, match="locked with a PIN"):
        device.observe()
    assert not [line for line in phone.actions if not line.startswith("key")]


def test_a_turn_between_the_tree_and_the_picture_is_looked_at_again(device, phone, monkeypatch):
    take = phone.system.capture.screenshot

    def turn_and_take(*how):
        phone.system.state.settings.put("system", "user_rotation", "1")
        return take(*how)

    monkeypatch.setattr(phone.system.capture, "screenshot", turn_and_take)
    screen = device.observe()
    assert screen.rotation == 1 and screen.screenshot
    assert screen.windows[0].bounds == screen.bounds == (0, 0, 2400, 1080)


def test_a_phone_that_forbids_touches_names_the_setting(device, phone, monkeypatch):
    def forbid(*_):
        raise JavaError("java.lang.SecurityException: requires INJECT_EVENTS permission")

    monkeypatch.setattr(phone.system.inputs, "tap", forbid)
    with pytest.raises(DeviceError, match=r"USB debugging \(Security settings\)"):
        device.act(TAP)


def test_another_automation_tool_is_named_and_the_device_is_freed(phone, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(uiautomator, "_LAUNCH", "echo UiAutomationService already registered!")
        with pytest.raises(DeviceError, match="Another automation tool"):
            AndroidDevice.connect(phone.address)
    with AndroidDevice.connect(phone.address) as device:
        assert device.glance().elements
