"""Turn pictures into what the language model reads, each picture once."""

import hashlib
from collections import OrderedDict
from dataclasses import dataclass
from typing import Any

import torch
from PIL.Image import Image

from magnet.policies.models.local import tiling

ROOM = 256 * 2**20


@dataclass(frozen=True, eq=False)
class Glimpse:
    """The tokens that stand for a picture, and one row of `features` for each image token.

    `grid` is its shape in patches, for the models whose positions depend on that.
    """

    ids: tuple[int, ...]
    features: Any
    grid: Any | None


class VisionCache:
    """The vision tower is frozen and sees each picture alone, so what it gave before still holds.

    Pictures are known by their pixels. The least recently seen go once `room` bytes are full.
    """

    def __init__(self, network: Any, processor: Any, room: int = ROOM) -> None:
        self._network, self._processor, self._room = network, processor, room
        self._seen: OrderedDict[object, Glimpse] = OrderedDict()
        self._held = 0

    def see(self, image: Image) -> Glimpse:
        key = (image.size, image.mode, hashlib.sha256(image.tobytes()).digest())
        if key in self._seen:
            self._seen.move_to_end(key)
            return self._seen[key]
        glimpse = self._seen[key] = self._encode(image)
        self._held += glimpse.features.nbytes
        while self._held > self._room:
            self._held -= self._seen.popitem(last=False)[1].features.nbytes
        return glimpse

    def _encode(self, image: Image) -> Glimpse:
        processor, network = self._processor, self._network
        inputs = processor(
            text=[processor.image_token],
            images=[[image]],
            add_special_tokens=False,
            return_tensors="pt",
            **tiling(processor, [image]),
        )
        ids, grid = tuple(inputs["input_ids"][0].tolist()), inputs.get("image_grid_thw")
        inputs = inputs.to(network.device)
        layout = inputs.get("image_grid_thw", inputs.get("pixel_attention_mask"))
        with torch.no_grad():
            output = network.model.get_image_features(
                inputs["pixel_values"], layout, return_dict=True
            )
        return Glimpse(ids, torch.cat(tuple(output.pooler_output)), grid)
