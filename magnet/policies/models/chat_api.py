"""Chat completions as they are really written and read, across servers."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

import openai
from pydantic import BaseModel, Field

from magnet.policies.models import wire
from magnet.policies.models.failures import fetch
from magnet.policies.models.names import is_at_least
from magnet.policies.models.parameters import Parameters
from magnet.policies.models.protocol import Message, Reply, Usage
from magnet.policies.models.providers import PROVIDERS, Provider


class _Function(BaseModel):
    name: str
    arguments: str | dict[str, object] = "{}"


class _ToolCall(BaseModel):
    function: _Function


class _Part(BaseModel):
    text: str = ""


class _Answer(BaseModel):
    content: str | list[_Part] | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None
    tool_calls: list[_ToolCall] | None = None


class _Choice(BaseModel):
    message: _Answer
    finish_reason: str | None = None


class _PromptDetails(BaseModel):
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None


class _Counts(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    prompt_tokens_details: _PromptDetails | None = None
    cache_creation_input_tokens: int | None = None
    cost: float | None = None

    def usage(self) -> Usage:
        """Gemini counts its thinking in the total only."""
        prompt, details = self.prompt_tokens or 0, self.prompt_tokens_details or _PromptDetails()
        written = max(self.completion_tokens or 0, (self.total_tokens or 0) - prompt)
        kept = details.cache_write_tokens or self.cache_creation_input_tokens or 0
        return Usage(1, prompt, written, details.cached_tokens or 0, cache_write_tokens=kept)


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Counts | None = None

    def reply(self) -> Reply:
        """The text, with any tool call that the server took out of it or left in the reasoning."""
        answer = self.choices[0].message
        text = answer.content or ""
        if not isinstance(text, str):
            text = "".join(part.text for part in text)
        for function in (call.function for call in answer.tool_calls or ()):
            name, arguments = json.dumps(function.name), function.arguments
            written = arguments if isinstance(arguments, str) else json.dumps(arguments)
            text += f'\n<tool_call>{{"name": {name}, "arguments": {written}}}</tool_call>'
        reasoning = (answer.reasoning or answer.reasoning_content or "").strip()
        if not text.strip() and reasoning.endswith(("</tool_call>", "</answer>")):
            text = reasoning[max(reasoning.rfind("<tool_call>"), reasoning.rfind("<answer>"), 0) :]
        return Reply(text, truncated=self.choices[0].finish_reason == "length")


class ChatApi:
    def __init__(
        self, model: str, url: str, key: str, timeout: float, chosen: Parameters, provider: Provider
    ) -> None:
        self._model, self._chosen, self._provider = model, chosen, provider
        self._client = openai.OpenAI(
            base_url=url,
            api_key=key or "none",
            max_retries=0,
            timeout=openai.Timeout(timeout, connect=min(10, timeout)),
        )
        self._headers = {} if provider is PROVIDERS["openai"] else _without_openai_settings(key)

    @property
    def parameters(self) -> dict[str, object]:
        caching: dict[str, object] = {}
        if "gpt" in self._provider.cache_marks and is_at_least(self._model, "gpt", "5.6"):
            # Left to itself, it writes each whole prompt to the cache, at a surcharge, and no
            # later prompt matches.
            caching = {"prompt_cache_options": {"mode": "explicit"}, "prompt_cache_key": "magnet"}
        return self._chosen.body(self._provider.reasoning, **caching)

    def send(self, messages: Sequence[Message]) -> wire.Answer:
        parameters = self.parameters
        mark: Mapping[str, object] = {}
        if "prompt_cache_options" in parameters:
            mark = wire.GPT_CACHE_MARK
        elif "claude" in self._provider.cache_marks and "claude" in self._model.lower():
            mark = wire.CLAUDE_CACHE_MARK
        turns: Any = [{"role": m.role, "content": _content(m, mark)} for m in messages]
        completion = fetch(
            openai,
            lambda: self._client.chat.completions.with_raw_response.create(
                model=self._model,
                messages=turns,
                extra_body=parameters,
                extra_headers=self._headers,
            ),
            _Completion,
        )
        counts = completion.usage or _Counts()
        return wire.Answer(completion.reply(), counts.usage(), counts.cost)


def _content(message: Message, mark: Mapping[str, object]) -> str | list[wire.Block]:
    """A string where that will do, as some servers take a list only with images."""
    texts = [wire.sendable(part) for part in message.parts if isinstance(part, str)]
    is_marked = mark and (message.stable or message.role == "system")
    if len(texts) == len(message.parts) and not is_marked:
        return "\n\n".join(texts)
    return wire.blocks(message, _image, mark)


def _image(data: str) -> wire.Block:
    return {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{data}"}}


def _without_openai_settings(key: str) -> dict[str, str | openai.Omit]:
    """The client adds headers from OPENAI_ variables, which are no other provider's business."""
    custom = re.findall(r"^\s*([^:\s]+)\s*:", os.environ.get("OPENAI_CUSTOM_HEADERS", ""), re.M)
    omitted = dict.fromkeys(["OpenAI-Organization", "OpenAI-Project", *custom], openai.omit)
    return {**omitted, "Authorization": f"Bearer {key or 'none'}"}
