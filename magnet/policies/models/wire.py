"""Chat completions as they are really written and read, across servers."""

import base64
import json
from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel, Field

from magnet.device.formats.pictures import to_jpeg
from magnet.policies.models.protocol import Message, Picture, Reply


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


class Counts(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    prompt_tokens_details: _PromptDetails | None = None
    cost: float | None = None

    @property
    def cached(self) -> int:
        return (self.prompt_tokens_details and self.prompt_tokens_details.cached_tokens) or 0

    @property
    def written(self) -> int:
        """Gemini counts its thinking in the total only."""
        beyond_prompt = (self.total_tokens or 0) - (self.prompt_tokens or 0)
        return max(self.completion_tokens or 0, beyond_prompt)


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: Counts | None = None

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


def keep_images(messages: Sequence[Message], limit: int | None) -> Sequence[Message]:
    """At most `limit` pictures: earlier screens go first, oldest first, and then patches."""
    pictures = [p for message in messages for p in message.parts if isinstance(p, Picture)]
    if limit is None or len(pictures) <= limit:
        return messages
    pictures.sort(key=lambda picture: ("history", "patch", "screen").index(picture.kind))
    dropped = {id(picture) for picture in pictures[: len(pictures) - limit]}
    return [replace(m, parts=tuple(p for p in m.parts if id(p) not in dropped)) for m in messages]


def encode(message: Message) -> dict[str, object]:
    texts = [_valid(part) for part in message.parts if isinstance(part, str)]
    if len(texts) == len(message.parts):
        return {"role": message.role, "content": "\n\n".join(texts)}
    content: list[dict[str, object]] = []
    for part in message.parts:
        if text := part.caption if isinstance(part, Picture) else part:
            content.append({"type": "text", "text": _valid(text) + "\n"})
        if isinstance(part, Picture):
            jpeg = to_jpeg(part.image.convert("RGB"), quality=90)
            url = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
            content.append({"type": "image_url", "image_url": {"url": url}})
    return {"role": message.role, "content": content}


def _valid(text: str) -> str:
    """Half an emoji, which apps do show, cannot be sent as UTF-8."""
    return text.encode(errors="replace").decode()
