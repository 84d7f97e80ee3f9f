import pytest

from tests.emulator.sim.user import User


@pytest.fixture(params=[0, 1], ids=["portrait", "landscape"])
def user(tmp_path, request):
    return User(tmp_path, rotation=request.param)
