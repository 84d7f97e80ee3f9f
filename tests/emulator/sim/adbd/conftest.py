"""adbutils is imported late here: it reads the tests' own server port once, on import."""

import subprocess

import pytest

from magnet.emulator.sim import SimulatedPhone


@pytest.fixture
def adb():
    from adbutils import adb_path

    def run(*words, stdin=b""):
        command = [adb_path(), *map(str, words)]
        return subprocess.run(command, input=stdin, capture_output=True, timeout=60)

    run("start-server")
    return run


@pytest.fixture
def sim(adb, tmp_path):
    with SimulatedPhone(folder=tmp_path / "phone", transition_ms=0) as phone:
        adb("connect", phone.address)
        yield phone
        adb("disconnect", phone.address)


@pytest.fixture
def device(sim):
    import adbutils

    return adbutils.device(sim.serial)


@pytest.fixture
def u2(device):
    import uiautomator2

    client = uiautomator2.connect(device)
    yield client
    client.stop_uiautomator(wait=False)
