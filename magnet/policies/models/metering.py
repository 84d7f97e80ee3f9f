"""Count the tokens of a call and price them.

Tokens are the server's counts, or else an estimate. Cost is the user's own price, which has one
rate for all prompt tokens; or else what the server billed; or else the list price in genai-prices,
which has separate rates for a cache's reads and writes.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import genai_prices

from magnet.policies.models.protocol import Message, Picture, Usage

_BYTES_A_TOKEN = 4
_PIXELS_A_TOKEN = 28 * 28


def text_tokens(text: str) -> int:
    """An estimate, for servers that give no counts."""
    return math.ceil(len(text.encode(errors="replace")) / _BYTES_A_TOKEN)


def prompt_tokens(messages: Sequence[Message], most_for_an_image: float = math.inf) -> int:
    """An estimate, for servers that give no counts."""
    total = 0.0
    for part in (part for message in messages for part in message.parts):
        if isinstance(part, Picture):
            total += min(math.prod(part.image.size) / _PIXELS_A_TOKEN, most_for_an_image)
        total += text_tokens(part.caption if isinstance(part, Picture) else part)
    return math.ceil(total)


@dataclass(frozen=True)
class Tariff:
    """The user's own `price` for a million tokens, or else the provider's list price."""

    model: str
    catalogue: str | None
    price: tuple[float, float] | None

    def cost(self, counts: Usage) -> float | None:
        """In US dollars, or None where no price is known."""
        prompt, completion = counts.prompt_tokens, counts.completion_tokens
        if self.price:
            return (prompt * self.price[0] + completion * self.price[1]) / 1e6
        if self.catalogue is None:
            return None
        read = min(counts.cached_tokens, prompt)
        usage = genai_prices.Usage(
            input_tokens=prompt,
            output_tokens=completion,
            cache_read_tokens=read,
            cache_write_tokens=min(counts.cache_write_tokens, prompt - read),
        )
        try:
            priced = genai_prices.calc_price(usage, self.model, provider_id=self.catalogue)
        except LookupError:
            return None
        return float(priced.total_price)
