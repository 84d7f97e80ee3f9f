import subprocess
import sys
from email.utils import formatdate

import PIL.Image
import pytest

from magnet.device import InputError
from magnet.policies.models import Message, ModelError, ModelOptions, Picture, Usage, total_usage
from magnet.policies.models.providers import PROVIDERS
from magnet.policies.open_model import open_model
from tests.scripted_endpoint import Raw, completion, refusal

HELLO = [Message("user", ("Hello there",))]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_each_provider_gets_its_own_key_and_parameters(provider, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "private")
    monkeypatch.setenv("OPENAI_ORG_ID", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private")
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", " its-key\n")
    server.script = ["Hi"]
    assert open_model(f"{provider}:family/name:7b").complete(HELLO).text == "Hi"
    [request] = server.requests
    key = request.headers.get("x-api-key") or request.headers["authorization"]
    assert key.removeprefix("Bearer ") == "its-key"
    assert ("private" in request.headers.values()) == (provider == "openai")
    cap = "max_completion_tokens" if provider == "openai" else "max_tokens"
    extras = {
        "anthropic": set(),
        "gemini": set(),
        "dashscope": {"temperature", "enable_thinking", "vl_high_resolution_images"},
        "ollama": {"temperature", "reasoning_effort"},
    }.get(provider, {"temperature"})
    assert set(request.body) == {"model", "messages", cap, *extras}
    assert request.body["model"] == "family/name:7b"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("gpt-4o", "PROVIDER:NAME"),
        ("qwen2.5vl:7b", "ollama"),
        ("openai:", "PROVIDER:NAME"),
        ("openai:gpt-4o", "set OPENAI_API_KEY"),
        ("vllm:mine#tars", "ui-tars-1.5"),
    ],
)
def test_a_bad_name_or_missing_key_is_explained(spec, message):
    with pytest.raises(InputError, match=message):
        open_model(spec)


