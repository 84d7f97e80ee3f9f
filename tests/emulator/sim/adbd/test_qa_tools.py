import time

import cv2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from magnet.emulator.sim import apk

NOTES = "net.gsantner.markor"


def test_an_app_is_installed_again_by_adb_and_by_adbutils(adb, sim, device, tmp_path):
    file = tmp_path / "app.apk"
    device.sync.pull(device.shell(f"pm path {NOTES}").removeprefix("package:"), file)
    device.shell(f"monkey -p {NOTES} 1; echo kept > /data/data/{NOTES}/file")
    assert b"Success" in adb("-s", sim.serial, "install", "-r", "-g", file).stdout
    assert sim.system.phone.running == ()
    assert "CAMERA: granted=true" in device.shell(f"dumpsys package {NOTES}")
    device.install(file, silent=True)
    assert device.shell(f"cat /data/data/{NOTES}/file") == "kept"
    for data, reason in [(apk.build("com.example"), b"USER_RESTRICTED"), (b"text", b"NOT_APK")]:
        file.write_bytes(data)
        assert reason in adb("-s", sim.serial, "install", file).stderr


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.integers(0, 300), st.binary(max_size=8))
def test_a_damaged_apk_is_never_another_package(position, damage):
    whole = apk.build(NOTES)
    damaged = whole[:position] + damage + whole[position + len(damage) :]
    assert apk.package_of(damaged) in (NOTES, None)


def test_logcat_follows_the_log(adb, sim, device):
    with device.shell("logcat -b crash", stream=True) as stream:
        device.shell(f"monkey -p {NOTES} 1; am crash {NOTES}")
        assert b"FATAL EXCEPTION" in stream.read(80)
    assert b"FATAL EXCEPTION" in adb("-s", sim.serial, "logcat", "-d", "-v", "time").stdout


@pytest.mark.parametrize(("signal", "plays"), [("-INT", True), ("-9", False)])
def test_a_recording_plays_unless_it_was_killed(device, tmp_path, signal, plays):
    with device.shell("screenrecord --size 108x240 /sdcard/a.mp4", stream=True) as stream:
        while device.shell2(f"pkill {signal} screenrecord").returncode:
            time.sleep(0.02)
        stream.read_until_close()
    device.sync.pull("/sdcard/a.mp4", tmp_path / "a.mp4")
    read, frame = cv2.VideoCapture(str(tmp_path / "a.mp4")).read()
    assert read == plays
    assert not plays or frame.shape == (240, 108, 3)
