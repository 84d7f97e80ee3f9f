import pytest

from magnet.device import adb
from magnet.device.android import AndroidDevice, settling
from magnet.emulator.sim import SimulatedPhone


@pytest.fixture(scope="module")
def phone():
    with SimulatedPhone(transition_ms=0) as phone:
        yield phone
        adb.disconnect(phone.address)


@pytest.fixture(scope="module")
def device(phone):
    with pytest.MonkeyPatch.context() as patch, AndroidDevice.connect(phone.address) as device:
        patch.setattr(settling, "_STEADY", 0.02)
        patch.setattr("magnet.device.android.device.REACTION", 0.1)
        yield device


@pytest.fixture
def posing_as(device, monkeypatch):
    """Make the simulated phone pass for another kind of device."""

    def pose(kind):
        info = type(device.info)(device.info.serial, "Pixel 6", kind)
        monkeypatch.setattr(device, "_info", info)
        return device

    return pose


@pytest.fixture
def suite_file(tmp_path):
    def write(text):
        path = tmp_path / "mine.yaml"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write
