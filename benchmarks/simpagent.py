"""What SimpAgent costs, and what each of its parts is worth. Prints JSON last.

`flops` runs Qwen2-VL-2B's dimensions without weights, with four earlier screens. It counts two for
each linear weight and token, with the head on every token and attention products left out. The
paper gives no token counts, so the prompt's length is fitted to its two figures.

`speed` times one step of SmolVLM-256M in process CPU seconds, in float32, from screenshots to a
reply of 20 tokens. It gives the median, with the arms taking turns. Full history is the stock
model.

`ablation` tunes a tiny random Qwen2-VL on a task whose answer is only on an earlier screen: one of
two to four earlier screens shows one of four colours, and the last screen asks for it. Success is
the share of 100 new episodes in which the saved adapter taps the right button, and chance is 0.25.
The task's size was chosen with the full-history arm on seed 0. It shows whether what a screen held
survives the dropping, but is too easy to show a gain from consistency or masking.
"""

import argparse
import io
import json
import statistics
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from random import Random
from time import process_time

import torch
import transformers
from PIL import Image, ImageDraw

from magnet.device import Action, Bounds, Screen, Step, Trajectory
from magnet.policies.models import Message, ModelOptions, Picture
from magnet.policies.models.local import LocalModel, load_network, load_processor
from magnet.policies.open_model import open_model
from magnet.policies.planner import Planner, PlannerSettings
from magnet.policies.planner.short_prompt import terse_messages
from magnet.policies.protocol import Situation
from magnet.policies.simpagent.actor import SimpAgent
from magnet.policies.simpagent.examples import examples_in
from magnet.policies.simpagent.recipe import Recipe
from magnet.policies.simpagent.training import train
from magnet.policies.simpagent.vision_cache import VisionCache
from magnet.policies.training.loop import Schedule

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.policies.simpagent.tiny import qwen_token_ids, save_tiny

PAPER = Recipe()
SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"
PROMPT_TOKENS = 1565  # Five pictures of 276 tokens and 185 others give the paper's figures.
REPLY_TOKENS = 20

GOAL = "Pick the colour that was shown."
COLOURS = ("red", "green", "blue", "orange")
SCROLL = Action(action_type="scroll", direction="down")
FULL = Recipe(patches=6, drop_after=None, consistency=0, masking=0, guided=0)
DROPPED = FULL.model_copy(update={"drop_after": 1})
ARMS = {
    "actions_only": FULL.model_copy(update={"screenshots": 0}),
    "full": FULL,
    "dropped": DROPPED,
    "plus_consistency": DROPPED.model_copy(update={"consistency": 1.0}),
    "plus_masking": DROPPED.model_copy(update={"consistency": 1.0, "masking": 0.5}),
}


