"""A vision model in this process, on torch and transformers. Both are imported on loading.

Only safetensors weights are loaded, and no code from the model's repository is run.
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from PIL.Image import Image

from magnet.device.errors import InputError
from magnet.device.extras import missing_extra
from magnet.device.formats.files import read_text
from magnet.policies.models.profiles import Profile
from magnet.policies.models.protocol import (
    Message,
    ModelError,
    ModelOptions,
    Picture,
    Reply,
    Usage,
)
from magnet.policies.training.loop import CHECKPOINT, require_training

ADAPTER, _ADAPTER_WEIGHTS = "adapter_config.json", "adapter_model.safetensors"


class LocalModel:
    """Greedy unless given a temperature. A subclass that decodes itself overrides `generate`."""

    priced = True

    def __init__(
        self, name: str, network: Any, processor: Any, profile: Profile, options: ModelOptions
    ) -> None:
        self.name, self.profile, self.usage = name, profile, Usage()
        self.network, self.processor = network, processor
        self._thinks = options.reasoning_effort not in (None, "none")
        self.max_tokens = options.max_tokens or (8192 if self._thinks else 512)
        self.timeout, self._temperature = options.timeout, options.temperature
        self._seed = options.seed
        ends = network.generation_config.eos_token_id
        self.ends: list[int] = ends if isinstance(ends, list) else [ends]
        added = processor.tokenizer.added_tokens_decoder.values()
        controls = [re.escape(t.content) for t in added if t.special and len(t.content) > 1]
        self._controls = re.compile("|".join(controls) or "(?!)")

    @classmethod
    def load(cls, name: str, profile: Profile, options: ModelOptions) -> Self:
        return cls(f"hf:{name}", *load_network(name), profile, options)

    def complete(self, messages: Sequence[Message]) -> Reply:
        try:
            inputs = self.encode(messages)
            self.usage += Usage(calls=1, prompt_tokens=self.length(inputs))
            tokens = self.generate(inputs)
        except (RuntimeError, ValueError) as error:
            raise ModelError(f"{self.name} failed: {error}") from error
        self.usage += Usage(completion_tokens=len(tokens))
        ended = bool(tokens) and tokens[-1] in self.ends
        return Reply(self.processor.decode(tokens, skip_special_tokens=True), truncated=not ended)

    def chat(self, messages: Sequence[Message]) -> str:
        """The prompt as text, with one placeholder for each picture."""
        turns = [{"role": m.role, "content": self.content(m)} for m in messages]
        can_think = "enable_thinking" in str(self.processor.chat_template)
        switch = {"enable_thinking": self._thinks} if can_think else {}
        return str(self.processor.apply_chat_template(turns, add_generation_prompt=True, **switch))

    def encode(self, messages: Sequence[Message]) -> Any:
        """The network's inputs, with the pictures in the order in which the messages hold them."""
        prompt = self.chat(messages)
        images = [p.image for m in messages for p in m.parts if isinstance(p, Picture)]
        options = tiling(self.processor, images)
        inputs = self.processor(
            text=[prompt], images=[images] if images else None, return_tensors="pt", **options
        )
        return inputs.to(self.network.device, self.network.dtype)

    def length(self, inputs: Any) -> int:
        return int(inputs["input_ids"].shape[1])

    def generate(self, inputs: Any) -> list[int]:
        """The tokens of the reply."""
        import torch

        sampling = {"temperature": float(self._temperature)} if self._temperature else {}
        with torch.random.fork_rng(enabled=self._seed is not None):
            if self._seed is not None:
                torch.manual_seed(self._seed)
            output = self.network.generate(
                **inputs,
                **sampling,
                do_sample=bool(sampling),
                max_new_tokens=self.max_tokens,
                max_time=self.timeout,
            )
        return list(output[0, self.length(inputs) :].tolist())

    def content(self, message: Message) -> list[dict[str, str]]:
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


def tiling(processor: Any, images: Sequence[Image]) -> dict[str, Any]:
    """Options for a tiling processor, which would enlarge every picture to sixteen tiles' worth."""
    tile = getattr(processor.image_processor, "max_image_size", None)
    if not (images and tile):
        return {}
    side = tile["longest_edge"]
    tiles = math.floor(max(max(image.size) for image in images) / side) or 1
    return {"size": {"longest_edge": tiles * side}}


def load_network(name: str) -> tuple[Any, Any]:
    """A network, on the GPU where there is one, and its processor.

    `name` is a model on the hub or in a folder, or the folder of an adapter, which is merged in.
    """
    try:
        import torch
        from safetensors import SafetensorError
        from transformers import AutoModelForImageTextToText
    except ImportError as error:
        raise missing_extra("local", "torch and transformers", f"hf:{name}") from error
    source = str(Path(name).expanduser()) if name.startswith("~") else name
    base = _base_of(Path(source))
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    try:
        processor = load_processor(base or source)
        network: Any = AutoModelForImageTextToText.from_pretrained(
            base or source,
            dtype="auto" if accelerator else torch.float32,
            use_safetensors=True,
            trust_remote_code=False,
        )
        if base:
            from peft import PeftModel

            network = PeftModel.from_pretrained(network, source).merge_and_unload()
        return network.to(accelerator or "cpu").eval(), processor
    except (OSError, ValueError, ImportError, RuntimeError, SafetensorError) as error:
        what = f"hf:{name}, an adapter for {base}" if base else f"hf:{name}"
        raise ModelError(
            f"Cannot load {what}: {' '.join(str(error).split())[:400]} Name a vision model "
            "with safetensors weights, on the hub (HF_ENDPOINT sets a mirror) or in a folder."
        ) from error


def _base_of(folder: Path) -> str | None:
    """The model that the adapter in this folder was tuned from, if it holds one."""
    if not (folder / ADAPTER).exists():
        if (folder / CHECKPOINT).exists():
            raise InputError(f"The training in {folder} has not ended. Repeat its command.")
        return None
    require_training("peft")
    if not (folder / _ADAPTER_WEIGHTS).is_file():  # peft would go on to a pickle, or the hub
        raise InputError(f"{folder / _ADAPTER_WEIGHTS} is missing.")
    try:
        return str(json.loads(read_text(folder / ADAPTER, 10**6))["base_model_name_or_path"])
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder / ADAPTER} is damaged: it names no base model.") from error


def load_processor(source: str) -> Any:
    """The model's processor, without its video part where torchvision is missing."""
    from transformers import PROCESSOR_MAPPING, AutoConfig, AutoProcessor

    config = AutoConfig.from_pretrained(source, trust_remote_code=False)
    usual: Any = PROCESSOR_MAPPING.get(type(config), None)
    stills = usual and without_video(usual)
    reader = AutoProcessor if stills is usual else stills
    return reader.from_pretrained(source, trust_remote_code=False)


def without_video(usual: Any) -> Any:
    """A processor class that loads here: the usual one, or one like it that takes no video."""
    from transformers import ProcessorMixin
    from transformers.utils import is_torchvision_available

    if is_torchvision_available() or "video_processor" not in usual.get_attributes():
        return usual

    class WithoutVideo(ProcessorMixin):  # type: ignore[misc]
        def __init__(self, *parts: Any, **options: Any) -> None:
            options.pop("video_processor", None)
            super().__init__(*parts[: len(self.get_attributes())], **options)

        @classmethod
        def get_attributes(cls) -> list[str]:
            return [name for name in usual.get_attributes() if name != "video_processor"]

    return type(usual.__name__, (usual, WithoutVideo), {"__module__": usual.__module__})
