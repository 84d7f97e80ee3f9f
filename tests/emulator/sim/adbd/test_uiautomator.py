"""uiautomator2 itself is the client, so each fault has the effect that it has on a real phone."""

import http.client
import json

import adbutils
import pytest
from uiautomator2.core import _jsonrpc_call
from uiautomator2.exceptions import RPCUnknownError

NEW_CONTACT = "am start -a android.intent.action.INSERT -t vnd.android.cursor.dir/contact"


@pytest.fixture
def field(u2, sim):
    u2.shell(NEW_CONTACT)
    u2(className="android.widget.EditText").click()
    sim.actions.clear()
    return u2(focused=True, className="android.widget.EditText")


def test_server_lives_from_launch_until_killed(u2, device):
    assert device.shell2("uiautomator dump").returncode == 137
    device.shell("pkill -f com.wetest.uia2")
    with pytest.raises(adbutils.AdbError):
        device.create_connection(adbutils.Network.TCP, 9008)
    assert "<hierarchy" in device.dump_hierarchy()


def test_sees_the_app_that_it_started(u2):
    u2.app_start("com.android.settings")
    assert u2.info["currentPackageName"] == "com.android.settings"
    assert 'package="com.android.settings"' in u2.dump_hierarchy()
    assert u2.screenshot().size == u2.window_size() == (1080, 2400)


def test_emoji_are_typed_but_dumped_as_dots(u2, field):
    field.set_text("好😀")
    u2.send_keys("<'&")
    assert field.get_text() == "好😀<'&"
    assert 'text="好..&lt;' in u2.dump_hierarchy()


@pytest.mark.parametrize("fault", ["http-500", "dead-object"])
def test_a_failed_reply_makes_the_client_tap_twice(u2, sim, fault):
    sim.fault(fault)
    u2.dump_hierarchy()
    u2.click(5, 5)
    assert sim.actions == ["tap 5 5"] * 2


@pytest.mark.parametrize(
    ("fault", "typed"), [("drop-after-paste", "abab"), ("clipboard-denied", "ab")]
)
def test_clipboard_faults_send_the_client_to_its_own_keyboard(u2, sim, field, fault, typed):
    sim.fault(fault)
    u2.send_keys("ab")
    assert field.get_text() == typed
    assert u2.current_ime() == "com.github.uiautomator/.AdbKeyboard"


def test_refused_actions_do_not_land(u2, sim, field):
    sim.fault("click-false")
    sim.fault("set-text-false")
    assert (u2.jsonrpc.click(5, 5), field.set_text("a"), sim.actions) == (False, False, [])


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ("vanish-action", http.client.RemoteDisconnected),
        ("vanish-rpc", http.client.RemoteDisconnected),
        ("cut-body", json.JSONDecodeError),
    ],
)
def test_the_reply_is_lost_after_the_tap(u2, sim, device, fault, error):
    sim.fault(fault)
    with pytest.raises(error):
        _jsonrpc_call(device, 9008, "click", [5, 5], 10, False)
    assert sim.actions == ["tap 5 5"]


def test_a_call_hangs(u2, sim, device):
    sim.fault("rpc-hang")
    body = b'{"method": "click", "params": [5, 5]}'
    with device.create_connection(adbutils.Network.TCP, 9008) as server:
        server.sendall(
            b"POST /jsonrpc/0 HTTP/1.1\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
        )
        server.settimeout(0.3)
        with pytest.raises(TimeoutError):
            server.recv(1)
    assert sim.actions == []


def test_spoiled_observations(u2, sim, device):
    sim.fault("hierarchy-null")
    assert u2.jsonrpc.dumpWindowHierarchy(False, 50) is None
    sim.fault("hierarchy-empty")
    assert "<node" not in u2.jsonrpc.dumpWindowHierarchy(False, 50)
    sim.fault("screenshot-black")
    assert u2.screenshot().getbbox() is None
    sim.fault("screenshot-truncated")
    with pytest.raises(OSError, match="truncated"):
        u2.screenshot().load()
    for fault in ("screenshot-empty", "screenshot-warning"):
        sim.fault(fault)
        assert device.screenshot().getbbox() is None
    sim.fault("screenshot-null")
    assert u2.screenshot().getbbox()
    assert sim.system.faults.pending() == {}


def test_bad_calls_are_errors(u2):
    with pytest.raises(RPCUnknownError, match="method not found"):
        u2.jsonrpc.fly()
    with pytest.raises(RPCUnknownError, match="parameters invalid"):
        u2.jsonrpc.pressKeyCode("back")
