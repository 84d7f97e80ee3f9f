"""Models of the real classes with a few random weights, saved as a user's would be."""

from importlib.util import find_spec

import pytest

FAMILIES = ("qwen2-vl", "qwen2.5-vl", "smolvlm")
needs_extra = pytest.mark.skipif(
    not all(map(find_spec, ("torch", "transformers", "peft"))),
    reason="needs the `train` extra (torch, transformers and peft)",
)

_QWEN_TOKENS = ("im_start", "im_end", "vision_start", "vision_end", "image_pad", "video_pad")
_SMOL_TOKENS = ("<fake_token_around_image>", "<image>", "<global-img>", "<end_of_utterance>")
_CHAT = (
    "{% for m in messages %}<|im_start|>{{ m.role }}:{% for part in m.content %}"
    "{{ part.text or 'IMAGE' }}{% endfor %}END{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant:{% endif %}"
)


def tiny_tokenizer(family, corpus=()):
    """Single bytes, and the pieces that are common in `corpus`."""
    import tokenizers
    import transformers

    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    tokenizer = transformers.Qwen2Tokenizer({c: i for i, c in enumerate(alphabet)}, [])
    if corpus:
        tokenizer = tokenizer.train_new_from_iterator(corpus, 400, show_progress=False)
    if family == "smolvlm":
        special, image, end = ["<|im_start|>", *_SMOL_TOKENS], "<image>", "<end_of_utterance>"
    else:
        special, end = [f"<|{name}|>" for name in _QWEN_TOKENS], "<|im_end|>"
        image = "<|vision_start|><|image_pad|><|vision_end|>"
    tokenizer.add_tokens(special, special_tokens=True)
    tokenizer.chat_template = _CHAT.replace("IMAGE", image).replace("END", end + "\n")
    return tokenizer


def qwen_token_ids(tokenizer):
    ids = {name: tokenizer.convert_tokens_to_ids(f"<|{name}|>") for name in _QWEN_TOKENS}
    return {
        "image_token_id": ids["image_pad"],
        "video_token_id": ids["video_pad"],
        "vision_start_token_id": ids["vision_start"],
        "vision_end_token_id": ids["vision_end"],
    }


def save_tiny(family, folder, width=32, layers=4, corpus=(), seed=0):
    import torch
    import transformers

    tokenizer = tiny_tokenizer(family, corpus)
    end = "<end_of_utterance>" if family == "smolvlm" else "<|im_end|>"
    text = {
        "vocab_size": len(tokenizer),
        "hidden_size": width,
        "intermediate_size": 2 * width,
        "num_hidden_layers": layers,
        "num_attention_heads": width // 16,
        "num_key_value_heads": width // 32,
        "initializer_range": width**-0.5,  # The usual 0.02 suits a width of thousands.
        "bos_token_id": None,
        "eos_token_id": tokenizer.convert_tokens_to_ids(end),
    }
    vision = {"initializer_range": 0.1}
    if family == "smolvlm":
        vision |= {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1}
        vision |= {"num_attention_heads": 2, "image_size": 64, "patch_size": 16}
        config = transformers.Idefics3Config(
            text_config=text | {"model_type": "llama"},
            vision_config=vision,
            scale_factor=2,
            image_token_id=tokenizer.convert_tokens_to_ids("<image>"),
            pad_token_id=None,
        )
        pictures = transformers.Idefics3ImageProcessorPil(max_image_size={"longest_edge": 64})
        transformers.Idefics3Processor(
            pictures, tokenizer, image_seq_len=4, chat_template=tokenizer.chat_template
        ).save_pretrained(folder)
    else:
        text["rope_parameters"] = {"rope_type": "default", "mrope_section": [2, 3, 3]}
        vision |= {"depth": 1, "num_heads": 2}
        if family == "qwen2-vl":
            kind = transformers.Qwen2VLConfig
            vision |= {"embed_dim": 32, "hidden_size": width, "mlp_ratio": 1}
        else:
            kind = transformers.Qwen2_5_VLConfig
            vision |= {"hidden_size": 32, "intermediate_size": 32, "out_hidden_size": width}
        config = kind(text_config=text, vision_config=vision, **qwen_token_ids(tokenizer))
        transformers.Qwen2VLImageProcessorPil().save_pretrained(folder)
        tokenizer.save_pretrained(folder)
    torch.manual_seed(seed)
    network = transformers.AutoModelForImageTextToText.from_config(config)
    network.lm_head.weight.data *= 2  # LoRA leaves the head alone, so it must be able to be sure.
    network.save_pretrained(folder)
    return folder
