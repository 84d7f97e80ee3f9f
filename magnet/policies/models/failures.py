"""A request that brought no reply: what the server said, and whether waiting can help."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from types import ModuleType
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

T = TypeVar("T", bound=BaseModel)

LONGEST_WAIT_S = 120
UNSTATED = 200
"""The status of an error that came inside a success and does not say what kind it is."""

_NO_QUOTA = re.compile(r"insufficient_quota|limit: 0(?![\d.])|quotaValue\W+0\b")
_CODES = ("code", "status", "status_code", "type")
_MESSAGES = ("message", "msg", "status_msg", "detail")
_NAMED_STATUSES = {
    429: r"rate.?limit|throttl|exhausted|quota|too.?many",
    401: r"authenticat|unauthori|api.?key",
    403: r"permission|forbidden",
    404: r"not.?found",
    400: r"invalid|bad.?request|context.?length",
}


@dataclass
class Failure(Exception):
    """`unreadable`: the body is neither a reply nor an error."""

    kind: Literal["error", "unreadable", "timeout", "unreachable"]
    status: int = 0
    body: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)

    @property
    def said(self) -> str:
        """The server's message, and that of the provider behind a gateway."""
        document = _parsed(self.body)
        error = _error_in(document) or document
        message = next((str(error[key]) for key in _MESSAGES if error.get(key)), self.body)
        details = error.get("metadata")
        behind = details.get("raw") if isinstance(details, dict) else None
        return f"{message} ({behind})" if behind else message

    def wait(self, failures: int, now: float) -> float | None:
        """Seconds before the next try, or None where waiting cannot help."""
        backoff = float(0.5 * 2**failures)
        if self.kind == "unreachable":
            return backoff
        passing = self.status in (UNSTATED, 408, 409, 429) or self.status >= 500
        if not passing or _NO_QUOTA.search(self.body):
            return None
        number, after = r"\d+(?:\.\d+)?", self.headers.get("retry-after", "")
        in_body = rf"(?:retryDelay\W+|retry in )({number})s|retry_after_seconds\W+({number})"
        if milliseconds := re.fullmatch(number, self.headers.get("retry-after-ms", "")):
            wait = float(milliseconds[0]) / 1000
        elif re.fullmatch(number, after):
            wait = float(after)
        elif date := parsedate_tz(after):
            wait = max(0, mktime_tz(date) - now)
        elif stated := re.search(in_body, self.body):
            wait = float(stated[1] or stated[2])
        else:
            wait = backoff * 8 if self.status == 429 else backoff
        return wait if wait <= LONGEST_WAIT_S else None


def fetch(library: ModuleType, request: Callable[[], Any], shape: type[T]) -> T:
    """The body of a raw response from `openai` or `anthropic`, whose errors have the same names."""
    try:
        response = request().http_response
    except library.APITimeoutError:
        raise Failure("timeout") from None
    except library.APIStatusError as error:
        refused = error.response
        raise Failure("error", refused.status_code, refused.text, refused.headers) from None
    except library.APIError:
        raise Failure("unreachable") from None
    body = response.text
    # A gateway sends its 200 and blank lines to keep the connection open, and may fail after that.
    if not body.strip():
        raise Failure("error", UNSTATED, "an empty response")
    if inside := _error_in(_parsed(body)):
        raise Failure("error", _status(inside), body, response.headers)
    try:
        return shape.model_validate_json(body)
    except ValidationError:
        raise Failure("unreadable", body=body) from None


def _parsed(body: str) -> dict[str, Any]:
    """The object in a body. Gemini puts it in a list."""
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return _first(value)


def _first(value: object) -> dict[str, Any]:
    first = value[0] if isinstance(value, list) and value else value
    return first if isinstance(first, dict) else {}


def _error_in(document: dict[str, Any]) -> dict[str, Any] | None:
    """An error beside the reply or within it, or a code and a message in its place."""
    choice = _first(document.get("choices"))
    for holder in (document, choice):
        error = holder.get("error") or holder.get("errors")
        if isinstance(error, str):
            return holder | {"message": error}
        if any(_first(error).values()):
            return _first(error)
    if choice.get("finish_reason") == "error":
        return {"message": "the provider failed in the middle of its reply"}
    if choice or "content" in document:
        return None
    for holder in (document, *map(_first, document.values())):
        if any(holder.get(key) for key in _CODES) and any(holder.get(key) for key in _MESSAGES):
            return holder
    return None


def _status(error: dict[str, Any]) -> int:
    """The HTTP status that an error stands for."""
    codes = [str(error.get(key, "")) for key in _CODES]
    if number := next((code for code in codes if re.fullmatch(r"[45]\d\d", code)), None):
        return int(number)
    names = " ".join(codes).lower()
    return next((n for n, name in _NAMED_STATUSES.items() if re.search(name, names)), UNSTATED)
