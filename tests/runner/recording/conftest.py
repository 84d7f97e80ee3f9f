import pytest

from magnet.device import adb
from magnet.device.android import AndroidDevice
from magnet.emulator.sim import SimulatedPhone


@pytest.fixture
def phone():
    with SimulatedPhone(transition_ms=0) as phone:
        yield phone
        adb.disconnect(phone.address)


@pytest.fixture
def device(phone):
    with AndroidDevice.connect(phone.address) as device:
        yield device
