import pytest

from magnet.device.android import AndroidDevice


@pytest.fixture
def device(phone):
    with AndroidDevice.connect(phone.address) as device:
        yield device
