import json
from dataclasses import replace
from random import Random

import numpy
import PIL.Image
import pytest

from magnet.device import Action, InputError, Step, Trajectory
from magnet.device.demo import save_demo
from magnet.policies.models import Picture, Reply, Usage
from magnet.policies.open_model import open_model
from magnet.policies.planner import Planner, PlannerSettings
from magnet.policies.protocol import Situation
from magnet.policies.simpagent.examples import examples_in, mask
from magnet.policies.simpagent.recipe import Recipe
from magnet.policies.simpagent.training import train
from magnet.policies.training.loop import Schedule
from magnet.runner.cli import main
from tests.policies.planner.stage import page, touch
from tests.policies.simpagent.tiny import FAMILIES, needs_extra, save_tiny
from tests.tasks.datasets import samples

SMALL = Recipe(patches=4, drop_after=2)
PLAIN = Recipe(patches=4, masking=0, guided=0)


def demo(length=3, outcome="passed"):
    steps = tuple(touch(page(f"Row {number}"), 0) for number in range(length))
    return Trajectory("Go on", steps, outcome)


class Listener:
    """A model that keeps what it is asked."""

    name, priced, usage = "listener", True, Usage()

    def __init__(self, reply, profile=PLAIN.profile):
        self.reply, self.profile = reply, profile

    def complete(self, messages):
        self.asked = messages
        return Reply(self.reply)


def decide(actor, situation, planner=None):
    settings = PlannerSettings(retries=0, check_done=False)
    return Planner(planner or actor, actor, None, settings).decide(situation)


@pytest.mark.parametrize("at", [0, 2, 6])
def test_the_prompt_at_training_is_the_prompt_at_acting(at):
    steps = demo(7).steps
    messages, reply = examples_in([demo(7)]).pose(at, PLAIN, Random(0))
    actor = Listener(reply)
    decision = decide(actor, Situation("Go on", steps[at].screen, steps[:at], apps=("Clock",)))
    assert actor.asked == messages and decision.action == steps[at].action
    kinds = [part.kind for part in messages[0].parts if isinstance(part, Picture)]
    assert kinds == ["history"] * min(at, 4) + ["screen"]


def test_a_guided_example_is_the_prompt_that_follows_a_plan():
    guided = PLAIN.model_copy(update={"guided": 1})
    messages, reply = examples_in([demo()]).pose(0, guided, Random(0))
    actor, planner = Listener(reply), Listener(json.dumps({"plan": ['click "Row 0"']}))
    assert decide(actor, Situation("Go on", page("Row 0")), planner).action
    assert actor.asked == messages


@pytest.mark.parametrize(
    "fields",
    [
        {"action_type": "long_press", "x": 0, "y": 799},
        {"action_type": "input_text", "text": 'a "b"\n</think><|im_end|> 好\\', "clear_text": True},
        {"action_type": "input_text", "text": "", "x": 9, "y": 70},
        {"action_type": "swipe", "direction": "up", "x": 9, "y": 700, "end_x": 9, "end_y": 100},
        {"action_type": "swipe", "direction": "left"},
        {"action_type": "scroll", "direction": "down", "x": 180, "y": 400},
        {"action_type": "open_app", "app_name": "Clock"},
        {"action_type": "answer", "text": "42"},
        {"action_type": "status", "goal_status": "infeasible"},
        {"action_type": "keyboard_enter"},
        {"action_type": "input_text", "secret": "PIN"},
    ],
)
def test_the_reply_that_is_taught_is_read_as_the_action_that_was_recorded(fields):
    step, goal = Step(page("A"), Action(**fields)), "Use {secret:PIN}"
    _, reply = examples_in([Trajectory(goal, (step,), "passed")]).pose(0, PLAIN, Random(0))
    assert decide(Listener(reply), Situation(goal, step.screen)).action == step.action


def test_without_a_screenshot_the_actor_stops():
    blind = replace(page("A"), screenshot=None)
    decision = decide(Listener('{"action":"click","point":[5,5]}'), Situation("Go", blind))
    assert decision.action is None and "screenshot" in decision.reason


