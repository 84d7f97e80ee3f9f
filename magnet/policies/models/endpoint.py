"""A model behind an OpenAI-compatible server.

Requests are retried here and not by the client library, so that every attempt is counted and a
delay stated in the body is honoured.
"""

import os
import re
import time
from collections.abc import Sequence
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import urlsplit

import openai
from pydantic import ValidationError

from magnet.policies.models import metering, wire
from magnet.policies.models.profiles import Profile
from magnet.policies.models.protocol import Message, ModelError, ModelOptions, Reply, Usage
from magnet.policies.models.providers import Provider

RETRIES = 3
LONGEST_WAIT_S = 120
_OTHER_CAP = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_NO_QUOTA = re.compile(r"insufficient_quota|limit: 0(?![\d.])|quotaValue\W+0\b")


class Endpoint:
    def __init__(
        self,
        name: str,
        provider: Provider,
        url: str,
        key: str,
        profile: Profile,
        options: ModelOptions,
    ) -> None:
        self.name, self.profile, self.usage = name, profile, Usage()
        self._provider, self._key, self._timeout = provider, key, options.timeout
        self._host = urlsplit(url).netloc.rpartition("@")[2]
        self._model = name.partition(":")[2]
        price = options.price or (None if provider.hosted else (0.0, 0.0))
        self._tariff = metering.Tariff(self._model, provider.catalogue, price)
        self._own_price = options.price is not None
        self._image_limit: int | None = None
        self._refused: set[str] = set()
        # A server's own context may be small, whereas hosted models reason within the cap.
        cap = options.max_tokens or (8192 if provider.hosted else 2048)
        self._parameters = {"temperature": 0, provider.token_cap: cap, **provider.extras}
        self._client = openai.OpenAI(
            base_url=url,
            api_key=key or "none",
            max_retries=0,
            timeout=openai.Timeout(options.timeout, connect=min(10, options.timeout)),
        )
        self._headers = {} if name.startswith("openai:") else _without_openai_settings(key)

    @property
    def priced(self) -> bool:
        return self._tariff.cost(1, 1) is not None

    def complete(self, messages: Sequence[Message]) -> Reply:
        failures, stalled = 0, False
        while True:
            try:
                return self._send(wire.keep_images(messages, self._image_limit))
            except openai.APITimeoutError as error:
                self._charge(metering.prompt_tokens(messages), 0, estimated=True)
                if not stalled:
                    stalled = True
                    continue
                raise ModelError(
                    f"{self.name} at {self._host} gave no reply in time ({self._timeout:g} s). "
                    "Check the server, or raise the model's timeout."
                ) from error
            except openai.APIError as error:
                self.usage += Usage(calls=1)
                if isinstance(error, openai.APIStatusError) and self._adapt(error):
                    continue
                wait = _wait_before_retry(error, failures)
                if wait is None or failures == RETRIES:
                    raise ModelError(self._explain(error)) from None
                failures += 1
                time.sleep(wait)

    def _send(self, messages: Sequence[Message]) -> Reply:
        body = {"model": self._model, "messages": list(map(wire.encode, messages))}
        answer = self._client.post(
            "/chat/completions",
            body=body | self._parameters,
            options={"headers": self._headers},
            cast_to=str,
        )
        try:
            completion = wire.Completion.model_validate_json(answer)
        except ValidationError:
            self._charge(metering.prompt_tokens(messages), 0, estimated=True)
            raise ModelError(
                f"{self.name} at {self._host} sent no chat completion: {self._quote(answer)}. "
                f"If that is not the model's server, mend {self._provider.url_variable}."
            ) from None
        reply, counts = completion.reply(), completion.usage
        if not counts or not counts.prompt_tokens:
            written = metering.text_tokens(reply.text)
            self._charge(metering.prompt_tokens(messages), written, estimated=True)
            return reply
        self._charge(counts.prompt_tokens, counts.written, counts.cached, billed=counts.cost)
        least = metering.prompt_tokens(messages, most_for_an_image=256)
        if self._provider.truncates_silently and 1000 < counts.prompt_tokens < 0.75 * least:
            raise ModelError(
                f"{self.name} read only {counts.prompt_tokens} of at least {least} prompt tokens. "
                "Restart Ollama with OLLAMA_CONTEXT_LENGTH=16384 or more."
            )
        return reply

    def _charge(
        self,
        prompt: int,
        written: int,
        cached: int = 0,
        estimated: bool = False,
        billed: float | None = None,
    ) -> None:
        listed = self._tariff.cost(prompt, written, cached)
        cost = listed if billed is None or self._own_price else billed
        self.usage += Usage(1, prompt, written, cached, cost or 0, estimated, cost is None)

    def _adapt(self, error: openai.APIStatusError) -> bool:
        """Stop sending what the server has just refused. Each thing is tried once."""
        if error.status_code not in (400, 422):
            return False
        complaint = error.response.text
        if images := re.search(r"At most ([1-9]\d*) image", complaint):
            known, self._image_limit = self._image_limit, int(images[1])
            return known is None or self._image_limit < known
        name = next((name for name in self._parameters if name in complaint), None)
        if name is None or name in self._refused:
            return False
        self._refused.add(name)
        value = self._parameters.pop(name)
        if name in _OTHER_CAP and _OTHER_CAP[name] not in self._refused:
            self._parameters[_OTHER_CAP[name]] = value
        return True

    def _explain(self, error: openai.APIError) -> str:
        address = self._provider.url_variable
        if not isinstance(error, openai.APIStatusError):
            return f"Cannot reach {self.name} at {self._host}. Start the server, or mend {address}."
        body = error.body[0] if isinstance(error.body, list) and error.body else error.body
        for key in ("error", "message"):
            body = body.get(key, body) if isinstance(body, dict) else body
        key_mend = f"Check {self._provider.key_variables[0]}, and {address} for its region."
        mends = {
            401: key_mend,
            403: key_mend,
            404: f"Check the model's name and {address}.",
            429: "Check the account's quota, or use fewer devices at once.",
        }
        said = f"{self.name} answered {error.status_code}: {self._quote(str(body))}."
        return f"{said} {mends.get(error.status_code, '')}".strip()

    def _quote(self, text: str) -> str:
        """A server's words in short, without the key that some of them repeat."""
        if len(self._key) > 7:
            text = text.replace(self._key, "[key]")
        return " ".join(text.split())[:400].rstrip(".")