def test_a_host_alone_is_enough(server, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", server.url.split("/")[2])
    server.script = ["Hi"]
    assert open_model("ollama:any").complete(HELLO).text == "Hi"


def test_tokens_and_cost(server):
    counts = {"prompt_tokens": 1000, "completion_tokens": 100}
    cached = counts | {"prompt_tokens_details": {"cached_tokens": 500}}
    server.script = [
        completion("a", usage=cached),
        completion("a", usage=counts | {"total_tokens": 1300}),
        completion("a", usage=counts | {"cost": 0.25}),
        "four" * 5,
    ]
    listed, own = open_model("openai:gpt-4o"), open_model("vllm:x", ModelOptions(price=(1, 10)))
    billed, unknown = open_model("openrouter:x"), open_model("openai:x")
    for model in (listed, own, billed, unknown):
        model.complete(HELLO)
    assert listed.usage == Usage(1, 1000, 100, 500, pytest.approx(0.002875))
    assert (own.usage.cost, billed.usage.cost) == (pytest.approx(0.004), 0.25)
    assert unknown.usage == Usage(1, 3, 5, estimated_calls=1, unpriced_calls=1)
    assert listed.priced and not unknown.priced
    assert total_usage(own, own, None, billed) - own.usage == billed.usage


def gemini_429(**details):
    return Raw([{"error": {"message": "Quota exceeded", "details": [details]}}], 429)


@pytest.mark.parametrize(
    ("failure", "wait"),
    [
        (refusal(429, "slow", {"retry-after-ms": "250", "Retry-After": "9"}), 0.25),
        (refusal(429, "slow", {"Retry-After": "9"}), 9),
        (refusal(503, "busy", {"Retry-After": formatdate(30, usegmt=True)}), 30),
        (gemini_429(retryDelay="17s"), 17),
        (refusal(500, "oops"), 0.5),
    ],
)
def test_a_passing_failure_is_waited_out_and_counted(failure, wait, server):
    server.script = [failure, "Hi"]
    model = open_model("gemini:any")
    assert model.complete(HELLO).text == "Hi"
    assert (server.waits, model.usage.calls) == ([wait], 2)


@pytest.mark.parametrize(
    ("failure", "calls", "message"),
    [
        (gemini_429(quotaValue="0", retryDelay="17s"), 1, "429: Quota exceeded"),
        (refusal(429, "slow", {"Retry-After": "900"}), 1, "quota"),
        (refusal(500, "oops"), 4, "500: oops"),
        (refusal(401, "Bad key sk-123456789"), 1, r"Bad key \[key\]\. Check GEMINI_API_KEY"),
        (refusal(404, "No such model"), 1, "model's name"),
        (Raw(b"<html>Welcome</html>"), 1, "GEMINI_BASE_URL"),
        (Raw({"choices": []}), 1, "no chat completion"),
        (refusal(400, "At most 0 image(s) may be provided in one request."), 1, "At most 0"),
    ],
)
def test_a_lasting_failure_names_its_cause(failure, calls, message, server, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "sk-123456789")
    server.script = lambda _: failure
    model = open_model("gemini:any")
    with pytest.raises(ModelError, match=message):
        model.complete(HELLO)
    assert model.usage.calls == len(server.requests) == calls


BUSY = {"code": 429, "message": "Busy upstream"}
HALF = {"message": {"content": '{"action_type": "wait"}'}, "finish_reason": "error"}


@pytest.mark.parametrize(
    ("body", "calls", "message"),
    [
        ({"error": BUSY}, 4, "429: Busy upstream. Check the account's quota"),
        ([{"error": BUSY}], 4, "429: Busy upstream"),
        ({"error": BUSY, **completion(None).body}, 4, "429: Busy upstream"),
        ({"choices": [HALF | {"error": BUSY | {"code": "502"}}]}, 4, "502: Busy upstream"),
        ({"choices": [HALF]}, 4, "middle of its reply"),
        ({"error": BUSY | {"metadata": {"raw": "Try at noon"}}}, 4, "Try at noon"),
        ({"error": "Out of memory"}, 4, "with an error: Out of memory"),
        ({"type": "error", "error": {"type": "overloaded_error", "message": "Full"}}, 4, "Full"),
        ({"code": "Throttling.RateQuota", "message": "Slow down"}, 4, "429: Slow down"),
        ({"choices": None, "base_resp": {"status_code": 1002, "status_msg": "RPM"}}, 4, "RPM"),
        (b"\n \n", 4, "an empty response"),
        ({"error": {"code": 402, "message": "No credit"}}, 1, "402: No credit"),
        ({"error": {"code": "invalid_api_key", "message": "No"}}, 1, "Check OPENROUTER_API_KEY"),
        ({"error": {"code": "insufficient_quota", "message": "Pay"}}, 1, "429: Pay"),
        ({"object": "error", "code": 400, "message": "Too long"}, 1, "400: Too long"),
    ],
)
def test_an_error_inside_a_200_is_an_error(body, calls, message, server):
    server.script = lambda _: Raw(body)
    model = open_model("openrouter:any")
    with pytest.raises(ModelError, match=message):
        model.complete(HELLO)
    assert model.usage.calls == len(server.requests) == calls


def test_a_rate_limit_inside_a_200_is_waited_out_and_an_empty_error_is_none(server):
    fine = Raw({"error": {"code": 0, "message": ""}, **completion("Hi").body})
    server.script = [Raw({"error": BUSY}, headers={"Retry-After": "7"}), fine]
    assert open_model("openrouter:any").complete(HELLO).text == "Hi"
    assert server.waits == [7]


def test_a_timeout_is_tried_once_more_and_is_charged(server):
    server.script = lambda _: Raw({}, delay=60)
    model = open_model("openai:gpt-4o", ModelOptions(timeout=0.2))
    with pytest.raises(ModelError, match="no reply in time"):
        model.complete(HELLO)
    assert model.usage.calls == 2 and model.usage.cost > 0


def test_refused_parameters_are_not_sent_again(server):
    server.script = [
        refusal(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        refusal(400, "Unsupported value: 'temperature' does not support 0 with this model."),
        "Hi",
        "Hi",
    ]
    model = open_model("vllm:any")
    model.complete(HELLO)
    model.complete(HELLO)
    assert set(server.requests[-1].body) == {"model", "messages", "max_completion_tokens"}


@pytest.mark.parametrize(("limit", "widths"), [(1, [30]), (2, [20, 30])])
def test_a_server_that_takes_few_images_keeps_the_screen(limit, widths, server):
    kinds = {10: "history", 20: "patch", 30: "screen"}
    parts = tuple(Picture(PIL.Image.new("RGB", (w, w)), kind, kind) for w, kind in kinds.items())
    server.script = [
        refusal(400, f"At most {limit} image(s) may be provided in one request."),
        "Hi",
    ]
    open_model("vllm:any").complete([Message("user", parts)])
    assert [image.width for image in server.requests[-1].images] == widths
    assert "history" not in server.requests[-1].text


def test_a_prompt_that_ollama_cut_short_is_noticed(server):
    server.script = [completion("Hi", usage={"prompt_tokens": n}) for n in (4900, 2050)]
    model, long = open_model("ollama:any"), [Message("user", ("word " * 4000,))]
    assert model.complete(long).text == "Hi"
    with pytest.raises(ModelError, match="OLLAMA_CONTEXT_LENGTH"):
        model.complete(long)


def test_nothing_heavy_is_imported_before_a_model_is_opened():
    code = (
        "import sys, magnet.policies.planner, magnet.policies.models.local;"
        "print({'anthropic', 'openai', 'torch', 'transformers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