def test_only_the_present_screen_is_masked_and_about_half_the_time():
    examples, random = examples_in([demo()]), Random(0)
    plain = examples.pose(1, PLAIN, random)[0][0].parts
    half = PLAIN.model_copy(update={"masking": 0.5})
    posed = [examples.pose(1, half, random)[0][0].parts for _ in range(40)]
    changed = [a.kind for parts in posed for a, b in zip(parts, plain, strict=True) if a != b]
    assert set(changed) == {"screen"} and 12 <= len(changed) <= 28


def test_a_mask_is_one_rectangle_inside_the_picture_with_independent_sides():
    white, shapes = PIL.Image.new("RGB", (100, 200), "white"), []
    for seed in range(50):
        black = numpy.array(mask(white, (0.5, 0.7), Random(seed)))[..., 0] == 0
        width, height = black.any(0).sum(), black.any(1).sum()
        assert black.sum() == width * height and 50 <= width <= 70 and 100 <= height <= 140
        shapes.append(height / width)
    assert min(shapes) < 1.7 and max(shapes) > 2.3


def test_only_episodes_that_passed_are_learned():
    found = [demo(2), demo(3, "failed"), demo(4, "unverified")]
    assert len(examples_in(found).places) == 2
    assert examples_in(found).skipped == {"failed": 1, "unverified": 1}
    assert len(examples_in(found, unverified=True).places) == 6
    with pytest.raises(InputError, match="--unverified"):
        examples_in(found[1:])


@needs_extra
def test_the_loss_is_both_cross_entropies_and_the_divergence_from_the_full_branch(tiny):
    import torch

    from magnet.policies.simpagent.losses import branch_losses
    from tests.policies.simpagent.test_decoder import asking, logits, pair

    stock, agent = pair(tiny("qwen2-vl"), 1)
    prompt, reply = agent.encode(asking(1, 2)), agent.encode_reply("tap")
    assert agent.processor.decode(reply) == "tap<|im_end|>"
    inputs = stock.encode(asking(1, 2))
    for key, tail in (("input_ids", reply), ("mm_token_type_ids", [0] * 4)):
        inputs[key] = torch.cat([inputs[key], torch.tensor([tail])], 1)
    del inputs["attention_mask"]
    full = stock.network(**inputs, labels=torch.tensor([[-100] * len(prompt.ids) + reply]))
    compressed = logits(agent, prompt.followed_by(reply))[-5:-1]
    chances = [
        torch.distributions.Categorical(logits=x) for x in (full.logits[0, -5:-1], compressed)
    ]
    expected = {
        "full": full.loss.item(),
        "compressed": torch.nn.functional.cross_entropy(compressed, torch.tensor(reply)).item(),
        "kl": torch.distributions.kl_divergence(*chances).mean().item(),
    }
    expected["loss"] = expected["full"] + expected["compressed"] + 50 * expected["kl"]
    losses = branch_losses(agent.decoder, [prompt], [reply], 50)
    assert {name: x.item() for name, x in losses.items()} == pytest.approx(expected, rel=1e-3)
    alone = branch_losses(agent.decoder, [prompt], [reply], 0)
    assert alone["loss"].item() == pytest.approx(expected["compressed"], rel=1e-3)


@needs_extra
@pytest.mark.parametrize("family", FAMILIES)
def test_training_lowers_the_loss_and_touches_only_the_language_model(tiny, family, tmp_path):
    from safetensors.torch import load_file

    schedule = Schedule(steps=5, batch=3, micro_batch=3, learning_rate=1e-2)
    history = train(str(tiny(family)), examples_in([demo()]), SMALL, schedule, tmp_path)
    assert history[-1].losses["loss"] < 0.9 * history[0].losses["loss"]
    names = load_file(tmp_path / "adapter_model.safetensors")
    assert len(names) == 4 * 7 * 2 and not any("vis" in name for name in names)
    tuned, base = open_model(f"hf:{tmp_path}"), open_model(f"simpagent:{tiny(family)}")
    assert (tuned.decoder.drop_after, tuned.profile) == (2, SMALL.profile)
    before = base.network.state_dict()
    changed = [n for n, x in tuned.network.state_dict().items() if not x.equal(before[n])]
    assert len(changed) == 4 * 7


