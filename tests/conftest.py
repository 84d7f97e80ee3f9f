import os
import socket
import subprocess
from pathlib import Path

import pytest

pytest_plugins = ["pytester", "tests.last_skipped"]

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

# Each test process gets an adb server of its own, before anything can import adbutils.
with socket.socket() as probe:
    probe.bind(("127.0.0.1", 0))
    os.environ["ANDROID_ADB_SERVER_PORT"] = str(probe.getsockname()[1])
os.environ.update(ADB_MDNS="0", ADB_EMU="0", ADB_USB="0")


def pytest_unconfigure():
    from magnet.device.adb import find_adb

    subprocess.run([find_adb(), "kill-server"], capture_output=True, check=False)


@pytest.fixture(autouse=True)
def no_user_settings(monkeypatch, tmp_path_factory):
    """Keep tests away from the user's memory, device and model."""
    for name in list(os.environ):
        if name.startswith(("MAGNET_", "OPENAI_")) or name == "ANDROID_SERIAL":
            monkeypatch.delenv(name)
    folder = str(tmp_path_factory.mktemp("data"))
    monkeypatch.setenv("XDG_DATA_HOME", folder)
    monkeypatch.setenv("XDG_CONFIG_HOME", folder)
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", folder)


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip(f"the real Android recordings are not at {DATA}")
    return DATA


@pytest.fixture
def phone():
    from magnet.device import adb
    from magnet.emulator.sim import SimulatedPhone

    with SimulatedPhone(transition_ms=0) as phone:
        yield phone
        adb.disconnect(phone.address)
