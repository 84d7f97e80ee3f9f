import pytest

from tests.emulator.sim.user import User


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)
