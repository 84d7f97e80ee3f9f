"""Anthropic's Messages API, which unlike its OpenAI-compatible layer caches prompts.

If a gateway at that address serves only chat completions, those are used, without caching.
"""

from collections.abc import Sequence
from typing import Any

import anthropic
from pydantic import BaseModel

from magnet.policies.models import wire
from magnet.policies.models.failures import fetch
from magnet.policies.models.parameters import Parameters
from magnet.policies.models.protocol import Message, Reply, Usage


class _Block(BaseModel):
    type: str
    text: str = ""


class _Counts(BaseModel):
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None

    def usage(self) -> Usage:
        """`input_tokens` are only those that follow the cached prefix."""
        read, kept = self.cache_read_input_tokens or 0, self.cache_creation_input_tokens or 0
        prompt = (self.input_tokens or 0) + read + kept
        return Usage(1, prompt, self.output_tokens or 0, read, cache_write_tokens=kept)


class _Response(BaseModel):
    content: list[_Block]
    stop_reason: str | None = None
    usage: _Counts | None = None


class AnthropicApi:
    def __init__(self, model: str, url: str, key: str, timeout: float, chosen: Parameters) -> None:
        self._model, self._chosen = model, chosen
        self._client = anthropic.Anthropic(
            base_url=url.removesuffix("/v1"),
            api_key=key or "none",
            max_retries=0,
            timeout=anthropic.Timeout(timeout, connect=min(10, timeout)),
        )

    @property
    def parameters(self) -> dict[str, object]:
        """Without the cap, which this API cannot do without."""
        return self._chosen.body("adaptive", max_tokens=None, seed=None)

    def send(self, messages: Sequence[Message]) -> wire.Answer:
        system = [block for m in messages if m.role == "system" for block in _blocks(m)]
        turns: Any = [
            {"role": m.role, "content": content}
            for m in messages
            if m.role != "system" and (content := _blocks(m))
        ]
        response = fetch(
            anthropic,
            lambda: self._client.messages.with_raw_response.create(
                model=self._model,
                max_tokens=self._chosen.cap,
                messages=turns,
                extra_body=self.parameters | ({"system": system} if system else {}),
            ),
            _Response,
        )
        text = "".join(block.text for block in response.content if block.type == "text")
        cut = response.stop_reason in ("max_tokens", "model_context_window_exceeded")
        counts = (response.usage or _Counts()).usage()
        return wire.Answer(Reply(text, cut), counts, declined=response.stop_reason == "refusal")


def _blocks(message: Message) -> list[wire.Block]:
    def image(data: str) -> wire.Block:
        source = {"type": "base64", "media_type": "image/jpeg", "data": data}
        return {"type": "image", "source": source}

    return wire.blocks(message, image, wire.CLAUDE_CACHE_MARK)
