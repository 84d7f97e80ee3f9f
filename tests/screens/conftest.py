import pytest

from tests.screens.rig import Bench


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)
