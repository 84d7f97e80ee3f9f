import pytest

from magnet.policies.models import open_model
from magnet.policies.planner import Thinker, ThinkerSettings


@pytest.fixture
def think(endpoint):
    """Make a thinker whose models give these replies."""

    def make(*replies, model="scripted", planner=None, memory=None, **settings):
        endpoint.script = list(replies)
        actor = open_model(f"openai:{model}")
        first = open_model(f"openai:{planner}") if planner else actor
        return Thinker(first, actor, memory, ThinkerSettings(**settings))

    return make
