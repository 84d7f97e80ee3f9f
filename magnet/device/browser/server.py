"""Serve a folder of pages on loopback."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any


class _Pages(SimpleHTTPRequestHandler):
    def guess_type(self, path: Any) -> str:
        kind = super().guess_type(path)
        return f"{kind}; charset=utf-8" if kind.startswith("text/") else kind

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "max-age=3600")
        super().end_headers()

    def log_message(self, *_: Any, **__: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # A page asks for all of its files at once.

    def handle_error(self, *_: Any, **__: Any) -> None:
        """The browser drops its connections when it leaves a page."""


@contextmanager
def serve(folder: Path) -> Iterator[str]:
    """The folder's address while the block lasts. Its text files are taken to be UTF-8."""
    with _Server(("127.0.0.1", 0), partial(_Pages, directory=str(folder))) as server:
        Thread(target=partial(server.serve_forever, poll_interval=0.1), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