def _without_openai_settings(key: str) -> dict[str, str | openai.Omit]:
    """The client adds headers from OPENAI_ variables, which are no other provider's business."""
    custom = re.findall(r"^\s*([^:\s]+)\s*:", os.environ.get("OPENAI_CUSTOM_HEADERS", ""), re.M)
    omitted = dict.fromkeys(["OpenAI-Organization", "OpenAI-Project", *custom], openai.omit)
    return {**omitted, "Authorization": f"Bearer {key or 'none'}"}


def _wait_before_retry(error: openai.APIError, failures: int) -> float | None:
    """Seconds, or None where waiting cannot help."""
    backoff = float(0.5 * 2**failures)
    if not isinstance(error, openai.APIStatusError):
        return backoff
    headers, body = error.response.headers, error.response.text
    passing = error.status_code in (408, 409, 429) or error.status_code >= 500
    if not passing or _NO_QUOTA.search(body):
        return None
    number, after = r"\d+(?:\.\d+)?", headers.get("retry-after", "")
    if milliseconds := re.fullmatch(number, headers.get("retry-after-ms", "")):
        wait = float(milliseconds[0]) / 1000
    elif re.fullmatch(number, after):
        wait = float(after)
    elif date := parsedate_tz(after):
        wait = max(0, mktime_tz(date) - time.time())
    elif stated := re.search(rf"(?:retryDelay\W+|retry in )({number})s", body):
        wait = float(stated[1])
    else:
        wait = backoff * 8 if error.status_code == 429 else backoff
    return wait if wait <= LONGEST_WAIT_S else None
