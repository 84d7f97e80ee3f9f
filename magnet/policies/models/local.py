"""A vision model in this process, on torch and transformers. Both are imported on loading."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from magnet.device.errors import InputError
from magnet.policies.models.profiles import Profile
from magnet.policies.models.protocol import (
    Message,
    ModelError,
    ModelOptions,
    Picture,
    Reply,
    Usage,
)


class LocalModel:
    """Decodes greedily. A subclass with its own way of decoding overrides `generate`."""

    priced = True

    def __init__(
        self, name: str, network: Any, processor: Any, profile: Profile, options: ModelOptions
    ) -> None:
        self.name, self.profile, self.usage = name, profile, Usage()
        self.network, self.processor = network, processor
        self.max_tokens, self.timeout = options.max_tokens or 512, options.timeout
        added = processor.tokenizer.added_tokens_decoder.values()
        controls = [re.escape(t.content) for t in added if t.special and len(t.content) > 1]
        self._controls = re.compile("|".join(controls) or "(?!)")

    @classmethod
    def load(cls, name: str, profile: Profile, options: ModelOptions) -> Self:
        """`name` is a model on the hub or a folder. It runs on the GPU where there is one."""
        try:
            import torch
            from transformers import AutoModelForImageTextToText
        except ImportError as error:
            raise InputError(
                f"hf:{name} needs torch and transformers: pip install 'magnet-android[local]'."
            ) from error
        source = str(Path(name).expanduser()) if name.startswith("~") else name
        accelerator = torch.accelerator.current_accelerator(check_available=True)
        try:
            processor = load_processor(source)
            network: Any = AutoModelForImageTextToText.from_pretrained(
                source,
                dtype="auto" if accelerator else torch.float32,
                use_safetensors=True,
                trust_remote_code=False,
            )
            network = network.to(accelerator or "cpu").eval()
        except (OSError, ValueError, ImportError, RuntimeError) as error:
            raise ModelError(
                f"Cannot load hf:{name}: {' '.join(str(error).split())[:400]} Name a vision model "
                "with safetensors weights, on the hub (HF_ENDPOINT sets a mirror) or in a folder."
            ) from error
        return cls(f"hf:{name}", network, processor, profile, options)

    def complete(self, messages: Sequence[Message]) -> Reply:
        try:
            inputs = self.encode(messages)
            self.usage += Usage(calls=1, prompt_tokens=inputs["input_ids"].shape[1])
            tokens = self.generate(inputs)
        except (RuntimeError, ValueError) as error:
            raise ModelError(f"{self.name} failed: {error}") from error
        self.usage += Usage(completion_tokens=len(tokens))
        ends = self.network.generation_config.eos_token_id
        ended = bool(tokens) and tokens[-1] in (ends if isinstance(ends, list) else [ends])
        return Reply(self.processor.decode(tokens, skip_special_tokens=True), truncated=not ended)

    def encode(self, messages: Sequence[Message]) -> Any:
        """The network's inputs, with the pictures in the order in which the messages hold them."""
        chat = [{"role": m.role, "content": self._content(m)} for m in messages]
        prompt = self.processor.apply_chat_template(chat, add_generation_prompt=True)
        images = [p.image for m in messages for p in m.parts if isinstance(p, Picture)]
        options = {}
        if images and (tile := getattr(self.processor.image_processor, "max_image_size", None)):
            # A tiling processor would otherwise enlarge every picture to sixteen tiles' worth.
            side = tile["longest_edge"]
            tiles = math.floor(max(max(image.size) for image in images) / side) or 1
            options["size"] = {"longest_edge": tiles * side}
        inputs = self.processor(
            text=[prompt], images=[images] if images else None, return_tensors="pt", **options
        )
        return inputs.to(self.network.device, self.network.dtype)

    def generate(self, inputs: Any) -> list[int]:
        """The tokens of the reply."""
        output = self.network.generate(
            **inputs, do_sample=False, max_new_tokens=self.max_tokens, max_time=self.timeout
        )
        return list(output[0, inputs["input_ids"].shape[1] :].tolist())

    def _content(self, message: Message) -> list[dict[str, str]]:
        content = []
        for part in message.parts:
            text = part.caption if isinstance(part, Picture) else part
            if message.role != "system":  # text from a screen must not become a control token
                text = self._controls.sub(lambda token: f"{token[0][0]} {token[0][1:]}", text)
            if text:
                content.append({"type": "text", "text": f"{text}\n"})
            if isinstance(part, Picture):
                content.append({"type": "image"})
        return content


def load_processor(source: str) -> Any:
    """The model's processor, without its video part where torchvision is missing."""
    from transformers import PROCESSOR_MAPPING, AutoConfig, AutoProcessor, ProcessorMixin
    from transformers.utils import is_torchvision_available

    config = AutoConfig.from_pretrained(source, trust_remote_code=False)
    usual: Any = PROCESSOR_MAPPING.get(type(config), None)
    if is_torchvision_available() or not usual or "video_processor" not in usual.get_attributes():
        return AutoProcessor.from_pretrained(source, trust_remote_code=False)

    class WithoutVideo(ProcessorMixin):  # type: ignore[misc]
        def __init__(self, *parts: Any, **options: Any) -> None:
            options.pop("video_processor", None)
            super().__init__(*parts[: len(self.get_attributes())], **options)

        @classmethod
        def get_attributes(cls) -> list[str]:
            return [name for name in usual.get_attributes() if name != "video_processor"]

    stills: Any = type(usual.__name__, (usual, WithoutVideo), {})
    return stills.from_pretrained(source, trust_remote_code=False)
