"""Tune stage 2: LoRA on the diffusion transformer, by flow matching in latent space."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

from magnet.policies.lookahead.painter import WEIGHTS, PicturesCard, QwenPainter, fitted, plain
from magnet.policies.lookahead.training.examples import Example, digest
from magnet.policies.lookahead.tuned import CARD, screenshot
from magnet.policies.training.loop import Schedule, TrainingProgress, Watch, optimise

_LAYERS = (
    *("to_q", "to_k", "to_v", "to_out.0", "img_mlp.net.2", "img_mod.1"),
    *("add_q_proj", "add_k_proj", "add_v_proj", "to_add_out", "txt_mlp.net.2", "txt_mod.1"),
)


class PainterInTraining:
    """A pipeline with an adapter that is being trained."""

    def __init__(self, card: PicturesCard, rank: int, seed: int) -> None:
        import torch
        from diffusers.training_utils import cast_training_params
        from peft import LoraConfig

        self.painter, self._rank = QwenPainter.load(card), rank
        self.network = self.painter.pipeline.transformer.requires_grad_(False)
        torch.manual_seed(seed)
        self.network.add_adapter(LoraConfig(r=rank, lora_alpha=rank, target_modules=list(_LAYERS)))
        cast_training_params(self.network, torch.float32)

    def loss(self, example: Example, random: Random) -> Any:
        """The squared error of the predicted velocity, at one level of noise."""
        import torch

        with torch.no_grad():
            given, wanted, shape, words, mask = self._encoded(example)
        chance = torch.Generator().manual_seed(random.getrandbits(32))
        noise = torch.randn(wanted.shape, generator=chance).to(wanted)
        level = self._level(random, wanted.shape[1])
        velocity = self.network(
            hidden_states=torch.cat([(1 - level) * wanted + level * noise, given], dim=1),
            timestep=wanted.new_tensor([level]),
            encoder_hidden_states=words,
            encoder_hidden_states_mask=mask,
            img_shapes=[[shape, shape]],
            return_dict=False,
        )[0][:, : wanted.shape[1]]
        return torch.nn.functional.mse_loss(velocity.float(), (noise - wanted).float())

    def imitate(
        self, examples: Sequence[Example], schedule: Schedule, folder: Path, watch: Watch
    ) -> list[TrainingProgress]:
        from peft import get_peft_model_state_dict

        def loss(numbers: Sequence[int], random: Random) -> Mapping[str, Any]:
            return {"loss": sum(self.loss(examples[n], random) for n in numbers) / len(numbers)}

        card = self.painter.card
        identity = {"base": card.base, "pixels": card.pixels, "rank": self._rank}
        if self.network.device.type != "cpu":
            self.network.enable_gradient_checkpointing()
        identity["data"] = digest(examples)
        history = optimise(self.network, loss, len(examples), schedule, folder, identity, watch)
        (folder / CARD).write_text(card.model_dump_json(), "utf-8")
        adapter = get_peft_model_state_dict(self.network)
        self.painter.pipeline.save_lora_weights(folder, adapter, weight_name=WEIGHTS)
        return history

    def _encoded(self, example: Example) -> tuple[Any, Any, tuple[int, int, int], Any, Any]:
        """Both screens' latents, their shape, and the prompt, as the pipeline makes them."""
        from diffusers.pipelines.qwenimage.pipeline_qwenimage_edit_plus import CONDITION_IMAGE_SIZE

        pipeline = self.painter.pipeline
        before, after = screenshot(example.before), screenshot(example.after)
        glance = pipeline.image_processor.resize(
            before, *fitted(before, CONDITION_IMAGE_SIZE)[::-1]
        )
        words, mask = pipeline.encode_prompt(plain(example.description), [glance])
        width, height = fitted(before, self.painter.card.pixels)
        images = [
            pipeline.image_processor.preprocess(image, height, width).unsqueeze(2)
            for image in (before, after)
        ]
        channels = self.network.config.in_channels // 4
        _, latents = pipeline.prepare_latents(
            images, 1, channels, height, width, words.dtype, words.device, None
        )
        patch = 2 * pipeline.vae_scale_factor
        given, wanted = latents.chunk(2, dim=1)
        return given, wanted, (1, height // patch, width // patch), words, mask

    def _level(self, random: Random, patches: int) -> float:
        """Shifted towards more noise for larger pictures, as the sampler's steps are."""
        from diffusers.pipelines.qwenimage.pipeline_qwenimage_edit_plus import calculate_shift

        config = self.painter.pipeline.scheduler.config
        lengths = config.base_image_seq_len, config.max_image_seq_len
        shift = math.exp(calculate_shift(patches, *lengths, config.base_shift, config.max_shift))
        even = random.random()
        return shift * even / (1 + (shift - 1) * even)
