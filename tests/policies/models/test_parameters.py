import pytest

from magnet.policies.models import Message, ModelError, ModelOptions
from magnet.policies.open_model import open_model
from tests.scripted_endpoint import anthropic_message, completion, refusal

HELLO = [Message("user", ("Hello there",))]


def sent(server, spec, **options):
    server.script = ["Hi"]
    open_model(spec, ModelOptions(**options)).complete(HELLO)
    return server.requests[-1].body


@pytest.mark.parametrize(
    ("spec", "temperature"),
    [
        ("gemini:gemini-3.8-flash", None),
        ("openrouter:google/gemini-4-neon#elements", None),
        ("openai:gpt-6.2-sol", None),
        ("vllm:Qwen/Qwen3.8-27B", None),
        ("openai:ui-tars-1.5-7b", 0),
    ],
)
def test_the_default_temperature_follows_the_family(spec, temperature, server):
    assert sent(server, spec).get("temperature") == temperature
    assert sent(server, spec, temperature=0)["temperature"] == 0


@pytest.mark.parametrize(
    ("provider", "expected"),
    [
        ("openai", {"reasoning_effort": "high", "seed": 0}),
        ("ollama", {"reasoning_effort": "high", "seed": 0, "max_tokens": 8192}),
        ("openrouter", {"reasoning": {"effort": "high"}, "seed": 0}),
        ("dashscope", {"enable_thinking": True, "seed": 0}),
        ("anthropic", {"thinking": {"type": "adaptive"}, "output_config": {"effort": "high"}}),
    ],
)
def test_effort_and_seed_are_sent_in_the_providers_form(provider, expected, server):
    body = sent(server, f"{provider}:any", reasoning_effort="high", seed=0)
    assert body.items() >= expected.items() and "temperature" not in body
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("spec", "complaint", "dropped"),
    [
        ("gemini:any", 'Invalid JSON payload received. Unknown name "seed"', "seed"),
        ("ollama:any", 'think value "low" is not supported for this model', "reasoning_effort"),
        ("openai:seed-1.8", "seed-1.8 takes no temperature with reasoning_effort", "temperature"),
    ],
)
def test_only_the_refused_parameter_is_dropped(spec, complaint, dropped, server):
    server.script = [refusal(400, complaint), "Hi"]
    open_model(spec, ModelOptions(temperature=1, seed=1, reasoning_effort="low")).complete(HELLO)
    first, second = (set(request.body) for request in server.requests)
    assert first - second == {dropped}


def test_a_claude_that_must_think_thinks_little(server):
    body = sent(server, "anthropic:any", reasoning_effort="none", temperature=0)
    assert body["output_config"] == {"effort": "low"}
    assert not {"thinking", "temperature"} & set(body)


@pytest.mark.parametrize(
    ("spec", "thought", "then"),
    [
        ("ollama:any", completion("", "length", reasoning="Hm"), {"max_tokens": 8192}),
        ("vllm:any", completion("<think>Hm", "length"), {"reasoning_effort": "none"}),
        ("anthropic:any", anthropic_message("", "max_tokens"), {"max_tokens": 32768}),
    ],
)
def test_a_model_that_thinks_up_to_the_cap_is_given_room(spec, thought, then, server):
    server.script = [thought, "Hi", "Hi"]
    model = open_model(spec)
    assert [model.complete(HELLO).text for _ in range(2)] == ["Hi", "Hi"]
    assert server.requests[-1].body.items() >= then.items()


def test_the_users_cap_and_effort_are_never_changed(server):
    server.script = lambda _: completion(None, "length")
    model = open_model("ollama:any", ModelOptions(max_tokens=50, reasoning_effort="high"))
    with pytest.raises(ModelError, match=r"50 tokens on thinking.*reasoning_effort"):
        model.complete(HELLO)
    assert server.requests[0].body == server.requests[1].body
