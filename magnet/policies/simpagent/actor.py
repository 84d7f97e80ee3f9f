"""SimpAgent as a model, which any part of magnet can ask."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

from magnet.policies.models import Message, ModelOptions, Picture, Profile
from magnet.policies.models.local import LocalModel, load_network
from magnet.policies.simpagent.recipe import CARD, Recipe

if TYPE_CHECKING:
    from magnet.policies.simpagent.decoder import Prompt


class SimpAgent(LocalModel):
    """Pictures of kind `history` pass through `drop_after` layers, and none is encoded twice."""

    def __init__(
        self,
        name: str,
        network: Any,
        processor: Any,
        profile: Profile,
        options: ModelOptions,
        drop_after: int | None,
    ) -> None:
        from magnet.policies.simpagent.decoder import Decoder
        from magnet.policies.simpagent.vision_cache import VisionCache

        super().__init__(name, network, processor, profile, options)
        self.decoder, self.sight = Decoder(network, drop_after), VisionCache(network, processor)

    def encode(self, messages: Sequence[Message]) -> Prompt:
        """The very tokens that the processor would give, without its work on known pictures."""
        from magnet.policies.simpagent.decoder import Prompt

        text, config = self.chat(messages), self.network.config
        tokens = self.processor.tokenizer(text, return_offsets_mapping=True)
        opening, closing = (
            getattr(config, f"vision_{edge}_token_id", None) for edge in ("start", "end")
        )
        pictures = iter(p for m in messages for p in m.parts if isinstance(p, Picture))
        runs: list[tuple[Sequence[int], int]] = []  # tokens, and where their text ends
        kept: list[bool] = []
        glimpses = []
        for token, (start, end) in zip(tokens["input_ids"], tokens["offset_mapping"], strict=True):
            if token != config.image_token_id:
                runs.append(([token], end))
                kept.append(kept[-1] if token == closing else True)
                continue
            picture = next(pictures)
            glimpses.append(self.sight.see(picture.image))
            if picture.kind == "history":
                captioned = text.rfind(picture.caption, 0, start)
                for back in reversed(range(len(runs))):
                    ids, until = runs[back]
                    if not (0 <= captioned < until or ids == [opening]):
                        break
                    kept[back] = False
            runs.append((glimpses[-1].ids, end))
            kept.append(picture.kind != "history")
        return Prompt(
            tuple(token for ids, _ in runs for token in ids),
            tuple(keep for (ids, _), keep in zip(runs, kept, strict=True) for _ in ids),
            tuple(glimpses),
        )

    def encode_reply(self, reply: str) -> list[int]:
        """The tokens that `generate` has to give for this reply, up to the one that ends it."""
        turns = [
            {"role": role, "content": [{"type": "text", "text": text}]}
            for role, text in (("user", "?"), ("assistant", reply))
        ]
        asked = self.processor.apply_chat_template(turns[:1], add_generation_prompt=True)
        tail = self.processor.apply_chat_template(turns)[len(asked) :]
        ids = [*self.processor.tokenizer.encode(tail, add_special_tokens=False), *self.ends]
        return ids[: next(n for n, token in enumerate(ids, 1) if token in self.ends)]

    def length(self, inputs: Prompt) -> int:
        return len(inputs.ids)

    def generate(self, inputs: Prompt) -> list[int]:
        tokens, deadline = [], monotonic() + self.timeout
        for logits in self.decoder.decode(inputs):
            tokens.append(int(logits.argmax()))
            if tokens[-1] in self.ends or len(tokens) >= self.max_tokens or monotonic() > deadline:
                break
        return tokens


def open_simpagent(prefix: str, name: str, stock: Profile, options: ModelOptions) -> SimpAgent:
    """A trained adapter as it was trained, or any other model in its `stock` dialect."""
    folder = Path(name).expanduser()
    if (folder / CARD).exists():
        recipe = Recipe.load(folder)
        profile = recipe.profile
    else:
        recipe = Recipe()
        profile = stock.model_copy(update={"screenshots": stock.screenshots or recipe.screenshots})
    return SimpAgent(f"{prefix}:{name}", *load_network(name), profile, options, recipe.drop_after)
