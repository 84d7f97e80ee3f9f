from itertools import islice

import numpy
import PIL.Image
import pytest

from magnet.device import InputError
from magnet.policies.models import Message, ModelOptions, Picture, load_profile
from magnet.policies.models.local import LocalModel, load_network
from magnet.policies.open_model import open_model
from magnet.policies.planner import Planner, PlannerSettings
from magnet.policies.protocol import Situation
from magnet.policies.simpagent.actor import SimpAgent
from tests.policies.planner.stage import page, touch
from tests.policies.simpagent.tiny import FAMILIES, needs_extra

torch = pytest.importorskip("torch", reason="needs the `train` extra")
pytestmark = needs_extra
every_family = pytest.mark.parametrize("family", FAMILIES)


def noise(seed, size=(56, 84)):
    pixels = numpy.random.default_rng(seed).integers(0, 255, (*size[::-1], 3), numpy.uint8)
    return PIL.Image.fromarray(pixels)


def asking(*seeds, goal="Goal <image> <|image_pad|>"):
    """Earlier screens, each with an action, and then the last as the present one."""
    parts = [goal]
    for seed in seeds[:-1]:
        parts += [Picture(noise(seed), "history", "Earlier:"), "tap"]
    return [Message("user", (*parts, Picture(noise(seeds[-1], (84, 56)), caption="Now:"), "Go"))]


def pair(folder, drop_after):
    """The stock model and a SimpAgent, on one network."""
    parts = ("tiny", *load_network(str(folder)), load_profile("gpt"), ModelOptions(max_tokens=6))
    return LocalModel(*parts), SimpAgent(*parts, drop_after)


def logits(agent, *prompts, last=None):
    decoder = agent.decoder
    with torch.no_grad():
        return decoder.logits(decoder.compress(decoder.shallow(prompts)), last)


def close(one, other):
    return one.shape == other.shape and torch.allclose(one, other, atol=1e-4)


@every_family
def test_dropping_after_the_last_layer_equals_the_stock_model(tiny, family):
    stock, agent = pair(tiny(family), drop_after=4)
    inputs, prompt = stock.encode(asking(1, 2, 3)), agent.encode(asking(1, 2, 3))
    assert list(prompt.ids) == inputs["input_ids"][0].tolist()
    assert close(logits(agent, prompt), stock.network(**inputs).logits[0, list(prompt.kept)])
    assert agent.generate(prompt) == stock.generate(inputs)
    words = [Message("user", ("No picture",))]
    assert agent.complete(words) == stock.complete(words)


@every_family
@pytest.mark.parametrize("drop_after", [0, 2])
def test_dropping_equals_hiding_history_from_the_stock_models_deep_layers(tiny, family, drop_after):
    """A mask moves no position, so this also shows that survivors keep theirs."""
    stock, agent = pair(tiny(family), drop_after)
    prompt, inputs = agent.encode(asking(1, 2, 3)), stock.encode(asking(1, 2, 3))
    dropped, kept = logits(agent, prompt), torch.tensor(prompt.kept)
    assert not close(dropped, stock.network(**inputs).logits[0, kept])

    mask = torch.ones(len(kept), len(kept)).tril().bool() & kept
    for layer in stock.network.get_decoder().layers[drop_after:]:
        layer.register_forward_pre_hook(
            lambda _, args, named: (args, named | {"attention_mask": mask[None, None]}),
            with_kwargs=True,
        )
    assert close(dropped, stock.network(**inputs).logits[0, kept])


@every_family
def test_an_earlier_screen_goes_with_its_caption_and_delimiters_and_nothing_else(tiny, family):
    _, agent = pair(tiny(family), 2)
    prompt = agent.encode(asking(1, 2, 3, goal="Earlier:"))
    (message,) = asking(3, goal="Earlier:")
    without = Message("user", (message.parts[0], "tap", "tap", *message.parts[1:]))
    survivors = [token for token, kept in zip(prompt.ids, prompt.kept, strict=True) if kept]
    assert survivors == list(agent.encode([without]).ids)


