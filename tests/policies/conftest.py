import pytest

from magnet.memory import Memory


@pytest.fixture
def store(tmp_path):
    with Memory(tmp_path / "store") as memory:
        yield memory
