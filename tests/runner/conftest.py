import shutil

import pytest

from magnet.memory import Memory
from magnet.policies.learning import learn_trajectory
from magnet.runner.phones import open_phone
from magnet.tasks.scripted import demonstrate
from magnet.tasks.suites import open_suite
from tests.runner.browser import browser, page  # noqa: F401


@pytest.fixture
def brisk(monkeypatch):
    """Waits less for a screen, as the `phone` fixture has no transitions."""
    monkeypatch.setattr("magnet.device.android.settling._STEADY", 0.02)
    monkeypatch.setattr("magnet.device.android.device.REACTION", 0.1)
    monkeypatch.setattr("magnet.device.android.loading.LAUNCHING", 0.3)


@pytest.fixture(scope="session")
def _wifi_memory(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wifi") / "memory"
    with open_phone("sim") as device, Memory(folder) as memory:
        shown = demonstrate(open_suite("starter", device), "wifi_off", 0, device)
        learn_trajectory(memory, "demo", shown, (), "checked")
    return folder


@pytest.fixture
def wifi_memory(_wifi_memory, tmp_path):
    """Makes copies of a memory that has been shown the starter task wifi_off."""
    return lambda name="memory": shutil.copytree(_wifi_memory, tmp_path / name)
