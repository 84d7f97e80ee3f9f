"""Tiny world models of the real classes, with random weights."""

from collections.abc import Iterable
from pathlib import Path

_CONTROLS = ("im_start", "im_end", "vision_start", "vision_end", "image_pad", "video_pad")
_CHAT = (
    "{% for m in messages %}<|im_start|>{% for part in m.content %}"
    "{{ part.text or '<|vision_start|><|image_pad|><|vision_end|>' }}"
    "{% endfor %}<|im_end|>{% endfor %}<|im_start|>"
)


def save_describer(folder: Path, texts: Iterable[str], width: int = 96) -> None:
    """A Qwen2.5-VL whose vocabulary is drawn from the texts."""
    for part in _describer(texts, width):
        part.save_pretrained(folder)


def save_drawer(folder: Path, width: int = 64) -> None:
    """A Qwen-Image-Edit pipeline."""
    import diffusers
    import transformers

    from magnet.policies.models.local import without_video

    encoder, tokenizer, pictures = _describer([], 32)
    diffusers.QwenImageEditPlusPipeline(
        diffusers.FlowMatchEulerDiscreteScheduler(use_dynamic_shifting=True),
        diffusers.AutoencoderKLQwenImage(
            4, 4, [1, 1, 1, 1], 1, latents_mean=[0] * 4, latents_std=[0.1] * 4
        ),
        encoder,
        tokenizer,
        without_video(transformers.Qwen2VLProcessor)(pictures, tokenizer),
        diffusers.QwenImageTransformer2DModel(
            in_channels=16,
            out_channels=4,
            num_layers=2,
            attention_head_dim=16,
            num_attention_heads=width // 16,
            joint_attention_dim=32,
            axes_dims_rope=(4, 6, 6),
        ),
    ).save_pretrained(folder)


def _describer(texts: Iterable[str], width: int) -> tuple:
    import torch
    import transformers

    tokenizer = transformers.Qwen2Tokenizer().train_new_from_iterator(
        texts, 700, new_special_tokens=[f"<|{name}|>" for name in _CONTROLS], show_progress=False
    )
    tokenizer.chat_template, tokenizer.eos_token = _CHAT, "<|im_end|>"
    ids = {name: tokenizer.convert_tokens_to_ids(f"<|{name}|>") for name in _CONTROLS}
    config = transformers.Qwen2_5_VLConfig(
        text_config={
            "vocab_size": len(tokenizer),
            "hidden_size": width,
            "intermediate_size": 2 * width,
            "num_hidden_layers": 2,
            "num_attention_heads": width // 16,
            "num_key_value_heads": width // 16,
            "rope_parameters": {"rope_type": "default", "mrope_section": [2, 3, 3]},
            "bos_token_id": ids["im_start"],
            "eos_token_id": ids["im_end"],
        },
        vision_config={
            "depth": 1,
            "hidden_size": 32,
            "intermediate_size": 32,
            "num_heads": 2,
            "out_hidden_size": width,
            "fullatt_block_indexes": [0],
        },
        image_token_id=ids["image_pad"],
        video_token_id=ids["video_pad"],
        vision_start_token_id=ids["vision_start"],
        vision_end_token_id=ids["vision_end"],
    )
    torch.manual_seed(0)
    network = transformers.Qwen2_5_VLForConditionalGeneration(config)
    # LoRA leaves the head as it is, and with the usual small weights no token can become likely.
    torch.nn.init.normal_(network.lm_head.weight, std=0.2)
    return network, tokenizer, transformers.Qwen2VLImageProcessorPil()
