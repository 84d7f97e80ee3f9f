"""Run a language model's own layers, leaving earlier screens behind after the first few.

No attention mask is needed: rows are padded on the right, where causal attention hides the
padding, and a new token may see all that its layer has cached.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import DynamicCache

from magnet.device import InputError
from magnet.policies.simpagent.vision_cache import Glimpse

FAMILIES = ("qwen2_vl", "qwen2_5_vl", "idefics3", "smolvlm")


@dataclass(frozen=True)
class Prompt:
    """`kept` is false for each token of an earlier screen, with its caption and delimiters."""

    ids: tuple[int, ...]
    kept: tuple[bool, ...]
    glimpses: tuple[Glimpse, ...]

    def followed_by(self, ids: Sequence[int]) -> Prompt:
        return Prompt((*self.ids, *ids), self.kept + (True,) * len(ids), self.glimpses)


@dataclass(frozen=True, eq=False)
class Stream:
    """A batch between two layers, of which `depth` lie behind it.

    `positions` is (rows, tokens), after an axis of three for Qwen's time, height and width.
    `kept` is on the CPU, and as long as each row is without its padding.
    """

    hidden: Any
    positions: Any
    kept: tuple[Any, ...]
    depth: int = 0

    def without_history(self) -> Stream:
        """The survivors keep their positions."""
        places = [row.nonzero()[:, 0] for row in self.kept]
        index = pad_sequence(places, batch_first=True).to(self.hidden.device)
        rows = torch.arange(len(places), device=index.device)[:, None]
        kept = tuple(row[row] for row in self.kept)
        return Stream(self.hidden[rows, index], self.positions[..., rows, index], kept, self.depth)


class Decoder:
    """With `drop_after` None, this is the stock model."""

    def __init__(self, network: Any, drop_after: int | None) -> None:
        if network.config.model_type not in FAMILIES:
            raise InputError(
                "SimpAgent works on Qwen2-VL, Qwen2.5-VL and SmolVLM, "
                f"and this model is a {network.config.model_type}."
            )
        self._network, self._text = network, network.get_decoder()
        self.layers = len(self._text.layers)
        if getattr(self._text, "has_sliding_layers", False):
            raise InputError("SimpAgent needs full attention, and this model has sliding windows.")
        if (drop_after or 0) > self.layers:
            raise InputError(
                f"Cannot drop history after {drop_after} layers of a model with {self.layers}."
            )
        self.drop_after = drop_after
        network.set_attn_implementation("sdpa")  # which is causal without a mask

    def shallow(self, prompts: Sequence[Prompt], cache: Any = None) -> Stream:
        """Through the layers that see everything. Both branches go on from here."""
        depth = self.layers if self.drop_after is None else self.drop_after
        return self._advance(self._embed(prompts), depth, cache)

    def compress(self, stream: Stream) -> Stream:
        return stream if self.drop_after is None else stream.without_history()

    def logits(self, stream: Stream, last: Sequence[int] | None = None, cache: Any = None) -> Any:
        """Through the other layers, for the `last` so many tokens of each row, or for all.

        The rows follow one another along the first axis.
        """
        hidden = self._advance(stream, self.layers, cache).hidden
        ends = [len(row) for row in stream.kept]
        spans = zip(hidden, last or ends, ends, strict=True)
        wanted = torch.cat([row[end - count : end] for row, count, end in spans])
        return self._network.lm_head(self._text.norm(wanted)).float()

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def decode(self, prompt: Prompt) -> Iterator[Any]:
        """The logits of each token in turn, greedily and without end.

        History is dropped once, from the prompt, so the shallow layers keep the longer caches.
        """
        cache = DynamicCache(config=self._text.config)
        stream = self.compress(self.shallow([prompt], cache))
        positions = stream.positions[..., -1:]  # A prompt ends with text, which counts up by one.
        alone = (torch.ones(1, dtype=torch.bool),)
        while True:
            logits = self.logits(stream, [1], cache)
            yield logits[0]
            positions = positions + 1
            stream = Stream(self._text.embed_tokens(logits.argmax(-1)[None]), positions, alone)

    def _advance(self, stream: Stream, depth: int, cache: Any) -> Stream:
        hidden = stream.hidden
        rotation = self._text.rotary_emb(hidden, stream.positions)
        for layer in self._text.layers[stream.depth : depth]:
            hidden = layer(hidden, position_embeddings=rotation, cache=cache)
        return replace(stream, hidden=hidden, depth=depth)

    def _embed(self, prompts: Sequence[Prompt]) -> Stream:
        device, rows, positions = self._network.device, [], []
        for prompt in prompts:
            ids = torch.tensor(prompt.ids)
            pictured = ids == self._network.config.image_token_id
            row = self._text.embed_tokens(ids.to(device))
            if prompt.glimpses:
                features = torch.cat([glimpse.features for glimpse in prompt.glimpses])
                row = row.index_copy(0, pictured.nonzero()[:, 0].to(device), features.to(row.dtype))
            rows.append(row)
            positions.append(self._positions(ids, pictured, prompt.glimpses))
        return Stream(
            pad_sequence(rows, batch_first=True),
            pad_sequence(positions, batch_first=True).movedim((0, 1), (-2, -1)).to(device),
            tuple(torch.tensor(prompt.kept) for prompt in prompts),
        )

    def _positions(self, ids: Any, pictured: Any, glimpses: Sequence[Glimpse]) -> Any:
        """One for each token, or three."""
        model = self._network.model
        if not hasattr(model, "get_rope_index"):
            return torch.arange(len(ids))
        grids = torch.cat([glimpse.grid for glimpse in glimpses]) if glimpses else None
        return model.get_rope_index(ids[None], pictured[None].int(), grids)[0][:, 0].T
