"""Serve the recording page on loopback, to whoever has its address and nobody else."""

import mimetypes
import secrets
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from typing import Self

from pydantic import ValidationError

from magnet.device import InputError
from magnet.device.formats.pictures import picture_suffix
from magnet.runner.recording.remote import COMMAND, Remote

_MAX_BODY = 1_000_000
_FILES = {
    "": ("page.html", "text/html"),
    "page.css": ("page.css", "text/css"),
    "page.js": ("page.js", "text/javascript"),
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class PageServer(ThreadingHTTPServer):
    """Serves while its block runs. `over` is set once the page has been told that it is."""

    def __init__(self, remote: Remote, port: int = 0) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise InputError(
                f"Cannot listen on port {port}: {error.strerror}. Name another --port."
            ) from None
        self.remote, self.token = remote, secrets.token_urlsafe(24)
        self.url = f"http://127.0.0.1:{self.server_port}/{self.token}/"
        self.over = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: PageServer
    timeout = 30

    def do_GET(self) -> None:
        name, picture = self._name(), self.server.remote.screen.screenshot
        if name in _FILES:
            file, kind = _FILES[name]
            self._reply(files(__package__).joinpath(file).read_bytes(), f"{kind}; charset=utf-8")
        elif name == "screen" and picture:
            self._reply(picture, mimetypes.types_map.get(picture_suffix(picture), "image/jpeg"))
        else:
            self._refuse(name)

    def do_POST(self) -> None:
        if (name := self._name()) != "do":
            return self._refuse(name)
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > _MAX_BODY:
            return self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        try:
            command = COMMAND.validate_json(self.rfile.read(int(length)))
        except ValidationError:  # Its message would quote what was typed.
            return self.send_error(HTTPStatus.BAD_REQUEST, "Not a command of the recording page")
        self._reply(self.server.remote.do(command).model_dump_json().encode(), "application/json")
        if self.server.remote.is_over:
            self.server.over.set()
        return None

    def log_message(self, format: str, *args: object) -> None:
        """Every line would hold the token."""

    def _name(self) -> str | None:
        """What is asked for, or None without the token."""
        token, slash, name = self.path.partition("?")[0].removeprefix("/").partition("/")
        allowed = slash and secrets.compare_digest(token.encode(), self.server.token.encode())
        return name if allowed else None

    def _refuse(self, name: str | None) -> None:
        if name is None:
            self.send_error(HTTPStatus.FORBIDDEN, "Open the whole address that magnet printed")
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _reply(self, body: bytes, kind: str) -> None:
        with suppress(ConnectionError):  # The tab was closed.
            self.send_response(HTTPStatus.OK)
            headers = {**_HEADERS, "Content-Type": kind, "Content-Length": str(len(body))}
            for header, value in headers.items():
                self.send_header(header, value)
            self.end_headers()
            self.wfile.write(body)
