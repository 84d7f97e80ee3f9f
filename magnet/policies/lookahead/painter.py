"""Stage 2: draw the next screen with Qwen-Image-Edit. torch and diffusers are imported on use."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import PositiveInt

from magnet.memory.record import Record
from magnet.policies.lookahead.tuned import CARD, PICTURES, read_card
from magnet.policies.models import ModelError
from magnet.policies.models.local import without_video
from magnet.policies.training.loop import require_training

if TYPE_CHECKING:
    from PIL.Image import Image

WEIGHTS = "pytorch_lora_weights.safetensors"
_GUIDANCE = 4.0
_GRID = 32


class PicturesCard(Record):
    """The pipeline, how many pixels it draws, and in how many steps."""

    base: str
    pixels: PositiveInt = 1024 * 1024
    steps: PositiveInt = 40


class QwenPainter:
    def __init__(self, pipeline: Any, card: PicturesCard) -> None:
        self.pipeline, self.card = pipeline, card

    @classmethod
    def open(cls, name: str) -> Self:
        """A pipeline on the hub or in a folder, or the folder of a training."""
        folder = Path(name).expanduser()
        home = next((one for one in (folder / PICTURES, folder) if (one / WEIGHTS).is_file()), None)
        if home and (home / CARD).is_file():
            return cls.load(read_card(home, PicturesCard), home)
        return cls.load(PicturesCard(base=str(folder) if folder.is_dir() else name))

    @classmethod
    def load(cls, card: PicturesCard, adapter: Path | None = None) -> Self:
        require_training("diffusers", "peft")
        import torch
        from diffusers import QwenImageEditPlusPipeline
        from transformers import Qwen2VLProcessor

        accelerator = torch.accelerator.current_accelerator(check_available=True)
        try:
            reader = without_video(Qwen2VLProcessor)
            pipeline = QwenImageEditPlusPipeline.from_pretrained(
                card.base,
                processor=reader.from_pretrained(card.base, subfolder="processor"),
                dtype=torch.bfloat16 if accelerator else torch.float32,
                use_safetensors=True,
            ).to(accelerator or "cpu")
            if adapter:
                pipeline.load_lora_weights(adapter, weight_name=WEIGHTS)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise ModelError(
                f"Cannot load {card.base}: {' '.join(str(error).split())[:400]} Name a "
                "Qwen-Image-Edit pipeline with safetensors weights, on the hub or in a folder."
            ) from error
        pipeline.set_progress_bar_config(disable=True)
        return cls(pipeline, card)

    def paint(self, screenshot: Image, description: str) -> Image:
        import torch

        width, height = fitted(screenshot, self.card.pixels)
        try:
            with _conditioned_at(self.card.pixels):
                drawn: Image = self.pipeline(
                    image=screenshot,
                    prompt=plain(description),
                    negative_prompt=" ",
                    true_cfg_scale=_GUIDANCE,
                    width=width,
                    height=height,
                    num_inference_steps=self.card.steps,
                    generator=torch.Generator().manual_seed(0),
                ).images[0]
        except (RuntimeError, ValueError) as error:
            raise ModelError(f"{self.card.base} failed: {error}") from error
        return drawn


def fitted(image: Image, pixels: int) -> tuple[int, int]:
    """The size at which the pipeline takes a picture of this shape."""
    width, height = ((pixels * a / b) ** 0.5 for a, b in (image.size, image.size[::-1]))
    return round(width / _GRID) * _GRID, round(height / _GRID) * _GRID


def plain(description: str) -> str:
    """Text from a screen must not become a control token."""
    return description.replace("<|", "< |")


@contextmanager
def _conditioned_at(pixels: int) -> Iterator[None]:
    """The pipeline has no argument for the size at which it encodes the screenshot."""
    from diffusers.pipelines.qwenimage import pipeline_qwenimage_edit_plus as module

    usual, module.VAE_IMAGE_SIZE = module.VAE_IMAGE_SIZE, pixels
    try:
        yield
    finally:
        module.VAE_IMAGE_SIZE = usual
