import pytest

from magnet.policies.open_model import open_model
from magnet.policies.planner import Planner, PlannerSettings
from tests.policies.toy import recall


@pytest.fixture
def think(endpoint):
    """Make a planner whose models give these replies."""

    def make(*replies, model="scripted", planner=None, memory=None, **settings):
        endpoint.script = list(replies)
        actor = open_model(f"openai:{model}")
        first = open_model(f"openai:{planner}") if planner else actor
        return Planner(first, actor, memory, PlannerSettings(**settings))

    return make


@pytest.fixture
def play(think, store):
    """Run a goal on a toy app, with recall and a model that writes lines."""

    def run(app, goal, *replies, **settings):
        return recall(store, app, goal, think(*replies, memory=store, programs=True, **settings))

    return run
