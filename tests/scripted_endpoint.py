"""An OpenAI-compatible server on loopback that answers from a script. It tests plumbing only.

    with ScriptedEndpoint([act("open_app", app_name="Notes"), tap("Save"), DONE]) as endpoint:
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        ...  # use the model "openai:scripted", then look at endpoint.requests

A reply is text, a dictionary (sent as JSON text), a `Raw` response, or a function from the
`Request` to one of those. A script is a list of replies, or one function that gives them all.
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

    @property
    def parts(self):
        contents = (message["content"] for message in self.body["messages"])
        return [p for c in contents for p in ([{"text": c}] if isinstance(c, str) else c)]

    @property
    def text(self):
        return "\n".join(part["text"] for part in self.parts if "text" in part)

    @property
    def images(self):
        urls = (part["image_url"]["url"] for part in self.parts if "image_url" in part)
        return [PIL.Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))) for url in urls]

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


class ScriptedEndpoint:
    def __init__(self, script=()):
        self.script = script if callable(script) else list(script)
        self.requests = []
        self._closed = threading.Event()

    def __enter__(self):
        endpoint = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                raw = endpoint._answer(
                    Request(body, {k.lower(): v for k, v in self.headers.items()})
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
        return completion(reply if isinstance(reply, str) else json.dumps(reply))
