import pytest

from magnet.device import Action
from magnet.device.android import AndroidDevice, clipboard, settling
from magnet.emulator.sim.ui import scene


@pytest.fixture
def device(phone, monkeypatch):
    monkeypatch.setattr(settling, "_STEADY", 0.02)
    monkeypatch.setattr(scene, "PREVIEW_SECONDS", 0.3)
    monkeypatch.setattr(clipboard, "PREVIEW", 0.4)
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
def form(device):
    """Opens the new-contact form."""
    device.shell("am start -a android.intent.action.INSERT -t vnd.android.cursor.dir/contact")
