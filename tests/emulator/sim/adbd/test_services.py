import io
import random
import time

import adbutils
import pytest
from PIL import Image


def wait_for_state(serial, state):
    deadline = time.monotonic() + 30
    while (serial, state) not in [(info.serial, info.state) for info in adbutils.adb.list()]:
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_shell_keeps_output_errors_and_status_apart(adb, sim):
    result = adb("-s", sim.serial, "shell", "cat; echo oops >&2; exit 7", stdin="你好".encode())
    assert (result.stdout.decode(), result.stderr, result.returncode) == ("你好", b"oops\n", 7)


def test_exec_carries_a_screenshot(adb, sim):
    png = adb("-s", sim.serial, "exec-out", "screencap", "-p").stdout
    assert Image.open(io.BytesIO(png)).convert("RGB").size == (1080, 2400)


def test_files_are_pushed_and_pulled(adb, sim, tmp_path):
    content = random.Random(0).randbytes(2_500_000)
    (tmp_path / "in").write_bytes(content)
    adb("-s", sim.serial, "push", tmp_path / "in", "/sdcard/new/a, 文.bin")
    adb("-s", sim.serial, "pull", "/storage/emulated/0/new", tmp_path / "out")
    assert (tmp_path / "out" / "a, 文.bin").read_bytes() == content
    assert adb("-s", sim.serial, "pull", "/sdcard/missing", tmp_path / "x").returncode == 1


def test_sync_stays_in_the_phones_folder(device, tmp_path):
    (tmp_path / "outside").write_text("private")
    with pytest.raises(adbutils.AdbError, match="No such file"):
        device.sync.read_bytes("/../../outside")
    device.sync.push(b"changed", "/../../outside")
    assert (tmp_path / "outside").read_text() == "private"


def test_root_restarts_adbd(adb, sim, device):
    assert device.shell("whoami") == "shell"
    assert adb("-s", sim.serial, "root").stdout == b"restarting adbd as root\n"
    wait_for_state(sim.serial, "device")
    assert device.shell("whoami") == "root"


@pytest.mark.parametrize("state", ["offline", "unauthorized"])
def test_an_outage_shows_in_adb_and_ends(sim, device, state):
    sim.fault(state, 60)
    wait_for_state(sim.serial, state)
    sim.system.faults.clear()
    wait_for_state(sim.serial, "device")
    assert device.shell("echo back") == "back"


def test_a_frozen_phone_is_listed_but_silent(sim, device):
    device.shell("sim fault frozen 60")
    assert device.get_state() == "device"
    with device.open_transport(timeout=0.3) as connection, pytest.raises(adbutils.AdbTimeout):
        connection.send_command("shell:echo late")
        connection.check_okay()


def test_shell_hangs_only_on_the_matching_command(device):
    device.shell("sim fault shell-hang 1 getprop")
    assert device.shell("echo fine") == "fine"
    with pytest.raises(adbutils.AdbTimeout):
        device.shell("getprop", timeout=0.3)
    assert device.shell("getprop ro.magnet.simulated") == "1"


def test_shell_trickles(sim, device):
    sim.fault("shell-trickle")
    with device.shell("echo done", stream=True) as connection:
        assert connection.read(3) == b"..."


def test_vanishing_leaves_partial_output_after_the_command_ran(sim, device):
    sim.fault("vanish-shell")
    assert device.shell("input tap 1 2; echo 1234567") == "1234"
    assert sim.actions == ["tap 1 2"]
