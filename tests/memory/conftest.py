import pytest

from magnet.memory import Memory
from magnet.memory.search.encoder import NgramEncoder


@pytest.fixture
def memory(tmp_path):
    with Memory(tmp_path / "memory", NgramEncoder()) as memory:
        yield memory