def flops(scratch: Path) -> dict[str, object]:
    """Two for each linear weight and token, with the head on every token and attention left out."""
    processor = load_processor(str(save_tiny("qwen2-vl", scratch / "bytes")))
    config = transformers.Qwen2VLConfig(
        text_config={
            "num_hidden_layers": 28,
            "hidden_size": 1536,
            "num_attention_heads": 12,
            "num_key_value_heads": 2,
            "intermediate_size": 8960,
            "vocab_size": 151_936,
        },
        vision_config={"depth": 32, "embed_dim": 1280, "num_heads": 16, "hidden_size": 1536},
        **qwen_token_ids(processor.tokenizer),
    )
    with torch.device("meta"):
        network = transformers.Qwen2VLForConditionalGeneration(config)
    # A tensor without values cannot carry the picture's shape, so that comes by the CPU.
    size = PAPER.profile.sizing.fit((1080, 2160))
    grid = processor.image_processor([Image.new("RGB", size)], return_tensors="pt").image_grid_thw
    encode, rotary = network.model.get_image_features, network.model.visual.rotary_emb
    network.model.get_image_features = lambda pixels, _, **more: encode(pixels, grid, **more)
    rotary.register_forward_pre_hook(lambda _, inputs: tuple(one.to("meta") for one in inputs))
    counted = []

    def count(layer, _, output):
        counted.append(2 * layer.weight[0].numel() * output.numel())

    for layer in network.modules():
        if isinstance(layer, torch.nn.Linear | torch.nn.Conv3d):
            layer.register_forward_hook(count)

    def messages(first: int, filler: int) -> list[Message]:
        """A byte is a token here, so an earlier screen has the paper's seven around it."""
        *earlier, now = (Image.new("RGB", size, (first + n, 0, 0)) for n in range(5))
        history = (Picture(image, "history", "Past") for image in earlier)
        return [Message("user", ("x" * filler, *history, Picture(now)))]

    def step(drop_after: int | None, after_another: bool) -> float:
        agent = SimpAgent("meta", network, processor, PAPER.profile, ModelOptions(), drop_after)
        filler = 1 + PROMPT_TOKENS - len(agent.encode(messages(0, 1)).ids)
        counted.clear()
        prompt = agent.encode(messages(1 if after_another else 100, filler))
        agent.decoder.logits(agent.decoder.compress(agent.decoder.shallow([prompt])))
        return round(sum(counted) / 1e12, 3)

    return {
        "full_tflops": step(None, after_another=False),
        "compressed_tflops": step(PAPER.drop_after, after_another=False),
        "cached_tflops": step(PAPER.drop_after, after_another=True),
    }


def speed(rounds: int) -> dict[str, object]:
    """From screenshots to a reply of fixed length. The arms take turns, step by step."""
    network, processor = load_network(SMOLVLM)
    network.generation_config.eos_token_id = None
    parts = (SMOLVLM, network, processor, PAPER.profile, ModelOptions(max_tokens=REPLY_TOKENS))
    cached, uncached = SimpAgent(*parts, PAPER.drop_after), SimpAgent(*parts, PAPER.drop_after)
    arms = {"full": LocalModel(*parts), "compressed": uncached, "cached": cached}
    random = Random(0)
    steps = tuple(Step(draw(random, (1080, 2400)), SCROLL) for _ in range(4 + rounds))

    def messages(at: int) -> list[Message]:
        return terse_messages(Situation(GOAL, steps[at].screen, steps[:at]), PAPER.profile)

    cached.complete(messages(3))  # The step before, which also warms the network up.
    seconds, difference = {name: [] for name in arms}, 0.0
    for at in range(4, len(steps)):
        uncached.sight = VisionCache(network, processor)
        for name, model in arms.items():
            began = process_time()
            model.complete(messages(at))
            seconds[name].append(process_time() - began)
        one, other = (next(m.decoder.decode(m.encode(messages(at)))) for m in (cached, uncached))
        difference = max(difference, float((one - other).abs().max()))
        say(f"speed: { {name: round(times[-1], 2) for name, times in seconds.items()} }")
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    return {
        "cpu_seconds": {name: round(median, 2) for name, median in medians.items()},
        "speedup": round(medians["full"] / medians["cached"], 2),
        "cached_logit_difference": difference,
    }


