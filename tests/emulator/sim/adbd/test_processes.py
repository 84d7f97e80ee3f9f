import os
import socket
import subprocess
import sys
import time

import pytest

from magnet.emulator.sim import SimulatedPhone, StartError, launch


def listening(address):
    host, port = address.split(":")
    with socket.socket() as probe:
        return probe.connect_ex((host, int(port))) == 0


def test_an_emulator_announces_itself_and_obeys_its_console(adb):
    server = int(os.environ["ANDROID_ADB_SERVER_PORT"])
    with launch(console_port=0, adb_server_port=server, name="Pixel") as phone:

        def run(*words):
            return adb("-s", phone.serial, *words).stdout.decode().split()

        run("wait-for-device")
        assert run("emu", "avd", "name") == ["Pixel", "OK"]
        assert run("emu", "avd", "snapshot", "save", "clean") == ["OK"]
        run("emu", "sms", "send", "+1555", "It's me.")
        inbox = ("shell", "svc wifi disable; content query --uri content://sms/inbox")
        assert "body=It's" in run(*inbox)
        assert run("emu", "avd", "snapshot", "load", "clean") == ["OK"]
        assert run("shell", "settings get global wifi_on") == ["1"]
        assert run(*inbox) == ["No", "result", "found."]
        assert run("emu", "avd", "snapshot", "save", "../elsewhere")[0] == "KO:"
        run("emu", "kill")
        assert phone.process.wait(30) == 0


def test_a_launched_phone_dies_with_its_parent(tmp_path):
    script = "from magnet.emulator.sim import launch; p = launch(); print(p.address); input()"
    with subprocess.Popen(
        [sys.executable, "-uc", script],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"TMPDIR": str(tmp_path)},
    ) as parent:
        address = parent.stdout.readline().strip()
        assert listening(address)
        parent.kill()
    deadline = time.monotonic() + 30
    while any(tmp_path.iterdir()) or listening(address):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_start_up_problems_are_named(tmp_path):
    with SimulatedPhone() as first, pytest.raises(StartError, match="choose another port"):
        launch(port=first.port)
    (tmp_path / "file").touch()
    with pytest.raises(StartError, match="cannot keep the phone's files"):
        SimulatedPhone(folder=tmp_path / "file").__enter__()
    with pytest.raises(ValueError, match="appearance:SEED"):
        launch(drift="looks")