@every_family
@pytest.mark.parametrize("drop_after", [0, 2, None])
def test_cached_generation_equals_uncached(tiny, family, drop_after):
    _, agent = pair(tiny(family), drop_after)
    prompt = agent.encode(asking(1, 2, 3))
    for cached in islice(agent.decoder.decode(prompt), 6):
        assert close(cached, logits(agent, prompt, last=[1])[0])
        prompt = prompt.followed_by([int(cached.argmax())])


@every_family
def test_a_batch_equals_its_rows(tiny, family):
    _, agent = pair(tiny(family), 2)
    prompts = [agent.encode(one) for one in (asking(1, 2, 3), asking(4, goal="x" * 50), asking(5))]
    assert close(logits(agent, *prompts), torch.cat([logits(agent, one) for one in prompts]))


def count_encodings(agent):
    model, calls = agent.network.model, []
    tower = model.visual if hasattr(model, "visual") else model.vision_model
    tower.register_forward_hook(lambda *_: calls.append(1))
    return calls


@every_family
def test_a_known_screen_is_not_encoded_again_and_gives_the_same_logits(tiny, family):
    (_, warm), (_, cold) = pair(tiny(family), 2), pair(tiny(family), 2)
    warm.encode(asking(1, 2, 3))
    calls = count_encodings(warm)
    again = logits(warm, warm.encode(asking(2, 1, 4)))
    assert len(calls) == 1
    assert torch.equal(again, logits(cold, cold.encode(asking(2, 1, 4))))


def test_the_screens_kept_are_bounded(tiny):
    from magnet.policies.simpagent.vision_cache import VisionCache

    _, agent = pair(tiny("qwen2-vl"), 2)
    room = 2 * agent.sight.see(noise(0)).features.nbytes
    sight, calls = VisionCache(agent.network, agent.processor, room), count_encodings(agent)
    for seed in (1, 2, 1, 3, 1):
        sight.see(noise(seed))
    assert len(calls) == 3
    sight.see(noise(2))
    assert len(calls) == 4


def test_a_stock_model_keeps_its_dialect_and_gets_four_earlier_screens(tiny, tmp_path):
    dialect = tmp_path / "small.yaml"
    dialect.write_text("like: qwen2.5-vl\nsizing: {multiple: 28, max_patches: 8}\nactions: [tap]")
    model = open_model(f"simpagent:{tiny('qwen2.5-vl')}#{dialect}", ModelOptions(max_tokens=1))
    calls, steps = count_encodings(model), tuple(touch(page(f"Row {n}"), 0) for n in range(7))
    planner = Planner(model, model, None, PlannerSettings(retries=0))
    assert planner.decide(Situation("Go", steps[5].screen, steps[:5])).action is None
    assert len(calls) == 5
    planner.decide(Situation("Go", steps[6].screen, steps[:6]))
    assert len(calls) == 6


def test_more_layers_than_there_are_is_refused(tiny):
    with pytest.raises(InputError, match="after 5 layers of a model with 4"):
        pair(tiny("qwen2-vl"), 5)


def test_smolvlms_own_tokenizer_and_template_give_the_stock_prompt_and_a_whole_reply():
    stock, agent = pair("HuggingFaceTB/SmolVLM-256M-Instruct", 3)
    picture = Picture(noise(1, (308, 672)), "history", "Earlier screen:")
    messages = [Message("user", ("Goal: go.", picture, "Next:"))]
    prompt = agent.encode(messages)
    assert list(prompt.ids) == stock.encode(messages)["input_ids"][0].tolist()
    survivors = [token for token, kept in zip(prompt.ids, prompt.kept, strict=True) if kept]
    assert "Goal: go.\nNext:" in agent.processor.decode(survivors)
    assert agent.processor.decode(agent.encode_reply("{}")) == " {}<end_of_utterance>"
