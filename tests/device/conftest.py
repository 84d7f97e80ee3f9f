import pytest

from magnet.device import Action, adb
from magnet.device.android import AndroidDevice
from magnet.emulator.sim import SimulatedPhone


@pytest.fixture
def phone():
    with SimulatedPhone(transition_ms=60) as phone:
        yield phone
        adb.disconnect(phone.address)


@pytest.fixture
def device(phone):
    with AndroidDevice.connect(phone.address) as device:
        yield device


@pytest.fixture
def do(device):
    """Act and observe. With `on`, the action's point is the element with that label."""

    def do(action_type, on=None, **fields):
        if on is not None:
            named = [element for element in device.glance(False).elements if element.label == on]
            fields["x"], fields["y"] = named[-1].bounds.centre
        device.act(Action(action_type=action_type, **fields))
        return device.observe()

    return do


@pytest.fixture
def form(device, phone):
    """The new-contact form, with nothing in the phone's log of inputs yet."""
    device.shell("am start -a android.intent.action.INSERT -t vnd.android.cursor.dir/contact")
    screen = device._watcher.until(lambda now: "Last name" in now.hierarchy, 10)
    assert "Last name" in screen.hierarchy
    phone.actions.clear()
    return device.observe()
