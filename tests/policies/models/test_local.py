import sys
from importlib.util import find_spec

import PIL.Image
import pytest

from magnet.device import InputError
from magnet.policies.models import Message, ModelError, ModelOptions, Picture
from magnet.policies.open_model import open_model
from magnet.policies.planner import Planner, PlannerSettings
from magnet.policies.protocol import Situation
from tests.policies.planner.stage import page

needs_extra = pytest.mark.skipif(
    not (find_spec("torch") and find_spec("transformers")),
    reason="needs the `local` extra (torch and transformers)",
)
CHAT = (
    "{% for m in messages %}<|im_start|>{% for part in m.content %}"
    "{{ part.text or '<|vision_start|><|image_pad|><|vision_end|>' }}"
    "{% endfor %}<|im_end|>{% endfor %}<|im_start|>"
)


def save_tiny_qwen(folder):
    """A Qwen2.5-VL of the real class with random weights, and a tokenizer of single bytes."""
    import tokenizers
    import torch
    import transformers

    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    tokenizer = transformers.Qwen2Tokenizer({c: i for i, c in enumerate(alphabet)}, [])
    names = ("im_start", "im_end", "vision_start", "vision_end", "image_pad", "video_pad")
    tokenizer.add_tokens([f"<|{name}|>" for name in names], special_tokens=True)
    ids = {name: tokenizer.convert_tokens_to_ids(f"<|{name}|>") for name in names}
    config = transformers.Qwen2_5_VLConfig(
        text_config={
            "vocab_size": len(tokenizer),
            "hidden_size": 32,
            "intermediate_size": 32,
            "num_hidden_layers": 2,
            "num_attention_heads": 2,
            "num_key_value_heads": 1,
            "rope_parameters": {"rope_type": "default", "mrope_section": [2, 3, 3]},
            "bos_token_id": ids["im_start"],
            "eos_token_id": ids["im_end"],
        },
        vision_config={
            "depth": 2,
            "hidden_size": 32,
            "intermediate_size": 32,
            "num_heads": 2,
            "out_hidden_size": 32,
            "fullatt_block_indexes": [1],
        },
        image_token_id=ids["image_pad"],
        video_token_id=ids["video_pad"],
        vision_start_token_id=ids["vision_start"],
        vision_end_token_id=ids["vision_end"],
    )
    torch.manual_seed(0)
    transformers.Qwen2_5_VLForConditionalGeneration(config).save_pretrained(folder)
    transformers.Qwen2VLImageProcessorPil().save_pretrained(folder)
    tokenizer.chat_template = CHAT
    tokenizer.save_pretrained(folder)


@needs_extra
def test_a_tiny_qwen_sees_the_image_at_the_declared_size_and_its_noise_is_no_success(tmp_path):
    save_tiny_qwen(tmp_path)
    model = open_model(f"hf:{tmp_path}#qwen2.5-vl", ModelOptions(max_tokens=4))

    image = PIL.Image.new("RGB", model.profile.sizing.fit((1080, 2400)))
    inputs = model.encode([Message("user", ("<|image_pad|>", Picture(image)))])
    assert inputs["image_grid_thw"].tolist() == [[1, 1484 // 14, 672 // 14]]
    assert (inputs["input_ids"] == model.network.config.image_token_id).sum() == 53 * 24

    planner = Planner(model, model, None, PlannerSettings(retries=1))
    assert planner.decide(Situation("Go", page("A"))).action is None
    assert (model.usage.calls, model.usage.completion_tokens, model.usage.cost) == (2, 8, 0)


@needs_extra
def test_a_seed_repeats_a_sampled_reply(tmp_path):
    save_tiny_qwen(tmp_path)
    models = [
        open_model(f"hf:{tmp_path}", ModelOptions(max_tokens=12, temperature=1, seed=seed))
        for seed in (1, 1, 2)
    ]
    first, again, other = (model.complete([Message("user", ("Hi",))]) for model in models)
    assert first == again != other


@needs_extra
def test_smolvlm_reads_a_screen():
    model = open_model("hf:HuggingFaceTB/SmolVLM-256M-Instruct", ModelOptions(max_tokens=10))
    picture = Picture(page("Bluetooth", size=(360, 200)).image)
    reply = model.complete([Message("user", (picture, "Which word is written here?"))])
    assert "bluetooth" in reply.text.lower() and not reply.truncated


@needs_extra
def test_a_folder_without_a_model_is_explained(tmp_path):
    with pytest.raises(ModelError, match="Cannot load"):
        open_model(f"hf:{tmp_path}")


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"magnet-android\[local\]"):
        open_model("hf:any/model")