def draw(random: Random, size: tuple[int, int], shapes=()) -> Screen:
    """Grey clutter, and some coloured boxes on it."""
    image = Image.new("RGB", size, "white")
    for _ in range(6):
        x, y = random.randrange(size[0]), random.randrange(size[1])
        box = (x, y, x + size[0] // 3, y + size[1] // 12)
        ImageDraw.Draw(image).rectangle(box, (random.randrange(120, 230),) * 3)
    for box, colour in shapes:
        ImageDraw.Draw(image).rectangle(box, colour)
    file = io.BytesIO()
    image.save(file, "PNG")
    return Screen((), *size, screenshot=file.getvalue())


def episodes(random: Random, count: int) -> list[tuple[Trajectory, Bounds]]:
    """One of two to four screens shows a colour somewhere, and the last has a button for each.

    The screens that do not hold the answer come from a small stock, so that few are encoded.
    """
    size = (100, 150)
    buttons = {c: Bounds(20 * n + 11, 60, 20 * n + 29, 90) for n, c in enumerate(COLOURS)}
    plain = [draw(random, size) for _ in range(10)]
    choices = [draw(random, size, [(box, c) for c, box in buttons.items()]) for _ in range(10)]
    made = []
    for number in range(count):
        colour = COLOURS[number % len(COLOURS)]
        screens = random.choices(plain, k=random.randint(2, 4))
        x, y = random.randrange(40), random.randrange(90)
        shown = draw(random, size, [((x, y, x + 60, y + 60), colour)])
        screens[random.randrange(len(screens))] = shown
        x, y = buttons[colour].centre
        tap = Step(random.choice(choices), Action(action_type="click", x=x, y=y))
        steps = (*(Step(screen, SCROLL) for screen in screens), tap)
        made.append((Trajectory(GOAL, steps, "passed"), buttons[colour]))
    return made


def success(adapter: Path, held_out: list[tuple[Trajectory, Bounds]]) -> float:
    """The share of last steps on which the saved adapter, acting as in a run, taps the button."""
    actor, hits = open_model(f"hf:{adapter}", ModelOptions(max_tokens=24)), 0
    for trajectory, button in held_out:
        situation = Situation(GOAL, trajectory.steps[-1].screen, trajectory.steps[:-1])
        action = Planner(actor, actor, None, PlannerSettings(retries=0)).decide(situation).action
        hits += bool(action and action.action_type == "click" and button.contains(action.point))
    return hits / len(held_out)


def ablation(scratch: Path, seeds: list[int], steps: int) -> dict[str, object]:
    """Every arm of a seed has the same base, episodes and schedule. Chance is 0.25."""
    rates = {name: [] for name in ARMS}
    for seed in seeds:
        random = Random(seed)
        examples = examples_in([trajectory for trajectory, _ in episodes(random, 300)])
        last_steps = tuple(dict(examples.places).items())
        examples = replace(examples, places=last_steps)
        held_out = episodes(random, 100)
        posed = [examples.pose(index, FULL, random) for index in range(40)]
        parts = [part for (message,), reply in posed for part in (*message.parts, reply)]
        corpus = [f"{getattr(part, 'caption', part)}\n" for part in parts] + [r for _, r in posed]
        base = save_tiny("qwen2-vl", scratch / f"base-{seed}", 64, 2, corpus, seed)
        schedule = Schedule(
            steps=steps, batch=8, micro_batch=8, learning_rate=5e-3, cosine=True, seed=seed
        )
        for name, recipe in ARMS.items():
            folder, began = scratch / f"{name}-{seed}", process_time()
            loss = train(str(base), examples, recipe, schedule, folder)[-1].losses["loss"]
            rates[name].append(success(folder, held_out))
            spent = process_time() - began
            say(f"seed {seed} {name}: success {rates[name][-1]}, loss {loss:.3f}, {spent:.0f} s")
    arms = {n: {"mean": round(statistics.mean(r), 3), "seeds": r} for n, r in rates.items()}
    return {"ablation": arms}


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--only", choices=("flops", "speed", "ablation"))
    parser.add_argument("--rounds", type=int, default=3, help="steps that are timed")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--steps", type=int, default=300, help="updates for each arm")
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.accelerator.current_accelerator = lambda **_: None  # CPU time says nothing of a GPU.
    transformers.logging.disable_progress_bar()
    figures = {"device": "one CPU thread"}
    with tempfile.TemporaryDirectory() as scratch:
        if args.only in (None, "flops"):
            figures |= flops(Path(scratch))
        if args.only in (None, "speed"):
            figures |= speed(args.rounds)
        if args.only in (None, "ablation"):
            figures |= ablation(Path(scratch), args.seeds, args.steps)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
