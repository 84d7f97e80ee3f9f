import pytest

from magnet.memory import Memory
from tests.scripted_endpoint import ScriptedEndpoint


@pytest.fixture
def store(tmp_path):
    with Memory(tmp_path / "store") as memory:
        yield memory


@pytest.fixture
def endpoint(monkeypatch):
    with ScriptedEndpoint() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server
