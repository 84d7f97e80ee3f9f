"""What every model offers, wherever it runs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

from magnet.device.errors import Fault

if TYPE_CHECKING:
    from PIL.Image import Image

    from magnet.policies.models.profiles import Profile

Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]


class ModelError(Fault):
    """The model could not be reached, or refused the request."""


@dataclass(frozen=True)
class Picture:
    """An image at the size at which it is sent, after its caption.

    A server that takes few images loses those of kind `history` first, then `patch`.
    """

    image: Image
    kind: Literal["screen", "history", "patch"] = "screen"
    caption: str = ""


@dataclass(frozen=True)
class Message:
    """The first `stable` parts will be the same in the next calls, so a provider may cache them.

    A system message is always taken to be stable.
    """

    role: Literal["system", "user", "assistant"]
    parts: tuple[str | Picture, ...]
    stable: int = 0


@dataclass(frozen=True)
class Reply:
    """`truncated`: the model was stopped by the token cap."""

    text: str
    truncated: bool = False


@dataclass(frozen=True)
class Usage:
    """What has been spent, failed calls included. `cost` is in US dollars.

    `estimated_calls` came without token counts, so theirs are estimates. `unpriced_calls` went to
    a model whose price is unknown, and are missing from `cost`. `prompt_tokens` include those
    read from the provider's cache (`cached_tokens`) and those written to it.
    """

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0
    cost: float = 0.0
    estimated_calls: int = 0
    unpriced_calls: int = 0
    cache_write_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def __add__(self, other: Usage) -> Usage:
        return Usage(**{name: mine + vars(other)[name] for name, mine in vars(self).items()})

    def __sub__(self, other: Usage) -> Usage:
        return Usage(**{name: mine - vars(other)[name] for name, mine in vars(self).items()})


@dataclass(frozen=True)
class ModelOptions:
    """`price` is US dollars for a million prompt tokens, then for a million completion tokens.

    `max_tokens` caps one reply, reasoning included. For that, `temperature`, `seed` and
    `reasoning_effort`, None takes a default that suits the provider.
    """

    timeout: float = 600.0
    max_tokens: int | None = None
    price: tuple[float, float] | None = None
    temperature: float | None = None
    seed: int | None = None
    reasoning_effort: Effort | None = None


class Model(Protocol):
    @property
    def name(self) -> str:
        """PROVIDER:NAME."""

    @property
    def profile(self) -> Profile:
        """How this model wants its images, and how it writes actions and points."""

    @property
    def priced(self) -> bool:
        """Whether `usage.cost` can be known, which a cap on cost needs."""

    @property
    def usage(self) -> Usage:
        """Everything since the model was opened."""

    def complete(self, messages: Sequence[Message]) -> Reply:
        """One reply, which may be empty. Raises `ModelError`."""


def total_usage(*models: Model | None) -> Usage:
    """The sum over models, where one that is both planner and actor counts once."""
    return sum({id(model): model.usage for model in models if model}.values(), Usage())
