from types import SimpleNamespace

import pytest

from magnet.policies.models.providers import PROVIDERS
from tests.scripted_endpoint import ScriptedEndpoint


@pytest.fixture
def server(monkeypatch):
    """Every provider's address leads here, and waits are noted instead of slept."""
    with ScriptedEndpoint() as endpoint:
        for provider in PROVIDERS.values():
            monkeypatch.setenv(provider.url_variable, endpoint.url)
            for variable in provider.key_variables:
                monkeypatch.delenv(variable, raising=False)
        endpoint.waits = []
        clock = SimpleNamespace(sleep=endpoint.waits.append, time=lambda: 0)
        monkeypatch.setattr("magnet.policies.models.endpoint.time", clock)
        yield endpoint
