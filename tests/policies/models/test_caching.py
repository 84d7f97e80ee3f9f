import pytest

from magnet.policies.models import Message
from magnet.policies.open_model import open_model
from magnet.policies.planner import Planner
from tests.policies.planner.stage import page, walk
from tests.scripted_endpoint import act, anthropic_message, completion, refusal


def step(number):
    rules, goal = "rule " * 600, "goal " * 400
    return [Message("system", (rules,)), Message("user", (goal, f"Step {number}"), stable=1)]


@pytest.mark.parametrize(
    "spec",
    ["anthropic:claude-sonnet-5-6", "openai:gpt-6.2-sol", "openrouter:anthropic/claude-sonnet-5.6"],
)
def test_the_stable_parts_are_written_once_and_then_read(spec, server):
    server.script = lambda _: "Hi"
    model = open_model(spec)
    for number in range(3):
        model.complete(step(number))
    assert (model.usage.cache_write_tokens, model.usage.cached_tokens) == (1250, 2500)


def test_the_planners_marked_prefix_holds_the_goal_and_outlasts_a_step(server):
    server.script = lambda _: act("click", index=0)
    model = open_model("anthropic:claude-sonnet-5-6")
    walk(Planner(model, model, None), "Water the ferns.", page("A"), page("B"), page("C"))
    first, *later = (request.marked_prefixes for request in server.requests)
    assert later == [first, first] and "Water the ferns." in first[-1]


@pytest.mark.parametrize("spec", ["openai:gpt-5.5", "openai:claude", "vllm:gpt-6", "gemini:any"])
def test_other_models_get_no_marks(spec, server):
    server.script = ["Hi"]
    open_model(spec).complete(step(0))
    assert "cache" not in str(server.requests[0].body)


def test_refused_marks_are_left_out(server):
    unknown = refusal(400, "Unknown parameter: 'messages[0].content[0].prompt_cache_breakpoint'")
    server.script = lambda request: unknown if request.marked_prefixes else "Hi"
    assert open_model("openai:gpt-6.2-sol").complete(step(0)).text == "Hi"


def test_reads_and_writes_have_their_own_prices(server):
    """Both list at $2 for a million tokens, $0.10 read, $2.50 written and $10 of output."""
    details = {"cached_tokens": 2000, "cache_write_tokens": 4000}
    chat = {"prompt_tokens": 7000, "completion_tokens": 100, "prompt_tokens_details": details}
    cache = {"cache_read_input_tokens": 2000, "cache_creation_input_tokens": 4000}
    server.script = [
        completion("Hi", usage=chat),
        anthropic_message("Hi", usage={"input_tokens": 1000, "output_tokens": 100} | cache),
    ]
    for model in map(open_model, ["openai:gpt-6.2-sol", "anthropic:claude-sonnet-5-6"]):
        model.complete(step(0))
        assert model.usage.tokens == 7100
        assert model.usage.cost == pytest.approx(0.002 + 0.0002 + 0.01 + 0.001)