@needs_extra
def test_an_interrupted_training_resumes_to_the_same_adapter(tiny, tmp_path):
    class Interrupting(list):
        reads = 0

        def __getitem__(self, index):
            self.reads += 1
            if self.reads == 6:
                raise KeyboardInterrupt
            return super().__getitem__(index)

    def run(folder, trajectories, watch=None):
        schedule = Schedule(steps=4, batch=2, learning_rate=1e-2)
        base = str(tiny("qwen2-vl"))
        return train(base, examples_in(trajectories), SMALL, schedule, tmp_path / folder, watch)

    whole, seen = run("whole", [demo()]), []
    with pytest.raises(KeyboardInterrupt):
        run("cut", Interrupting([demo()]))
    with pytest.raises(InputError, match="has not ended"):
        open_model(f"hf:{tmp_path / 'cut'}")
    assert run("cut", [demo()], seen.append) == whole and seen == whole[2:]
    assert len({path.read_bytes() for path in tmp_path.glob("*/adapter_model.safetensors")}) == 1
    with pytest.raises(InputError, match="another training: data was"):
        run("cut", [replace(demo(), goal="Another")])


@needs_extra
def test_the_command_takes_demos_and_data_sets_and_its_adapter_acts(tiny, tmp_path, capsys):
    dump = '<hierarchy><node text="A" bounds="[0,0][360,800]"/></hierarchy>'
    done = Step(page("A", hierarchy=dump), Action(action_type="status", goal_status="infeasible"))
    save_demo(Trajectory("Go", (done,), "passed"), tmp_path / "demos" / "one")
    save_demo(Trajectory("Go", (done,), "failed"), tmp_path / "demos" / "two")
    samples.aitz(tmp_path / "aitz", 1, "train")
    samples.aitz(tmp_path / "aitz", 2, "test")
    for id in (1, 2):  # of which one is held out
        samples.odyssey(tmp_path / "odyssey", id)
    base = save_tiny(
        "qwen2-vl", tmp_path / "base", corpus=['{"action":"status","goal_status":"infeasible"}']
    )

    def command(out, *more):
        flags = ["--base", base, "--out", tmp_path / out, "--patches", 4, "--json", *more]
        status = main(["train", "simpagent", *map(str, flags)])
        printed = capsys.readouterr()
        return status, json.loads(printed.out), printed.err

    sources = [tmp_path / name for name in ("demos", "aitz", "odyssey")]
    status, result, shown = command("mixed", *sources, "--steps", 1)
    assert (status, result["episodes"], result["examples"]) == (0, 3, 7)
    assert "Training 1/1" in shown and "1 failed" in shown
    kinds = {path.suffix for path in (tmp_path / "mixed").iterdir() if path.is_file()}
    assert kinds == {".json", ".md", ".safetensors"}

    assert command("one", sources[0], "--steps", 40, "--learning-rate", 0.01)[0] == 0
    assert (
        decide(open_model(str(tmp_path / "one")), Situation("Go", done.screen)).action
        == done.action
    )

    for out, more, cause in [
        ("demos", [sources[0]], "is not empty"),
        ("new", [tmp_path / "base"], "holds no demo, run or data set"),
        ("new", [sources[0], "--masking", 2], "masking"),
        ("new", [sources[0], "--mask-sides", 0.7, 0.5], "smaller share first"),
        ("one", [sources[0], "--learning-rate", 0.01, "--rank", 4], "rank was 8, not 4"),
    ]:
        status, result, _ = command(out, *more)
        assert status == 2 and cause in result["error"]
