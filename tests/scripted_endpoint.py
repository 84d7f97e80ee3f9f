"""A model server on loopback that answers from a script. It tests plumbing only.

    with ScriptedEndpoint([act("open_app", app_name="Notes"), tap("Save"), DONE]) as endpoint:
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        ...  # use the model "openai:scripted", then look at endpoint.requests

A reply is text, a dictionary (sent as JSON text), a `Raw` response, or a function from the
`Request` to one of those. A script is a list of replies, or one function that gives them all.

It serves chat completions and Anthropic's Messages API. It refuses in the second what Anthropic
documents as refused, and caches a prompt of 1,024 tokens or more exactly up to a marked block.
"""

import base64
import io
import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import PIL.Image


@dataclass
class Raw:
    """An HTTP response, sent as it is after `delay` seconds."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


@dataclass
class Request:
    body: dict
    headers: dict
    path: str = "/v1/chat/completions"

    @property
    def is_anthropic(self):
        return self.path.endswith("/messages")

    @property
    def parts(self):
        contents = [self.body.get("system", []), *(m["content"] for m in self.body["messages"])]
        return [p for c in contents for p in ([{"text": c}] if isinstance(c, str) else c)]

    @property
    def text(self):
        return "\n".join(part["text"] for part in self.parts if "text" in part)

    @property
    def images(self):
        data = [p["image_url"]["url"].split(",")[1] for p in self.parts if "image_url" in p]
        data += [p["source"]["data"] for p in self.parts if "source" in p]
        return [PIL.Image.open(io.BytesIO(base64.b64decode(one))) for one in data]

    @property
    def marked_prefixes(self):
        """The prompt up to each block that is marked for the cache, shortest first."""
        marks = {"cache_control", "prompt_cache_breakpoint"}
        texts = [part.get("text") or json.dumps(part) for part in self.parts]
        return ["".join(texts[:n]) for n, part in enumerate(self.parts, 1) if marks & set(part)]

    def index(self, label):
        """The number of the first listed element that shows this text."""
        quoted = re.escape(json.dumps(label, ensure_ascii=False))
        found = re.search(rf"^\[(\d+)\] .*{quoted}", self.text, re.MULTILINE)
        assert found, f"no element {label!r} is listed in:\n{self.text}"
        return int(found[1])


def act(action_type, **arguments):
    return {"thought": "Scripted.", "action": {"action_type": action_type, **arguments}}


def tap(label):
    return lambda request: act("click", index=request.index(label))


def fill(label, text):
    return lambda request: act("input_text", index=request.index(label), text=text)


DONE = act("status", goal_status="complete")


def completion(content, finish_reason="stop", usage=None, **message):
    """A whole response, for replies with token counts, reasoning or tool calls."""
    choice = {"message": {"role": "assistant", "content": content, **message}}
    return Raw({"choices": [{**choice, "finish_reason": finish_reason}], "usage": usage})


def refusal(status, message, headers=None):
    return Raw({"error": {"message": message}}, status, headers or {})


def anthropic_message(text, stop_reason="end_turn", usage=None):
    """A whole response of the Messages API. Current models think first, and omit the thoughts."""
    content = [{"type": "thinking", "thinking": "", "signature": "x"}]
    content += [{"type": "text", "text": text}] if text else []
    return Raw({"type": "message", "content": content, "stop_reason": stop_reason, "usage": usage})


def anthropic_refusal(status, kind, message):
    return Raw({"type": "error", "error": {"type": kind, "message": message}}, status)


def _anthropic_objection(request):
    body = request.body
    known = {"model", "messages", "system", "max_tokens", "thinking", "output_config"}
    if "temperature" in body:
        return "`temperature` is deprecated for this model."
    if unknown := set(body) - known:
        return f"{min(unknown)}: Extra inputs are not permitted"
    if body.get("thinking") == {"type": "disabled"}:
        return '"thinking.type.disabled" is not supported. Use "output_config.effort".'
    if "max_tokens" not in body or "anthropic-version" not in request.headers:
        return "Field required"
    if any(not part.get("text", "an image").strip() for part in request.parts):
        return "messages: text content blocks must contain non-whitespace text"
    return "A maximum of 4 blocks may be cached" if len(request.marked_prefixes) > 4 else None


class ScriptedEndpoint:
    def __init__(self, script=()):
        self.script = script if callable(script) else list(script)
        self.requests = []
        self._cache = set()
        self._closed = threading.Event()

    def __enter__(self):
        endpoint = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                raw = endpoint._answer(
                    Request(body, {k.lower(): v for k, v in self.headers.items()}, self.path)
                )
                if endpoint._closed.wait(raw.delay):
                    return
                data = raw.body if isinstance(raw.body, bytes) else json.dumps(raw.body).encode()
                self.send_response(raw.status)
                for name, value in {"Content-Type": "application/json", **raw.headers}.items():
                    self.send_header(name, value)
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

            def log_message(self, *_):
                pass

            def handle(self):
                with suppress(ConnectionError):  # The client gave up waiting.
                    super().handle()

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, request):
        self.requests.append(request)
        if request.is_anthropic and (objection := _anthropic_objection(request)):
            return anthropic_refusal(400, "invalid_request_error", objection)
        if not self.script:
            return refusal(400, "the script has no more replies")
        reply = self.script if callable(self.script) else self.script.pop(0)
        try:
            while callable(reply):
                reply = reply(request)
        except AssertionError as error:
            return refusal(400, f"the script failed: {error}")
        if isinstance(reply, Raw):
            return reply
        text = reply if isinstance(reply, str) else json.dumps(reply)
        if not request.is_anthropic and not request.marked_prefixes:
            return completion(text)
        read, written = self._use_cache(request)
        prompt, output = len(request.text) // 4 + 1000 * len(request.images), len(text) // 4
        if request.is_anthropic:
            cache = {"cache_read_input_tokens": read, "cache_creation_input_tokens": written}
            counts = {"input_tokens": prompt - read - written, "output_tokens": output}
            return anthropic_message(text, usage=counts | cache)
        details = {"cached_tokens": read, "cache_write_tokens": written}
        counts = {"prompt_tokens": prompt, "completion_tokens": output}
        return completion(text, usage=counts | {"prompt_tokens_details": details})

    def _use_cache(self, request):
        """Tokens read from the cache, and tokens written to it."""
        prefixes = [prefix for prefix in request.marked_prefixes if len(prefix) // 4 >= 1024]
        read = max((len(prefix) // 4 for prefix in prefixes if prefix in self._cache), default=0)
        self._cache.update(prefixes)
        return read, max((len(prefix) // 4 for prefix in prefixes), default=0) - read
