"""What the two HTTP APIs share: a prompt as blocks, and a reply with its counts.

Claude, and GPT from 5.6 on, cache only up to a mark. Marks follow the instructions and the
episode's fixed context, so the first step writes that prefix and later steps read it.
"""

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from magnet.device.formats.pictures import to_jpeg
from magnet.policies.models.protocol import Message, Picture, Reply, Usage

Block = dict[str, object]

CLAUDE_CACHE_MARK = {"cache_control": {"type": "ephemeral"}}
GPT_CACHE_MARK = {"prompt_cache_breakpoint": {"mode": "explicit"}}


@dataclass(frozen=True)
class Answer:
    """`counts` are the server's own, or zero, and `billed` is the cost that it states."""

    reply: Reply
    counts: Usage
    billed: float | None = None
    declined: bool = False


class Api(Protocol):
    @property
    def parameters(self) -> dict[str, object]:
        """What is sent beside the messages. The caller takes out what the server refuses."""

    def send(self, messages: Sequence[Message]) -> Answer:
        """One request. Raises `Failure`."""


def keep_images(messages: Sequence[Message], limit: int | None) -> Sequence[Message]:
    """At most `limit` pictures: earlier screens go first, oldest first, and then patches."""
    pictures = [p for message in messages for p in message.parts if isinstance(p, Picture)]
    if limit is None or len(pictures) <= limit:
        return messages
    pictures.sort(key=lambda picture: ("history", "patch", "screen").index(picture.kind))
    dropped = {id(picture) for picture in pictures[: len(pictures) - limit]}
    return [replace(m, parts=tuple(p for p in m.parts if id(p) not in dropped)) for m in messages]


def blocks(
    message: Message, image: Callable[[str], Block], cache_mark: Mapping[str, object]
) -> list[Block]:
    """`image` wraps a JPEG in base64. `cache_mark` is added to the last block that is stable."""
    stable = len(message.parts) if message.role == "system" else message.stable
    content: list[Block] = []
    for number, part in enumerate(message.parts, 1):
        text = part.caption if isinstance(part, Picture) else part
        if text.strip():
            content.append({"type": "text", "text": sendable(text) + "\n"})
        if isinstance(part, Picture):
            jpeg = to_jpeg(part.image.convert("RGB"), quality=90)
            content.append(image(base64.b64encode(jpeg).decode()))
        if number == stable and content:
            content[-1].update(cache_mark)
    return content


def sendable(text: str) -> str:
    """Half an emoji, which apps do show, cannot be sent as UTF-8."""
    return text.encode(errors="replace").decode()
