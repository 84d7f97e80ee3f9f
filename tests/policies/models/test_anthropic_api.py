import PIL.Image
import pytest

from magnet.policies.models import Message, ModelError, Picture
from magnet.policies.open_model import open_model
from tests.scripted_endpoint import Raw, anthropic_message, anthropic_refusal, refusal

HELLO = [Message("user", ("Hello there",))]


def test_a_conversation_with_a_picture(server):
    server.script = ["Hi"]
    picture = Picture(PIL.Image.new("RGB", (30, 20)), caption="Now:")
    turns = [("system", ("Rules",)), ("user", ("", picture)), ("assistant", ("No",))]
    messages = [*(Message(*turn) for turn in turns), *HELLO]
    assert open_model("anthropic:any").complete(messages).text == "Hi"
    [request] = server.requests
    assert [m["role"] for m in request.body["messages"]] == ["user", "assistant", "user"]
    assert (request.images[0].size, request.marked_prefixes) == ((30, 20), ["Rules\n"])


@pytest.mark.parametrize(
    ("given", "path"),
    [
        ("", "/v1/messages"),
        ("/v1/", "/v1/messages"),
        ("/claude", "/claude/v1/messages"),
        ("/claude/v1", "/claude/v1/messages"),
    ],
)
def test_the_address_may_end_in_v1_or_not(given, path, server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url.removesuffix("/v1") + given)
    server.script = ["Hi"]
    open_model("anthropic:any").complete(HELLO)
    assert server.requests[0].path == path


def test_a_gateway_with_only_chat_completions_still_serves(server):
    server.script = lambda request: refusal(404, "Not Found") if request.is_anthropic else "Hi"
    model = open_model("anthropic:any")
    assert [model.complete(HELLO).text for _ in range(2)] == ["Hi", "Hi"]
    assert [r.path for r in server.requests] == ["/v1/messages", *["/v1/chat/completions"] * 2]


@pytest.mark.parametrize(
    ("failure", "calls", "message"),
    [
        (anthropic_refusal(404, "not_found_error", "model: any"), 1, "retired"),
        (anthropic_refusal(401, "authentication_error", "invalid key"), 1, "ANTHROPIC_API_KEY"),
        (anthropic_refusal(529, "overloaded_error", "Overloaded"), 4, "529: Overloaded"),
        (Raw(anthropic_refusal(529, "overloaded_error", "Overloaded").body), 4, "Overloaded"),
        (anthropic_message('{"action_type": "wait"}', "refusal"), 1, "declined"),
    ],
)
def test_a_failure_names_its_cause(failure, calls, message, server):
    server.script = lambda _: failure
    with pytest.raises(ModelError, match=message):
        open_model("anthropic:any").complete(HELLO)
    assert [request.path for request in server.requests] == ["/v1/messages"] * calls
