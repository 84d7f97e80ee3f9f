"""Keep every prompt and raw reply in the episode's folder: calls.jsonl, and its pictures.

A call's `purpose` is `step`, `look-ahead`, `rewording` or `learning`. Pictures are JPEG files in
`calls/`, each stored once. The calls of a `tuned:` world model are not kept.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Literal

from pydantic import ValidationError

from magnet.device import InputError, Step
from magnet.device.action import SECRET
from magnet.device.formats.files import replace_file
from magnet.device.formats.pictures import to_jpeg
from magnet.memory.record import Record
from magnet.policies.protocol import Decision, Expecting, Policy, Situation
from magnet.runner.episode.events import LOG, cause_of
from magnet.runner.episode.verdicts import without_secrets

if TYPE_CHECKING:
    from magnet.policies.models import Message, Model, Picture, Profile, Reply, Usage

CALLS, PICTURES = "calls.jsonl", "calls"

Purpose = Literal["step", "look-ahead", "rewording", "learning"]


class PromptPart(Record):
    """Text, or a picture's path in the episode's folder."""

    text: str | None = None
    image: str | None = None


class Turn(Record):
    role: Literal["system", "user", "assistant"]
    content: tuple[PromptPart, ...]


class ModelCall(Record):
    """`step` counts the episode's steps from 0. A call that failed has an `error` and no reply."""

    step: int | None = None
    purpose: Purpose
    model: str
    messages: tuple[Turn, ...]
    reply: str | None = None
    truncated: bool = False
    error: str | None = None
    tokens: int = 0
    seconds: float = 0


class CallLog:
    """Where the calls of one phone's models go. Outside `kept_in` they go nowhere."""

    def __init__(self, is_on: bool = True) -> None:
        self._is_on = is_on
        self._folder: Path | None = None
        self._secrets: set[str] = set()

    @contextmanager
    def kept_in(self, folder: Path) -> Iterator[None]:
        self._folder = folder if self._is_on else None
        try:
            yield
        finally:
            self._folder = None

    def follow(self, goal: str, steps: Iterable[Step]) -> None:
        """The calls that come hide the secrets that these name."""
        typed = (one.action.secret for one in steps if one.action.secret)
        self._secrets.update(SECRET.findall(goal), typed)

    def complete(self, model: Model, purpose: Purpose, messages: Sequence[Message]) -> Reply:
        if (folder := self._folder) is None:
            return model.complete(messages)
        turns = tuple(turn_of(message, folder / PICTURES, self._hide) for message in messages)
        step = None if purpose == "learning" else _steps_so_far(folder)
        began, before = monotonic(), model.usage

        def keep(**result: object) -> None:
            call = ModelCall(step=step, purpose=purpose, model=model.name, messages=turns)
            effort = {
                "tokens": (model.usage - before).tokens,
                "seconds": round(monotonic() - began, 3),
            }
            line = call.model_copy(update=result | effort).model_dump_json(exclude_defaults=True)
            _append(folder / CALLS, line)

        try:
            reply = model.complete(messages)
        except Exception as error:
            keep(error=self._hide(cause_of(error)))
            raise
        keep(reply=self._hide(reply.text), truncated=reply.truncated)
        return reply

    def _hide(self, text: str) -> str:
        """Half an emoji, which apps do show, cannot be written as UTF-8."""
        text = text.encode(errors="replace").decode()
        return without_secrets(text, self._secrets) if self._secrets else text


@dataclass(frozen=True)
class Transcribed:
    """A `Model` whose calls are kept."""

    model: Model
    transcript: CallLog
    purpose: Purpose

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def profile(self) -> Profile:
        return self.model.profile

    @property
    def priced(self) -> bool:
        return self.model.priced

    @property
    def usage(self) -> Usage:
        return self.model.usage

    def complete(self, messages: Sequence[Message]) -> Reply:
        return self.transcript.complete(self.model, self.purpose, messages)


@dataclass(frozen=True)
class Followed:
    """A `Policy` whose calls are kept without its episode's secrets."""

    policy: Policy
    transcript: CallLog

    def decide(self, situation: Situation) -> Decision:
        self.transcript.follow(situation.goal, situation.history)
        return self.policy.decide(situation)

    def awaits(self, situation: Situation) -> bool:
        return isinstance(self.policy, Expecting) and self.policy.awaits(situation)


def turn_of(message: Message, pictures: Path, hide: Callable[[str], str] = str) -> Turn:
    """Its pictures are saved in the folder `pictures`, and their captions become text."""
    parts = []
    for part in message.parts:
        if text := part if isinstance(part, str) else part.caption:
            parts.append(PromptPart(text=hide(text)))
        if not isinstance(part, str):
            parts.append(PromptPart(image=f"{pictures.name}/{_saved(part, pictures)}"))
    return Turn(role=message.role, content=tuple(parts))


def read_calls(folder: Path) -> list[ModelCall]:
    path = folder / CALLS
    *lines, _torn = path.read_bytes().split(b"\n") if path.is_file() else [b""]
    try:
        return [ModelCall.model_validate_json(line) for line in lines]
    except ValidationError:
        raise InputError(f"{path} is damaged, or from another version of magnet.") from None


def _steps_so_far(folder: Path) -> int:
    """Only the log counts them across a task's goals, and with those that the user took."""
    return (folder / LOG).read_bytes().count(b'\n{"event":"stepped"')


def _saved(picture: Picture, folder: Path) -> str:
    """Named by its pixels, so that one which is sent again is stored once."""
    image = picture.image.convert("RGB")
    name = f"{sha256(repr(image.size).encode() + image.tobytes()).hexdigest()[:16]}.jpg"
    if not (folder / name).exists():
        folder.mkdir(exist_ok=True)
        replace_file(folder / name, to_jpeg(image, quality=90))
    return name


def _append(path: Path, line: str) -> None:
    """Over what is left of a line that a killed process was writing."""
    with path.open("a+b") as file:
        if file.tell() and file.seek(-1, 2) >= 0 and file.read(1) != b"\n":
            file.seek(0)
            file.truncate(file.read().rfind(b"\n") + 1)
        file.write(f"{line}\n".encode())
